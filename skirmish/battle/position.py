"""The state of a battle, built from its events alone. It applies no rule: it only notes what was said to happen."""

from collections.abc import Iterable, Mapping

from attrs import Factory, evolve, frozen

from skirmish.engine.data import events as e
from skirmish.scenario.model import Fielded, Point, Scenario


@frozen
class UnitState:
    at: Point
    wounds: tuple[int, ...]  # left on each miniature
    fear: int | None
    status: str = "on-table"  # or dead, fled, surrendered, exited, reserve, unsummoned
    acted: bool = False
    was_hit: bool = False  # this round
    order: tuple[int, ...] | None = None  # set by a player
    hidden: bool = False
    carrying: str | None = None  # loot
    ammo: tuple[tuple[str | None, int], ...] = ()  # the shots left in each weapon that has a limit; None is its own
    held_up: bool = False  # a reserve that was due, and found no room
    specials: tuple[tuple[str, int], ...] = ()  # those that it holds, each with its last round, or 0 for all battle
    used: tuple[str, ...] = ()  # a special's label for each of its `uses` that is spent
    moved: bool = False  # this round
    called: bool = False  # a reserve that has been sent for
    owed: float = 0.0  # inches of a free move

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
    went_first: str | None = None  # in round one
    mover: str | None = None  # the unit that must now take its free move
    then: str | None = None  # the force that acts after that, unless the round is closing
    counters: Mapping[str, int] = Factory(dict)
    fired: tuple[str, ...] = ()  # as a unit's `used`, for triggers
    used_up: tuple[str, ...] = ()  # objectives


def opening(scenario: Scenario) -> Position:
    """The position before any event, even deployment."""
    units = {each.address: _fresh(scenario, each) for each in scenario.fielded()}
    loot = {objective.name: objective.at for objective in scenario.objectives if objective.kind == "loot"}
    return Position(units, {force.name: force.points for force in scenario.forces}, loot=loot)


def _fresh(scenario: Scenario, each: Fielded) -> UnitState:
    unit, book = each.unit, scenario.rulebook
    ammo = tuple((weapon.name or None, weapon.ammo) for weapon in unit.arms if weapon.ammo is not None)
    specials = tuple((label, 0) for label in book.labels_in(book.at_the_start(scenario.forces[each.side], unit)))
    status = "unsummoned" if each.summoned else "reserve" if unit.in_reserve else "on-table"
    return UnitState((0, 0), unit.wounds_each, unit.fear, status, hidden=unit.hidden, ammo=ammo, specials=specials)


def after_all(position: Position, events: Iterable[e.Event]) -> Position:
    for event in events:
        position = after(position, event)
    return position


def after(position: Position, event: e.Event) -> Position:
    match event:
        case e.NewRound():
            rested = (
                evolve(unit, acted=False, was_hit=False, moved=False, owed=0.0) for unit in position.units.values()
            )
            position = evolve(position, went_first=position.went_first or event.first, mover=None, then=None)
            return evolve(
                position,
                units=dict(zip(position.units, rested, strict=True)),
                round=event.round,
                to_act=event.first,
                passes={},
            )
        case e.Turn():
            return evolve(position, to_act=event.force, mover=event.mover, then=event.then)
        case e.Activation():
            return evolve(_with(position, event.unit, acted=True), activations=position.activations + 1)
        case e.Deployment():
            return _with(position, event.unit, at=event.at)
        case e.Move():
            return _with(
                position, event.unit, at=event.path[-1], moved=position.units[event.unit].moved or not event.pushed
            )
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
            return _with(position, event.unit, at=event.at, status="on-table", held_up=False, acted=event.acted)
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
        case e.Shot(splash=False) if ammo := position.units[event.unit].ammo:
            left = tuple((weapon, shots - (weapon == event.weapon)) for weapon, shots in ammo)
            position = _with(position, event.unit, ammo=left)
    for _, struck, rolls in e.strikes(event):
        for roll in rolls:
            position = after_roll(position, struck, roll)
    return _after_a_special(position, event)


def _after_a_special(position: Position, event: e.Event) -> Position:
    match event:
        case e.SpecialActs(spent=True, unit=str(unit)):
            return _with(position, unit, used=(*position.units[unit].used, event.label))
        case e.SpecialActs(spent=True):
            return evolve(position, fired=(*position.fired, event.label))
        case e.Gain() | e.Loss():
            others = tuple(each for each in position.units[event.unit].specials if each[0] != event.label)
            gained = ((event.label, event.until),) if isinstance(event, e.Gain) else ()
            return _with(position, event.unit, specials=others + gained)
        case e.WoundChange() if event.change < 0:
            return after_roll(position, event.unit, e.AgilityRoll(event.miniature, (), 1, event.wounds_left))
        case e.WoundChange():
            wounds = list(position.units[event.unit].wounds)
            wounds[event.miniature] = event.wounds_left
            return _with(position, event.unit, wounds=tuple(wounds))
        case e.CounterChange():
            return evolve(position, counters={**position.counters, event.counter: event.value})
        case e.Call():
            return _with(position, event.unit, called=True)
        case e.MayMove():
            return _with(position, event.unit, owed=event.inches)
        case e.FreeMove():
            return evolve(_with(position, event.unit, owed=0.0), activations=position.activations + 1, mover=None)
        case e.UsedUp():
            return evolve(position, used_up=(*position.used_up, event.objective))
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
