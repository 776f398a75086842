"""Turning the plan's route into a legal move or charge."""

from skirmish.engine.commanders.judgement import CHARGE_GAP
from skirmish.engine.data import codes
from skirmish.engine.data.records import Path, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.movement import FAR, check_path, copy_path, extend_path, start_path
from skirmish.engine.rules.trays import CONTACT, is_within
from skirmish.engine.space.geometry import on_grain
from skirmish.engine.space.routes import aim, find_route, follow, spare_crowds
from skirmish.engine.space.sight import look


@kernel
def may_charge(unit: Unit, enemy: Unit) -> bool:
    """Whether the enemy is near enough for a charge to be worth working out."""
    return enemy.status == codes.ON_TABLE and is_within(unit, unit.x, unit.y, enemy, 2 * unit.move + CONTACT)


@routine
def charge_path(world: World, unit: Unit, enemy: Unit, path: Path) -> bool:
    """Fill `path` with a legal charge, if there is one."""
    if not look(world, unit.x, unit.y, unit.radius, enemy.x, enemy.y, enemy.radius):
        return False
    plan = world.plan
    known = enemy.number == plan.quarry and plan.routed
    known = known and (plan.thorough or (plan.route.points == 2 and plan.route.cost <= 2 * unit.move))
    if not known:
        aim(world, enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP, 2 * unit.move + CONTACT, True)
        spare_crowds(world)
        if not find_route(world, unit):
            return False
    route = world.plan.route if known else world.found
    if route.cost > 2 * unit.move + CONTACT:
        return False
    follow(world, unit, route, 2 * unit.move, True, path)
    if not is_within(unit, path.x[path.points - 1], path.y[path.points - 1], enemy, CONTACT):
        return False
    return check_path(world, unit, path, 2 * unit.move, True) == codes.LEGAL


@routine
def skirt_friends(world: World, unit: Unit) -> None:
    """If friends stand wherever a run along the route could end, find a route that goes round them."""
    plan = world.plan
    follow(world, unit, plan.route, 2 * unit.move, False, plan.run)
    if plan.routed and plan.run.cost < min(0.5 * unit.move, plan.route.cost - 0.6):
        aim(world, plan.goal_x, plan.goal_y, plan.goal_near, FAR, plan.quarry != codes.NOBODY)
        spare_crowds(world)
        world.search.avoid_friends = True
        if find_route(world, unit):
            copy_path(world.found, plan.route)
            follow(world, unit, plan.route, 2 * unit.move, False, plan.run)


@routine
def step_to(world: World, unit: Unit, x: float, y: float, allowance: float, path: Path) -> bool:
    """Fill `path` with one straight leg, and say whether it is legal."""
    start_path(path, unit)
    extend_path(path, on_grain(x), on_grain(y))
    return check_path(world, unit, path, allowance, False) == codes.LEGAL
