"""Choosing the way: A* over the roadmap, on which the enemy makes a gap dear.

The walk from each corner to the goal is known, so the search goes straight there unless a gap is held. A leg is
checked only when it is the most promising one left.
"""

import math
from typing import NamedTuple

from skirmish.engine.data.action import MOST_WAYPOINTS, Path
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import run_of
from skirmish.engine.space.geometry import larger, length, on_grain, smaller
from skirmish.engine.space.movement import FAR, ground_for, ground_on, ground_under, on_table
from skirmish.engine.space.routes.atlas import roadmap_for, view_from
from skirmish.engine.space.routes.corners import grazes
from skirmish.engine.space.routes.goals import RING, goal_for, last_leg, remaining_from
from skirmish.engine.space.routes.heap import pop, push
from skirmish.engine.space.routes.roadmap import CORNER_BITS, MOST_CORNERS, NO_WAY, PER_INCH, corner_on
from skirmish.engine.space.routes.search import Search, is_taken, leans_away
from skirmish.engine.space.routes.tolls import is_a_fight, note_foes, toll_on

_START = MOST_CORNERS
# A leg in the heap is its estimate, two flags, and the corners at its ends.
_TOLLED, _FOUGHT, _ESTIMATE_SHIFT = 1 << 2 * CORNER_BITS, 2 << 2 * CORNER_BITS, 2 * CORNER_BITS + 2
_QUEUE_TURNS = 2
_MOST_ENDS = 7  # that are checked against the ground, from one corner


class End(NamedTuple):
    cost: float
    x: float
    y: float
    after: int  # the last corner


@routine
def walk_to_goal(game: Game, search: Search, unit: Unit) -> float:
    """Nearly the length of the shortest route with no trays in the way, or FAR."""
    is_clear, least = last_leg(game, unit, unit.x, unit.y, search.goal_x, search.goal_y, search.near)
    if is_clear:
        return least
    atlas, roadmap, goal, least = search.atlas, roadmap_for(search.atlas, unit), goal_for(game, search, unit), FAR
    for place in view_from(game, atlas, unit, unit.x, unit.y):
        corner = corner_on(roadmap, atlas.viewed[place])
        dx, dy = corner.x - unit.x, corner.y - unit.y
        if grazes(corner, dx, dy, True):
            remaining = remaining_from(atlas, roadmap, goal, atlas.viewed[place])
            least = smaller(least, length(dx, dy) + remaining / PER_INCH if remaining < NO_WAY else FAR)
    return least


@routine
def choose_way(game: Game, state: State, search: Search, unit: Unit, route: Path) -> bool:
    """Fill `route` with legs that the ground allows, though trays may not."""
    atlas, roadmap, goal = search.atlas, roadmap_for(search.atlas, unit), goal_for(game, search, unit)
    search.stamp, search.legs.size = search.stamp + 1, 0
    note_foes(game, state, search, unit)
    end = End(search.worthwhile, 0.0, 0.0, NOBODY)
    if _is_in_view(game, search, unit):
        end = _end_from(game, state, search, unit, _START, 0.0, end)
    for place in view_from(game, atlas, unit, unit.x, unit.y):
        to = atlas.viewed[place]
        dx, dy = corner_on(roadmap, to).x - unit.x, corner_on(roadmap, to).y - unit.y
        if grazes(corner_on(roadmap, to), dx, dy, True):
            leg = math.floor(length(dx, dy) * PER_INCH)
            _offer(search, unit, _START, to, leg + remaining_from(atlas, roadmap, goal, to))
    while search.legs.size:
        leg = pop(search.legs)
        estimate, source, to = leg >> _ESTIMATE_SHIFT, leg >> CORNER_BITS & MOST_CORNERS, leg & MOST_CORNERS
        if estimate >= end.cost * PER_INCH - 10:
            break
        if search.visits[to].stamp == search.stamp or not _take(game, state, search, unit, leg, estimate):
            continue
        at, visit, remaining = corner_on(roadmap, to), search.visits[to], remaining_from(atlas, roadmap, goal, to)
        visit.stamp, visit.parent = search.stamp, source
        visit.fought = leg & _FOUGHT != 0 or (source != _START and search.visits[source].fought)
        visit.cost = estimate - remaining - 2 * leans_away(search, unit, at.x, at.y)
        is_last = True
        for place in range(roadmap.first_link[to], roadmap.first_link[to + 1]):
            link = roadmap.links[place]
            onward = remaining_from(atlas, roadmap, goal, link.to) + link.length
            is_last &= onward > remaining
            if search.visits[link.to].stamp != search.stamp:
                _offer(search, unit, to, link.to, visit.cost + onward)
        if is_last:
            end = _end_from(game, state, search, unit, to, remaining / PER_INCH, end)
    if end.after != NOBODY:
        _trace(search, unit, end, route)
    return end.after != NOBODY


@kernel
def _offer(search: Search, unit: Unit, source: int, to: int, estimate: int) -> None:
    if estimate < NO_WAY and estimate <= search.worthwhile * PER_INCH:
        at = corner_on(roadmap_for(search.atlas, unit), to)
        estimate += 2 * leans_away(search, unit, at.x, at.y)
        push(search.legs, estimate << _ESTIMATE_SHIFT | source << CORNER_BITS | to)


@kernel
def _take(game: Game, state: State, search: Search, unit: Unit, leg: int, estimate: int) -> bool:
    """Whether the leg is as good as was hoped. If it has a toll, it is put back with that added."""
    roadmap, source, x, y = roadmap_for(search.atlas, unit), leg >> CORNER_BITS & MOST_CORNERS, unit.x, unit.y
    if leg & _TOLLED or (source != _START and search.visits[source].fought):
        return True
    to = corner_on(roadmap, leg & MOST_CORNERS)
    if source != _START:
        x, y = corner_on(roadmap, source).x, corner_on(roadmap, source).y
    elif ground_on(game, unit, x, y, to.x, to.y) != NOBODY:
        return False
    search.shortest = smaller(search.shortest, estimate / PER_INCH)
    toll = math.floor(toll_on(game, state, search, unit, x, y, to.x, to.y) * PER_INCH)
    if toll and estimate + toll < NO_WAY:
        push(search.legs, leg + (toll << _ESTIMATE_SHIFT) | _TOLLED | _FOUGHT * is_a_fight(unit, toll / PER_INCH))
    return toll == 0


@routine
def _end_from(
    game: Game,
    state: State,
    search: Search,
    unit: Unit,
    corner: int,
    least: float,
    best: End,
) -> End:
    """The better of `best` and a last leg from here: to the near side of the goal, or to either hand of that.

    The ground is known to bar any that is shorter than `least`.
    """
    x, y, cost = unit.x, unit.y, 0.0
    if corner != _START:
        at = corner_on(roadmap_for(search.atlas, unit), corner)
        x, y, cost = at.x, at.y, search.visits[corner].cost / PER_INCH
    span = larger(1e-9, length(x - search.goal_x, y - search.goal_y))
    scale, (places, step_cos, step_sin) = smaller(1.0, search.near / span), RING
    dx, dy, cos, sin = (x - search.goal_x) * scale, (y - search.goal_y) * scale, 1.0, 0.0
    fought = corner != _START and search.visits[corner].fought
    tries, wait = _MOST_ENDS if search.hasty else places, 0.0
    for place in range(places if search.near > 0 else 1):
        if place & 1:
            cos, sin = cos * step_cos - sin * step_sin, cos * step_sin + sin * step_cos
        aside = sin * (search.hand if place & 1 else -search.hand)
        end_x = on_grain(search.goal_x + dx * cos - dy * aside)
        end_y = on_grain(search.goal_y + dx * aside + dy * cos)
        leg = length(end_x - x, end_y - y)
        if cost + leg >= best.cost or (search.charging and place and cos < scale - 0.3):  # the enemy hides its far side
            break
        if leg < least - 0.02 * search.near - 0.002 or not on_table(game, unit, end_x, end_y):
            continue
        away = length(end_x - unit.x, end_y - unit.y)
        is_free = fought or not is_taken(game, state, search, unit, end_x, end_y, away)
        if not (is_free or wait):
            wait = _wait_at(game, state, search, unit, end_x - search.goal_x, end_y - search.goal_y)
        total = cost + leg + (0.0 if is_free else wait)
        if (total < best.cost or search.shortest == FAR) and tries:
            tries -= 1
            if ground_on(game, unit, x, y, end_x, end_y) == NOBODY:
                search.shortest = smaller(search.shortest, cost + leg)
                total += 0.0 if fought else toll_on(game, state, search, unit, x, y, end_x, end_y)
                best = End(total, end_x, end_y, corner) if total < best.cost else best
    return best


@routine
def _wait_at(game: Game, state: State, search: Search, unit: Unit, dx: float, dy: float) -> float:
    """What it costs that this side of the goal is taken: the walk round to a free place, or else a queue."""
    places, cos, sin = RING
    for hand in (sin * search.hand, -sin * search.hand):
        x, y = dx, dy
        for step in range(places // 2):
            x, y = x * cos - y * hand, x * hand + y * cos
            at_x, at_y = search.goal_x + x, search.goal_y + y
            if not on_table(game, unit, at_x, at_y) or ground_under(game, unit, at_x, at_y) != NOBODY:
                break
            if not is_taken(game, state, search, unit, at_x, at_y, 0.0):
                return (step + 1) * sin * (search.near + 2 * unit.radius)
    return _QUEUE_TURNS * run_of(unit)


@kernel
def _is_in_view(game: Game, search: Search, unit: Unit) -> bool:
    """Whether the ground allows a straight way to within the goal's own width of it."""
    dx, dy = search.goal_x - unit.x, search.goal_y - unit.y
    share = 1 - 2 * search.near / length(dx, dy)
    if share <= 0 or not 0 <= search.straight_obstacle < len(ground_for(game, unit).shapes):
        return True
    return search.near > 0 and ground_on(game, unit, unit.x, unit.y, unit.x + dx * share, unit.y + dy * share) == NOBODY


@kernel
def _trace(search: Search, unit: Unit, end: End, route: Path) -> None:
    roadmap, points, corner = roadmap_for(search.atlas, unit), 2, end.after
    while corner != _START:
        points, corner = points + 1, search.visits[corner].parent
    x, y, corner, route.cost = end.x, end.y, end.after, 0.0
    for point in range(points - 1, 0, -1):
        if point < MOST_WAYPOINTS:
            route.x[point], route.y[point] = x, y
        before_x, before_y = unit.x, unit.y
        if corner != _START:
            before_x, before_y = corner_on(roadmap, corner).x, corner_on(roadmap, corner).y
            corner = search.visits[corner].parent
        route.cost += length(x - before_x, y - before_y)
        x, y = before_x, before_y
    route.points, search.delay = min(points, MOST_WAYPOINTS), larger(0.0, end.cost - route.cost)
