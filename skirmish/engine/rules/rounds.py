"""The course of a battle: turns, rounds and Fear tests."""

from typing import Annotated

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Ending, Roll, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import ALL_UNITS, State
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.deploying import call_reserves
from skirmish.engine.rules.dice import Dice, pips, roll_pool
from skirmish.engine.rules.presence import leave_table
from skirmish.engine.rules.streams import FOR_INITIATIVE, open_stream, random_below
from skirmish.engine.rules.victory import end, ends_by_loss, is_broken, score_holds, standing


class FearTests(Struct):
    failed: Annotated[list[bool], ALL_UNITS]
    engaged: Annotated[list[bool], ALL_UNITS]


@routine
def start_round(game: Game, state: State, dice: Dice, log: Log) -> None:
    state.round += 1
    open_stream(dice.stream, state.key, state.round, FOR_INITIATIVE)
    state.to_act = random_below(dice.stream, 2)
    if state.round == 1:
        state.to_act = state.went_first = state.to_act if game.first == NOBODY else game.first
    for number in range(state.unit_count):
        state.units[number].acted = state.units[number].was_hit = False
    pending = game.passes or state.sides[0].reserves + state.sides[1].reserves > 0
    emit(log, e.NewRound, (state.to_act, pending))
    if pending:
        call_reserves(game, state, dice, log)
    for side in range(2):
        state.sides[side].waiting = state.sides[side].on_table
    if pending:
        _give_passes(game, state, log)
        _hand_to(state, log, state.to_act)


@kernel
def _give_passes(game: Game, state: State, log: Log) -> None:
    for side in range(2 if game.passes else 0):
        state.sides[side].passes = max(0, state.sides[1 - side].on_table - state.sides[side].on_table)
        if state.sides[side].passes:
            emit(log, e.Passes, (side, state.sides[side].passes))


@kernel
def _hand_to(state: State, log: Log, side: int) -> bool:
    """Give the turn to this force, or else to the other. False if neither has a unit to act."""
    side = side if state.sides[side].waiting else 1 - side
    if state.sides[side].waiting:
        state.to_act = side
        emit(log, e.Turn, (side,))
    return state.sides[side].waiting > 0


@routine
def pass_turn(game: Game, state: State, dice: Dice, log: Log) -> None:
    """After an activation: end the battle, hand over to whoever acts next, or close the round."""
    if not ends_by_loss(state, log) and (_has_withdrawn(state) or not _hand_to(state, log, 1 - state.to_act)):
        close_rounds(game, state, dice, log)


@kernel
def is_round_over(state: State) -> bool:
    return state.sides[0].waiting + state.sides[1].waiting == 0


@routine
def close_rounds(game: Game, state: State, dice: Dice, log: Log) -> None:
    """Go on until a unit is to act, or the battle is over. While all are in reserve, whole rounds go by."""
    while is_round_over(state):
        _test_fear(game, state, dice, log)
        if ends_by_loss(state, log):
            return
        score_holds(game, state, log, False)
        first_broke, second_broke = is_broken(game, state, 0), is_broken(game, state, 1)
        if first_broke != second_broke:
            end(state, log, Ending.BROKEN, int(first_broke))
            return
        if first_broke or _has_withdrawn(state) or state.round == game.round_limit:
            break
        start_round(game, state, dice, log)
        if not is_round_over(state) or dice.wanted:
            return
    state.timed_out = state.round == game.round_limit and not _has_withdrawn(state)
    score_holds(game, state, log, True)
    ending, winner = standing(game, state)
    end(state, log, ending, winner)


@kernel
def _has_withdrawn(state: State) -> bool:
    """Whether a force has nothing on the table or to come. Having not lost, it must have exited a unit."""
    first, second = state.sides[0], state.sides[1]
    return first.on_table + first.reserves == 0 or second.on_table + second.reserves == 0


@kernel
def _test_fear(game: Game, state: State, dice: Dice, log: Log) -> None:
    """All tests are rolled before anyone leaves, so two shaken enemies both surrender."""
    tests = FearTests()
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.fear and unit.was_hit and unit.status == Status.ON_TABLE and 2 * unit.wounds_left <= unit.stats.wounds:
            roll = roll_pool(dice, 2, Roll.FEAR, number, 0)
            rank = max(0, unit.fear - unit.bonus.fear)
            passed = pips(roll) >= rank
            emit(log, e.FearTest, (number, roll, rank, passed, unit.fear - rank))
            tests.failed[number], tests.engaged[number] = not passed, unit.contacts > 0
    for number in range(state.unit_count):
        if tests.failed[number]:
            fate = Status.SURRENDERED if tests.engaged[number] else Status.FLED
            leave_table(game, state, log, state.units[number], fate)
