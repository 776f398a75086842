"""Finding the way round obstacles.

A* over the corners of obstacles, grown by the tray's radius. An obstacle's corners join the search only once
it has barred a leg, and a leg is checked only when it is the most promising one left. So open ground costs one
check, and terrain that is not in the way costs next to nothing.
"""

import math

from skirmish.engine.data import codes
from skirmish.engine.data.records import (
    ALL_UNITS,
    MOST_NODES,
    MOST_SHAPES,
    MOST_WAYPOINTS,
    Node,
    Path,
    Search,
    Unit,
    World,
)
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.movement import (
    FAR,
    clearance,
    crowding,
    extend_path,
    ground_under,
    leg_cost,
    obstacle_on,
    on_table,
    start_path,
)
from skirmish.engine.space.geometry import is_far, larger, length, on_grain, share_inside, smaller

_MARGIN = 0.002  # keeps a route legal after its points are rounded
_OUT_OF_CONTACT = 0.12
_BACK_OFF = 0.25
_NO_CORNER = (0.0, 0.0, 0.0, 0.0, 0.0)

Corner = tuple[float, float, float, float, float]  # a node's in_x, in_y, out_x, out_y and proud


@kernel
def aim(world: World, x: float, y: float, near: float, limit: float, charging: bool) -> None:
    """Ask for a route that ends `near` to x, y and costs no more than `limit`."""
    search = world.search
    search.goal_x, search.goal_y, search.near, search.limit, search.charging = x, y, near, limit, charging
    search.avoid_friends, search.worth_detour, search.horizon, search.rough = False, 0.5, FAR, False
    search.most_trays = ALL_UNITS


@kernel
def aim_roughly(world: World, unit: Unit) -> None:
    """After `aim`: only the next move need be right."""
    world.search.worth_detour, world.search.horizon, world.search.rough = FAR, 2 * unit.move + 1, True


@kernel
def spare_crowds(world: World) -> None:
    """After `aim`, for a commander: give up on a way that winds between many trays."""
    world.search.most_trays = 12 if world.plan.thorough else 3


@routine
def find_route(world: World, unit: Unit) -> bool:
    """Put the route that `aim` asked for in `world.found`, if there is one."""
    search = world.search
    start_path(world.found, unit)
    dx, dy = search.goal_x - unit.x, search.goal_y - unit.y
    span = length(dx, dy)
    if span <= search.near:
        return True
    x, y = on_grain(search.goal_x - dx * search.near / span), on_grain(search.goal_y - dy * search.near / span)
    barred = obstacle_on(world, unit, unit.x, unit.y, x, y, search.avoid_friends, search.horizon) != codes.NOBODY
    if not barred and on_table(world, unit, x, y) and not _is_taken(world, unit, x, y, span - search.near):
        world.found.cost = leg_cost(world, unit.x, unit.y, x, y)
        if world.found.cost <= smaller(search.limit, span - search.near + search.worth_detour + 0.001):
            extend_path(world.found, x, y)
            return True
    search.met_solid = False
    # Corners are first rounded in coarse steps, which can close a gap that the tray only just fits.
    for attempt in range(2):
        search.fine = attempt == 1
        goal = _search(world, unit)
        if goal != codes.NOBODY:
            _trace(search, goal, world.found)
            if world.found.points == 2:  # `follow` trusts the cost of a single leg
                world.found.cost = leg_cost(world, unit.x, unit.y, world.found.x[1], world.found.y[1])
            return True
        hasty_charge = search.limit < FAR and search.charging and not world.plan.thorough
        if not search.met_solid or hasty_charge or 2 * search.trays > search.most_trays:
            break
    return False


@kernel
def _is_taken(world: World, unit: Unit, x: float, y: float, away: float) -> bool:
    return away <= world.search.horizon and crowding(world, unit, x, y, world.search.charging) != codes.LEGAL


@routine
def _search(world: World, unit: Unit) -> int:
    search = world.search
    search.stamp += 1
    search.count, search.settled_count, search.trays, search.ringed = 0, 0, 0, False
    _add_node(world, unit, unit.x, unit.y, _NO_CORNER, False)
    if search.count == 0:
        return codes.NOBODY
    search.nodes[0].cost = 0.0
    closest = 0
    while search.count < MOST_NODES:
        best, least = codes.NOBODY, search.limit
        for number in range(search.count):
            node = search.nodes[number]
            estimate = smaller(node.cost, node.hope) + node.ahead
            if estimate < least and not node.settled:
                best, least = number, estimate
        if best == codes.NOBODY:
            return codes.NOBODY
        node = search.nodes[best]
        if node.hope < node.cost:
            _try_leg(world, unit, best)
        elif node.is_goal:
            return best
        else:
            _settle(world, unit, best)
            closest = best if node.ahead < search.nodes[closest].ahead else closest
    return closest if closest and search.limit == FAR else codes.NOBODY  # out of room: at least get nearer


@kernel
def _settle(world: World, unit: Unit, number: int) -> None:
    """The best way to this node is known: offer it to the others, and try for the goal from it."""
    search = world.search
    node = search.nodes[number]
    node.settled = True
    search.settled[search.settled_count] = number
    search.settled_count += 1
    for other in range(search.count):
        if not search.nodes[other].settled:
            _offer(node, number, search.nodes[other])
    dx, dy = node.x - search.goal_x, node.y - search.goal_y
    scale = smaller(1.0, search.near / larger(length(dx, dy), 1e-9))
    x, y = search.goal_x + dx * scale, search.goal_y + dy * scale
    if _grazes(node, x - node.x, y - node.y, True) or scale == 1:
        before = search.count
        _add_node(world, unit, x, y, _NO_CORNER, True)
        if search.count == before or search.fine:
            _ring_goal(world, unit)
    if search.fine and number:
        _slide_to_goal(world, unit, node, -node.out_y, node.out_x)
        _slide_to_goal(world, unit, node, node.in_y, -node.in_x)


@routine
def _slide_to_goal(world: World, unit: Unit, node: Node, dx: float, dy: float) -> None:
    """In a tight lane, the only free place by the goal may be where the obstacle's outline meets it."""
    search = world.search
    along = (search.goal_x - node.x) * dx + (search.goal_y - node.y) * dy
    aside = (search.goal_x - node.x) * dy - (search.goal_y - node.y) * dx
    if along > 0 and abs(aside) < search.near:
        along -= math.sqrt(search.near * search.near - aside * aside)
        _add_node(world, unit, node.x + dx * along, node.y + dy * along, _NO_CORNER, True)


@kernel
def _offer(source: Node, number: int, node: Node) -> None:
    dx, dy = node.x - source.x, node.y - source.y
    if not (_grazes(source, dx, dy, node.is_goal) & _grazes(node, dx, dy, number == 0)):
        return
    hope = source.cost + length(dx, dy)
    if hope < node.hope - 1e-9:
        node.hope, node.hope_from = hope, number


@kernel
def _grazes(node: Node, dx: float, dy: float, to_an_end: bool) -> bool:
    """A shortest route only ever grazes a corner. Its ends get some slack, as they may lie inside the outline."""
    before, after = dx * node.in_x + dy * node.in_y, dx * node.out_x + dy * node.out_y
    slack = node.proud if to_an_end else _MARGIN
    return (smaller(before, after) <= slack) & (larger(before, after) >= -slack)


@routine
def _rethink(search: Search, number: int) -> None:
    """Find the most promising leg into a node that has not been checked."""
    node = search.nodes[number]
    node.hope = FAR
    for place in range(search.settled_count):
        source = int(search.settled[place])
        if search.tried[number * MOST_NODES + source] != search.stamp:
            _offer(search.nodes[source], source, node)


@kernel
def _try_leg(world: World, unit: Unit, number: int) -> None:
    search = world.search
    node = search.nodes[number]
    source = search.nodes[node.hope_from]
    search.tried[number * MOST_NODES + node.hope_from] = search.stamp
    obstacle = obstacle_on(world, unit, source.x, source.y, node.x, node.y, search.avoid_friends, search.horizon)
    if obstacle == codes.NOBODY:
        cost = node.hope if search.rough else source.cost + leg_cost(world, source.x, source.y, node.x, node.y)
        if cost < node.cost:
            node.cost, node.parent = cost, node.hope_from
        if search.rough:
            return
        if cost > node.hope + search.worth_detour + 1e-9:
            obstacle = _worst_going(world, source, node)
    elif node.is_goal and ground_under(world, unit, node.x, node.y) != codes.NOBODY:
        obstacle, node.settled = ground_under(world, unit, node.x, node.y), True  # no leg can end there
        _ring_goal(world, unit)
    if obstacle != codes.NOBODY and search.known[obstacle] != search.stamp:
        search.known[obstacle] = search.stamp
        search.trays += obstacle >= MOST_SHAPES
        if obstacle < MOST_SHAPES or search.trays <= search.most_trays:
            _add_corners(world, unit, obstacle)
    _rethink(search, number)


@kernel
def _worst_going(world: World, source: Node, node: Node) -> int:
    worst, most = codes.NOBODY, 0.0
    for place in range(world.first_difficult, world.shape_count):
        shape = world.shapes[place]
        if shape.end_edge - shape.first_edge <= 24 and not is_far(shape, source.x, source.y, node.x, node.y, 0.0):
            share = share_inside(world, shape, source.x, source.y, node.x, node.y)
            if share > most:
                worst, most = place, share
    return worst


@kernel
def _add_corners(world: World, unit: Unit, obstacle: int) -> None:
    if obstacle >= MOST_SHAPES:
        other = world.state.units[obstacle - MOST_SHAPES]
        x, y, radius = other.x, other.y, unit.radius + other.radius + (0.0 if world.search.fine else _OUT_OF_CONTACT)
        first, end = 0, 0
    else:
        shape = world.shapes[obstacle]
        x, y, radius = shape.x, shape.y, shape.radius + clearance(world, unit, obstacle)
        first, end = shape.first_edge, shape.end_edge
    world.search.met_solid |= obstacle < world.first_deep or obstacle >= MOST_SHAPES or first == end
    in_x, in_y, out_x, out_y = 0.0, -1.0, 1.0, 0.0
    for place in range(first, end if end > first else first + 4):
        if end > first:
            edge = world.edges[place]
            x, y, out_x, out_y = edge.ax, edge.ay, edge.out_x, edge.out_y
            in_x, in_y = world.edges[edge.before].out_x, world.edges[edge.before].out_y
        else:  # a circle is four quarter turns about one point
            in_x, in_y, out_x, out_y = out_x, out_y, -out_y, out_x
        if in_x * out_y - in_y * out_x > 1e-9:
            _add_arc(world, unit, x, y, radius + _MARGIN, in_x, in_y, in_x * out_x + in_y * out_y)


@kernel
def _add_arc(world: World, unit: Unit, x: float, y: float, radius: float, in_x: float, in_y: float, cos: float) -> None:
    """Nodes round a corner, placed so that the legs between them just clear it."""
    widest = max(-0.1, 1 - 0.016 / radius)  # the cosine of a step that stands 0.004″ proud
    steps = 1
    while cos < (widest if world.search.fine else min(widest, 0.69)):
        cos, steps = math.sqrt((1 + cos) / 2), steps * 2
    sin, reach = math.sqrt(larger(0.0, 1 - cos * cos)), radius / (1 + cos)
    for _ in range(steps):
        out_x, out_y = in_x * cos - in_y * sin, in_x * sin + in_y * cos
        corner = in_x, in_y, out_x, out_y, _OUT_OF_CONTACT + 0.02 + radius * (1 - cos)
        _add_node(world, unit, x + reach * (in_x + out_x), y + reach * (in_y + out_y), corner, False)
        in_x, in_y = out_x, out_y


@routine
def _ring_goal(world: World, unit: Unit) -> None:
    """The near side of the goal is taken or barred, so offer places all round it."""
    search = world.search
    if search.ringed or search.near == 0:
        return
    search.ringed = True
    dx, dy = unit.x - search.goal_x, unit.y - search.goal_y
    scale = search.near / length(dx, dy)
    dx, dy = dx * scale, dy * scale
    steps, cos = (64, 0.9951847266721969) if search.fine else (12, 0.8660254037844387)
    sin = math.sqrt(1 - cos * cos)
    for _ in range(steps - 1):
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        _add_node(world, unit, search.goal_x + dx, search.goal_y + dy, _NO_CORNER, True)


@routine
def _add_node(world: World, unit: Unit, x: float, y: float, corner: Corner, is_goal: bool) -> None:
    search = world.search
    x, y = on_grain(x), on_grain(y)
    ahead = 0.0 if is_goal else larger(0.0, length(search.goal_x - x, search.goal_y - y) - search.near)
    away = length(x - unit.x, y - unit.y)
    if search.count == MOST_NODES or away + ahead > search.limit:
        return
    if search.count and not on_table(world, unit, x, y):
        return
    if is_goal and _is_taken(world, unit, x, y, away):
        search.met_solid = True
        return
    node = search.nodes[search.count]
    node.x, node.y = x, y
    node.in_x, node.in_y, node.out_x, node.out_y, node.proud = corner
    leftward = (search.goal_x - unit.x) * (y - unit.y) - (search.goal_y - unit.y) * (x - unit.x)
    node.ahead = ahead * (1.5 if search.rough else 1.0) + (_MARGIN if search.hand * leftward > 0.01 else 0.0)
    node.cost, node.settled, node.is_goal = FAR, False, is_goal
    search.count += 1
    _rethink(search, search.count - 1)


@kernel
def _trace(search: Search, goal: int, path: Path) -> None:
    points, number = 1, goal
    while number:
        points, number = points + 1, search.nodes[number].parent
    path.points, path.cost = min(points, MOST_WAYPOINTS), search.nodes[goal].cost
    for point in range(points - 1, 0, -1):
        if point < MOST_WAYPOINTS:
            path.x[point], path.y[point] = search.nodes[goal].x, search.nodes[goal].y
        goal = search.nodes[goal].parent


@routine
def follow(world: World, unit: Unit, route: Path, allowance: float, charging: bool, path: Path) -> None:
    """Fill `path` with as much of `route` as the allowance buys, stopping short of where it may not end."""
    start_path(path, unit)
    for leg in range(1, route.points):
        ax, ay, bx, by = route.x[leg - 1], route.y[leg - 1], route.x[leg], route.y[leg]
        cost = route.cost if route.points == 2 else leg_cost(world, ax, ay, bx, by)
        if path.cost + cost > allowance:
            share = _share_for(world, ax, ay, bx, by, cost, allowance - path.cost - 0.0004)
            if share > 0:
                extend_path(path, on_grain(ax + (bx - ax) * share), on_grain(ay + (by - ay) * share))
            path.cost = allowance
            break
        extend_path(path, bx, by)
        path.cost += cost
    while path.points > 1:
        last = path.points - 1
        if crowding(world, unit, path.x[last], path.y[last], charging) == codes.LEGAL:
            return
        dx, dy = path.x[last] - path.x[last - 1], path.y[last] - path.y[last - 1]
        span = length(dx, dy)
        path.cost -= smaller(span, _BACK_OFF)
        if span <= _BACK_OFF:
            path.points -= 1
        else:
            path.x[last] = on_grain(path.x[last] - dx * _BACK_OFF / span)
            path.y[last] = on_grain(path.y[last] - dy * _BACK_OFF / span)
    path.cost = 0.0


@kernel
def _share_for(world: World, ax: float, ay: float, bx: float, by: float, cost: float, budget: float) -> float:
    """How much of a leg the budget buys. An inch costs 1 or 2, which brackets the answer from both sides."""
    span = length(bx - ax, by - ay)
    if cost <= span + 1e-9 or budget <= 0:
        return budget / span
    low, high = budget / 2, smaller(budget, span)
    reach = high
    for _ in range(12):
        over = leg_cost(world, ax, ay, ax + (bx - ax) * reach / span, ay + (by - ay) * reach / span) - budget
        if over > 1e-9:
            low, high = larger(low, reach - over), reach - over / 2
        else:
            low, high = larger(low, reach - over / 2), smaller(high, reach - over)
        if high - low < 0.01:
            break
        reach = (low + high) / 2
    return low / span
