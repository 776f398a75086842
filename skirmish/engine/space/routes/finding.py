"""Finding a route. On open ground it is felt out. Among walls the way is chosen on the roadmap, and only the next move
is felt out, if trays or difficult ground are in its way.
"""

from skirmish.engine.data.action import MOST_WAYPOINTS, Path, copy_path, end_of, extend_path, start_path
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import run_of
from skirmish.engine.space.geometry import TIE, length, on_grain, smaller
from skirmish.engine.space.movement import FAR, leg_cost, on_table, tray_on
from skirmish.engine.space.routes.atlas import roadmap_for
from skirmish.engine.space.routes.probing import obstacle_on, probe
from skirmish.engine.space.routes.roadmap import prepare
from skirmish.engine.space.routes.search import Search, is_taken, straight_to_goal
from skirmish.engine.space.routes.tolls import is_covered
from skirmish.engine.space.routes.ways import choose_way, walk_to_goal

_MOST_GROUND = 6  # that is felt round on an open table, before the roadmap is turned to
_NO_MOST = 1 << 30


@routine
def find_route(game: Game, state: State, search: Search, unit: Unit, route: Path) -> bool:
    """Fill `route` with the one that `aim` asked for, if there is one. With no limit, it may be `held`."""
    start_path(route, unit)
    search.delay, search.held, search.trays, search.shortest = 0.0, False, 0, FAR
    if _go_straight(game, state, search, unit, route):
        return True
    if unit.stats.flies or not search.atlas.tangled:
        search.most_ground = _NO_MOST if unit.stats.flies else _MOST_GROUND
        if probe(game, state, search, unit, route):
            return True
        if search.ground < search.most_ground:
            return False
    search.most_ground = _NO_MOST
    if not prepare(game, unit, roadmap_for(search.atlas, unit)):
        return probe(game, state, search, unit, route)
    if choose_way(game, state, search, unit, route):
        return _plan_next_move(game, state, search, unit, route)
    strict = search.limit < FAR  # then the tolls may be too much, though there is room to go round the trays
    search.limit = smaller(search.limit, search.shortest + _leeway(search, unit))
    return strict and search.shortest <= search.limit and probe(game, state, search, unit, route)


@kernel
def distance_to_goal(game: Game, search: Search, unit: Unit) -> float:
    """A quick lower estimate of the route that `aim` asked for; FAR if the ground leaves none."""
    if search.atlas.tangled and not unit.stats.flies and prepare(game, unit, roadmap_for(search.atlas, unit)):
        return walk_to_goal(game, search, unit)
    return straight_to_goal(search, unit.x, unit.y)


@kernel
def _go_straight(game: Game, state: State, search: Search, unit: Unit, route: Path) -> bool:
    dx, dy = search.goal_x - unit.x, search.goal_y - unit.y
    span = length(dx, dy)
    if span <= search.near + TIE:
        return True
    x, y = on_grain(search.goal_x - dx * search.near / span), on_grain(search.goal_y - dy * search.near / span)
    search.straight_x, search.straight_y = x, y
    search.straight_obstacle = obstacle_on(game, state, search, unit, unit.x, unit.y, x, y)
    is_open = search.straight_obstacle == NOBODY and on_table(game, unit, x, y)
    if is_open and not is_taken(game, state, search, unit, x, y, span - search.near):
        route.cost = leg_cost(game, unit, unit.x, unit.y, x, y)
        if route.cost <= smaller(search.limit, span - search.near + search.worth_detour + 0.001):
            extend_path(route, x, y)
            return True
    return False


@kernel
def _leeway(search: Search, unit: Unit) -> float:
    """How much longer a route may become by going round trays."""
    return 4 * unit.radius + 1.5 if search.hasty else 12 * unit.radius + run_of(unit)


@kernel
def _plan_next_move(game: Game, state: State, search: Search, unit: Unit, route: Path) -> bool:
    """The way's first legs are made exact. With a limit, all of them are."""
    strict, plain = search.limit < FAR, route.cost
    among = range(state.unit_count) if search.avoid_friends else enemies_of(game, unit)
    reach, cost, slowed, barred, last = FAR if strict else run_of(unit) + 1, 0.0, 0.0, False, 0
    while last + 1 < route.points and cost < reach:
        ax, ay, bx, by = route.x[last], route.y[last], route.x[last + 1], route.y[last + 1]
        barred |= tray_on(state, unit, ax, ay, bx, by, among, reach - cost) != NOBODY
        leg = leg_cost(game, unit, ax, ay, bx, by)
        cost, slowed, last = cost + leg, slowed + leg - length(bx - ax, by - ay), last + 1
    route.cost, (x, y) = plain + slowed, end_of(route)
    arrives = last + 1 == route.points
    barred |= arrives and cost <= reach and is_taken(game, state, search, unit, x, y, 0.0)
    fits = not barred and route.cost <= search.limit
    if fits and slowed <= search.worth_detour + 0.001:
        return True
    search.held = barred
    if search.hasty and barred and search.delay >= 0.5 * run_of(unit) and not (arrives and search.charging):
        return not strict  # the gap is held
    leeway = _leeway(search, unit) if barred else 0.0
    if _feel_out(game, state, search, unit, route, last, cost + leeway):
        search.held = False
        search.delay *= not arrives
        return True
    return fits or not strict


@kernel
def _feel_out(game: Game, state: State, search: Search, unit: Unit, route: Path, last: int, limit: float) -> bool:
    """Put a better route in place of the legs up to this point."""
    rest = Path()
    copy_path(route, rest)
    while last + 1 < rest.points and is_covered(game, state, unit, rest.x[last], rest.y[last]):
        limit, last = limit + length(rest.x[last + 1] - rest.x[last], rest.y[last + 1] - rest.y[last]), last + 1
    if last + 1 < rest.points:
        search.goal_x, search.goal_y, search.near, search.passing = rest.x[last], rest.y[last], 0.0, True
    if search.limit == FAR:
        search.horizon = smaller(search.horizon, limit)
    search.limit = smaller(search.limit, limit)
    if not probe(game, state, search, unit, route):
        return False
    for point in range(last + 1, rest.points):
        route.cost += length(rest.x[point] - rest.x[point - 1], rest.y[point] - rest.y[point - 1])
        if route.points < MOST_WAYPOINTS:
            extend_path(route, rest.x[point], rest.y[point])
    return True
