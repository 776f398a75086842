"""The default commander. It chooses a unit, a goal, an action and a target, in that order.

Each option is weighed in one currency, the expected worth of wounds and points, and all but goals are then rated by
the policy.
"""

from skirmish.engine.commanders.candidates.choosing import WORST, best_legal, open_fire, propose, stand, take_exit
from skirmish.engine.commanders.candidates.listing import (
    is_walk,
    list_charges,
    list_fights,
    list_moves,
    list_withdrawals,
)
from skirmish.engine.commanders.evaluation.attacks import best_shot
from skirmish.engine.commanders.evaluation.goals import list_goals, stake_goals
from skirmish.engine.commanders.evaluation.guarding import keep_away
from skirmish.engine.commanders.evaluation.melee import charge_worth, leaving_worth, weigh_fights
from skirmish.engine.commanders.evaluation.places import gained, headway, is_at_goal, weigh_moves
from skirmish.engine.commanders.evaluation.situation import take_stock
from skirmish.engine.commanders.heading import choose_goal, favour_goals
from skirmish.engine.commanders.planner import Plan, Planner, Shot, Way, weights_of
from skirmish.engine.commanders.policy.actions import rate_candidates
from skirmish.engine.commanders.policy.lessons import note_choice
from skirmish.engine.commanders.policy.muster import muster
from skirmish.engine.commanders.policy.targets import favour_targets
from skirmish.engine.commanders.policy.turns import choose_turn
from skirmish.engine.commanders.weights import Weights
from skirmish.engine.data.action import Action, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.profiles import melee_dice, walk_of


@routine
def veteran(game: Game, state: State, planner: Planner, action: Action) -> None:
    muster(game, state, planner)
    number, passes = choose_turn(state, planner)
    if passes:
        stand(action, state.units[number], ActionKind.PASS, NOBODY, Reason.NONE)
    else:
        best_action(game, state, planner, state.units[number], weights_of(planner, state.units[number]), action)


@routine
def best_action(game: Game, state: State, planner: Planner, unit: Unit, weights: Weights, action: Action) -> None:
    """The best that this unit can do, by these weights. The table must have been mustered."""
    planner.weights, planner.candidates.count = weights, 0
    take_stock(game, state, planner, unit)
    stake_goals(game, state, planner, unit)
    list_goals(game, state, planner, unit)
    favour_goals(game, planner, unit)
    choose_goal(game, state, planner, unit)
    if unit.contacts:
        _fight_or_withdraw(game, state, planner, unit, action)
    else:
        _manoeuvre(game, state, planner, unit, action)


@routine
def _note(planner: Planner, unit: Unit, choice: int) -> None:
    note_choice(planner.policy.lessons, unit.number, planner.policy.heading, choice)


@kernel
def _manoeuvre(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> None:
    candidates = planner.candidates
    list_moves(game, state, planner, unit)
    weigh_moves(game, state, planner, unit)
    if unit.stats.vital:
        keep_away(game, state, planner, unit)
    moves = candidates.count
    if melee_dice(unit) + unit.stats.charge and not planner.values.units[unit.number].holds:
        list_charges(game, state, candidates, unit)
    for charge in range(moves, candidates.count):
        candidates.score[charge] = charge_worth(game, state, planner, unit, state.units[candidates.target[charge]])
    rate_candidates(game, state, planner, unit, moves, 0.0)
    best = best_legal(game, state, planner, unit, WORST, action.path)
    _note(planner, unit, best)
    if best == NOBODY:  # only absurd weights can make even staying that bad
        stand(action, unit, ActionKind.ADVANCE, NOBODY, Reason.WAITS)
    elif best >= moves:
        propose(action, unit, ActionKind.CHARGE, candidates.target[best], Reason.GOOD_CHARGE, candidates.target[best])
    else:
        _move_and_shoot(game, state, planner, unit, candidates.way[best], action)


@kernel
def _move_and_shoot(game: Game, state: State, planner: Planner, unit: Unit, way: Way, action: Action) -> None:
    (x, y), walks, shot = end_of(action.path), is_walk(unit, action.path), Shot(NOBODY, 0.0, 0, 0)
    if walks and unit.firepower:
        favour_targets(game, state, planner, unit, x, y)
        shot = best_shot(game, state, planner, unit, action.path)
        _note(planner, unit, shot.target)
    reason, about = _reason(game, planner.plan, way, x, y, shot.target)
    propose(action, unit, ActionKind.ADVANCE if walks else ActionKind.RUN, NOBODY, reason, about)
    open_fire(action, shot)
    if reason == Reason.SEEKS_EXIT:
        take_exit(game, unit, action)


@kernel
def _reason(game: Game, plan: Plan, way: Way, x: float, y: float, target: int) -> tuple[Reason, int]:
    closer = way == Way.WALK or way == Way.RUN or gained(plan, x, y) > 0
    if plan.objective != NOBODY:
        if game.objectives[plan.objective].is_exit:
            if closer or is_at_goal(plan, x, y):
                return Reason.SEEKS_EXIT, plan.objective
        elif game.objectives[plan.objective].is_loot:
            if closer or is_at_goal(plan, x, y):
                return Reason.FETCHES_LOOT, plan.objective
        elif is_at_goal(plan, x, y):
            return Reason.HOLDS_OBJECTIVE, plan.objective
        elif closer:
            return Reason.SEEKS_OBJECTIVE, plan.objective
    if target != NOBODY:
        return Reason.BEST_SHOT, target
    if way == Way.STAY:
        return Reason.WAITS, NOBODY
    if plan.quarry != NOBODY and closer:
        return Reason.CLOSES_IN, plan.quarry
    return Reason.TAKES_COVER, NOBODY


@kernel
def _fight_or_withdraw(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> None:
    plan, candidates, enemy = planner.plan, planner.candidates, state.units[fiercest_contact(game, state, unit)]
    if plan.objective == NOBODY:
        plan.pull = 0.0
    if walk_of(unit) > 0 and not planner.values.units[unit.number].holds:
        list_withdrawals(game, state, planner, unit)
        weigh_moves(game, state, planner, unit)
    moves = candidates.count
    list_fights(game, state, candidates, unit)
    fighting_on = weigh_fights(game, state, planner, unit, moves)
    leaving = leaving_worth(game, state, planner, unit, enemy, fighting_on)
    for move in range(moves):
        candidates.score[move] += leaving - headway(plan, unit.x, unit.y)
    rate_candidates(game, state, planner, unit, moves, leaving - fighting_on)
    best = best_legal(game, state, planner, unit, WORST, action.path)
    _note(planner, unit, best)
    if 0 <= best < moves:
        propose(action, unit, ActionKind.WITHDRAW, NOBODY, Reason.BREAKS_OFF, enemy.number)
        if plan.objective != NOBODY and game.objectives[plan.objective].is_exit:
            take_exit(game, unit, action)
    else:
        stand(action, unit, ActionKind.FIGHT, candidates.target[max(moves, best)], Reason.FIGHTS_ON)
