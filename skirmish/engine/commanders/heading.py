"""Settling on a goal, and a route to it.

Routes are found only for goals that could still be the best. Moving towards the chosen goal raises its appeal, so
units do not dither.
"""

from typing import Annotated

from skirmish.engine.commanders.candidates.vantage import needs_vantage, seek_vantage
from skirmish.engine.commanders.evaluation.goals import appeal_of, enemy_for, farthest_worthwhile, goal_count, place_of
from skirmish.engine.commanders.evaluation.points import rounds_left
from skirmish.engine.commanders.planner import MOST_GOALS, Planner
from skirmish.engine.commanders.policy.network import draw, favour
from skirmish.engine.data.action import copy_path, extend_path, start_path
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.profiles import melee_dice, run_of
from skirmish.engine.space.geometry import TIE, larger, length, smaller
from skirmish.engine.space.movement import FAR
from skirmish.engine.space.routes.finding import distance_to_goal, find_route
from skirmish.engine.space.routes.search import aim, aim_roughly, spare_crowds

_MOST_ROUTES, _ENOUGH_ROUTES = 10, 3


class Measured(Struct):
    """The goals to which the walk has been measured."""

    done: Annotated[list[bool], MOST_GOALS]
    cut_off: Annotated[list[bool], MOST_GOALS]


@kernel
def favour_goals(game: Game, planner: Planner, unit: Unit) -> None:
    """Vary their appeal, so that close ones each get a share of the battles."""
    plan = planner.plan
    for goal in range(goal_count(game, unit.side)):
        duty = planner.weights.duty * (goal < len(game.objectives))
        plan.favour[goal] = favour(planner.weights.whim * draw(planner.policy) + duty)
        plan.appeal[goal] *= plan.favour[goal]


@routine
def choose_goal(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Set the plan's goal and route, by the appeal of those listed."""
    plan = planner.plan
    plan.objective = plan.quarry = NOBODY
    plan.pull = plan.arrival = plan.goal_near = 0.0
    plan.goal_x, plan.goal_y = game.width / 2, game.depth / 2
    best = _route_best_goal(game, state, planner, unit)
    if best != NOBODY:
        _commit(game, state, planner, unit, best)
    if plan.quarry != NOBODY and not unit.contacts and needs_vantage(game, planner, unit, state.units[plan.quarry]):
        seek_vantage(game, state, planner, unit, state.units[plan.quarry])
    plan.guide_x, plan.guide_y, plan.guide_near = plan.goal_x, plan.goal_y, plan.goal_near + TIE
    if plan.route.points > 2:
        plan.guide_x, plan.guide_y, plan.guide_near = plan.route.x[1], plan.route.y[1], -1.0
    plan.guide_gap = larger(0.0, length(plan.guide_x - unit.x, plan.guide_y - unit.y) - plan.guide_near)


@kernel
def _route_best_goal(game: Game, state: State, planner: Planner, unit: Unit) -> int:
    plan, search, goals = planner.plan, planner.search, goal_count(game, unit.side)
    best, most, plan.routed, plan.held = NOBODY, 0.0, False, False
    start_path(plan.route, unit)
    tries, measured = _MOST_ROUTES if plan.thorough else _ENOUGH_ROUTES, Measured()
    while tries:
        goal, hope = NOBODY, most
        for number in range(goals):
            if plan.appeal[number] > hope:
                goal, hope = number, plan.appeal[number]
        if goal == NOBODY:
            break
        plan.appeal[goal] = 0.0
        x, y, near = place_of(game, state, unit, goal)
        is_enemy = goal >= len(game.objectives)
        if is_enemy and unit.contacts:  # it would not break off to go there, so it needs no route
            start_path(plan.route, unit)
            return goal
        aim(search, x, y, near, FAR, is_enemy)
        search.about = len(game.objectives) + enemy_for(game, unit, goal) if is_enemy else goal
        unrouted = 0.5 if is_enemy and unit.firepower else 1e-6  # a last resort, unless it can be shot
        if search.atlas.tangled and not measured.done[goal]:  # the crow's way is a poor guide among walls
            distance, measured.done[goal] = distance_to_goal(game, search, unit), True
            measured.cut_off[goal] = distance == FAR
            walked = plan.favour[goal] * appeal_of(game, state, planner, unit, goal, distance)
            plan.appeal[goal] = hope * unrouted if distance == FAR else walked
            continue
        spare_crowds(search, plan.thorough)
        if not plan.thorough:
            aim_roughly(search, unit)
        search.worthwhile = farthest_worthwhile(planner, unit, goal, most)
        routed, tries = find_route(game, state, search, unit, plan.spare), tries - 1
        appeal = plan.favour[goal] * appeal_of(game, state, planner, unit, goal, plan.spare.cost + search.delay)
        appeal = appeal if routed else hope if measured.cut_off[goal] else hope * unrouted * (search.shortest == FAR)
        if appeal > most:
            best, most, plan.routed, plan.held = goal, appeal, routed, search.held
            copy_path(plan.spare, plan.route)
            if not routed:  # get as near as the ground allows
                extend_path(plan.route, x, y)
                plan.route.cost = length(x - unit.x, y - unit.y)
            if appeal > 0.6 * hope and not plan.thorough:
                break
    return best


@kernel
def _commit(game: Game, state: State, planner: Planner, unit: Unit, goal: int) -> None:
    plan, pace = planner.plan, larger(run_of(unit), 1e-9)
    plan.goal_x, plan.goal_y, plan.goal_near = place_of(game, state, unit, goal)
    stake = plan.stake[goal]
    if goal >= len(game.objectives):
        plan.quarry = enemy_for(game, unit, goal)
    else:
        plan.objective = goal
        if game.objectives[goal].at_end and game.objectives[goal].is_hold and rounds_left(game, state) > 1:
            stake /= larger(1.0, planner.weights.spare_round * (rounds_left(game, state) - plan.route.cost / pace))
        if game.objectives[goal].is_exit and unit.firepower + melee_dice(unit) and unit.carrying == NOBODY:
            stake /= 1 + planner.weights.far_exit * _doubt(game, state, plan.route.cost / pace)
        plan.arrival = planner.weights.arrival * stake
    plan.pull = stake / pace


@kernel
def _doubt(game: Game, state: State, turns: float) -> float:
    """Why one turn's run matters little: the unit may fall on a long way, and can spare the time on a short one."""
    return larger(0.0, turns - 1) * (1 + 0.5 * smaller(2.0, larger(0.0, rounds_left(game, state) - turns - 1)))
