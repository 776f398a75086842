"""Distances and contact between trays."""

from skirmish.engine.data.codes import Status
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.space.geometry import hundredths, larger, length

CONTACT = 0.105 - 1e-9  # any smaller gap rounds to 0.1″ or less
OUT_OF_CONTACT = 0.12
CHARGE_GAP = 0.05  # where a charge stops, in the middle of what counts as contact


@kernel
def measured(gap: float) -> float:
    """A gap as the tape reads it, in hundredths."""
    return larger(0.0, hundredths(gap))


@kernel
def distance_from(unit: Unit, x: float, y: float, other: Unit) -> float:
    """The gap between two trays, in hundredths, with `unit` at x, y."""
    return measured(length(other.x - x, other.y - y) - (unit.radius + other.radius))


@kernel
def is_within(unit: Unit, x: float, y: float, other: Unit, gap: float) -> bool:
    reach = unit.radius + other.radius + gap
    return (other.x - x) * (other.x - x) + (other.y - y) * (other.y - y) < reach * reach


@kernel
def in_contact(unit: Unit, other: Unit) -> bool:
    return other.status == Status.ON_TABLE and is_within(unit, unit.x, unit.y, other, CONTACT)


@kernel
def in_aura(unit: Unit, x: float, y: float, giver: Unit) -> bool:
    return distance_from(unit, x, y, giver) <= giver.stats.aura_radius * 100 + 0.5


@kernel
def reaches(unit: Unit, x: float, y: float, place_x: float, place_y: float, radius: float) -> bool:
    return hundredths(length(place_x - x, place_y - y) - unit.radius) <= radius * 100 + 0.5
