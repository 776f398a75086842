"""Units on the table: their distances and contacts, and their coming and going."""

from skirmish.engine.data.codes import EXITED, LEFT, ON_TABLE
from skirmish.engine.data.log import log
from skirmish.engine.data.records import Objective, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.space.geometry import hundredths, length

CONTACT = 0.105 - 1e-9  # any smaller gap rounds to 0.1″ or less


@kernel
def distance_from(unit: Unit, x: float, y: float, other: Unit) -> int:
    """The gap between two trays, in hundredths, with `unit` at x, y."""
    return max(0, hundredths(length(other.x - x, other.y - y) - (unit.radius + other.radius)))


@kernel
def is_within(unit: Unit, x: float, y: float, other: Unit, gap: float) -> bool:
    reach = unit.radius + other.radius + gap
    return (other.x - x) * (other.x - x) + (other.y - y) * (other.y - y) < reach * reach


@kernel
def in_contact(unit: Unit, other: Unit) -> bool:
    return other.status == ON_TABLE and is_within(unit, unit.x, unit.y, other, CONTACT)


@kernel
def reaches_objective(unit: Unit, x: float, y: float, objective: Objective) -> bool:
    return hundredths(length(objective.x - x, objective.y - y) - unit.radius) <= objective.radius


@kernel
def enemies_of(world: World, unit: Unit) -> range:
    side = world.state.sides[1 - unit.side]
    return range(side.first_unit, side.end_unit)


@kernel
def force_of(world: World, unit: Unit) -> range:
    side = world.state.sides[unit.side]
    return range(side.first_unit, side.end_unit)


@kernel
def count_contacts(world: World, unit: Unit, change: int) -> None:
    """Add (1) or take away (-1) the contacts that `unit` makes where it stands."""
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if in_contact(unit, enemy):
            enemy.contacts += change
            unit.contacts += change


@routine
def leave_table(world: World, unit: Unit, status: int) -> None:
    if unit.contacts:
        count_contacts(world, unit, -1)
    unit.status = status
    side = world.state.sides[unit.side]
    side.on_table -= 1
    if not unit.acted:
        side.waiting -= 1
    if status == EXITED:
        side.exited += 1
    elif unit.vital:
        side.vital_lost = True
    log(world, LEFT, unit.number, status, 0, 0)
