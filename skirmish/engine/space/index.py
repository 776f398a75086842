"""Finding the shapes near a place or a leg, in a few steps however many there are.

The table is cut into strips, in each of several directions. For each strip the index holds two sets of shapes, as
bits: those that have begun by it, and those that have not yet finished. The shapes that meet a band of strips are
then one `&`. A leg lies in three bands: one across, one up, and a narrow one along itself. Shapes come out in their
listed order, so the index can change no result.
"""

from skirmish.engine.data.terrain import Layer
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import BITS, lowest_bit
from skirmish.engine.jit.structs import Struct
from skirmish.engine.space.geometry import larger, smaller

STRIPS = 256
SLOPES = 4  # either side of level, and again either side of upright
LEVEL, UPRIGHT = SLOPES, 3 * SLOPES + 1
DIRECTIONS = 4 * SLOPES + 2
_SLANT = 1.4143  # the most by which a slope widens a band
_SLACK = 1e-6


class Nearby(Struct):
    """A search of one layer. After `has_next`, `place` is a shape's number."""

    place: int
    word: int
    bits: int
    west: int  # where each band's sets start
    east: int
    south: int
    north: int
    left: int
    right: int


@kernel
def _strip(layer: Layer, direction: int, offset: float) -> int:
    strip = int(smaller(larger(offset * layer.strips_per_inch + STRIPS / 2, 0.0), STRIPS - 1.0))
    return (direction * STRIPS + strip) * layer.words


@kernel
def _find_in_box(near: Nearby, layer: Layer, ax: float, ay: float, bx: float, by: float, reach: float) -> None:
    near.west, near.east = (
        _strip(layer, UPRIGHT, smaller(ax, bx) - reach),
        _strip(layer, UPRIGHT, larger(ax, bx) + reach),
    )
    near.south, near.north = _strip(layer, LEVEL, smaller(ay, by) - reach), _strip(layer, LEVEL, larger(ay, by) + reach)
    near.word, near.bits = -1, 0


@kernel
def find_around(near: Nearby, layer: Layer, x: float, y: float, reach: float) -> None:
    """Begin a search for the shapes that may be within `reach` of a place."""
    x, y = x - layer.middle_x, y - layer.middle_y
    _find_in_box(near, layer, x, y, x, y, reach + _SLACK)
    near.left, near.right = near.west, near.east


@kernel
def find_along(near: Nearby, layer: Layer, ax: float, ay: float, bx: float, by: float, reach: float) -> None:
    """Begin a search for the shapes that may be within `reach` of a leg."""
    ax, ay, bx, by = ax - layer.middle_x, ay - layer.middle_y, bx - layer.middle_x, by - layer.middle_y
    _find_in_box(near, layer, ax, ay, bx, by, reach + _SLACK)
    steep = abs(by - ay) > abs(bx - ax)
    a_along, a_aside, b_along, b_aside = (ay, ax, by, bx) if steep else (ax, ay, bx, by)
    steps = int((b_aside - a_aside) / (b_along - a_along + 1e-200) * SLOPES + (SLOPES + 0.5)) - SLOPES
    direction, slope, margin = (UPRIGHT if steep else LEVEL) + steps, steps / SLOPES, _SLANT * reach + _SLACK
    a_offset, b_offset = a_aside - slope * a_along, b_aside - slope * b_along
    near.left = _strip(layer, direction, smaller(a_offset, b_offset) - margin)
    near.right = _strip(layer, direction, larger(a_offset, b_offset) + margin)


@kernel
def has_next(near: Nearby, layer: Layer) -> bool:
    while near.bits == 0:
        word = near.word = near.word + 1
        if word == layer.words:
            return False
        begun, unfinished = layer.begun, layer.unfinished
        near.bits = begun[near.east + word] & begun[near.north + word] & begun[near.right + word]
        near.bits &= unfinished[near.west + word] & unfinished[near.south + word] & unfinished[near.left + word]
    near.place = layer.first + near.word * BITS + lowest_bit(near.bits)
    near.bits &= near.bits - 1
    return True
