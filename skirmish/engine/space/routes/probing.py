"""Feeling out a route: A* over the corners of obstacles, trays and difficult ground included.

An obstacle's corners join the search only once it has barred a leg, and a leg is checked only when it is the most
promising one left. So terrain that is not in the way costs next to nothing, but a maze is dear.
"""

import math

from skirmish.engine.data.action import MOST_WAYPOINTS, Path
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import TIE, larger, length, on_grain, smaller
from skirmish.engine.space.index import Nearby, find_along, has_next
from skirmish.engine.space.movement import (
    FAR,
    clearance,
    ground_for,
    ground_on,
    ground_under,
    leg_cost,
    on_table,
    tray_on,
)
from skirmish.engine.space.routes.corners import (
    MARGIN,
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
from skirmish.engine.space.routes.nodes import (
    MOST_NODES,
    append,
    clear,
    close,
    corner_of,
    most_promising,
    rethink,
    settle,
)
from skirmish.engine.space.routes.search import Search, is_taken, leans_away, straight_to_goal
from skirmish.engine.space.shapes import share_inside
from skirmish.engine.space.trays import OUT_OF_CONTACT

_COARSE_RING = 12, 0.8660254037844387  # places round a goal, and the cosine of the step between them
_FINE_RING = 64, 0.9951847266721969


@routine
def probe(game: Game, state: State, search: Search, unit: Unit, route: Path) -> bool:
    """Fill `route`, if one is found before `most_ground` has been met. Otherwise it is left alone."""
    search.met_solid = search.fine = False
    while True:
        goal = _search(game, state, search, unit)
        if goal != NOBODY:
            _trace(search, goal, route)
            if route.points == 2:  # `follow` trusts the cost of a single leg
                route.cost = leg_cost(game, unit, unit.x, unit.y, route.x[1], route.y[1])
            return True
        hurried = search.limit < FAR and search.hasty
        spent = 2 * search.trays > search.most_trays or search.ground >= search.most_ground
        if search.fine or not search.met_solid or hurried or spent:
            return False
        search.fine = True  # corners are first rounded in coarse steps, which can close a gap that the tray just fits


@kernel
def obstacle_on(
    game: Game, state: State, search: Search, unit: Unit, ax: float, ay: float, bx: float, by: float
) -> int:
    """What bars a leg: a shape's number, a unit's counted on from the last shape, or NOBODY."""
    ground = ground_on(game, unit, ax, ay, bx, by)
    if ground != NOBODY:
        return ground
    among = range(state.unit_count) if search.avoid_friends else enemies_of(game, unit)
    tray = tray_on(state, unit, ax, ay, bx, by, among, search.horizon)
    return NOBODY if tray == NOBODY else len(ground_for(game, unit).shapes) + tray


@kernel
def _search(game: Game, state: State, search: Search, unit: Unit) -> int:
    """The node at which the route ends, or NOBODY."""
    nodes, closest = search.nodes, 0
    search.stamp += 1
    clear(nodes)
    search.trays, search.ground, search.ringed = 0, 0, False
    _add_node(search, unit, open_place(unit.x, unit.y), False)
    if nodes.count == 0:
        return NOBODY
    nodes.cost[0], nodes.estimate[0], least_ahead = 0.0, nodes.ahead[0], nodes.ahead[0]
    while nodes.count < MOST_NODES:
        best = most_promising(nodes, search.limit)
        if best == NOBODY or search.ground >= search.most_ground:
            return NOBODY
        if nodes.hope[best] < nodes.cost[best] and not _try_leg(game, state, search, unit, best):
            continue
        if nodes.is_goal[best]:
            return best
        if nodes.ahead[best] < least_ahead:
            closest, least_ahead = best, nodes.ahead[best]
        settle(nodes, best)
        _try_for_goal(game, state, search, unit, corner_of(nodes, best), best == 0)
    return closest if closest and search.limit == FAR else NOBODY  # out of room: at least get nearer


@kernel
def _add_node(search: Search, unit: Unit, at: Corner, is_goal: bool) -> None:
    remaining = 0.0 if is_goal else straight_to_goal(search, at.x, at.y)
    in_reach = search.limit == FAR or length(at.x - unit.x, at.y - unit.y) + remaining <= search.limit
    if search.nodes.count < MOST_NODES and in_reach:
        greed = 1.5 if search.rough and search.limit == FAR else 1.0
        append(search.nodes, at, remaining * greed + MARGIN * leans_away(search, unit, at.x, at.y), is_goal)


@routine
def _add_goal(game: Game, state: State, search: Search, unit: Unit, x: float, y: float) -> None:
    """Offer a place at which the route may end."""
    x, y = on_grain(x), on_grain(y)
    away = length(x - unit.x, y - unit.y)
    if away <= search.limit and on_table(game, unit, x, y):
        if is_taken(game, state, search, unit, x, y, away):
            search.met_solid = True
        elif not _is_buried(game, search, unit, x, y):
            _add_node(search, unit, open_place(x, y), True)


@kernel
def _is_buried(game: Game, search: Search, unit: Unit, x: float, y: float) -> bool:
    """On open ground so few places are that it does not pay to ask."""
    return search.atlas.tangled and ground_under(game, unit, x, y) != NOBODY


@kernel
def _try_for_goal(game: Game, state: State, search: Search, unit: Unit, at: Corner, is_start: bool) -> None:
    dx, dy = at.x - search.goal_x, at.y - search.goal_y
    scale = smaller(1.0, search.near / larger(length(dx, dy), 1e-9))
    x, y = search.goal_x + dx * scale, search.goal_y + dy * scale
    if grazes(at, x - at.x, y - at.y, True) or scale == 1:
        before = search.nodes.count
        _add_goal(game, state, search, unit, x, y)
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
        _add_goal(game, state, search, unit, at.x + dx * along, at.y + dy * along)


@routine
def _ring_goal(game: Game, state: State, search: Search, unit: Unit) -> None:
    """The near side of the goal is taken or barred, so offer places all round it."""
    if search.ringed or search.near == 0:
        return
    search.ringed = True
    dx, dy = unit.x - search.goal_x, unit.y - search.goal_y
    scale = search.near / length(dx, dy)
    dx, dy = dx * scale, dy * scale
    steps, cos = _FINE_RING if search.fine else _COARSE_RING
    sin = math.sqrt(1 - cos * cos)
    for _ in range(steps - 1):
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        _add_goal(game, state, search, unit, search.goal_x + dx, search.goal_y + dy)


@kernel
def _try_leg(game: Game, state: State, search: Search, unit: Unit, node: int) -> bool:
    """Check the leg that the node hopes for. True if it is sure to be the most promising node still."""
    nodes = search.nodes
    source, hope = nodes.settled[nodes.hope_from[node]], nodes.hope[node]
    a, b = corner_of(nodes, source), corner_of(nodes, node)
    obstacle = search.straight_obstacle
    if (source != 0) | (b.x != search.straight_x) | (b.y != search.straight_y):
        obstacle = obstacle_on(game, state, search, unit, a.x, a.y, b.x, b.y)
    if obstacle == NOBODY:
        cost = hope if search.rough else nodes.cost[source] + leg_cost(game, unit, a.x, a.y, b.x, b.y)
        if cost < nodes.cost[node]:
            nodes.cost[node], nodes.parent[node] = cost, source
        if search.rough:
            return True
        if cost > hope + search.worth_detour + TIE:
            obstacle = _worst_going(game, unit, a, b)
    elif nodes.is_goal[node]:
        under = ground_under(game, unit, b.x, b.y)
        if under != NOBODY:
            obstacle = under
            close(nodes, node)  # no leg can end there
            _ring_goal(game, state, search, unit)
    if obstacle != NOBODY and search.known[obstacle] != search.stamp:
        search.known[obstacle] = search.stamp
        _go_round(game, state, search, unit, obstacle)
    rethink(nodes, node)
    return False


@kernel
def _worst_going(game: Game, unit: Unit, a: Corner, b: Corner) -> int:
    terrain, near, worst, most = ground_for(game, unit), Nearby(), NOBODY, 0.0
    find_along(near, terrain.slowing, a.x, a.y, b.x, b.y, 0.0)
    while has_next(near, terrain.slowing):
        shape = terrain.shapes[near.place]
        share = share_inside(terrain, shape, a.x, a.y, b.x, b.y) if arcs_in(shape) <= 24 else 0.0
        if share > most:
            worst, most = near.place, share
    return worst


@kernel
def _go_round(game: Game, state: State, search: Search, unit: Unit, obstacle: int) -> None:
    """Add the corners of an obstacle that was met."""
    terrain = ground_for(game, unit)
    if obstacle >= len(terrain.shapes):
        search.trays += 1
        other = state.units[obstacle - len(terrain.shapes)]
        radius = unit.radius + other.radius + (0.0 if search.fine else OUT_OF_CONTACT)
        for quarter in range(4 if search.trays <= search.most_trays else 0):
            search.met_solid = True
            _add_arc(game, search, unit, quarter_arc(other.x, other.y, radius, quarter))
        return
    shape, bars = terrain.shapes[obstacle], obstacle < terrain.barring.end
    search.met_solid |= not shape.overhangs or shape.radius > 0
    if bars:
        search.ground += 1 + arcs_in(shape) // 8
        if search.ground >= search.most_ground:
            return
    for number in range(arcs_in(shape)):
        sticks_out, arc = arc_of(terrain, shape, number, clearance(unit, shape))
        if sticks_out:
            _add_arc(game, search, unit, arc)


@routine
def _add_arc(game: Game, search: Search, unit: Unit, arc: Arc) -> None:
    steps, step = first_step(arc, search.fine)
    for _ in range(steps):
        corner, step = take_step(step)
        x, y = corner.x, corner.y
        in_reach = length(x - unit.x, y - unit.y) + straight_to_goal(search, x, y) <= search.limit
        if in_reach and on_table(game, unit, x, y) and not _is_buried(game, search, unit, x, y):
            _add_node(search, unit, corner, False)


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
