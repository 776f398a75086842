"""What must hold between a scenario's values, once each is sound on its own."""

import itertools
import math
from collections.abc import Iterator
from functools import lru_cache

import shapely

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_SEGMENTS, MOST_UNITS
from skirmish.scenario.changes import change
from skirmish.scenario.checks.stat_lines import force_faults
from skirmish.scenario.deployment import NoRoom, starting_places, wave
from skirmish.scenario.files.document import Fault, Where, default_of
from skirmish.scenario.geometry_lock import one_at_a_time
from skirmish.scenario.ground import ground_of, shape_of
from skirmish.scenario.model import Expectation, Fielded, Force, Objective, Point, Scenario, Table, Terrain, Unit
from skirmish.scenario.values import plain_key
from skirmish.scenario.zones import outline, top_of
from skirmish.words import same_name, suggestion

_MOST_CROSSINGS = 10_000


@one_at_a_time
def faults_in(scenario: Scenario) -> list[Fault]:
    """Every reason why the scenario cannot be fought."""
    shapes = list(_segments(scenario)) or [
        fault for place, piece in enumerate(scenario.terrain) for fault in terrain_faults(piece, ("terrain", place))
    ]
    if len(scenario.forces) != 2:
        return [*shapes, Fault(("forces",), f"a scenario needs exactly two [[forces]], not {len(scenario.forces)}")]
    forces = [fault for side, force in enumerate(scenario.forces) for fault in force_faults(force, ("forces", side))]
    if any(sum(unit.count for unit in force.units) > MOST_UNITS for force in scenario.forces):
        return shapes + forces
    faults = [
        *shapes,
        *forces,
        *scenario.rulebook.faults,
        *_names(scenario),
        *_force_named(scenario, scenario.first, ("first",)),
    ]
    for place, objective in enumerate(scenario.objectives):
        faults += _objective(scenario, objective, ("objectives", place))
    zones = [fault for side in (0, 1) for fault in zone_faults(scenario, side)]
    return [*faults, *zones, *_costs(scenario), *_places(scenario, sound=not (shapes or zones))]


def _segments(scenario: Scenario) -> Iterator[Fault]:
    """This comes before any geometry, which would be slow on so many."""
    totals = list(itertools.accumulate(len(piece.line) - 1 if piece.line else 0 for piece in scenario.terrain))
    if totals and totals[-1] > MOST_SEGMENTS:
        place = next(place for place, total in enumerate(totals) if total > MOST_SEGMENTS)
        message = f"the lines have {totals[-1]:,} segments in all, over the limit of {MOST_SEGMENTS:,} a table"
        yield Fault(("terrain", place, "line"), message)


def zone_faults(scenario: Scenario, side: int) -> Iterator[Fault]:
    return _zone_faults(scenario.forces[side], scenario.table, ("forces", side, "zone"))


def _zone_faults(owner: Force | Objective, table: Table, where: Where) -> Iterator[Fault]:
    if owner.zone is None:
        return
    if not (zone := outline(owner.zone)).is_valid:
        yield Fault(where, f"the zone of {owner.name} crosses itself or has no area; list its corners in order")
    elif not zone.intersection(top_of(table)).area:
        yield Fault(where, f'the zone of {owner.name} is off the {table.width:g}" by {table.depth:g}" table')


def _costs(scenario: Scenario) -> Iterator[Fault]:
    for side, force in enumerate(scenario.forces):
        reason = '`losses` is "cost"' if scenario.rules.losses == "cost" else None
        reason = reason if force.budget is None else f"{force.name} has a `budget`"
        for entry, unit in enumerate(force.units):
            if reason and unit.count and unit.cost is None:
                yield Fault(("forces", side, "units", entry), f"{force.name}.{unit.name} needs a `cost`, as {reason}")
        spent = math.fsum(unit.count * (unit.cost or 0) for unit in force.lines)
        if force.budget is not None and spent > force.budget + 1e-6:
            over = f"{round(spent - force.budget, 6):,.10g} over its `budget` of {force.budget:,.10g}"
            yield Fault(("forces", side, "budget"), f"{force.name} costs {spent:,.10g}, which is {over}")


def terrain_faults(piece: Terrain, where: Where) -> Iterator[Fault]:
    if sum(shape is not None for shape in (piece.rect, piece.circle, piece.polygon, piece.line)) != 1:
        yield Fault(where, f"the {piece.label} needs exactly one of `rect`, `circle`, `polygon` and `line`")
    elif piece.angle and not piece.rect:
        yield Fault((*where, "angle"), "`angle` turns only a `rect`; remove it")
    elif piece.thickness != default_of(piece, "thickness") and not piece.line:
        yield Fault((*where, "thickness"), "`thickness` is only for a `line`; remove it")
    elif piece.line and max(math.dist(piece.line[0], point) for point in piece.line) < 0.01 - 1e-9:
        yield Fault((*where, "line"), f"the line of the {piece.label} has no length; give it two different points")
    elif piece.line and _is_tangled(piece.line):
        message = f"the line of the {piece.label} crosses itself over {_MOST_CROSSINGS:,} times; use a `polygon`"
        yield Fault((*where, "line"), message)
    elif piece.polygon and not shape_of(piece).core.is_valid:
        message = f"the outline of the {piece.label} crosses itself or has no area; list its corners in order round it"
        yield Fault((*where, "polygon"), message)


@lru_cache(maxsize=32)
def _is_tangled(line: tuple[Point, ...]) -> bool:
    """The outline of a scribble would take minutes to find."""
    if math.comb(len(line), 2) <= _MOST_CROSSINGS:
        return False
    segments = [shapely.LineString(ends) for ends in itertools.pairwise(line)]
    tree = shapely.STRtree(segments)
    crossings = itertools.accumulate(len(tree.query(segment, "crosses")) for segment in segments)
    return any(twice > 2 * _MOST_CROSSINGS for twice in crossings)


def _names(scenario: Scenario) -> Iterator[Fault]:
    first, second = scenario.forces
    if same_name(first.name) == same_name(second.name):
        yield Fault(("forces", 1, "name"), f"both forces are named {second.name}; rename one")
    elif "." in first.name + second.name:  # only then can a unit of one force be taken for one of the other's
        own = {same_name(each.address) for each in scenario.fielded() if each.side == 0}
        for each in scenario.fielded():
            if each.side == 1 and same_name(each.address) in own:
                yield Fault((*where_is(each), "name"), f"two units are named {each.address}; rename one")
    names = [same_name(objective.name) for objective in scenario.objectives]
    for place, objective in enumerate(scenario.objectives):
        if names[place] in names[:place]:
            yield Fault(("objectives", place, "name"), f"two objectives are named {objective.name}; rename one")


def _force_named(scenario: Scenario, name: str | None, where: Where) -> Iterator[Fault]:
    if name is not None and scenario.side_of(name) is None:
        yield Fault(where, f"there is no force `{name}`; {suggestion(name, [force.name for force in scenario.forces])}")


def _unit_named(scenario: Scenario, name: str, force: str | None, where: Where) -> Iterator[Fault]:
    found = scenario.named(name, force)
    left_out = (
        same_name(spelling)
        for owner in scenario.forces
        for unit in owner.units
        for spelling in (unit.name, f"{owner.name}.{unit.name}")
        if unit.count == 0
    )
    if not found and same_name(name) not in left_out:
        known = [each.address for each in scenario.fielded() if scenario.side_of(force) in (None, each.side)]
        yield Fault(where, f"there is no unit `{name}`{f' in {force}' if force else ''}; {suggestion(name, known)}")
    elif len({each.side for each in found}) > 1:
        yield Fault(where, f"both forces have a `{name}`; write it as `{scenario.forces[0].name}.{name}`")


def _objective(scenario: Scenario, objective: Objective, where: Where) -> Iterator[Fault]:
    (x, y), table = objective.at, scenario.table
    if objective.zone:
        yield from _zone_faults(objective, table, (*where, "zone"))
        if objective.kind == "loot":
            yield Fault((*where, "zone"), f"{objective.name} is loot, which lies at one place; give it an `at`")
    elif not (0 <= x <= table.width and 0 <= y <= table.depth):
        message = f'{objective.name} at [{x:g}, {y:g}] is off the {table.width:g}" by {table.depth:g}" table'
        yield Fault((*where, "at"), message)
    yield from _force_named(scenario, objective.force, (*where, "force"))
    for name in objective.units:
        yield from _unit_named(scenario, name, objective.force, (*where, "units"))
    if objective.kind == "exit" and not (objective.force or objective.units):
        yield Fault(where, f"the exit {objective.name} needs the `force` or the `units` that may leave by it")


def _places(scenario: Scenario, sound: bool) -> Iterator[Fault]:
    ground = ground_of(scenario.table, scenario.terrain if sound else ())
    faults = []
    placed = [(each, each.unit.at) for each in scenario.fielded() if each.unit.at and each.copy == 0]
    for place, (each, at) in enumerate(placed):
        reason = ground.obstacle(at, each.unit.radius)
        for other, there in placed[:place]:
            if (
                _come_together(each.unit, other.unit)
                and math.dist(at, there) < each.unit.radius + other.unit.radius - 1e-6
            ):
                reason = reason or f"overlaps {other.address}"
        if reason:
            message = (
                f'{each.address} at [{at[0]:g}, {at[1]:g}] {reason}; its tray has a radius of {each.unit.radius:g}"'
            )
            faults.append(Fault((*where_is(each), "at"), message))
    yield from faults
    if sound and not faults:
        try:
            starting_places(scenario)
        except NoRoom as error:
            yield Fault(where_is(error.unit), str(error))


def _come_together(first: Unit, second: Unit) -> bool:
    return wave(first) == wave(second) and first.arrives_on is None and second.arrives_on is None


def where_is(unit: Fielded) -> Where:
    return ("forces", unit.side, "units", unit.entry)


def expectation_faults(scenario: Scenario, expectation: Expectation, where: Where) -> Iterator[Fault]:
    measure, (low, high) = expectation.measure, expectation.between
    if low > high:
        yield Fault((*where, "between"), f"`between` is [low, high], so {low:g} cannot come before {high:g}")
    if measure != "rounds" and high > 1:
        yield Fault((*where, "between"), f'a share runs from 0 to 1; for {high:g} per cent write "{high:g}%"')
    for path, value in expectation.set:
        try:
            if plain_key(path.rpartition(".")[2]) == "roster":
                raise SkirmishError("an expectation cannot change a roster; test it in a scenario of its own")
            scenario = change(scenario, path, value)
        except SkirmishError as error:
            yield Fault((*where, "set"), f"{path}: {error}")
    if measure == "wins" and not expectation.force:
        yield Fault(where, "`wins` needs the `force` that wins")
    if measure == "survives" and not expectation.unit:
        yield Fault(where, "`survives` needs the `unit` that survives")
    if expectation.force and measure not in ("wins", "survives"):
        yield Fault((*where, "force"), f"`force` does not apply to `{measure}`; remove it")
    if expectation.unit and measure != "survives":
        yield Fault((*where, "unit"), f"`unit` does not apply to `{measure}`; remove it")
    yield from _force_named(scenario, expectation.force, (*where, "force"))
    if expectation.unit:
        yield from _unit_named(scenario, expectation.unit, expectation.force, (*where, "unit"))
