"""Sight and cover between two trays."""

from skirmish.engine.data.codes import BLOCKS, SCREENS
from skirmish.engine.data.records import Shape, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.space.geometry import is_far, is_near, larger, length, passes_near

GRAZE = 0.001  # a line this close to a piece passes through it
_OWN_COVER = 1.005 - 1e-9  # 1″, once rounded to hundredths
_ALL_THREE_LINES = 7


@routine
def look(world: World, ax: float, ay: float, a_radius: float, bx: float, by: float, b_radius: float) -> bool:
    """Whether the tray at a sees the tray at b. If it does, `world.sighting` holds the cover each way."""
    # Always working from the same end keeps rounding from making sight one-sided.
    swapped = ax > bx or (ax == bx and ay > by)
    if swapped:
        ax, ay, a_radius, bx, by, b_radius = bx, by, b_radius, ax, ay, a_radius
    span = larger(length(bx - ax, by - ay), 1e-9)
    side_x, side_y = (ay - by) / span, (bx - ax) / span
    sighting = world.sighting
    sighting.seen = False
    sighting.cover = sighting.cover_back = sighting.pieces = 0
    stopped = 0
    for place in range(world.first_solid):
        shape = world.shapes[place]
        if is_far(shape, ax, ay, bx, by, larger(a_radius, b_radius) + GRAZE if shape.sight else GRAZE):
            continue
        stops = _stops_sight(world, shape, ax, ay, bx, by)
        crossed = 0
        for line in range(3 if stops else 1):
            offset = (0.0, 1.0, -1.0)[line]
            a_side, b_side = offset * a_radius, offset * b_radius
            x, y = ax + side_x * a_side, ay + side_y * a_side
            if passes_near(world, shape, x, y, bx + side_x * b_side, by + side_y * b_side, GRAZE):
                crossed |= 1 << line
        if stops:
            stopped |= crossed
            if stopped == _ALL_THREE_LINES:
                return False
        if crossed and shape.cover:
            by_a = is_near(world, shape, ax, ay, a_radius + _OWN_COVER)
            by_b = is_near(world, shape, bx, by, b_radius + _OWN_COVER)
            _add_cover(world, shape, by_b if swapped else by_a, by_a if swapped else by_b)
    sighting.seen = True
    return True


@kernel
def _stops_sight(world: World, shape: Shape, ax: float, ay: float, bx: float, by: float) -> bool:
    if shape.sight == SCREENS:
        return not (is_near(world, shape, ax, ay, 1e-6) or is_near(world, shape, bx, by, 1e-6))
    return shape.sight == BLOCKS


@kernel
def _add_cover(world: World, shape: Shape, by_shooter: bool, by_target: bool) -> None:
    """Nobody is hindered by their own wall."""
    sighting = world.sighting
    if by_shooter or not by_target:
        sighting.cover_back = (
            max(sighting.cover_back, shape.cover) if world.best_cover else sighting.cover_back + shape.cover
        )
    if by_shooter and not by_target:
        return
    if world.best_cover:
        if shape.cover <= sighting.cover:
            return
        sighting.cover = sighting.pieces = 0
    sighting.cover += shape.cover
    sighting.covering[sighting.pieces] = shape.piece
    sighting.pieces += 1
