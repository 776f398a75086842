"""All that is remembered of the ground, so that the walk from any place to any goal takes a few look-ups.

Everything is worked out when first wanted. Each store has a fixed size, and is emptied when it is full. What it holds
depends only on the terrain, so forgetting costs time and changes no route.
"""

from typing import Annotated

from skirmish.engine.data.game import Game
from skirmish.engine.data.state import ALL_UNITS, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Short, Struct
from skirmish.engine.space.movement import solid_on
from skirmish.engine.space.routes.corners import grazes_within
from skirmish.engine.space.routes.heap import Heap, pop, push
from skirmish.engine.space.routes.roadmap import CORNER_BITS, MOST_CORNERS, NO_WAY, Roadmap, corner_on

MOST_APPROACHES = 40


class View(Struct):
    """The corners that may be made for from one cell of a grid."""

    key: int
    first: Short  # a run of the atlas's `viewed`
    end: Short


class Goal(Struct):
    """A place that one size of tray is making for."""

    x: float
    y: float
    near: float
    roadmap: int  # counted from 1
    stamp: int
    approaches: int  # corners from which one leg gets there
    corners: Annotated[list[Short], MOST_APPROACHES]
    legs: Annotated[list[Short], MOST_APPROACHES]
    first: int  # where its distances start in the atlas's `remaining`


class Atlas(Struct):
    tangled: bool  # there are walls or water enough that every route should start from the roadmap
    roadmaps: list[Roadmap]  # by the game's ground, and then by size of tray
    sizes: int
    roadmap_of: Annotated[list[Short], ALL_UNITS]
    cell: float  # a cell's side. Any tray in a cell covers its centre, so no wall runs between the two
    views: list[View]
    viewed: list[Short]
    viewed_used: int
    rows: list[Short]  # distances from a corner to all the rest
    rows_used: int
    goals: list[Goal]
    remaining: list[int]  # from each corner to each goal, under the goal's stamp
    heap: Heap


@kernel
def roadmap_number(atlas: Atlas, unit: Unit) -> int:
    return unit.going * atlas.sizes + atlas.roadmap_of[unit.number]


@kernel
def roadmap_for(atlas: Atlas, unit: Unit) -> Roadmap:
    return atlas.roadmaps[roadmap_number(atlas, unit)]


@kernel
def view_from(game: Game, atlas: Atlas, unit: Unit, x: float, y: float) -> range:
    """Places in `viewed`. They include each corner to which a shortest route could go straight from x, y."""
    column, row = int(x / atlas.cell), int(y / atlas.cell)
    key = 1 + (roadmap_number(atlas, unit) << 32 | row << 16 | column)
    view = atlas.views[(column + 181 * row + 7919 * roadmap_number(atlas, unit)) & len(atlas.views) - 1]
    if view.key != key:
        _look_round(game, atlas, unit, (column + 0.5) * atlas.cell, (row + 0.5) * atlas.cell, view)
        view.key = key
    return range(view.first, view.end)


@routine
def _look_round(game: Game, atlas: Atlas, unit: Unit, x: float, y: float, view: View) -> None:
    roadmap = roadmap_for(atlas, unit)
    if atlas.viewed_used + roadmap.count > len(atlas.viewed):
        atlas.viewed_used = 0
        for place in range(len(atlas.views)):
            atlas.views[place].key = 0
    view.first = atlas.viewed_used
    for number in range(roadmap.count):
        corner = corner_on(roadmap, number)
        may_graze = grazes_within(corner, corner.x - x, corner.y - y, corner.proud + 0.71 * atlas.cell)
        if may_graze and not solid_on(game, unit, x, y, corner.x, corner.y):
            atlas.viewed[atlas.viewed_used] = number
            atlas.viewed_used += 1
    view.end = atlas.viewed_used


@kernel
def between(atlas: Atlas, roadmap: Roadmap, first: int, second: int) -> int:
    """The walk from one corner to another, or NO_WAY."""
    if roadmap.row_of[first] == 0:
        atlas.heap.size = 0
        start_from(atlas, first, 0)
        roadmap.row_of[first] = spread(atlas, roadmap) + roadmap.count
    return atlas.rows[roadmap.row_of[first] - roadmap.count + second]


@kernel
def start_from(atlas: Atlas, corner: int, distance: int) -> None:
    push(atlas.heap, distance << CORNER_BITS | corner)


@routine
def spread(atlas: Atlas, roadmap: Roadmap) -> int:
    """Dijkstra's method, from the corners in the heap. Returns where the new row starts."""
    if atlas.rows_used + roadmap.count > len(atlas.rows):
        atlas.rows_used = 0
        for size in range(len(atlas.roadmaps)):
            for corner in range(atlas.roadmaps[size].count):
                atlas.roadmaps[size].row_of[corner] = 0
    rows, row = atlas.rows, atlas.rows_used
    atlas.rows_used += roadmap.count
    for corner in range(roadmap.count):
        rows[row + corner] = NO_WAY
    while atlas.heap.size:
        entry = pop(atlas.heap)
        corner, distance = entry & MOST_CORNERS, entry >> CORNER_BITS
        if distance <= rows[row + corner]:
            rows[row + corner] = distance
            for place in range(roadmap.first_link[corner], roadmap.first_link[corner + 1]):
                link = roadmap.links[place]
                if distance + link.length < rows[row + link.to]:
                    rows[row + link.to] = distance + link.length
                    start_from(atlas, link.to, distance + link.length)
    return row
