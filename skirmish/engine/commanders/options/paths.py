"""Turning the plan's route into a legal move or charge."""

from skirmish.engine.commanders.planner import Planner
from skirmish.engine.data.action import Path, copy_path, end_of, extend_path, start_path
from skirmish.engine.data.codes import NOBODY, Fault, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import check_view
from skirmish.engine.rules.profiles import charge_of, run_of, walk_of
from skirmish.engine.space.following import follow
from skirmish.engine.space.geometry import on_grain
from skirmish.engine.space.movement import FAR, check_path
from skirmish.engine.space.routes.finding import find_route
from skirmish.engine.space.routes.search import aim, spare_crowds
from skirmish.engine.space.sight import look_at
from skirmish.engine.space.trays import CHARGE_GAP, CONTACT, is_within


@kernel
def may_charge(unit: Unit, enemy: Unit) -> bool:
    """Whether the enemy is near enough for a charge to be worth working out."""
    return enemy.status == Status.ON_TABLE and is_within(unit, unit.x, unit.y, enemy, charge_of(unit) + CONTACT)


@routine
def charge_path(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit, path: Path) -> bool:
    """Fill `path` with a legal charge, if there is one."""
    if check_view(unit, enemy) != Fault.LEGAL or not look_at(game, unit, unit.x, unit.y, enemy).seen:
        return False
    plan, reach = planner.plan, charge_of(unit)
    known = enemy.number == plan.quarry and plan.routed and not plan.wary
    is_straight = plan.route.points == 2 and plan.route.cost <= reach and not plan.held
    known = known and (is_straight or (plan.thorough and not planner.search.atlas.tangled))
    if not known:
        aim(planner.search, enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP, reach + CONTACT, True)
        spare_crowds(planner.search, plan.thorough)
        planner.search.about = len(game.objectives) + enemy.number
        if not find_route(game, state, planner.search, unit, plan.spare):
            return False
    route = plan.route if known else plan.spare
    if route.cost > reach + CONTACT:
        return False
    follow(game, state, unit, route, reach, True, path)
    x, y = end_of(path)
    return is_within(unit, x, y, enemy, CONTACT) and check_path(game, state, unit, path, reach, True) == Fault.LEGAL


@routine
def skirt_friends(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Plan a run along the route. If friends stand wherever it could end, find a route that goes round them."""
    plan, search = planner.plan, planner.search
    follow(game, state, unit, plan.route, run_of(unit), False, plan.run)
    if plan.routed and not (plan.held or plan.wary) and plan.run.cost < min(0.5 * walk_of(unit), plan.route.cost - 0.6):
        aim(search, plan.goal_x, plan.goal_y, plan.goal_near, FAR, plan.quarry != NOBODY)
        spare_crowds(search, plan.thorough)
        search.avoid_friends = True
        if find_route(game, state, search, unit, plan.spare):
            copy_path(plan.spare, plan.route)
            follow(game, state, unit, plan.route, run_of(unit), False, plan.run)


@kernel
def step_to(game: Game, state: State, unit: Unit, x: float, y: float, allowance: float, path: Path) -> bool:
    """Fill `path` with one straight leg, and say whether it is legal."""
    start_path(path, unit)
    extend_path(path, on_grain(x), on_grain(y))
    return check_path(game, state, unit, path, allowance, False) == Fault.LEGAL
