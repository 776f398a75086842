"""Finding the shapes near a place or a leg, in a few steps however many there are.

The index is a packed R-tree of two levels. Neighbouring shapes form groups of sixteen, and groups form regions.
All the boxes in a node are tested at once, so a small table costs a single test. Up to three groups need no region.
"""

from skirmish.engine.data.terrain import BOXES_ABREAST, FEW_GROUPS, Boxes, Layer
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import bits_of, lanes
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.jit.structs import Struct


class Nearby(Struct):
    """A search of one layer. After `has_next`, `place` is a shape's number."""

    place: int
    x: float  # the leg's middle
    y: float
    dx: float  # from there to its end
    dy: float
    run: float  # half the width and depth of its box
    rise: float
    reach: float
    region: int
    group: int
    groups: int  # bits for those of the region that are still to come
    shapes: int  # and for those of the group


@kernel
def _met(near: Nearby, boxes: Boxes) -> int:
    """The boxes that no gap parts from the leg: across, up, or square to the leg."""
    grown = lanes(boxes.meets_trays) * near.reach
    width, depth = lanes(boxes.half_width) + grown, lanes(boxes.half_depth) + grown
    x, y, run, rise = lanes(boxes.x) - near.x, lanes(boxes.y) - near.y, near.run, near.rise
    abreast = abs(x * near.dy - y * near.dx) <= width * rise + depth * run
    return bits_of((abs(x) <= width + run) & (abs(y) <= depth + rise) & abreast)


@kernel
def find_along(near: Nearby, layer: Layer, ax: float, ay: float, bx: float, by: float, reach: float) -> None:
    """Begin a search for the shapes that may meet a tray of radius `reach` on a leg."""
    near.x, near.y, near.dx, near.dy, near.reach = (ax + bx) / 2, (ay + by) / 2, (bx - ax) / 2, (by - ay) / 2, reach
    near.run, near.rise = abs(near.dx), abs(near.dy)
    _begin(near, layer)


@kernel
def find_within(near: Nearby, layer: Layer, x: float, y: float, away: float, reach: float) -> None:
    """The same, for a tray that is anywhere within `away` of a place."""
    near.x, near.y, near.dx, near.dy, near.run, near.rise, near.reach = x, y, 0.0, 0.0, away, away, reach
    _begin(near, layer)


@kernel
def _begin(near: Nearby, layer: Layer) -> None:
    near.region, near.group, near.groups, near.shapes = -1, 0, 0, 0
    if len(layer.groups) == 1:
        near.shapes = _met(near, layer.groups[0])
    elif len(layer.regions) == 0:
        near.shapes = _few_met(near, layer)


@kernel
def _few_met(near: Nearby, layer: Layer) -> int:
    shapes = _met(near, layer.groups[0]) | _met(near, layer.groups[1]) << BOXES_ABREAST
    return shapes | _met(near, layer.groups[2]) << 2 * BOXES_ABREAST if len(layer.groups) == FEW_GROUPS else shapes


@kernel
def has_next(near: Nearby, layer: Layer) -> bool:
    while near.shapes == 0:
        while near.groups == 0:
            near.region += 1
            if near.region == len(layer.regions):
                return False
            near.groups = _met(near, layer.regions[near.region])
        near.group = near.region * BOXES_ABREAST + lowest_bit(near.groups)
        near.groups &= near.groups - 1
        near.shapes = _met(near, layer.groups[near.group])
    near.place = layer.first + near.group * BOXES_ABREAST + lowest_bit(near.shapes)
    near.shapes &= near.shapes - 1
    return True
