"""The default commander. It weighs each candidate in one currency: the expected worth of wounds and points."""

from skirmish.engine.commanders.candidates.choosing import WORST, best_legal, open_fire, propose, stand, take_exit
from skirmish.engine.commanders.candidates.listing import is_walk, list_charges, list_fights, list_moves, list_steps
from skirmish.engine.commanders.evaluation.attacks import best_shot
from skirmish.engine.commanders.evaluation.goals import stake_goals
from skirmish.engine.commanders.evaluation.guarding import keep_away
from skirmish.engine.commanders.evaluation.melee import charge_worth, leaving_worth, weigh_fights
from skirmish.engine.commanders.evaluation.places import BARRED, headway, is_at_goal, weigh_moves
from skirmish.engine.commanders.evaluation.points import lead_of, rounds_left
from skirmish.engine.commanders.evaluation.situation import most_urgent, take_stock, would_rather_pass
from skirmish.engine.commanders.heading import choose_goal
from skirmish.engine.commanders.planner import Plan, Planner, Shot, Way, weights_of
from skirmish.engine.commanders.weights import Weights
from skirmish.engine.data.action import Action, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.profiles import melee_dice, walk_of
from skirmish.engine.space.movement import check_path
from skirmish.engine.space.routes.following import follow


@routine
def veteran(game: Game, state: State, planner: Planner, action: Action) -> None:
    number = most_urgent(game, state, planner)
    if would_rather_pass(game, state, planner, state.units[number]):
        stand(action, state.units[number], ActionKind.PASS, NOBODY, Reason.NONE)
    else:
        best_action(game, state, planner, state.units[number], weights_of(planner, state.units[number]), action)


@routine
def best_action(game: Game, state: State, planner: Planner, unit: Unit, weights: Weights, action: Action) -> None:
    """The best that this unit can do, by these weights."""
    planner.weights, planner.candidates.count = weights, 0
    take_stock(game, state, planner, unit)
    if unit.contacts:
        _fight_or_withdraw(game, state, planner, unit, action)
    else:
        _manoeuvre(game, state, planner, unit, action)


@routine
def _choose_heading(game: Game, state: State, planner: Planner, unit: Unit) -> float:
    """Returns the headway of staying put."""
    stake_goals(game, state, planner, unit)
    choose_goal(game, state, planner, unit)
    return headway(planner.plan, unit.x, unit.y)


@kernel
def _manoeuvre(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> None:
    candidates, value = planner.candidates, planner.values.units[unit.number]
    staying = _choose_heading(game, state, planner, unit)
    list_moves(game, state, planner, unit)
    # Giving up ground is weighed only if the unit has enough to lose.
    at_risk = planner.weights.at_risk * planner.plan.caution * value.worth * unit.wounds_left
    weigh_moves(game, state, planner, unit, staying - at_risk)
    if unit.stats.vital:
        keep_away(game, state, planner, unit)
    moves = candidates.count
    if melee_dice(unit) + unit.stats.charge and not value.holds:
        list_charges(game, state, candidates, unit)
    for charge in range(moves, candidates.count):
        candidates.score[charge] = charge_worth(game, state, planner, unit, state.units[candidates.target[charge]])
    best = best_legal(game, state, planner, unit, WORST, action.path)
    if best == NOBODY:  # only absurd weights can make even staying that bad
        stand(action, unit, ActionKind.ADVANCE, NOBODY, Reason.WAITS)
    elif best >= moves:
        propose(action, unit, ActionKind.CHARGE, candidates.target[best], Reason.GOOD_CHARGE, candidates.target[best])
    else:
        x, y = end_of(action.path)
        walks = is_walk(unit, action.path)
        shot = best_shot(game, state, planner, unit, action.path) if walks else Shot(NOBODY, 0.0, 0, 0)
        reason, about = _reason(game, planner.plan, candidates.way[best], x, y, shot.target)
        propose(action, unit, ActionKind.ADVANCE if walks else ActionKind.RUN, NOBODY, reason, about)
        open_fire(action, shot)
        if reason == Reason.SEEKS_EXIT:
            take_exit(game, unit, action)


@kernel
def _reason(game: Game, plan: Plan, way: Way, x: float, y: float, target: int) -> tuple[Reason, int]:
    gained = way == Way.WALK or way == Way.RUN or headway(plan, x, y) > 0
    if plan.objective != NOBODY:
        if game.objectives[plan.objective].is_exit:
            return Reason.SEEKS_EXIT, plan.objective
        if game.objectives[plan.objective].is_loot:
            if gained or is_at_goal(plan, x, y):
                return Reason.FETCHES_LOOT, plan.objective
        elif is_at_goal(plan, x, y):
            return Reason.HOLDS_OBJECTIVE, plan.objective
        elif gained:
            return Reason.SEEKS_OBJECTIVE, plan.objective
    if target != NOBODY:
        return Reason.BEST_SHOT, target
    if way == Way.STAY:
        return Reason.WAITS, NOBODY
    if plan.quarry != NOBODY and gained:
        return Reason.CLOSES_IN, plan.quarry
    return Reason.TAKES_COVER, NOBODY


@kernel
def _fight_or_withdraw(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> None:
    fights = planner.candidates
    list_fights(game, state, fights, unit)
    harmless = weigh_fights(game, state, planner, unit)
    best = max(0, best_legal(game, state, planner, unit, WORST, action.path))
    target, fighting_on = fights.target[best], fights.score[best] + planner.weights.melee_bias
    free_to_go = walk_of(unit) > 0 and not planner.values.units[unit.number].holds
    if not (free_to_go and _withdraw(game, state, planner, unit, fighting_on, harmless, action)):
        stand(action, unit, ActionKind.FIGHT, target, Reason.FIGHTS_ON)


@kernel
def _withdraw(
    game: Game, state: State, planner: Planner, unit: Unit, to_beat: float, harmless: bool, action: Action
) -> bool:
    plan, path, enemy = planner.plan, action.path, state.units[fiercest_contact(game, state, unit)]
    worth = leaving_worth(game, state, planner, unit, enemy, to_beat) + 1e-6 * (harmless and unit.firepower > 0)
    behind = len(game.objectives) > 0 and lead_of(state, unit) < 0
    needs_points = behind and (melee_dice(enemy) == 0 or rounds_left(game, state) <= 2)
    if not (worth > to_beat or planner.values.units[unit.number].may_exit or harmless or needs_points):
        return False
    staying, found = _choose_heading(game, state, planner, unit), False
    if plan.objective == NOBODY:
        plan.pull = 0.0
    elif plan.route.points > 1:
        follow(game, state, unit, plan.route, walk_of(unit), False, path)
        gains = worth + plan.pull * path.cost > to_beat
        found = gains and check_path(game, state, unit, path, walk_of(unit), False) == Fault.LEGAL
    if not found:
        planner.candidates.count = 0
        list_steps(game, planner, unit, ActionKind.WITHDRAW)
        weigh_moves(game, state, planner, unit, staying + to_beat - worth)
        if best_legal(game, state, planner, unit, BARRED / 2, path) == NOBODY:
            return False
    propose(action, unit, ActionKind.WITHDRAW, NOBODY, Reason.BREAKS_OFF, enemy.number)
    if plan.objective != NOBODY and game.objectives[plan.objective].is_exit:
        take_exit(game, unit, action)
    return True
