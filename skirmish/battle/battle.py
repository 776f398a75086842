"""One battle, an activation at a time."""

import math
from collections.abc import Sequence

from attrs import evolve

from skirmish.battle import events as e
from skirmish.battle.actions import Action, RollNeeded
from skirmish.battle.decoding import Decoder
from skirmish.battle.packing import pack
from skirmish.battle.position import Position, after_all, opening
from skirmish.battle.refusals import refusal
from skirmish.battle.running import drive
from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number
from skirmish.engine import codes, play
from skirmish.engine.records import MOST_SUPPLIED, MOST_WAYPOINTS
from skirmish.errors import IllegalAction
from skirmish.scenario.loading import changed
from skirmish.scenario.model import ORDERS, Scenario
from skirmish.words import suggestion

_PURPOSES = ("attack", "defence", "melee", "Agility", "Fear")


class Battle:
    """Battle number `battle` of `seed`: the same one that a batch with that seed plays."""

    def __init__(self, scenario: Scenario, seed: int | None = None, battle: int = 0) -> None:
        self.scenario = changed(scenario, {})  # the engine trusts its input, so a hand-built scenario is checked
        self.seed = settle_seed(seed)
        self.battle = whole_number("the battle number", battle, 0, LAST_BATTLE)
        self._fielded = self.scenario.fielded()
        self._numbers = {each.address: number for number, each in enumerate(self._fielded)}
        self._decoder = Decoder(self.scenario)
        self._worlds = pack(self.scenario)
        self._world = self._worlds[0]
        self._world.logging = True
        self._events: list[e.Event] = []
        self._position = opening(self.scenario)
        drive(self._worlds, play.SET_OUT, self.seed, self.battle)
        self._collect()

    @property
    def events(self) -> tuple[e.Event, ...]:
        return tuple(self._events)

    @property
    def position(self) -> Position:
        return self._position

    @property
    def result(self) -> e.End | None:
        """None until the battle is over."""
        return self._position.result

    def step(self) -> list[e.Event]:
        """Let the commander of the force to act take one activation. Returns what happened."""
        self._refuse_if_over()
        drive(self._worlds, play.CHOOSE | play.ACT)
        return self._collect()

    def finish(self) -> e.End:
        """Let the commanders play to the end."""
        while self._position.result is None:
            self.step()
        return self._position.result

    def suggest(self) -> Action:
        """What the commander of the force to act would do."""
        self._refuse_if_over()
        drive(self._worlds, play.CHOOSE | play.CHECK)
        action = self._world.action
        return Action(
            self._fielded[action.unit].address,
            codes.ACTIONS[action.kind],
            self._path(),
            None if action.target == codes.NOBODY else self._fielded[action.target].address,
            None if action.exit == codes.NOBODY else self.scenario.objectives[action.exit].name,
            self._decoder.reason(action.reason, action.about),
        )

    def why_not(self, action: Action) -> str | None:
        """Why the action is illegal, in a player's words; None if it is legal."""
        try:
            self._submit(action, play.CHECK)
        except IllegalAction as error:
            return str(error)
        return None

    def push(self, action: Action, dice: Sequence[int] | None = None) -> list[e.Event]:
        """Take an action, and return what happened. Raises IllegalAction.

        With `dice`, those faces are used in place of rolls, in the order of the rolls. If they run out,
        RollNeeded says which roll is next, and the battle is as it was.
        """
        supply = self._world.dice
        if dice is not None:
            if len(dice) > MOST_SUPPLIED or any(face not in range(1, 7) for face in dice):
                raise IllegalAction("dice must be faces from 1 to 6, for one activation")
            supply.supplied[: len(dice)] = dice
            supply.by_hand, supply.supplied_count, supply.used, supply.wanted = True, len(dice), 0, 0
        try:
            self._submit(action, play.ACT)
        finally:
            supply.by_hand = False
        if dice is not None and (supply.wanted or supply.used < len(dice)):
            self._restore()
            if not supply.wanted:
                raise IllegalAction(f"this action takes {supply.used} of the {len(dice)} dice given")
            miniature = int(supply.wanted_miniature) if supply.wanted_for == codes.AGILITY_ROLL else None
            short = int(supply.wanted + supply.used - len(dice))
            raise RollNeeded(short, _PURPOSES[supply.wanted_for], self._fielded[supply.wanted_by].address, miniature)
        return self._collect(action.reason)

    def set_order(self, unit: str, order: Sequence[int]) -> None:
        """Set which of a unit's miniatures roll for hits first. They count from 0, and all must be listed."""
        self._refuse_if_over()
        size = self._fielded[self._number(unit)].unit.miniatures
        if sorted(order) != list(range(size)):
            raise IllegalAction(f"the order must list each of the miniatures 0 to {size - 1} once")
        self.resume([*self._events, e.OrderChange(self._position.round, unit, tuple(map(int, order)))])

    def resume(self, events: Sequence[e.Event]) -> None:
        """Carry on from the end of `events`: an earlier value of `self.events`, or those of a replay."""
        if not events or not isinstance(events[-1], e.NewRound | e.Turn | e.OrderChange | e.End):
            raise IllegalAction("a battle can resume only between activations")
        self._position = after_all(opening(self.scenario), events)
        self._events = list(events)
        self._restore()

    def _refuse_if_over(self) -> None:
        if self.result:
            raise IllegalAction("the battle is over")

    def _collect(self, reason: str = "") -> list[e.Event]:
        events = self._decoder.drain(self._world, self._position.round)
        if reason and isinstance(events[0], e.Activation):
            events[0] = evolve(events[0], reason=reason)
        self._events += events
        self._position = after_all(self._position, events)
        return events

    def _number(self, unit: str) -> int:
        if unit not in self._numbers:
            raise IllegalAction(f"there is no unit `{unit}`; {suggestion(str(unit), self._numbers)}")
        return self._numbers[unit]

    def _path(self) -> tuple[tuple[float, float], ...]:
        path = self._world.action.path
        return tuple((float(path.x[point]), float(path.y[point])) for point in range(1, path.points))

    def _submit(self, action: Action, step: int) -> None:
        self._encode(action)
        if fault := drive(self._worlds, step):
            unit = self._fielded[self._number(action.unit)].unit
            raise IllegalAction(refusal(fault, unit, action.kind, self._world.action.path.cost))

    def _encode(self, action: Action) -> None:
        packed, exits = self._world.action, [objective.name for objective in self.scenario.objectives]
        if action.kind not in codes.ACTIONS:
            raise IllegalAction(f"there is no action `{action.kind}`; {suggestion(str(action.kind), codes.ACTIONS)}")
        if action.exit is not None and action.exit not in exits:
            raise IllegalAction(f"there is no objective `{action.exit}`; {suggestion(action.exit, exits)}")
        packed.unit, packed.kind = self._number(action.unit), codes.ACTIONS.index(action.kind)
        packed.target = codes.NOBODY if action.target is None else self._number(action.target)
        packed.exit = codes.NOBODY if action.exit is None else exits.index(action.exit)
        packed.reason = codes.NO_REASON
        points = [self._position.units[action.unit].at]
        for x, y in action.path:
            if not (math.isfinite(x) and math.isfinite(y)):
                raise IllegalAction("a path's points must be ordinary numbers")
            if (point := (round(x, 4), round(y, 4))) != points[-1]:
                points.append(point)
        if len(points) > MOST_WAYPOINTS:
            raise IllegalAction(f"a path has at most {MOST_WAYPOINTS - 1} legs")
        packed.path.points = len(points)
        packed.path.x[: len(points)], packed.path.y[: len(points)] = zip(*points, strict=True)

    def _restore(self) -> None:
        """Make the engine's state match the position."""
        position, state = self._position, self._world.state
        self._world.row_count = 0
        state.activation, state.round_number = position.activations, position.round
        state.last_hit_round, state.to_act = position.last_hit_round, self.scenario.side_of(position.to_act) or 0
        state.ending = codes.ENDINGS.index(position.result.ending if position.result else "")
        for side, force in enumerate(self.scenario.forces):
            state.sides[side].points = round(position.points[force.name] * 100)
        for number, each in enumerate(self._fielded):
            packed, unit = state.units[number], position.units[each.address]
            packed.x, packed.y = unit.at
            packed.wounds[: len(unit.wounds)] = unit.wounds
            packed.living, packed.wounds_left, packed.fear = unit.living, sum(unit.wounds), unit.fear or 0
            packed.status, packed.acted, packed.was_hit = codes.STATUSES.index(unit.status), unit.acted, unit.was_hit
            packed.order = codes.CHOSEN_ORDER if unit.order else ORDERS.index(each.unit.order)
            packed.chosen_order[: len(unit.order or ())] = unit.order or ()
        self._world.question.kind = codes.RECOUNT
        drive(self._worlds, play.ANSWER)
