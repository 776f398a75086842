"""Settling on a goal, and a route to it."""

from skirmish.engine.commanders.consequences.specials.worth import dash_of
from skirmish.engine.commanders.options.goals import aim_at_goal, list_goals
from skirmish.engine.commanders.options.spots import shun_harm
from skirmish.engine.commanders.options.vantage import needs_vantage, seek_vantage
from skirmish.engine.commanders.planner import Plan, Planner, duel_of
from skirmish.engine.commanders.policy.scorer import draw, in_hand, rate
from skirmish.engine.data.action import extend_path, start_path
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.aiming import actions_of
from skirmish.engine.space.geometry import TIE, larger, length
from skirmish.engine.space.routes.finding import find_route
from skirmish.engine.space.routes.search import aim_roughly, spare_crowds

_MOST_ROUTES, _ENOUGH_ROUTES = 8, 3


@routine
def choose_goal(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Set the plan's goal and route."""
    plan = planner.plan
    list_goals(game, state, planner, unit)
    rate(planner.policy)
    plan.objective = plan.quarry = NOBODY
    plan.has_goal = plan.wary = False
    plan.goal_x, plan.goal_y, plan.goal_near, plan.pull, plan.routed, plan.held = unit.x, unit.y, 0.0, 0.0, False, False
    plan.heading = _route_a_goal(game, state, planner, unit)
    if plan.heading != NOBODY:
        option = planner.policy.options[plan.heading]
        plan.objective, plan.quarry, plan.has_goal = option.objective, option.subject, option.effects.waits == 0
    if plan.has_goal:
        option = planner.policy.options[plan.heading]
        plan.goal_x, plan.goal_y, plan.goal_near, plan.pull = option.x, option.y, option.near, option.pull
        if not plan.routed:  # get as near as the ground allows
            start_path(plan.route, unit)
            extend_path(plan.route, option.x, option.y)
            plan.route.cost = length(option.x - unit.x, option.y - unit.y)
        elif planner.values.wary and plan.minds_place and not plan.pressing:
            shun_harm(game, state, planner, unit)
    if plan.quarry != NOBODY and needs_vantage(game, planner, unit, state.units[plan.quarry]):
        seek_vantage(game, state, planner, unit, state.units[plan.quarry])
    plan.dashing = (
        planner.values.hasty and plan.has_goal and dash_of(game, state, unit, actions_of(game, state, unit)) > 0
    )
    plan.guide_x, plan.guide_y, plan.guide_near = plan.goal_x, plan.goal_y, plan.goal_near + TIE
    if plan.route.points > 2:
        plan.guide_x, plan.guide_y, plan.guide_near = plan.route.x[1], plan.route.y[1], -1.0
    plan.guide_gap = larger(0.0, length(plan.guide_x - unit.x, plan.guide_y - unit.y) - plan.guide_near)


@kernel
def _route_a_goal(game: Game, state: State, planner: Planner, unit: Unit) -> int:
    """The first that is drawn and has a route, or can be shot. Failing that, the very first."""
    plan, search, first = planner.plan, planner.search, NOBODY
    start_path(plan.route, unit)
    for _ in range(_MOST_ROUTES if plan.thorough else _ENOUGH_ROUTES):
        place = draw(planner.policy)
        if place == NOBODY:
            break
        option, first = planner.policy.options[place], place if first == NOBODY else first
        if option.effects.waits:
            break
        aim_at_goal(game, planner, option)
        spare_crowds(search, plan.thorough)
        if not plan.thorough:
            aim_roughly(search, unit)
        plan.routed = find_route(game, state, search, unit, plan.route)
        may_shoot = option.subject != NOBODY and unit.firepower > 0
        if may_shoot and plan.pressing:  # or a force could stall by making for one that it can never get at
            may_shoot = duel_of(planner, unit, state.units[option.subject]).seen
        if plan.routed or may_shoot:
            plan.held = search.held
            return place
    choice = in_hand(planner.policy)
    choice.chosen = first if choice.chosen == first else NOBODY
    return first


@kernel
def gained(plan: Plan, x: float, y: float) -> float:
    """The inches that a straight step to x, y gains. If the route bends, only its first corner counts."""
    return plan.guide_gap - larger(0.0, length(plan.guide_x - x, plan.guide_y - y) - plan.guide_near)


@kernel
def is_at_goal(plan: Plan, x: float, y: float) -> bool:
    return length(plan.goal_x - x, plan.goal_y - y) <= plan.goal_near + 0.005
