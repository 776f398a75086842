"""The ways between the terrain's corners, for one size of tray: the corners of doorways, pillars and wall ends.

It is worked out when first wanted, and kept between battles. It depends only on the terrain and the tray, and its
lengths are whole numbers, so no route depends on which battle asked first.
"""

import math

from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Short, Struct
from skirmish.engine.space.geometry import length
from skirmish.engine.space.movement import clearance, ground_for, ground_on, ground_under, on_table
from skirmish.engine.space.routes.corners import Arc, Corner, arc_of, arcs_in, first_step, grazes, is_seam, take_step

PER_INCH = 1000
NO_WAY = 1 << 30
CORNER_BITS = 15
MOST_CORNERS = (1 << CORNER_BITS) - 1
CORNER_SIZE = len(Corner._fields)
_PROUDEST = 1.083  # how far out a coarse corner stands, in radii


class Link(Struct):
    to: Short
    length: Short


class Roadmap(Struct):
    built: bool
    usable: bool  # false if it did not fit
    count: int
    corners: list[float]  # the numbers of each `Corner`
    first_link: list[Short]  # for each corner, and one more
    links: list[Link]
    row_of: list[Short]  # for each corner, where its distances end in the atlas; 0 if they are not there


@routine
def prepare(game: Game, unit: Unit, roadmap: Roadmap) -> bool:
    """Build the roadmap if need be, and say whether it can be used."""
    if not roadmap.built:
        roadmap.built = True
        roadmap.usable = _place_corners(game, unit, roadmap) and _link_corners(game, unit, roadmap)
    return roadmap.usable


@kernel
def _place_corners(game: Game, unit: Unit, roadmap: Roadmap) -> bool:
    """Corners are rounded in coarse steps, and in fine ones only where something else is in the way."""
    terrain = ground_for(game, unit)
    for place in range(terrain.barring.first, terrain.barring.end):
        shape = terrain.shapes[place]
        for number in range(arcs_in(shape)):
            sticks_out, arc = arc_of(terrain, shape, number, clearance(unit, shape))
            steps, step = first_step(arc, False)
            for _ in range(steps if sticks_out and not is_seam(terrain, shape, number) else 0):
                corner, following = take_step(step)
                clear = _is_clear(game, unit, step, corner) and _is_clear(game, unit, following, corner)
                parts, part = (1, step) if clear else first_step(step, True)
                for _ in range(parts):
                    if roadmap.count == len(roadmap.row_of):
                        return False
                    corner, part = take_step(part)
                    _keep_if_free(game, unit, roadmap, corner)
                step = following
    return True


@kernel
def _keep_if_free(game: Game, unit: Unit, roadmap: Roadmap, corner: Corner) -> None:
    if on_table(game, unit, corner.x, corner.y) and ground_under(game, unit, corner.x, corner.y) == NOBODY:
        for part in range(CORNER_SIZE):
            roadmap.corners[roadmap.count * CORNER_SIZE + part] = corner[part]
        roadmap.count += 1


@kernel
def corner_on(roadmap: Roadmap, number: int) -> Corner:
    kept, at = roadmap.corners, number * CORNER_SIZE
    return Corner(kept[at], kept[at + 1], kept[at + 2], kept[at + 3], kept[at + 4], kept[at + 5], kept[at + 6])


@kernel
def _is_clear(game: Game, unit: Unit, step: Arc, corner: Corner) -> bool:
    """Whether a tray can go to the corner from where a step begins, with room for a coarse corner on its other side."""
    for out in (1.0, _PROUDEST):
        ax, ay = step.x + step.radius * step.in_x * out, step.y + step.radius * step.in_y * out
        bx, by = step.x + (corner.x - step.x) * out, step.y + (corner.y - step.y) * out
        if not on_table(game, unit, bx, by) or ground_on(game, unit, ax, ay, bx, by) != NOBODY:
            return False
    return True


@kernel
def _link_corners(game: Game, unit: Unit, roadmap: Roadmap) -> bool:
    used = 0
    for first in range(roadmap.count):
        a = corner_on(roadmap, first)
        for second in range(roadmap.count):
            b = corner_on(roadmap, second)
            dx, dy = b.x - a.x, b.y - a.y
            tangent = grazes(a, dx, dy, False) & grazes(b, dx, dy, False) & (first != second)
            if tangent and ground_on(game, unit, a.x, a.y, b.x, b.y) == NOBODY:
                if used == len(roadmap.links):
                    return False
                roadmap.links[used].to, roadmap.links[used].length = second, math.floor(length(dx, dy) * PER_INCH)
                used += 1
        roadmap.first_link[first + 1] = used
    return True
