"""A* over the corners of obstacles.

An obstacle's corners join the search only once it has barred a leg, and a leg is checked only when it is the most
promising one left. So open ground costs one check, and terrain that is not in the way costs next to nothing.
If much terrain is in the way, the search starts again with the roadmap to guide it.
"""

import math

from skirmish.engine.data.action import MOST_WAYPOINTS, Path, extend_path, start_path
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import TIE, larger, length, on_grain, smaller
from skirmish.engine.space.index import Nearby, find_along, has_next
from skirmish.engine.space.movement import FAR, clearance, ground_on, ground_under, leg_cost, on_table, tray_on
from skirmish.engine.space.routes.corners import (
    OUT_OF_CONTACT,
    Arc,
    Corner,
    arc_of,
    arcs_in,
    first_step,
    grazes,
    open_place,
    quarter_arc,
    take_step,
)
from skirmish.engine.space.routes.guidance import (
    add_ways_on,
    is_walled_off,
    measure_to_goal,
    offer_new_nodes,
    ring_by_survey,
    roadmap_for,
)
from skirmish.engine.space.routes.nodes import (
    MOST_NODES,
    clear,
    close,
    corner_of,
    hope_of,
    most_promising,
    offer,
    rethink,
    settle,
)
from skirmish.engine.space.routes.roadmap import prepare
from skirmish.engine.space.routes.search import FINE_RING, Search, add_goal, add_node, is_taken, straight_to_goal
from skirmish.engine.space.shapes import passes_near, share_inside

TANGLED = 6  # obstacles in the way, counting one more for each eight corners that one has
_COARSE_RING = 12, 0.8660254037844387


@routine
def find_route(game: Game, state: State, search: Search, unit: Unit, route: Path) -> bool:
    """Fill `route` with the one that `aim` asked for, if there is one."""
    start_path(route, unit)
    dx, dy = search.goal_x - unit.x, search.goal_y - unit.y
    span = length(dx, dy)
    if span <= search.near + TIE:
        return True
    x, y = on_grain(search.goal_x - dx * search.near / span), on_grain(search.goal_y - dy * search.near / span)
    search.straight_x, search.straight_y = x, y
    search.straight_obstacle = _obstacle_on(game, state, search, unit, unit.x, unit.y, x, y)
    is_open = search.straight_obstacle == NOBODY and on_table(game, unit, x, y)
    if is_open and not is_taken(game, state, search, unit, x, y, span - search.near):
        route.cost = leg_cost(game, unit, unit.x, unit.y, x, y)
        if route.cost <= smaller(search.limit, span - search.near + search.worth_detour + 0.001):
            extend_path(route, x, y)
            return True
    search.met_solid = search.guided = search.fine = False
    while True:
        goal = _search(game, state, search, unit)
        if goal != NOBODY:
            _trace(search, goal, route)
            if route.points == 2:  # `follow` trusts the cost of a single leg
                route.cost = leg_cost(game, unit, unit.x, unit.y, route.x[1], route.y[1])
            return True
        hasty_charge = search.limit < FAR and search.charging and search.hasty
        if _wants_guiding(game, search, unit):
            search.guided = True
        elif search.fine or not search.met_solid or hasty_charge or 2 * search.trays > search.most_trays:
            return False
        else:  # corners are first rounded in coarse steps, which can close a gap that the tray only just fits
            search.fine = True


@kernel
def _wants_guiding(game: Game, search: Search, unit: Unit) -> bool:
    return search.ground >= TANGLED and prepare(game, unit, roadmap_for(search, unit))


@kernel
def _obstacle_on(
    game: Game, state: State, search: Search, unit: Unit, ax: float, ay: float, bx: float, by: float
) -> int:
    """What bars a leg: a shape's number, a unit's counted on from the last shape, or NOBODY."""
    ground = ground_on(game, unit, ax, ay, bx, by)
    if ground != NOBODY:
        return ground
    return _tray_on(game, state, search, unit, ax, ay, bx, by)


@kernel
def _tray_on(game: Game, state: State, search: Search, unit: Unit, ax: float, ay: float, bx: float, by: float) -> int:
    among = range(state.unit_count) if search.avoid_friends else enemies_of(game, unit)
    tray = tray_on(state, unit, ax, ay, bx, by, among, search.horizon)
    return NOBODY if tray == NOBODY else len(game.terrain.shapes) + tray


@kernel
def _search(game: Game, state: State, search: Search, unit: Unit) -> int:
    """The node at which the route ends, or NOBODY."""
    nodes, closest, ring_heard = search.nodes, 0, 0
    search.stamp += 1
    clear(nodes)
    search.trays, search.ground, search.ringed, search.last_wall = 0, 0, False, NOBODY
    add_node(search, unit, open_place(unit.x, unit.y), straight_to_goal(search, unit.x, unit.y), NOBODY, False)
    if nodes.count == 0:
        return NOBODY
    nodes.cost[0], nodes.estimate[0], least_ahead = 0.0, nodes.ahead[0], nodes.ahead[0]
    if search.guided:
        measure_to_goal(game, state, search, unit)
    while nodes.count < MOST_NODES:
        if search.guided:
            offer_new_nodes(game, search, unit, ring_heard)
            ring_heard = search.on_ring
        best = most_promising(nodes, search.limit)
        if best == NOBODY or _wants_guiding(game, search, unit):
            return NOBODY
        if nodes.hope[best] < nodes.cost[best] and not _try_leg(game, state, search, unit, best):
            continue
        if nodes.is_goal[best]:
            return best
        if nodes.ahead[best] < least_ahead:
            closest, least_ahead = best, nodes.ahead[best]
        settle(nodes, best)
        at = corner_of(nodes, best)
        walled_off = is_walled_off(search, best, straight_to_goal(search, at.x, at.y))
        if not (walled_off and (search.ringed or search.near == 0)):
            _try_for_goal(game, state, search, unit, at, best == 0)
        if search.guided:
            add_ways_on(game, search, unit, best, ring_heard)
    return closest if closest and search.limit == FAR else NOBODY  # out of room: at least get nearer


@kernel
def _try_for_goal(game: Game, state: State, search: Search, unit: Unit, at: Corner, is_start: bool) -> None:
    dx, dy = at.x - search.goal_x, at.y - search.goal_y
    scale = smaller(1.0, search.near / larger(length(dx, dy), 1e-9))
    x, y = search.goal_x + dx * scale, search.goal_y + dy * scale
    if grazes(at, x - at.x, y - at.y, True) or scale == 1:
        before = search.nodes.count
        _add_own_goal(game, state, search, unit, at, x, y)
        if search.nodes.count == before or search.fine:
            _ring_goal(game, state, search, unit)
    if search.fine and not is_start:
        _slide_to_goal(game, state, search, unit, at, -at.out_y, at.out_x)
        _slide_to_goal(game, state, search, unit, at, at.in_y, -at.in_x)


@kernel
def _slide_to_goal(game: Game, state: State, search: Search, unit: Unit, at: Corner, dx: float, dy: float) -> None:
    """In a tight lane, the only free place by the goal may be where the obstacle's outline meets it."""
    along = (search.goal_x - at.x) * dx + (search.goal_y - at.y) * dy
    aside = (search.goal_x - at.x) * dy - (search.goal_y - at.y) * dx
    if along > 0 and abs(aside) < search.near:
        along -= math.sqrt(search.near * search.near - aside * aside)
        _add_own_goal(game, state, search, unit, at, at.x + dx * along, at.y + dy * along)


@kernel
def _add_own_goal(game: Game, state: State, search: Search, unit: Unit, at: Corner, x: float, y: float) -> None:
    """One for the node that has just been settled. No other corner of the roadmap is offered it."""
    nodes = search.nodes
    goal, place = nodes.count, nodes.settled_count - 1
    add_goal(game, state, search, unit, x, y)
    if nodes.count > goal and nodes.on_roadmap[nodes.settled[place]] != NOBODY:
        offer(nodes, place, goal, hope_of(nodes, at, nodes.cost[nodes.settled[place]], False, goal))


@routine
def _ring_goal(game: Game, state: State, search: Search, unit: Unit) -> None:
    """The near side of the goal is taken or barred, so offer places all round it."""
    if search.ringed or search.near == 0:
        return
    search.ringed = True
    if search.guided:
        ring_by_survey(game, state, search, unit)
        return
    dx, dy = unit.x - search.goal_x, unit.y - search.goal_y
    scale = search.near / length(dx, dy)
    dx, dy = dx * scale, dy * scale
    steps, cos = FINE_RING if search.fine else _COARSE_RING
    sin = math.sqrt(1 - cos * cos)
    for _ in range(steps - 1):
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        add_goal(game, state, search, unit, search.goal_x + dx, search.goal_y + dy)


@kernel
def _try_leg(game: Game, state: State, search: Search, unit: Unit, node: int) -> bool:
    """Check the leg that the node hopes for. True if it is sure to be the most promising node still."""
    nodes = search.nodes
    source, hope = nodes.settled[nodes.hope_from[node]], nodes.hope[node]
    a, b = corner_of(nodes, source), corner_of(nodes, node)
    obstacle = search.straight_obstacle
    if (nodes.on_roadmap[source] != NOBODY) & (nodes.on_roadmap[node] != NOBODY):  # a link is clear of the ground
        obstacle = _tray_on(game, state, search, unit, a.x, a.y, b.x, b.y)
    elif search.guided and _meets_last_wall(game, search, unit, a, b):
        obstacle = search.last_wall
    elif (source != 0) | (b.x != search.straight_x) | (b.y != search.straight_y):
        obstacle = _obstacle_on(game, state, search, unit, a.x, a.y, b.x, b.y)
    if obstacle == NOBODY:
        cost = hope if search.rough else nodes.cost[source] + leg_cost(game, unit, a.x, a.y, b.x, b.y)
        if cost < nodes.cost[node]:
            nodes.cost[node], nodes.parent[node] = cost, source
        if search.rough:
            return True
        if cost > hope + search.worth_detour + TIE:
            obstacle = _worst_going(game, a, b)
    elif nodes.is_goal[node] and not search.guided:
        under = ground_under(game, unit, b.x, b.y)
        if under != NOBODY:
            obstacle = under
            close(nodes, node)  # no leg can end there
            _ring_goal(game, state, search, unit)
    if 0 <= obstacle < game.terrain.barring.end:
        search.last_wall = obstacle
    if obstacle != NOBODY and search.known[obstacle] != search.stamp:
        search.known[obstacle] = search.stamp
        _go_round(game, state, search, unit, obstacle, node)
    rethink(nodes, node)
    return False


@kernel
def _meets_last_wall(game: Game, search: Search, unit: Unit, a: Corner, b: Corner) -> bool:
    """One wall often bars many legs in a row."""
    if search.last_wall == NOBODY:
        return False
    shape = game.terrain.shapes[search.last_wall]
    return passes_near(game.terrain, shape, a.x, a.y, b.x, b.y, clearance(unit, shape))


@kernel
def _worst_going(game: Game, a: Corner, b: Corner) -> int:
    terrain, near, worst, most = game.terrain, Nearby(), NOBODY, 0.0
    find_along(near, terrain.slowing, a.x, a.y, b.x, b.y, 0.0)
    while has_next(near, terrain.slowing):
        shape = terrain.shapes[near.place]
        share = share_inside(terrain, shape, a.x, a.y, b.x, b.y) if arcs_in(shape) <= 24 else 0.0
        if share > most:
            worst, most = near.place, share
    return worst


@kernel
def _go_round(game: Game, state: State, search: Search, unit: Unit, obstacle: int, towards: int) -> None:
    """Add the corners of an obstacle that was met on the way to a node."""
    terrain = game.terrain
    if obstacle >= len(terrain.shapes):
        search.trays += 1
        other = state.units[obstacle - len(terrain.shapes)]
        radius = unit.radius + other.radius + (0.0 if search.fine else OUT_OF_CONTACT)
        for quarter in range(4 if search.trays <= search.most_trays else 0):
            search.met_solid = True
            _add_arc(game, search, unit, quarter_arc(other.x, other.y, radius, quarter), towards)
        return
    shape, bars = terrain.shapes[obstacle], obstacle < terrain.barring.end
    search.met_solid |= not shape.overhangs or shape.radius > 0
    if bars:
        if search.guided:  # the roadmap has its corners
            return
        search.ground += 1 + arcs_in(shape) // 8
        if _wants_guiding(game, search, unit):
            return
    for number in range(arcs_in(shape)):
        sticks_out, arc = arc_of(terrain, shape, number, clearance(unit, shape))
        if sticks_out:
            _add_arc(game, search, unit, arc, towards)


@routine
def _add_arc(game: Game, search: Search, unit: Unit, arc: Arc, towards: int) -> None:
    steps, step = first_step(arc, search.fine)
    for _ in range(steps):
        corner, step = take_step(step)
        if on_table(game, unit, corner.x, corner.y):
            remaining = straight_to_goal(search, corner.x, corner.y)
            if search.guided:
                if ground_under(game, unit, corner.x, corner.y) != NOBODY:
                    continue
                apart = length(search.nodes.x[towards] - corner.x, search.nodes.y[towards] - corner.y)
                remaining = larger(remaining, search.nodes.remaining[towards] - apart)
            add_node(search, unit, corner, remaining, NOBODY, False)


@kernel
def _trace(search: Search, goal: int, path: Path) -> None:
    points, number = 1, goal
    while number:
        points, number = points + 1, search.nodes.parent[number]
    path.points, path.cost = min(points, MOST_WAYPOINTS), search.nodes.cost[goal]
    for point in range(points - 1, 0, -1):
        if point < MOST_WAYPOINTS:
            path.x[point], path.y[point] = search.nodes.x[goal], search.nodes.y[goal]
        goal = search.nodes.parent[goal]
