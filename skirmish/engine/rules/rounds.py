"""The course of a battle: turns, Fear tests, scoring and victory."""

from skirmish.engine.data import codes
from skirmish.engine.data.log import log
from skirmish.engine.data.records import Outcome, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.jit.structs import Word
from skirmish.engine.rules.actions import score
from skirmish.engine.rules.dice import pips, roll_pool
from skirmish.engine.rules.streams import FOR_INITIATIVE, open_stream, random_below
from skirmish.engine.rules.trays import leave_table, reaches_objective


@routine
def start_round(world: World) -> None:
    state = world.state
    state.round_number += 1
    open_stream(world.dice.stream, state.key, state.round_number, FOR_INITIATIVE)
    state.to_act = random_below(world.dice.stream, 2)
    if state.round_number == 1:
        state.to_act = state.went_first = state.to_act if world.first == codes.NOBODY else world.first
    for number in range(world.unit_count):
        state.units[number].acted = state.units[number].was_hit = False
    for side in range(2):
        state.sides[side].waiting = state.sides[side].on_table
    log(world, codes.NEW_ROUND, state.to_act, state.round_number, 0, 0)


@routine
def pass_turn(world: World) -> None:
    """After an activation: end the battle, hand over to whoever acts next, or close the round."""
    state = world.state
    if _ends_by_loss(world):
        return
    if not _has_withdrawn(world):
        if state.sides[1 - state.to_act].waiting:
            state.to_act = 1 - state.to_act
        if state.sides[state.to_act].waiting:
            log(world, codes.TURN, state.to_act, 0, 0, 0)
            return
    if state.sides[0].waiting + state.sides[1].waiting == 0:
        _test_fear(world)
        if _ends_by_loss(world):
            return
        _score_holds(world, False)
        if not _has_withdrawn(world) and state.round_number < world.round_limit:
            start_round(world)
            return
    state.timed_out = not _has_withdrawn(world)
    _score_holds(world, True)
    _end_on_points(world)


@kernel
def _has_withdrawn(world: World) -> bool:
    """Whether a force has nothing left on the table. Having not lost, it must have exited a unit."""
    return world.state.sides[0].on_table == 0 or world.state.sides[1].on_table == 0


@kernel
def _test_fear(world: World) -> None:
    """All tests are rolled before anyone leaves, so two shaken enemies both surrender."""
    units = world.state.units
    for number in range(world.unit_count):
        unit = units[number]
        world.fates[number] = codes.ON_TABLE
        if (
            unit.fear
            and unit.was_hit
            and unit.status == codes.ON_TABLE
            and 2 * unit.wounds_left <= unit.starting_wounds
        ):
            roll = roll_pool(world.dice, 2, codes.FEAR_ROLL, number, 0)
            log(world, codes.FEAR_TESTED, number, roll, unit.fear, int(pips(roll) >= unit.fear))
            if pips(roll) < unit.fear:
                world.fates[number] = codes.SURRENDERED if unit.contacts else codes.FLED
    for number in range(world.unit_count):
        if world.fates[number] != codes.ON_TABLE:
            leave_table(world, units[number], world.fates[number])


@kernel
def holder(world: World, place: int) -> int:
    """The force that would score this objective now, or NOBODY."""
    objective = world.objectives[place]
    present, scoring = 0, False
    for number in range(world.unit_count):
        unit = world.state.units[number]
        if unit.status == codes.ON_TABLE and reaches_objective(unit, unit.x, unit.y, objective):
            present |= 1 << unit.side
            scoring |= objective.open_to[number] != 0
    return present - 1 if scoring and present != 3 else codes.NOBODY


@routine
def _score_holds(world: World, at_end: bool) -> None:
    for place in range(world.objective_count):
        if not world.objectives[place].is_exit and world.objectives[place].at_end == at_end:
            side = holder(world, place)
            if side != codes.NOBODY:
                score(world, side, place)


@kernel
def _defeat(world: World, number: int) -> int:
    side = world.state.sides[number]
    if side.vital_lost:
        return codes.VITAL
    return codes.WIPE_OUT if side.on_table + side.exited == 0 else codes.UNDECIDED


@kernel
def _ends_by_loss(world: World) -> bool:
    first, second = _defeat(world, 0), _defeat(world, 1)
    if first and second:
        _end(world, codes.DRAW, codes.NOBODY)
    elif first or second:
        _end(world, max(first, second), 1 if first else 0)
    return world.state.ending != codes.UNDECIDED


@kernel
def _is_safe(unit: Unit) -> bool:
    return unit.status == codes.ON_TABLE or unit.status == codes.EXITED


@kernel
def wounds_lost(world: World, side: int) -> tuple[int, int]:
    """A force's wounds lost, and those that it started with. A unit that fled or surrendered is all lost."""
    lost = total = 0
    for number in range(world.state.sides[side].first_unit, world.state.sides[side].end_unit):
        unit = world.state.units[number]
        lost += unit.starting_wounds - (unit.wounds_left if _is_safe(unit) else 0)
        total += unit.starting_wounds
    return lost, total


@routine
def standing(world: World) -> tuple[int, int]:
    """The ending and the winner if the battle stopped now."""
    lead = world.state.sides[0].points - world.state.sides[1].points
    if lead:
        return codes.POINTS, 0 if lead > 0 else 1
    (first_lost, first_total), (second_lost, second_total) = wounds_lost(world, 0), wounds_lost(world, 1)
    lead = second_lost * first_total - first_lost * second_total
    if lead:
        return codes.LOSSES, 0 if lead > 0 else 1
    return codes.DRAW, codes.NOBODY


@kernel
def _end_on_points(world: World) -> None:
    ending, winner = standing(world)
    _end(world, ending, winner)


@kernel
def _end(world: World, ending: int, winner: int) -> None:
    world.state.ending, world.state.winner = ending, winner
    log(world, codes.ENDED, winner, ending, int(world.state.timed_out), 0)


@kernel
def record(world: World, outcome: Outcome) -> None:
    """Note a finished battle."""
    state = world.state
    outcome.winner, outcome.ending, outcome.rounds = state.winner, state.ending, state.round_number
    outcome.timed_out, outcome.went_first, outcome.activations = state.timed_out, state.went_first, state.activation
    for side in range(2):
        outcome.points[side], outcome.lost[side] = state.sides[side].points, wounds_lost(world, side)[0]
    for number in range(world.unit_count):
        unit = state.units[number]
        if _is_safe(unit):
            world.totals.units[number].survived += 1
            outcome.living[unit.side] += unit.living
            outcome.survivors[unit.side] |= Word(1) << Word(number - state.sides[unit.side].first_unit)
