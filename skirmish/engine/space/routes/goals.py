"""How far a goal is from each of the roadmap's corners, with no trays in the way."""

import math

from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import length, on_grain
from skirmish.engine.space.movement import ground_on, ground_under, on_table
from skirmish.engine.space.routes.atlas import (
    MOST_APPROACHES,
    Atlas,
    Goal,
    between,
    roadmap_for,
    roadmap_number,
    spread,
    start_from,
    view_from,
)
from skirmish.engine.space.routes.corners import grazes
from skirmish.engine.space.routes.roadmap import CORNER_BITS, MOST_CORNERS, NO_WAY, PER_INCH, Roadmap, corner_on
from skirmish.engine.space.routes.search import Search, straight_to_goal

RING = 32, 0.9807852804032304, 0.19509032201612825  # places round a goal, and the cosine and sine of their step
_ASIDE = ((1.0, 0.0), (0.96, 0.28), (0.96, -0.28), (0.8, 0.6), (0.8, -0.6), (0.6, 0.8), (0.6, -0.8))  # cosines, sines
_STAMP_BITS = 31


@kernel
def goal_for(game: Game, search: Search, unit: Unit) -> Goal:
    """The goal that the search is aimed at. Many units make for the same few, so each is kept until it moves."""
    atlas, roadmap = search.atlas, roadmap_number(search.atlas, unit)
    goal = atlas.goals[((search.about + 1) * len(atlas.roadmaps) + roadmap) % len(atlas.goals)]
    moved = (goal.x != search.goal_x) | (goal.y != search.goal_y)
    if moved | (goal.near != search.near) | (goal.roadmap != roadmap + 1):
        goal.roadmap = roadmap + 1
        _survey(game, search, unit, goal)
    return goal


@routine
def _survey(game: Game, search: Search, unit: Unit, goal: Goal) -> None:
    atlas, roadmap = search.atlas, roadmap_for(search.atlas, unit)
    goal.x, goal.y, goal.near = search.goal_x, search.goal_y, search.near
    goal.stamp, atlas.heap.size = goal.stamp + 1, 0
    _approach(game, atlas, unit, goal.x, goal.y, goal.near)
    if goal.near > 0 and not search.charging:
        _approach_from_all_sides(game, search, unit)
    goal.approaches = atlas.heap.size if atlas.heap.size <= MOST_APPROACHES else 0
    for place in range(goal.approaches):
        entry = atlas.heap.entries[place]
        goal.corners[place], goal.legs[place] = entry & MOST_CORNERS, entry >> CORNER_BITS
    if atlas.heap.size > MOST_APPROACHES:
        row = spread(atlas, roadmap)
        atlas.rows_used = row
        for corner in range(roadmap.count):
            atlas.remaining[goal.first + corner] = goal.stamp << _STAMP_BITS | atlas.rows[row + corner]


@kernel
def _approach_from_all_sides(game: Game, search: Search, unit: Unit) -> None:
    """An objective may be reached from another room, or only from within a doorway."""
    atlas, roadmap = search.atlas, roadmap_for(search.atlas, unit)
    for number in range(roadmap.count):
        corner = corner_on(roadmap, number)
        if straight_to_goal(search, corner.x, corner.y) == 0:
            start_from(atlas, number, 0)
    (places, cos, sin), dx, dy = RING, search.near, 0.0
    for _ in range(places):
        x, y = search.goal_x + dx, search.goal_y + dy
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        if on_table(game, unit, x, y) and ground_under(game, unit, x, y) == NOBODY:
            _approach(game, atlas, unit, x, y, 0.0)


@routine
def _approach(game: Game, atlas: Atlas, unit: Unit, x: float, y: float, near: float) -> None:
    """Start from each corner that has a clear leg to somewhere `near` to x, y."""
    for place in view_from(game, atlas, unit, x, y):
        corner = corner_on(roadmap_for(atlas, unit), atlas.viewed[place])
        if grazes(corner, x - corner.x, y - corner.y, True) or length(x - corner.x, y - corner.y) <= 2 * near:
            is_clear, leg = last_leg(game, unit, corner.x, corner.y, x, y, near)
            if is_clear:
                start_from(atlas, atlas.viewed[place], math.floor(leg * PER_INCH))


@routine
def last_leg(game: Game, unit: Unit, ax: float, ay: float, x: float, y: float, near: float) -> tuple[bool, float]:
    """Whether the ground lets a tray go straight from a to `near` x, y, and how far that is.

    A large tray may have to end a little to one side, if the goal is beside a wall.
    """
    span = length(x - ax, y - ay)
    if span <= near:
        return True, 0.0
    dx, dy = (ax - x) * near / span, (ay - y) * near / span
    for turn in range(7 if near > 0 else 1):
        cos, sin = _ASIDE[turn]
        end_x, end_y = on_grain(x + dx * cos - dy * sin), on_grain(y + dx * sin + dy * cos)
        if on_table(game, unit, end_x, end_y) and ground_on(game, unit, ax, ay, end_x, end_y) == NOBODY:
            return True, length(end_x - ax, end_y - ay)
        if turn == 0 and on_table(game, unit, end_x, end_y) and ground_under(game, unit, end_x, end_y) == NOBODY:
            break
    return False, 0.0


@kernel
def remaining_from(atlas: Atlas, roadmap: Roadmap, goal: Goal, corner: int) -> int:
    """The walk from a corner to the goal, or NO_WAY."""
    kept = atlas.remaining[goal.first + corner]
    if kept >> _STAMP_BITS == goal.stamp:
        return kept & (1 << _STAMP_BITS) - 1
    return _work_out_remaining(atlas, roadmap, goal, corner)


@routine
def _work_out_remaining(atlas: Atlas, roadmap: Roadmap, goal: Goal, corner: int) -> int:
    least = NO_WAY
    for place in range(goal.approaches):
        least = min(least, goal.legs[place] + between(atlas, roadmap, goal.corners[place], corner))
    atlas.remaining[goal.first + corner] = goal.stamp << _STAMP_BITS | least
    return least
