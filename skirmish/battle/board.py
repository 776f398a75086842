"""One battle's engine, addressed by names: putting positions and actions in, and reading actions out."""

import math

from skirmish.arguments import at_most, expect
from skirmish.battle.actions import Action
from skirmish.battle.packing.state import restore
from skirmish.battle.position import Position
from skirmish.battle.refusals import refusal
from skirmish.battle.running import new_call
from skirmish.engine import play
from skirmish.engine.data.action import MOST_WAYPOINTS
from skirmish.engine.data.action import Action as PackedAction
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Reason
from skirmish.engine.data.specials import When
from skirmish.engine.data.state import Unit
from skirmish.engine.questions import Ask
from skirmish.errors import IllegalAction
from skirmish.scenario.model import Point, Scenario
from skirmish.words import suggestion

_MOST_POINTS = 100_000  # before repeats are dropped


class Board:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.fielded = scenario, scenario.fielded()
        self.call = new_call(scenario)
        self.game, self.state = self.call.game, self.call.state
        self._numbers = {each.address: number for number, each in enumerate(self.fielded)}

    def number(self, unit: str) -> int:
        expect("the unit", unit, str, 'a name such as "Red.Rifles"')
        if unit not in self._numbers:
            raise IllegalAction(f"there is no unit `{unit}`; {suggestion(unit, self._numbers)}")
        return self._numbers[unit]

    def why_not(self, action: Action) -> str | None:
        try:
            self.submit(action, play.CHECK)
        except IllegalAction as error:
            return str(error)
        return None

    def submit(self, action: Action, step: int) -> None:
        """Put the action in and take one of `play`'s steps. Raises IllegalAction."""
        self._encode(action)
        if fault := Fault(play.drive(self.call, step)):
            packed = self.call.action
            raise IllegalAction(refusal(fault, self.state.units[packed.unit], self.fielded[packed.unit].unit, packed))

    def free_place(self, unit: str, at: Point) -> Point:
        """The place as the engine keeps it, if the unit may deploy there. Raises IllegalAction."""
        question, at, self.call.action.unit = self.call.question, _place(at), self.number(unit)
        question.kind, (question.x, question.y) = Ask.DEPLOY, at
        if fault := Fault(play.drive(self.call, play.ANSWER)):
            number = self.number(unit)
            raise IllegalAction(refusal(fault, self.state.units[number], self.fielded[number].unit, PackedAction()))
        return at

    def action(self) -> Action:
        """The action that the engine holds."""
        packed = self.call.action
        each = self.fielded[packed.unit]
        if packed.kind == ActionKind.PASS:
            return Action(self.scenario.forces[each.side].name, "pass")
        return Action(
            each.address,
            ActionKind(packed.kind).word,
            tuple(zip(packed.path.x[1 : packed.path.points], packed.path.y[1 : packed.path.points], strict=True)),
            None if packed.target == NOBODY else self.fielded[packed.target].address,
            None if packed.exit == NOBODY else self.scenario.objectives[packed.exit].name,
            weapon=each.unit.arms[packed.weapon].name or None,
            special=None if packed.special == NOBODY else self.scenario.rulebook.labels[packed.special],
        )

    def _encode(self, action: Action) -> None:
        expect("the action", action, Action, "an Action, such as Action(unit, kind)")
        for name in ("unit", "kind", "reason", "target", "exit", "weapon", "special"):
            expect(
                f"an action's `{name}`", getattr(action, name), str if name in ("unit", "kind") else str | None, "text"
            )
        packed, exits = self.call.action, [objective.name for objective in self.scenario.objectives]
        if action.kind not in ActionKind.words():
            raise IllegalAction(f"there is no action `{action.kind}`; {suggestion(action.kind, ActionKind.words())}")
        if action.exit is not None and action.exit not in exits:
            raise IllegalAction(f"there is no objective `{action.exit}`; {suggestion(action.exit, exits)}")
        packed.unit, packed.kind, packed.reason = self._actor(action), ActionKind.named(action.kind), Reason.NONE
        packed.weapon = self.weapon(packed.unit, action.weapon)
        packed.target = NOBODY if action.target is None else self.number(action.target)
        packed.exit = NOBODY if action.exit is None else exits.index(action.exit)
        unit = self.state.units[packed.unit]
        packed.special = NOBODY if action.special is None else self._special(unit, action.special)
        points = [(unit.x, unit.y)]
        for point in map(_place, at_most("an action's `path`", action.path, _MOST_POINTS)):
            if point != points[-1]:
                points.append(point)
        if len(points) > MOST_WAYPOINTS:
            raise IllegalAction(f"a path has at most {MOST_WAYPOINTS - 1} legs")
        packed.path.points, packed.path.cleared, packed.sighted = len(points), False, False
        packed.path.x[: len(points)], packed.path.y[: len(points)] = zip(*points, strict=True)

    def _actor(self, action: Action) -> int:
        """A pass is the whole force's, so any of its units stands for it."""
        if action.kind != "pass":
            return self.number(action.unit)
        if (
            at_most("an action's `path`", action.path, _MOST_POINTS)
            or action.target
            or action.exit
            or action.weapon
            or action.special
        ):
            raise IllegalAction("a pass has no path, target, exit or weapon")
        side = self.scenario.side_of(action.unit)
        return self.number(action.unit) if side is None else self.game.forces[side].first_unit

    def _special(self, unit: Unit, name: str) -> int:
        """By its label, or by its bare name."""
        book = self.scenario.rulebook
        meant = book.meant(name) & self.game.book.at[When.ACTION]
        if not meant:
            known = book.labels_in(self.game.book.at[When.ACTION])
            raise IllegalAction(f"there is no special action `{name}`; {suggestion(name, known)}")
        return (meant & (unit.has | unit.stats.carried) or meant).bit_length() - 1

    def weapon(self, unit: int, name: str | None) -> int:
        names = [weapon.name for weapon in self.fielded[unit].unit.arms]
        if name and name not in names:
            others = suggestion(name, names[1:]) if names[1:] else "it has only its own"
            raise IllegalAction(f"{self.fielded[unit].unit.name} has no weapon `{name}`; {others}")
        return names.index(name or "")

    def restore(self, position: Position) -> None:
        self.call.log.used = 0
        restore(self.game, self.state, self.scenario, position)


def _place(point: Point) -> Point:
    try:
        x, y = point
        if math.isfinite(x) and math.isfinite(y):
            return round(float(x), 4), round(float(y), 4)
    except (TypeError, ValueError):
        raise TypeError("each of a path's points must be two numbers, x and y") from None
    except OverflowError:
        pass
    raise IllegalAction("a path's points must be ordinary numbers")
