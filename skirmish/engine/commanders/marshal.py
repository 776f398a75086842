"""The commander that looks ahead.

It shortlists each unit's likeliest candidates, then plays each out many times on a copy of
the state, with veterans on both sides and dice of its own. The worse half is dropped after each pass. The budget is
counted in activations, never in seconds, so a seed gives the same battle on any machine.
"""

from typing import Annotated

from skirmish.engine.commanders.candidates.choosing import stand
from skirmish.engine.commanders.evaluation.situation import outlook
from skirmish.engine.commanders.planner import Planner, begin_plan, weights_of
from skirmish.engine.commanders.veteran import best_action, veteran
from skirmish.engine.commanders.weights import Weights
from skirmish.engine.data.action import Action, copy_action, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind, Ending, Fault, Reason, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log
from skirmish.engine.data.state import State, copy_state
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.actions import check_action, perform
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.rounds import pass_turn
from skirmish.engine.rules.streams import FOR_LOOKING_AHEAD, Stream, branch, open_stream, random_below

_BUDGET = 12_000  # activations a decision, on a table the size of the benchmark's
_ROUNDS_AHEAD = 5
_DRAWS = 16  # for each unit
_NOISE = 0.25  # more for each draw, so that the likeliest are listed first
_SURE = 1000.0  # log-odds
_MOST_OPTIONS = 24
_BENEFIT_OF_DOUBT = 0.01  # to the veteran's own choice


class Lookahead(Struct):
    """The marshal's shortlist, and the battle on which it tries them out."""

    stream: Stream
    count: int
    ranking: Annotated[list[int], _MOST_OPTIONS]
    totals: Annotated[list[float], _MOST_OPTIONS]
    weights: Weights
    dice: Dice
    state: State
    options: Annotated[list[Action], _MOST_OPTIONS]
    log: Log  # always off


@routine
def marshal(game: Game, state: State, planner: Planner, ahead: Lookahead, action: Action) -> None:
    _shortlist(game, state, planner, ahead)
    budget = _BUDGET * 17 // max(17, state.unit_count + len(game.terrain.shapes) // 2)
    passes = 1
    while 1 << passes < ahead.count:
        passes += 1
    alive, trial = ahead.count, 0
    while alive > 1:
        spent = 0
        while spent < budget // passes:
            trial += 1
            for place in range(alive):  # every option meets the same dice
                option = ahead.ranking[place]
                copy_state(state, ahead.state)
                ahead.state.key = branch(ahead.stream.counter, trial)
                copy_action(ahead.options[option], action)
                spent += _play_out(game, planner, ahead, action)
                worth = outlook(game, ahead.state, planner.values, state.to_act)
                ahead.totals[option] += worth + _BENEFIT_OF_DOUBT * (option == 0)
        _rank(ahead, alive)
        alive = (alive + 1) // 2
    copy_action(ahead.options[ahead.ranking[0]], action)
    if ahead.ranking[0] and action.reason == Reason.NONE:
        action.reason, action.about = Reason.LOOKED_AHEAD, ahead.count


@kernel
def _shortlist(game: Game, state: State, planner: Planner, ahead: Lookahead) -> None:
    """The veteran's own choice, then each unit's best action, best charge, best move, and some drawn by their odds."""
    force, weights = game.forces[state.to_act], ahead.weights
    size = force.end_unit - force.first_unit
    open_stream(ahead.stream, state.key, state.activations, FOR_LOOKING_AHEAD)
    first, ahead.count = random_below(ahead.stream, size), 0
    veteran(game, state, planner, ahead.options[0])
    _keep_if_new(ahead)
    if state.sides[state.to_act].passes and ahead.options[0].kind != ActionKind.PASS:
        stand(ahead.options[1], state.units[ahead.options[0].unit], ActionKind.PASS, NOBODY, Reason.NONE)
        _keep_if_new(ahead)
    for attempt in range(_DRAWS * size):
        unit, draw = state.units[force.first_unit + (first + attempt + 1) % size], attempt // size
        if unit.acted or unit.status != Status.ON_TABLE or ahead.count == _MOST_OPTIONS:
            continue
        ahead.weights, planner.policy.noise = weights_of(planner, unit), _NOISE * draw
        weights.aggression += _SURE if draw == 1 else -_SURE if draw == 2 else 0.0
        best_action(game, state, planner, unit, weights, ahead.options[ahead.count])
        _keep_if_new(ahead)


@kernel
def _keep_if_new(ahead: Lookahead) -> None:
    """The action just past the end of the shortlist joins it, unless one there is much the same."""
    action = ahead.options[ahead.count]
    x, y = end_of(action.path)
    for place in range(ahead.count):
        option = ahead.options[place]
        other_x, other_y = end_of(option.path)
        same = option.unit == action.unit and option.kind == action.kind and option.target == action.target
        if same and option.exit == action.exit and (other_x - x) * (other_x - x) + (other_y - y) * (other_y - y) < 2:
            return
    ahead.ranking[ahead.count], ahead.totals[ahead.count] = ahead.count, 0.0
    ahead.count += 1


@kernel
def _play_out(game: Game, planner: Planner, ahead: Lookahead, action: Action) -> int:
    """Take the action, and let veterans play on. Returns the activations that it took."""
    state = ahead.state
    start, last_round = state.activations, state.round + _ROUNDS_AHEAD
    while True:
        ruling = check_action(game, state, action)
        if ruling.fault != Fault.LEGAL:
            break
        perform(game, state, ahead.dice, ahead.log, action, ruling)
        pass_turn(game, state, ahead.dice, ahead.log)
        if state.ending != Ending.UNDECIDED or state.round > last_round:
            break
        begin_plan(state, planner)
        veteran(game, state, planner, action)
    return state.activations - start + 1


@kernel
def _rank(ahead: Lookahead, count: int) -> None:
    ranking, totals = ahead.ranking, ahead.totals
    for sorted_count in range(1, count):
        place = sorted_count
        while place > 0 and totals[ranking[place]] > totals[ranking[place - 1]] + 1e-9:
            ranking[place], ranking[place - 1] = ranking[place - 1], ranking[place]
            place -= 1
