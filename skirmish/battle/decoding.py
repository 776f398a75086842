"""The engine's log rows as events."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from skirmish.battle import events as e
from skirmish.engine.data import codes
from skirmish.engine.data.records import World
from skirmish.engine.rules.dice import LANE
from skirmish.scenario.model import Point, Scenario

_REASONS = {
    codes.NO_REASON: "",
    codes.AT_RANDOM: "chosen at random",
    codes.NEAREST_ENEMY: "going for the nearest enemy",
    codes.BEST_SHOT: "{unit} is the most rewarding target for the risk",
    codes.TAKES_COVER: "moving to a safer place",
    codes.CLOSES_IN: "closing in on {unit}",
    codes.SEEKS_OBJECTIVE: "making for {objective}",
    codes.HOLDS_OBJECTIVE: "standing on {objective}",
    codes.SEEKS_EXIT: "making for the way out at {objective}",
    codes.GOOD_CHARGE: "a melee with {unit} is the best chance",
    codes.FIGHTS_ON: "it does best to fight on",
    codes.BREAKS_OFF: "more use away from {unit} than in melee",
    codes.LOOKED_AHEAD: "the best of {number} plans, played out in advance",
    codes.WAITS: "no move is better than staying",
}


class _Row(NamedTuple):
    kind: int
    unit: int
    a: int
    b: int
    c: int
    d: int
    e: int
    f: int
    g: int


def faces(pool: int) -> e.Faces:
    return tuple(face + 1 for face in range(6) for _ in range(pool >> LANE * face & 15))


def points(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100


class Decoder:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._fielded = scenario.fielded()
        self._rows: deque[_Row] = deque()

    def drain(self, world: World, round_number: int) -> list[e.Event]:
        """Take the events out of the log. It was opened in round `round_number`."""
        self._rows.extend(map(_Row._make, cast(Any, world.rows)[: world.row_count].tolist()))
        world.row_count = 0
        events: list[e.Event] = []
        while self._rows:
            events.append(self._event(self._rows.popleft(), events[-1].round if events else round_number))
        return events

    def reason(self, code: int, about: int) -> str:
        text = _REASONS[code]
        if "{objective}" in text:
            return text.format(objective=self._scenario.objectives[about].name)
        each = self._fielded[max(0, about)] if "{unit}" in text else self._fielded[0]
        return text.format(number=about, unit=f"{self._scenario.forces[each.side].name} {each.unit.name}")

    def _event(self, row: _Row, now: int) -> e.Event:
        forces = self._scenario.forces
        match row.kind:
            case codes.NEW_ROUND:
                return e.NewRound(row.a, first=forces[row.unit].name)
            case codes.TURN:
                return e.Turn(now, forces[row.unit].name)
            case codes.SCORED:
                objective = self._scenario.objectives[row.a].name
                return e.Score(now, forces[row.unit].name, objective, points(row.b), total=points(row.c))
            case codes.ENDED:
                winner = None if row.unit == codes.NOBODY else forces[row.unit].name
                return e.End(now, winner, codes.ENDINGS[row.a], timed_out=bool(row.b))
        return self._unit_event(row, now, self._fielded[row.unit].address)

    def _unit_event(self, row: _Row, now: int, unit: str) -> e.Event:
        match row.kind:
            case codes.DEPLOYED:
                return e.Deployment(now, unit, _place(row))
            case codes.ACTIVATED:
                return e.Activation(now, unit, codes.ACTIONS[row.a], self.reason(row.b, about=row.c))
            case codes.MOVED:
                return e.Move(now, unit, tuple(map(_place, self._run_of(codes.WAYPOINT))), cost=row.a / 100)
            case codes.FEAR_CHANGED:
                return e.FearChange(now, unit, rank=row.a)
            case codes.FEAR_TESTED:
                return e.FearTest(now, unit, faces(row.a), rank=row.b, passed=bool(row.c))
            case codes.LEFT:
                return e.Departure(now, unit, codes.STATUSES[row.a])
        target = self._fielded[row.a]
        if row.kind == codes.SHOT:
            cover = tuple(piece.a for piece in self._run_of(codes.COVERED))
            defence = e.Defence(target.unit.defence, range=row.d, cover=row.e)
            dice = faces(row.f), faces(row.g)
            return e.Shot(now, unit, target.address, row.b / 100, row.c, defence, cover, *dice, *self._strike())
        (on_target, target_rolls), (on_unit, unit_rolls) = self._strike(), self._strike()
        dice, hit_pools = (faces(row.f), faces(row.g)), (on_target, on_unit)
        return e.Bout(
            now, unit, target.address, bool(row.b), (row.d, row.e), dice, hit_pools, (target_rolls, unit_rolls)
        )

    def _strike(self) -> tuple[e.Faces, tuple[e.AgilityRoll, ...]]:
        hit_pool = faces(self._rows.popleft().a)
        rolls = self._run_of(codes.ALLOCATED)
        return hit_pool, tuple(e.AgilityRoll(row.unit, faces(row.a), hits=row.b, wounds_left=row.c) for row in rolls)

    def _run_of(self, kind: int) -> Iterator[_Row]:
        while self._rows and self._rows[0].kind == kind:
            yield self._rows.popleft()


def _place(row: _Row) -> Point:
    return row.a / 10000, row.b / 10000
