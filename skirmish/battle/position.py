"""The state of a battle, built from its events alone. It applies no rule: it only notes what was said to happen."""

from collections.abc import Iterable, Mapping

from attrs import Factory, evolve, frozen

from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario, Unit


@frozen
class UnitState:
    at: Point
    wounds: tuple[int, ...]  # left on each miniature
    fear: int | None
    status: str = "on-table"  # or dead, fled, surrendered, exited, reserve
    acted: bool = False
    was_hit: bool = False  # this round
    order: tuple[int, ...] | None = None  # set by a player
    hidden: bool = False
    carrying: str | None = None  # loot
    ammo: tuple[tuple[str | None, int], ...] = ()  # the shots left in each weapon that has a limit; None is its own
    held_up: bool = False  # a reserve that was due, and found no room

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
    passes: Mapping[str, int] = Factory(dict)  # left this round, for a force that was given some
    loot: Mapping[str, Point] = Factory(dict)  # where each piece lies that nobody has


def opening(scenario: Scenario) -> Position:
    """The position before any event, even deployment."""
    units = {each.address: _fresh(each.unit) for each in scenario.fielded()}
    loot = {objective.name: objective.at for objective in scenario.objectives if objective.kind == "loot"}
    return Position(units, {force.name: force.points for force in scenario.forces}, loot=loot)


def _fresh(unit: Unit) -> UnitState:
    ammo = tuple((weapon.name or None, weapon.ammo) for weapon in unit.arms if weapon.ammo is not None)
    status = "reserve" if unit.in_reserve else "on-table"
    return UnitState((0, 0), unit.wounds_each, unit.fear, status, hidden=unit.hidden, ammo=ammo)


def after_all(position: Position, events: Iterable[e.Event]) -> Position:
    for event in events:
        position = after(position, event)
    return position


def after(position: Position, event: e.Event) -> Position:
    match event:
        case e.NewRound():
            units = {name: evolve(unit, acted=False, was_hit=False) for name, unit in position.units.items()}
            return evolve(position, units=units, round=event.round, to_act=event.first, passes={})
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
        case e.Arrival():
            return _with(position, event.unit, at=event.at, status="on-table", held_up=False)
        case e.HeldUp():
            return _with(position, event.unit, held_up=True)
        case e.Passes():
            return evolve(position, passes={event.force: event.count})
        case e.Pass():
            return evolve(position, passes={event.force: position.passes[event.force] - 1})
        case e.Reveal():
            return _with(position, event.unit, hidden=False)
        case e.PickUp():
            loot = {name: at for name, at in position.loot.items() if name != event.objective}
            return evolve(_with(position, event.unit, carrying=event.objective), loot=loot)
        case e.Drop():
            loot = {**position.loot, event.objective: position.units[event.unit].at}
            return evolve(_with(position, event.unit, carrying=None), loot=loot)
        case e.Shot() if ammo := position.units[event.unit].ammo:
            left = tuple((weapon, shots - (weapon == event.weapon)) for weapon, shots in ammo)
            position = _with(position, event.unit, ammo=left)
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
