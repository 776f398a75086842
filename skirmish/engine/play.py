"""The engine's entry point."""

from skirmish.engine.commanders.baselines import at_random, rush
from skirmish.engine.commanders.consequences.points import reward
from skirmish.engine.commanders.deployment import deploy
from skirmish.engine.commanders.marshal import Lookahead, marshal
from skirmish.engine.commanders.options.orders import keep_to_the_move, stand
from skirmish.engine.commanders.planner import Commander, Planner, begin_plan
from skirmish.engine.commanders.policy.gradient import learn
from skirmish.engine.commanders.veteran import veteran
from skirmish.engine.data.action import Action
from skirmish.engine.data.codes import ActionKind, Ending, Fault, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log
from skirmish.engine.data.state import State
from skirmish.engine.data.totals import Outcome
from skirmish.engine.jit.compiling import entry
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import wrap
from skirmish.engine.jit.structs import Ref, Struct, Word
from skirmish.engine.questions import Question, answer
from skirmish.engine.rules.actions import check_action, perform
from skirmish.engine.rules.aiming import Ruling
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.rounds import pass_turn
from skirmish.engine.rules.setup import begin_battle, set_out
from skirmish.engine.rules.streams import FOR_COMMANDER
from skirmish.engine.rules.victory import is_safe, wounds_lost

SET_OUT, CHOOSE, CHECK, ACT, FINISH, ANSWER, BEGIN = (1 << step for step in range(7))


class Call(Struct):
    """The arguments of `drive`, kept between calls. It hands each kernel only those that it needs."""

    game: Ref[Game]
    planner: Ref[Planner]
    seed: Word
    first_battle: int
    outcomes: list[Outcome]
    illegal_proposals: int  # by commanders; always 0 unless one has a bug
    dice: Dice
    state: State
    action: Action
    log: Log
    question: Question
    lookahead: Lookahead


@kernel
def _choose(game: Game, state: State, planner: Planner, lookahead: Lookahead, action: Action) -> None:
    begin_plan(state, planner, FOR_COMMANDER)
    commander = planner.commanders[state.to_act]
    if commander == Commander.VETERAN:
        veteran(game, state, planner, action)
    elif commander == Commander.RUSH:
        rush(game, state, planner, action)
    elif commander == Commander.MARSHAL:
        marshal(game, state, planner, lookahead, action)
    else:
        at_random(game, state, planner, action)
    keep_to_the_move(state, action)


@kernel
def _stand_still(game: Game, state: State, action: Action) -> Ruling:
    """A commander's bug must not hang a batch: the unit does the one thing that is always legal."""
    unit = state.units[action.unit]
    kind = ActionKind.FIGHT if unit.contacts else ActionKind.ADVANCE
    stand(action, unit, kind, fiercest_contact(game, state, unit), Reason.WAITS)
    keep_to_the_move(state, action)
    return Ruling(Fault.LEGAL, 0)


@kernel
def _record(game: Game, state: State, log: Log, outcome: Outcome) -> None:
    outcome.winner, outcome.ending, outcome.rounds = state.winner, state.ending, state.round
    outcome.timed_out, outcome.went_first, outcome.activations = state.timed_out, state.went_first, state.activations
    for side in range(2):
        outcome.points[side] = state.sides[side].points
    for number in range(state.unit_count):
        unit = state.units[number]
        outcome.lost[unit.side] += wounds_lost(unit)
        if is_safe(unit.status):
            outcome.living[unit.side] += unit.living
            outcome.survivors[unit.side] |= wrap(1) << number - game.forces[unit.side].first_unit
            if log.totals.on:
                log.totals.units[number].survived += 1


@kernel
def _take_turn(call: Call, steps: int) -> Fault:
    game, state, action, ruling = call.game, call.state, call.action, Ruling(Fault.LEGAL, 0)
    if steps & CHOOSE:
        _choose(game, state, call.planner, call.lookahead, action)
    if steps & (CHECK | ACT):
        ruling = check_action(game, state, action)
    if ruling.fault != Fault.LEGAL and steps & CHOOSE:
        call.illegal_proposals += 1
        ruling = _stand_still(game, state, action)
    if ruling.fault == Fault.LEGAL and steps & ACT:
        perform(game, state, call.dice, call.log, action, ruling)
        pass_turn(game, state, call.dice, call.log)
    return ruling.fault


@entry
def drive(call: Call, steps: int) -> Fault:
    """Take the given steps, and return the action's `Fault`.

    With FINISH, play one whole battle for each of the outcomes. There is one entry point, so that the engine is
    compiled once, and so that a watched battle and a batch run the very same machine code.
    """
    if steps == 0:
        return Fault.LEGAL
    game, state, dice, log, action = call.game, call.state, call.dice, call.log, call.action
    if steps & ANSWER:
        return answer(game, state, call.planner.search, call.question, action)
    fresh, played, fault = steps & SET_OUT != 0, 0, Fault.LEGAL
    while True:
        if fresh:
            set_out(game, state, dice, call.seed, call.first_battle + played)
            if game.chosen_deployment:
                deploy(game, state, call.planner)
        if fresh or steps == BEGIN:
            begin_battle(game, state, dice, log)
        if not (fresh and state.ending != Ending.UNDECIDED):  # nobody may ever have come on
            fault = _take_turn(call, steps)
        if not steps & FINISH:
            return fault
        fresh = state.ending != Ending.UNDECIDED
        if fresh:
            _record(game, state, log, call.outcomes[played])
            if call.planner.policy.learning:
                learn(game, call.planner.policy, reward(game, state, call.planner), True)
            played += 1
            if played == len(call.outcomes):
                return fault
