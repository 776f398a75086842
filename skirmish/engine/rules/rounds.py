"""The course of a battle: turns, rounds and Fear tests."""

from typing import Annotated

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Roll, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import ALL_UNITS, State
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.dice import Dice, pips, roll_pool
from skirmish.engine.rules.presence import leave_table
from skirmish.engine.rules.streams import FOR_INITIATIVE, open_stream, random_below
from skirmish.engine.rules.victory import end, ends_by_loss, score_holds, standing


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
    for side in range(2):
        state.sides[side].waiting = state.sides[side].on_table
    emit(log, e.NewRound, (state.to_act, False))


@routine
def pass_turn(game: Game, state: State, dice: Dice, log: Log) -> None:
    """After an activation: end the battle, hand over to whoever acts next, or close the round."""
    if ends_by_loss(state, log):
        return
    if not _has_withdrawn(state):
        if state.sides[1 - state.to_act].waiting:
            state.to_act = 1 - state.to_act
        if state.sides[state.to_act].waiting:
            emit(log, e.Turn, (state.to_act,))
            return
    if state.sides[0].waiting + state.sides[1].waiting == 0:
        _test_fear(game, state, dice, log)
        if ends_by_loss(state, log):
            return
        score_holds(game, state, log, False)
        if not _has_withdrawn(state) and state.round < game.round_limit:
            start_round(game, state, dice, log)
            return
    state.timed_out = not _has_withdrawn(state)
    score_holds(game, state, log, True)
    ending, winner = standing(game, state)
    end(state, log, ending, winner)


@kernel
def _has_withdrawn(state: State) -> bool:
    """Whether a force has nothing left on the table. Having not lost, it must have exited a unit."""
    return state.sides[0].on_table == 0 or state.sides[1].on_table == 0


@kernel
def _test_fear(game: Game, state: State, dice: Dice, log: Log) -> None:
    """All tests are rolled before anyone leaves, so two shaken enemies both surrender."""
    tests = FearTests()
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.fear and unit.was_hit and unit.status == Status.ON_TABLE and 2 * unit.wounds_left <= unit.stats.wounds:
            roll = roll_pool(dice, 2, Roll.FEAR, number, 0)
            passed = pips(roll) >= unit.fear
            emit(log, e.FearTest, (number, roll, unit.fear, passed, 0))
            tests.failed[number], tests.engaged[number] = not passed, unit.contacts > 0
    for number in range(state.unit_count):
        if tests.failed[number]:
            fate = Status.SURRENDERED if tests.engaged[number] else Status.FLED
            leave_table(game, state, log, state.units[number], fate)
