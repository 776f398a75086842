"""Steering a search by the roadmap, where the terrain is too tangled to be felt out a leg at a time."""

import math

from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import length, on_grain
from skirmish.engine.space.index import Nearby, find_within, has_next
from skirmish.engine.space.movement import ground_on, ground_under, on_table
from skirmish.engine.space.routes.corners import grazes
from skirmish.engine.space.routes.nodes import corner_of
from skirmish.engine.space.routes.roadmap import NO_WAY, PER_INCH, Roadmap, clear_spread, corner_on, spread_from
from skirmish.engine.space.routes.search import Search, add_goal, add_node

FINE_RING = 64, 0.9951847266721969  # places round a goal, and the cosine of the step between them


@kernel
def roadmap_for(search: Search, unit: Unit) -> Roadmap:
    return search.roadmaps[search.roadmap_of[unit.number]]


@routine
def measure_to_goal(game: Game, state: State, search: Search, unit: Unit) -> None:
    """Find how far each of the roadmap's corners is from the goal, with no trays in the way."""
    clear_spread(roadmap_for(search, unit), search.to_goal)
    _spread_from_place(game, search, unit, search.goal_x, search.goal_y, search.near)
    if search.near == 0 or not _is_hemmed(game, search, unit):
        return
    # A route ends head on to its goal, or else where something cuts the ring round it.
    steps, cos = FINE_RING
    sin = math.sqrt(1 - cos * cos)
    scale = search.near / length(unit.x - search.goal_x, unit.y - search.goal_y)
    dx, dy = (unit.x - search.goal_x) * scale, (unit.y - search.goal_y) * scale
    for _ in range(steps):
        ax, ay = on_grain(search.goal_x + dx), on_grain(search.goal_y + dy)
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        bx, by = on_grain(search.goal_x + dx), on_grain(search.goal_y + dy)
        open_ring = on_table(game, unit, ax, ay) and on_table(game, unit, bx, by)
        if not open_ring or ground_on(game, unit, ax, ay, bx, by) != NOBODY:
            for x, y in ((ax, ay), (bx, by)):
                if on_table(game, unit, x, y) and ground_under(game, unit, x, y) == NOBODY:
                    _spread_from_place(game, search, unit, x, y, 0.0)
                    add_goal(game, state, search, unit, x, y)


@kernel
def _is_hemmed(game: Game, search: Search, unit: Unit) -> bool:
    """Whether any ground may bar the ring round the goal."""
    near = Nearby()
    find_within(near, game.terrain.barring, search.goal_x, search.goal_y, search.near, unit.radius)
    return has_next(near, game.terrain.barring)


@routine
def _spread_from_place(game: Game, search: Search, unit: Unit, x: float, y: float, near: float) -> None:
    roadmap = roadmap_for(search, unit)
    for number in range(roadmap.count):
        corner = corner_on(roadmap, number)
        dx, dy = x - corner.x, y - corner.y
        if grazes(corner, dx, dy, True) | (dx * dx + dy * dy <= near * near):
            span = length(dx, dy)
            share = 1 - near / span if span > near else 0.0
            end_x, end_y, distance = corner.x + dx * share, corner.y + dy * share, math.floor(span * share * PER_INCH)
            shorter = distance < search.to_goal.distances[number] and on_table(game, unit, end_x, end_y)
            if shorter and ground_on(game, unit, corner.x, corner.y, end_x, end_y) == NOBODY:
                spread_from(roadmap, search.to_goal, search.spare, number, distance)


@kernel
def add_ways_on(search: Search, unit: Unit, node: int) -> None:
    """Add the roadmap's corners that a route might make for from this node."""
    roadmap, at, own = roadmap_for(search, unit), corner_of(search.nodes, node), search.nodes.on_roadmap[node]
    if own != NOBODY:
        for link in range(roadmap.first_link[own], roadmap.first_link[own + 1]):
            _add_corner(search, roadmap, unit, roadmap.links[link].to)
        return
    for number in range(roadmap.count):
        corner = corner_on(roadmap, number)
        dx, dy = corner.x - at.x, corner.y - at.y
        if grazes(corner, dx, dy, node == 0) & grazes(at, dx, dy, False):
            _add_corner(search, roadmap, unit, number)


@kernel
def _add_corner(search: Search, roadmap: Roadmap, unit: Unit, number: int) -> None:
    distance = search.to_goal.distances[number]
    if search.added[number] != search.stamp and distance < NO_WAY:
        search.added[number] = search.stamp
        add_node(search, unit, corner_on(roadmap, number), distance / PER_INCH, number, False)
