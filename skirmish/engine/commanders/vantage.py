"""Finding a place from which to attack an enemy, when simply walking up to it would not give one.

It may stand just behind a thin wood, or across a river with a building in the way.
"""

from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.combat import attack_dice, melee_dice
from skirmish.engine.rules.movement import FAR, copy_path, crowding, ground_under, obstacle_on, on_table
from skirmish.engine.space.geometry import length, on_grain, smaller
from skirmish.engine.space.routes import aim, find_route, spare_crowds
from skirmish.engine.space.sight import look

_COARSE = 32, 0.9807852804032304, 0.19509032201612825  # bearings, and the cosine and sine of the step between them
_FINE = 128, 0.9987954562051724, 0.049067674327418015
_RINGS_ROUND_ENEMY, _RINGS = 3, 15
_TRIES = 5


@kernel
def _gap(unit: Unit, x: float, y: float, enemy: Unit) -> float:
    return length(enemy.x - x, enemy.y - y) - unit.radius - enemy.radius


@kernel
def _sees(world: World, unit: Unit, x: float, y: float, enemy: Unit) -> bool:
    return look(world, x, y, unit.radius, enemy.x, enemy.y, enemy.radius)


@routine
def needs_vantage(world: World, unit: Unit, enemy: Unit) -> bool:
    """Whether the plan's route is known to lead to no attack."""
    plan, route = world.plan, world.plan.route
    near = plan.routed and route.cost <= 2 * unit.move
    if plan.routed:
        if not (near or plan.thorough) or _sees(
            world, unit, route.x[route.points - 1], route.y[route.points - 1], enemy
        ):
            return False
    elif attack_dice(unit) == 0 or (world.search.trays and not plan.thorough):  # a crowd will soon shift
        return False
    in_range = attack_dice(unit) > 0 and _gap(unit, unit.x, unit.y, enemy) <= unit.reach / 100
    return unit.move > 0 and not (
        (in_range or (near and melee_dice(unit) > 0)) and _sees(world, unit, unit.x, unit.y, enemy)
    )


@routine
def seek_vantage(world: World, unit: Unit, enemy: Unit) -> None:
    """Send the plan to the handiest place that has the enemy in sight and in reach, if one can be got to."""
    plan = world.plan
    for tried in range(_TRIES):
        x, y, effort = _handiest(world, unit, enemy, tried)
        if effort == FAR:
            return
        aim(world, x, y, 0.0, FAR, False)
        spare_crowds(world)
        if find_route(world, unit):
            copy_path(world.found, plan.route)
            plan.goal_x, plan.goal_y, plan.goal_near, plan.routed = x, y, 0.0, True
            return
        plan.spots.x[tried], plan.spots.y[tried] = x, y


@routine
def _handiest(world: World, unit: Unit, enemy: Unit, tried: int) -> tuple[float, float, float]:
    """The place of least effort, on rings round the enemy and round the unit."""
    shoots, trays = attack_dice(unit) > 0 and unit.reach > 20, unit.radius + enemy.radius
    reach = smaller(unit.reach / 100, world.width + world.depth) if shoots else unit.move + 0.2
    span = length(enemy.x - unit.x, enemy.y - unit.y)
    dx, dy = (enemy.x - unit.x) / span, (enemy.y - unit.y) / span
    best_x, best_y, best, step = 0.0, 0.0, FAR, 0.3
    for ring in range(_RINGS):
        if ring < _RINGS_ROUND_ENEMY:
            centre, radius = enemy, trays + (0.2, reach / 2, reach - 0.02)[ring]
        else:
            centre, radius, step = unit, step, 1.6 * step
        bearings, cos, sin = _FINE if ring == _RINGS_ROUND_ENEMY - 1 else _COARSE
        sin *= world.search.hand
        for _ in range(bearings):
            x, y = on_grain(centre.x + dx * radius), on_grain(centre.y + dy * radius)
            dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
            gap = _gap(unit, x, y, enemy)
            effort = length(x - unit.x, y - unit.y) + (0.0 if shoots else 2 * gap)
            if effort < best - 0.001 and gap <= reach and _is_worth_trying(world, unit, x, y, enemy, tried):
                best_x, best_y, best = x, y, effort
    return best_x, best_y, best


@routine
def _is_worth_trying(world: World, unit: Unit, x: float, y: float, enemy: Unit, tried: int) -> bool:
    """A place with open ground between it and one that could not be reached cannot be reached either."""
    if not on_table(world, unit, x, y) or crowding(world, unit, x, y, False) != codes.LEGAL:
        return False
    if ground_under(world, unit, x, y) != codes.NOBODY or not _sees(world, unit, x, y, enemy):
        return False
    for place in range(tried):
        if (
            obstacle_on(world, unit, world.plan.spots.x[place], world.plan.spots.y[place], x, y, False, 0.0)
            == codes.NOBODY
        ):
            return False
    return True
