"""The course of a battle: turns, rounds and Fear tests."""

from typing import Annotated

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Ending, Roll, Stat, Status, stat_bits
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.specials import When
from skirmish.engine.data.state import ALL_UNITS, State
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.bonuses import count_specials
from skirmish.engine.rules.deploying import call_reserves
from skirmish.engine.rules.dice import Dice, pips, roll_pool
from skirmish.engine.rules.presence import leave_table
from skirmish.engine.rules.profiles import change
from skirmish.engine.rules.specials.moments import for_every_unit, pull_triggers, wear_off
from skirmish.engine.rules.specials.telling import tell_standing
from skirmish.engine.rules.streams import FOR_INITIATIVE, open_stream, random_below
from skirmish.engine.rules.victory import end, ends_at_once, is_broken, score_holds, standing

_FEAR = stat_bits(Stat.FEAR)


class FearTests(Struct):
    failed: Annotated[list[bool], ALL_UNITS]
    engaged: Annotated[list[bool], ALL_UNITS]


@routine
def start_round(game: Game, state: State, dice: Dice, log: Log) -> bool:
    """Returns whether it is yet to be said who acts."""
    state.round += 1
    open_stream(dice.stream, state.key, state.round, FOR_INITIATIVE)
    state.to_act = random_below(dice.stream, 2)
    if state.round == 1:
        state.to_act = state.went_first = state.to_act if game.first == NOBODY else game.first
    for number in range(state.unit_count):
        state.units[number].acted = state.units[number].was_hit = False
    for side in range(2):
        state.sides[side].waiting = state.sides[side].on_table
    pending = game.passes or game.has_specials or state.sides[0].reserves + state.sides[1].reserves > 0
    state.then, state.opening = state.to_act, True
    emit(log, e.NewRound, (state.to_act, pending))
    if game.has_specials:
        wear_off(state, log)
        count_specials(game, state)
    if state.sides[0].reserves + state.sides[1].reserves:
        call_reserves(game, state, dice, log)
    if game.has_specials:
        pull_triggers(game, state, dice, log, When.ROUND_START)
        for_every_unit(game, state, dice, log, When.ROUND_START)
    _give_passes(game, state, log)
    state.opening = False
    return pending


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
        emit(log, e.Turn, (side, NOBODY, NOBODY))
    return state.sides[side].waiting > 0


@kernel
def _offer_move(game: Game, state: State, log: Log) -> bool:
    """Hand the turn to the first unit that is owed a free move."""
    for number in range(state.unit_count if game.has_specials and not state.called_off else 0):
        unit = state.units[number]
        if unit.owed > 0 and unit.status == Status.ON_TABLE and not change(unit, Stat.CANNOT_MOVE):
            state.mover, state.to_act = number, unit.side
            count_specials(game, state)
            emit(log, e.Turn, (unit.side, number, state.then))
            return True
    return False


@kernel
def pass_turn(game: Game, state: State, dice: Dice, log: Log) -> None:
    """After an activation: end the battle, hand over to whoever acts next, or close the round."""
    if state.mover == NOBODY:
        state.then = 1 - state.to_act
    else:
        state.mover = NOBODY
        count_specials(game, state)
    carry_on(game, state, dice, log)


@routine
def carry_on(game: Game, state: State, dice: Dice, log: Log) -> None:
    """Until a unit is to act, or the battle is over. While all are in reserve, whole rounds go by."""
    while not ends_at_once(state, log):
        if state.then != NOBODY:
            is_over = state.called_off or _has_withdrawn(state)
            if is_over and state.sides[0].waiting + state.sides[1].waiting:
                _judge(game, state, log)
                return
            if not is_over and (_offer_move(game, state, log) or _hand_to(state, log, state.then)):
                return
            state.then = NOBODY
            if game.has_specials:
                for_every_unit(game, state, dice, log, When.ROUND_END)
            continue
        if (not _has_withdrawn(state) and _offer_move(game, state, log)) or _close_round(game, state, dice, log):
            return
        if not start_round(game, state, dice, log) or dice.wanted:
            return


@kernel
def _close_round(game: Game, state: State, dice: Dice, log: Log) -> bool:
    """Returns whether the battle is over."""
    if game.has_specials:
        pull_triggers(game, state, dice, log, When.ROUND_END)
        if ends_at_once(state, log):
            return True
    _test_fear(game, state, dice, log)
    if ends_at_once(state, log):
        return True
    score_holds(game, state, log, False)
    first_broke, second_broke = is_broken(game, state, 0), is_broken(game, state, 1)
    if first_broke != second_broke:
        end(state, log, Ending.BROKEN, int(first_broke))
    elif first_broke or state.called_off or _has_withdrawn(state) or state.round == game.round_limit:
        _judge(game, state, log)
    return state.ending != Ending.UNDECIDED


@routine
def _judge(game: Game, state: State, log: Log) -> None:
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
            tell_standing(game, state, log, unit, _FEAR, NOBODY)
            roll, steadied = roll_pool(dice, 2, Roll.FEAR, number, 0), max(0, unit.fear - unit.bonus.fear)
            rank = max(0, steadied + change(unit, Stat.FEAR))
            passed = pips(roll) >= rank
            emit(log, e.FearTest, (number, roll, rank, passed, unit.fear - steadied, rank - steadied))
            tests.failed[number], tests.engaged[number] = not passed, unit.contacts > 0
    for number in range(state.unit_count):
        if tests.failed[number]:
            fate = Status.SURRENDERED if tests.engaged[number] else Status.FLED
            leave_table(game, state, log, state.units[number], fate)
