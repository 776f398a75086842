"""A player's activation as it is put together, click by click. The adviser says what is legal."""

from typing import TYPE_CHECKING

from attrs import evolve, frozen

from skirmish.battle.actions import Action
from skirmish.errors import IllegalAction
from skirmish.scenario.model import Point, Weapon
from skirmish.tabletop.screens.battle.game import Game

if TYPE_CHECKING:
    from skirmish.battle.advice import Adviser


@frozen
class Draft:
    action: Action
    cost: float = 0.0


def weapon_label(weapon: Weapon) -> str:
    return weapon.name or "Main weapon"


class Orders:
    """`drafts` starts with the selected unit standing still, and grows by one for each click on the ground.

    `weapon` is the one that the player has chosen, or None for the best against each target.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.drafts: list[Draft] = []
        self.charging = False
        self.weapon: Weapon | None = None
        self.special: str | None = None  # the action for which a unit is to be picked
        self._undone: list[Draft] = []

    @property
    def adviser(self) -> "Adviser":
        assert self.game.adviser
        self.game.adviser.consider(self.game.position)
        return self.game.adviser

    @property
    def draft(self) -> Draft | None:
        return self.drafts[-1] if self.drafts else None

    @property
    def can_undo(self) -> bool:
        return len(self.drafts) > 1 or self.game.can_undo

    @property
    def can_redo(self) -> bool:
        return bool(self._undone) or self.game.can_redo

    def ready(self) -> list[str]:
        """The units that could be activated."""
        if self.game.position.mover:
            return [self.game.position.mover]
        side, units = self.game.scenario.side_of(self.game.position.to_act), self.game.position.units
        names = (each.address for each in self.game.scenario.fielded() if each.side == side)
        return [name for name in names if units[name].on_table and not units[name].acted]

    def clear(self) -> None:
        self.drafts, self._undone, self.charging, self.weapon = [], [], False, None
        self.special = None

    def select(self, unit: str) -> None:
        self.clear()
        self.drafts = [Draft(Action(unit, self.adviser.moves(unit)[0]))]

    def guns(self, unit: str) -> list[Weapon]:
        """The unit's weapons that have dice."""
        arms = next(each.unit.arms for each in self.game.scenario.fielded() if each.address == unit)
        return [weapon for weapon in arms if weapon.attack or weapon.attack_each]

    def choose(self, weapon: Weapon | None) -> None:
        self.weapon, self.charging, self.special = weapon, False, None

    def choose_next(self) -> None:
        if self.draft and len(guns := self.guns(self.draft.action.unit)) > 1:
            choices = [None, *guns]
            self.choose(choices[(choices.index(self.weapon) + 1) % len(choices)])

    def moving_on(self, to: Point) -> Draft:
        """The draft that a click on the ground would give. Raises IllegalAction, as do the three below."""
        return Draft(*self.adviser.moving_on(self.drafts[-1].action, to))

    def attacking(self, enemy: str, charge: bool) -> Action:
        """The action that a click on an enemy would give. A unit with no gun charges."""
        action = self.drafts[-1].action
        if self.special:
            return self.using(self.special, enemy)
        if action.kind == "move":
            raise IllegalAction("a free move is only a move; click the ground, or press Done")
        if action.kind == "withdraw":
            if action.path:
                raise IllegalAction("a unit that withdraws cannot attack; undo the move to fight")
            return self._checked(Action(action.unit, "fight", target=enemy))
        guns = self.guns(action.unit)
        if charge or self.charging or not guns:
            return self.adviser.charging(action, enemy)
        return self._best_shot(evolve(action, target=enemy), [self.weapon] if self.weapon else guns)

    def _best_shot(self, action: Action, guns: list[Weapon]) -> Action:
        shots = {gun: evolve(action, weapon=gun.name or None) for gun in guns}
        refusals = {gun: reason for gun, shot in shots.items() if (reason := self.adviser.why_not(shot))}
        if len(refusals) == len(guns):
            named = "; ".join(f"{weapon_label(gun)}: {reason}" for gun, reason in refusals.items())
            raise IllegalAction(refusals[guns[0]] if len(set(refusals.values())) == 1 else named)
        legal = [gun for gun in guns if gun not in refusals]
        return shots[max(legal, key=lambda gun: (self.adviser.shot(shots[gun]).dice.worth(), gun.ammo is None))]

    def using(self, special: str, target: str | None = None) -> Action:
        return self._checked(evolve(self.drafts[-1].action, special=special, target=target))

    def passing(self) -> Action:
        return self._checked(Action(self.game.position.to_act or "", "pass"))

    def finishing(self) -> Action:
        action = self.drafts[-1].action
        if action.kind == "withdraw" and not action.path:
            raise IllegalAction("an engaged unit must fight (click its enemy) or withdraw (click the ground)")
        return self._checked(action)

    def _checked(self, action: Action) -> Action:
        if reason := self.adviser.why_not(action):
            raise IllegalAction(reason)
        return action

    def leaving(self) -> Action | None:
        """The draft, ending with the best exit that it reaches."""
        exits = sorted((o for o in self.game.scenario.objectives if o.kind == "exit"), key=lambda o: -o.points)
        actions = (evolve(self.drafts[-1].action, exit=objective.name) for objective in exits)
        return next((action for action in actions if not self.adviser.why_not(action)), None)

    def move(self, to: Point) -> None:
        self.drafts.append(self.moving_on(to))
        self._undone = []

    def commit(self, action: Action) -> None:
        self.game.push(action)
        self.clear()

    def undo(self) -> None:
        if len(self.drafts) > 1:
            self._undone.append(self.drafts.pop())
        elif self.game.can_undo:
            self.clear()
            self.game.undo()

    def redo(self) -> None:
        if self._undone:
            self.drafts.append(self._undone.pop())
        elif self.game.can_redo:
            self.clear()
            self.game.redo()
