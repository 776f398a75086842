"""One engine world, addressed by names: putting positions and actions in, and reading actions out."""

import math

from skirmish.battle.actions import Action
from skirmish.battle.packing import pack
from skirmish.battle.position import Position
from skirmish.battle.refusals import refusal
from skirmish.battle.running import drive
from skirmish.engine import play
from skirmish.engine.data import codes
from skirmish.engine.data.records import MOST_WAYPOINTS
from skirmish.errors import IllegalAction
from skirmish.scenario.model import ORDERS, Scenario
from skirmish.words import suggestion


class Board:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.fielded = scenario.fielded()
        self.worlds = pack(scenario)
        self.world = self.worlds[0]
        self._numbers = {each.address: number for number, each in enumerate(self.fielded)}

    def number(self, unit: str) -> int:
        if unit not in self._numbers:
            raise IllegalAction(f"there is no unit `{unit}`; {suggestion(str(unit), self._numbers)}")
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
        if fault := drive(self.worlds, step):
            unit = self.fielded[self.number(action.unit)].unit
            raise IllegalAction(refusal(fault, unit, action.kind, self.world.action.path.cost))

    def action(self) -> Action:
        """The action that the engine holds."""
        packed = self.world.action
        return Action(
            self.fielded[packed.unit].address,
            codes.ACTIONS[packed.kind],
            tuple((float(packed.path.x[point]), float(packed.path.y[point])) for point in range(1, packed.path.points)),
            None if packed.target == codes.NOBODY else self.fielded[packed.target].address,
            None if packed.exit == codes.NOBODY else self.scenario.objectives[packed.exit].name,
        )

    def _encode(self, action: Action) -> None:
        packed, exits = self.world.action, [objective.name for objective in self.scenario.objectives]
        if action.kind not in codes.ACTIONS:
            raise IllegalAction(f"there is no action `{action.kind}`; {suggestion(str(action.kind), codes.ACTIONS)}")
        if action.exit is not None and action.exit not in exits:
            raise IllegalAction(f"there is no objective `{action.exit}`; {suggestion(action.exit, exits)}")
        packed.unit, packed.kind = self.number(action.unit), codes.ACTIONS.index(action.kind)
        packed.target = codes.NOBODY if action.target is None else self.number(action.target)
        packed.exit = codes.NOBODY if action.exit is None else exits.index(action.exit)
        packed.reason = codes.NO_REASON
        unit = self.world.state.units[packed.unit]
        points = [(unit.x, unit.y)]
        for x, y in action.path:
            if not (math.isfinite(x) and math.isfinite(y)):
                raise IllegalAction("a path's points must be ordinary numbers")
            if (point := (round(x, 4), round(y, 4))) != points[-1]:
                points.append(point)
        if len(points) > MOST_WAYPOINTS:
            raise IllegalAction(f"a path has at most {MOST_WAYPOINTS - 1} legs")
        packed.path.points, packed.path.cleared = len(points), False
        packed.path.x[: len(points)], packed.path.y[: len(points)] = zip(*points, strict=True)

    def restore(self, position: Position) -> None:
        """Make the engine's state match a position."""
        state = self.world.state
        self.world.row_count = 0
        state.activation, state.round_number = position.activations, position.round
        state.last_hit_round, state.to_act = position.last_hit_round, self.scenario.side_of(position.to_act) or 0
        state.ending = codes.ENDINGS.index(position.result.ending if position.result else "")
        for side, force in enumerate(self.scenario.forces):
            state.sides[side].points = round(position.points[force.name] * 100)
        for number, each in enumerate(self.fielded):
            packed, unit = state.units[number], position.units[each.address]
            packed.x, packed.y = unit.at
            packed.wounds[: len(unit.wounds)] = unit.wounds
            packed.living, packed.wounds_left, packed.fear = unit.living, sum(unit.wounds), unit.fear or 0
            packed.status, packed.acted, packed.was_hit = codes.STATUSES.index(unit.status), unit.acted, unit.was_hit
            packed.order = codes.CHOSEN_ORDER if unit.order else ORDERS.index(each.unit.order)
            packed.chosen_order[: len(unit.order or ())] = unit.order or ()
        self.world.question.kind = codes.RECOUNT
        drive(self.worlds, play.ANSWER)
