"""The default commander. It chooses a unit, a goal, an action and a target, in that order, each by the one scorer."""

from skirmish.engine.commanders.consequences.muster import muster
from skirmish.engine.commanders.consequences.specials.worth import best_action
from skirmish.engine.commanders.consequences.surroundings import look_around
from skirmish.engine.commanders.options.actions import list_actions
from skirmish.engine.commanders.options.heading import choose_goal, is_at_goal
from skirmish.engine.commanders.options.moves import is_walk
from skirmish.engine.commanders.options.orders import draw_legal, keep_to_the_move, propose, stand
from skirmish.engine.commanders.options.targets import choose_target
from skirmish.engine.commanders.planner import Planner, duel_of, present
from skirmish.engine.commanders.policy.network import TURN
from skirmish.engine.commanders.policy.record import Option, Way
from skirmish.engine.commanders.policy.scorer import begin_choice, draw, offer, rate
from skirmish.engine.data.action import Action
from skirmish.engine.data.codes import NOBODY, ActionKind, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.aiming import actions_of
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.space.geometry import larger


@routine
def veteran(game: Game, state: State, planner: Planner, action: Action) -> None:
    planner.policy.plain = False
    muster(game, state, planner)
    number = _choose_unit(game, state, planner) if state.mover == NOBODY else state.mover
    if number == NOBODY:
        stand(action, state.units[game.forces[state.to_act].first_unit], ActionKind.PASS, NOBODY, Reason.NONE)
        return
    unit = state.units[number]
    look_around(game, state, planner, unit)
    choose_goal(game, state, planner, unit)
    list_actions(game, state, planner, unit)
    place = draw_legal(game, state, planner, unit, action.path)
    if place == NOBODY:
        stand(action, unit, ActionKind.ADVANCE, NOBODY, Reason.WAITS)
        keep_to_the_move(state, action)
        return
    option = planner.policy.options[place]
    moves_freely = option.subject == NOBODY and not unit.contacts
    kind = (ActionKind.ADVANCE if is_walk(unit, action.path) else ActionKind.RUN) if moves_freely else option.kind
    propose(action, unit, kind, option.subject, Reason.NONE, NOBODY)
    action.exit = option.objective
    if kind == ActionKind.ADVANCE and action.exit == NOBODY:
        choose_target(game, state, planner, unit, action)
    action.reason, action.about = _reason(game, state, planner, unit, option, action.target)
    if action.special != NOBODY:
        action.reason, action.about = Reason.USES_SPECIAL, action.special
    keep_to_the_move(state, action)


@kernel
def _choose_unit(game: Game, state: State, planner: Planner) -> int:
    """Or NOBODY, to pass. By the plain estimate, those go first that can strike hard, or are about to be struck."""
    policy = planner.policy
    begin_choice(policy, TURN, NOBODY, NOBODY)
    for place in present(planner, state.to_act):
        number = planner.outlook.numbers[place]
        if not state.units[number].acted:
            standing = planner.standings[number]
            danger = (standing.shot_at[0] + standing.charged[0]) * standing.prize
            specials = actions_of(game, state, state.units[number])
            action = best_action(game, state, planner, state.units[number], specials)[0] if specials else 0.0
            offer(policy, number, NOBODY).estimate = larger(standing.attack_now, action) + 0.2 * danger
    if state.sides[state.to_act].passes and state.sides[1 - state.to_act].waiting:
        offer(policy, NOBODY, NOBODY).effects.waits = 1.0
    rate(policy)
    return policy.options[draw(policy)].subject


@kernel
def _reason(game: Game, state: State, planner: Planner, unit: Unit, option: Option, target: int) -> tuple[Reason, int]:
    plan, closer = planner.plan, option.effects.progress > 0
    if option.objective != NOBODY:
        return Reason.LEAVES, option.objective
    if option.subject != NOBODY:
        return Reason.FIGHTS_ON if unit.contacts else Reason.GOOD_CHARGE, target
    if unit.contacts:
        return Reason.BREAKS_OFF, fiercest_contact(game, state, unit)
    if plan.objective != NOBODY and (closer or is_at_goal(plan, option.x, option.y)):
        objective = game.objectives[plan.objective]
        holding = Reason.HOLDS_OBJECTIVE if is_at_goal(plan, option.x, option.y) else Reason.SEEKS_OBJECTIVE
        return (
            Reason.SEEKS_EXIT if objective.is_exit else Reason.FETCHES_LOOT if objective.is_loot else holding,
            plan.objective,
        )
    if target != NOBODY:
        return Reason.BEST_SHOT, target
    if plan.has_goal and closer and planner.policy.options[plan.heading].special != NOBODY and plan.quarry == NOBODY:
        return Reason.SEEKS_SPECIAL, planner.policy.options[plan.heading].special
    if plan.quarry != NOBODY:
        duel = duel_of(planner, unit, state.units[plan.quarry])
        if planner.policy.options[plan.heading].effects.helps > 0 and (closer or option.effects.helps > 0):
            return Reason.SPOTS, plan.quarry
        if closer:
            return Reason.BACKS_OFF if duel.gap < duel.least else Reason.CLOSES_IN, plan.quarry
    return Reason.WAITS if option.way == Way.STAY else Reason.TAKES_COVER, NOBODY
