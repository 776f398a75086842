"""The commander that looks ahead.

It shortlists what the veteran might do, then plays each out many times on a copy of the state, with veterans on both
sides and dice of its own, and has the critic judge where that leads. The worse half is dropped after each pass. The
budget is counted in activations, never in seconds, so a seed gives the same battle on any machine.
"""

from typing import Annotated

from skirmish.engine.commanders.consequences.muster import muster
from skirmish.engine.commanders.consequences.points import reward
from skirmish.engine.commanders.planner import Planner, begin_plan
from skirmish.engine.commanders.policy.critic import judge
from skirmish.engine.commanders.veteran import veteran
from skirmish.engine.data.action import Action, copy_action, end_of
from skirmish.engine.data.codes import Ending, Fault, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log
from skirmish.engine.data.state import State, copy_state
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.actions import check_action, perform
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.rounds import pass_turn
from skirmish.engine.rules.streams import FOR_COMMANDER, FOR_LOOKING_AHEAD, Stream, branch, open_stream

_BUDGET = 6000  # activations a decision, on a table the size of the benchmark's
_DEPTH = 8  # activations
_DRAWS, _HEAT = 120, 0.015  # it grows with each draw, so that the likeliest are listed first
_MOST_OPTIONS = 16
_BENEFIT_OF_DOUBT = 0.01  # to the veteran's own choice


class Lookahead(Struct):
    """The marshal's shortlist, and the battle on which it tries them out."""

    stream: Stream
    count: int
    ranking: Annotated[list[int], _MOST_OPTIONS]
    totals: Annotated[list[float], _MOST_OPTIONS]
    dice: Dice
    state: State
    options: Annotated[list[Action], _MOST_OPTIONS]
    log: Log  # always off


@routine
def marshal(game: Game, state: State, planner: Planner, ahead: Lookahead, action: Action) -> None:
    open_stream(ahead.stream, state.key, state.activations, FOR_LOOKING_AHEAD)
    ahead.count = 0
    for attempt in range(_DRAWS):
        if ahead.count < _MOST_OPTIONS:
            planner.policy.heat = _HEAT * attempt
            veteran(game, state, planner, ahead.options[ahead.count])
            _keep_if_new(ahead)
    planner.policy.heat = 0.0
    budget, passes = _BUDGET * 17 // max(17, state.unit_count + len(game.terrain.shapes) // 2), 1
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
                ahead.totals[option] += _play_out(game, planner, ahead, action) + _BENEFIT_OF_DOUBT * (option == 0)
                spent += ahead.state.activations - state.activations + 1
        _rank(ahead, alive)
        alive = (alive + 1) // 2
    copy_action(ahead.options[ahead.ranking[0]], action)
    if ahead.ranking[0] and action.reason == Reason.NONE:
        action.reason, action.about = Reason.LOOKED_AHEAD, ahead.count


@kernel
def _keep_if_new(ahead: Lookahead) -> None:
    """The action just past the end of the shortlist joins it, unless one there is much the same."""
    action = ahead.options[ahead.count]
    x, y = end_of(action.path)
    for place in range(ahead.count):
        option = ahead.options[place]
        other_x, other_y = end_of(option.path)
        same = option.unit == action.unit and option.kind == action.kind and option.target == action.target
        same = (
            same and option.exit == action.exit and option.weapon == action.weapon and option.special == action.special
        )
        if same and (other_x - x) * (other_x - x) + (other_y - y) * (other_y - y) < 2:
            return
    ahead.ranking[ahead.count], ahead.totals[ahead.count] = ahead.count, 0.0
    ahead.count += 1


@kernel
def _play_out(game: Game, planner: Planner, ahead: Lookahead, action: Action) -> float:
    """Take the action, and let veterans play on. Returns the reward that its force may then expect."""
    state, side, policy = ahead.state, ahead.state.to_act, planner.policy
    for step in range(_DEPTH):
        if step:
            begin_plan(state, planner, FOR_COMMANDER)
            veteran(game, state, planner, action)
        ruling = check_action(game, state, action)
        if ruling.fault != Fault.LEGAL:
            break
        perform(game, state, ahead.dice, ahead.log, action, ruling)
        pass_turn(game, state, ahead.dice, ahead.log)
        if state.ending != Ending.UNDECIDED:
            return reward(game, state, planner) * (1 - 2 * side)
    muster(game, state, planner)
    return judge(game, policy, policy.weights[side], policy.moments[0]) * (1 if state.to_act == side else -1)


@kernel
def _rank(ahead: Lookahead, count: int) -> None:
    ranking, totals = ahead.ranking, ahead.totals
    for sorted_count in range(1, count):
        place = sorted_count
        while place > 0 and totals[ranking[place]] > totals[ranking[place - 1]] + 1e-9:
            ranking[place], ranking[place - 1] = ranking[place - 1], ranking[place]
            place -= 1
