"""Finding a place from which to attack an enemy, when simply walking up to it would not give one.

It may stand just behind a thin wood, or across a river with a building in the way, or be too close to shoot.
"""

from typing import Annotated

from skirmish.engine.commanders.options.paths import step_to
from skirmish.engine.commanders.planner import Planner, duel_of
from skirmish.engine.data.action import copy_path, end_of, start_path
from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import signed
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.profiles import charge_of, farthest_seen, melee_dice, walk_of
from skirmish.engine.space.geometry import length, on_grain, smaller
from skirmish.engine.space.movement import FAR, crowding, ground_on, ground_under, on_table
from skirmish.engine.space.routes.finding import find_route
from skirmish.engine.space.routes.search import aim, spare_crowds
from skirmish.engine.space.sight import look_at

_COARSE = 32, 0.9807852804032304, 0.19509032201612825  # bearings, and the cosine and sine of the step between them
_FINE = 128, 0.9987954562051724, 0.049067674327418015
_RINGS_ROUND_ENEMY, _RINGS = 3, 15
_TRIES = 5
_SHUFFLE = 0.6  # inches: no more than is left when a move stops short of contact
_GIVING_WAY = 4  # rounds


class Unreached(Struct):
    count: int
    x: Annotated[list[float], _TRIES]
    y: Annotated[list[float], _TRIES]


@kernel
def _gap(unit: Unit, x: float, y: float, enemy: Unit) -> float:
    return length(enemy.x - x, enemy.y - y) - unit.radius - enemy.radius


@kernel
def _shooting_reach(unit: Unit, enemy: Unit) -> float:
    return smaller(unit.reach, farthest_seen(unit, enemy, False))


@kernel
def _least_gap(planner: Planner, unit: Unit, enemy: Unit) -> float:
    duel = duel_of(planner, unit, enemy)
    return duel.least if duel.volley > duel.blow - duel.riposte else 0.0


@kernel
def needs_vantage(game: Game, planner: Planner, unit: Unit, enemy: Unit) -> bool:
    """Whether the plan's route is known to lead to no attack."""
    plan = planner.plan
    if _least_gap(planner, unit, enemy) > _gap(unit, unit.x, unit.y, enemy):
        return walk_of(unit) > 0
    near = plan.routed and plan.route.cost <= charge_of(unit)
    if plan.routed:
        x, y = end_of(plan.route)
        if not (near or plan.thorough) or (plan.route.cost > _SHUFFLE and look_at(game, unit, x, y, enemy).seen):
            return False
    elif unit.firepower == 0 or (planner.search.trays and not plan.thorough):  # a crowd will soon shift
        return False
    in_range = unit.firepower > 0 and _gap(unit, unit.x, unit.y, enemy) <= _shooting_reach(unit, enemy)
    in_reach = in_range or (near and melee_dice(unit) + unit.stats.charge > 0)
    return walk_of(unit) > 0 and not (in_reach and look_at(game, unit, unit.x, unit.y, enemy).seen)


@routine
def seek_vantage(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> None:
    """Send the plan to the handiest place that has the enemy in sight and in reach, if one can be got to."""
    plan, unreached = planner.plan, Unreached()
    if _gives_way(game, state, planner, unit, enemy):
        return
    for tried in range(_TRIES):
        x, y, effort = _handiest(game, state, planner, unit, enemy, unreached)
        if effort == FAR:
            return
        aim(planner.search, x, y, 0.0, FAR, False)
        spare_crowds(planner.search, plan.thorough)
        if find_route(game, state, planner.search, unit, plan.spare):
            copy_path(plan.spare, plan.route)
            plan.goal_x, plan.goal_y, plan.goal_near, plan.routed = x, y, 0.0, True
            plan.held = planner.search.held
            return
        unreached.x[tried], unreached.y[tried], unreached.count = x, y, tried + 1


@kernel
def _gives_way(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> bool:
    """Trays either side of a door can keep each other out, so in a long lull the forces take turns to fall back."""
    plan, lull, gap = planner.plan, state.round - state.last_hit_round, _gap(unit, unit.x, unit.y, enemy)
    turn = lull // _GIVING_WAY + signed(state.key & 1) + unit.side
    if lull < 2 * _GIVING_WAY or turn & 1 or gap > charge_of(unit) or walk_of(enemy) == 0:
        return False
    start_path(plan.route, unit)
    span, (bearings, cos, sin) = length(enemy.x - unit.x, enemy.y - unit.y), _COARSE
    step = 2 * (unit.radius + enemy.radius) / span
    dx, dy = (unit.x - enemy.x) * step, (unit.y - enemy.y) * step
    for _ in range(bearings if gap < 4 * enemy.radius + 1 else 0):
        x, y = unit.x + dx, unit.y + dy
        if _gap(unit, x, y, enemy) > gap + 0.2 and step_to(game, state, unit, x, y, FAR, plan.spare):
            copy_path(plan.spare, plan.route)
            gap = _gap(unit, x, y, enemy)
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
    (plan.goal_x, plan.goal_y), plan.goal_near, plan.routed, plan.held = end_of(plan.route), 0.0, False, False
    return True


@kernel
def _handiest(
    game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit, unreached: Unreached
) -> tuple[float, float, float]:
    """The place of least effort, on rings round the enemy and round the unit."""
    shoots, trays = unit.firepower > 0 and unit.reach > 0.2, unit.radius + enemy.radius
    reach = smaller(_shooting_reach(unit, enemy), game.width + game.depth) if shoots else walk_of(unit) + 0.2
    span = length(enemy.x - unit.x, enemy.y - unit.y)
    dx, dy = (enemy.x - unit.x) / span, (enemy.y - unit.y) / span
    best_x, best_y, best, step, least = 0.0, 0.0, FAR, 0.3, _least_gap(planner, unit, enemy)
    for ring in range(_RINGS):
        if ring < _RINGS_ROUND_ENEMY:
            centre, radius = enemy, trays + (least + 0.12, (least + reach) / 2, reach - 0.02)[ring]
        else:
            centre, radius, step = unit, step, 1.6 * step
        bearings, cos, sin = _FINE if ring == _RINGS_ROUND_ENEMY - 1 else _COARSE
        sin *= planner.search.hand
        for _ in range(bearings):
            x, y = on_grain(centre.x + dx * radius), on_grain(centre.y + dy * radius)
            dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
            gap = _gap(unit, x, y, enemy)
            effort = length(x - unit.x, y - unit.y) + (0.0 if shoots else 2 * gap)
            is_handier = effort < best - 0.001 and least <= gap <= reach
            if is_handier and _is_worth_trying(game, state, unit, x, y, enemy, unreached):
                best_x, best_y, best = x, y, effort
    return best_x, best_y, best


@kernel
def _is_worth_trying(
    game: Game, state: State, unit: Unit, x: float, y: float, enemy: Unit, unreached: Unreached
) -> bool:
    """A place with open ground between it and one that could not be reached cannot be reached either."""
    if not on_table(game, unit, x, y) or crowding(state, unit, x, y, False) != Fault.LEGAL:
        return False
    if ground_under(game, unit, x, y) != NOBODY or not look_at(game, unit, x, y, enemy).seen:
        return False
    for place in range(unreached.count):
        if ground_on(game, unit, unreached.x[place], unreached.y[place], x, y) == NOBODY:
            return False
    return True
