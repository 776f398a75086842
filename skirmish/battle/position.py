"""The state of a battle, built from its events alone. It applies no rule: it only notes what was said to happen."""

from collections.abc import Iterable, Mapping

from attrs import evolve, frozen

from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario


@frozen
class UnitState:
    at: Point
    wounds: tuple[int, ...]  # left on each miniature
    fear: int | None
    status: str = "on-table"  # or dead, fled, surrendered, exited
    acted: bool = False
    was_hit: bool = False  # this round
    order: tuple[int, ...] | None = None  # set by a player

    @property
    def living(self) -> int:
        return sum(wounds > 0 for wounds in self.wounds)

    @property
    def on_table(self) -> bool:
        return self.status == "on-table"


@frozen
class Position:
    units: Mapping[str, UnitState]
    points: Mapping[str, float]
    round: int = 0
    to_act: str | None = None
    activations: int = 0
    last_hit_round: int = 0
    result: e.End | None = None


def opening(scenario: Scenario) -> Position:
    """The position before any event, even deployment."""
    units = {each.address: UnitState((0, 0), each.unit.wounds_each, each.unit.fear) for each in scenario.fielded()}
    return Position(units, {force.name: force.points for force in scenario.forces})


def after_all(position: Position, events: Iterable[e.Event]) -> Position:
    for event in events:
        position = after(position, event)
    return position


def after(position: Position, event: e.Event) -> Position:
    match event:
        case e.NewRound():
            units = {name: evolve(unit, acted=False, was_hit=False) for name, unit in position.units.items()}
            return evolve(position, units=units, round=event.round, to_act=event.first)
        case e.Turn():
            return evolve(position, to_act=event.force)
        case e.Activation():
            return evolve(_with(position, event.unit, acted=True), activations=position.activations + 1)
        case e.Deployment():
            return _with(position, event.unit, at=event.at)
        case e.Move():
            return _with(position, event.unit, at=event.path[-1])
        case e.FearChange():
            return _with(position, event.unit, fear=event.rank)
        case e.Departure():
            return _with(position, event.unit, status=event.fate)
        case e.OrderChange():
            return _with(position, event.unit, order=event.order)
        case e.Score():
            return evolve(position, points={**position.points, event.force: event.total})
        case e.End():
            return evolve(position, to_act=None, result=event)
    for _, struck, rolls in e.strikes(event):
        for roll in rolls:
            position = after_roll(position, struck, roll)
    return position


def after_roll(position: Position, unit: str, roll: e.AgilityRoll) -> Position:
    if not roll.hits:
        return position
    wounds = list(position.units[unit].wounds)
    wounds[roll.miniature] = roll.wounds_left
    return evolve(_with(position, unit, wounds=tuple(wounds), was_hit=True), last_hit_round=position.round)


def _with(position: Position, unit: str, **changes: object) -> Position:
    changed = evolve(position.units[unit], **changes)  # type: ignore[arg-type]
    return evolve(position, units={**position.units, unit: changed})
