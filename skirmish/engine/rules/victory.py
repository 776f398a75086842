"""Scoring, and who has won."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Ending, Status
from skirmish.engine.data.game import Game, Objective, units_of
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import Side, State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.trays import reaches_objective


@kernel
def score(game: Game, state: State, log: Log, side: int, objective: int) -> None:
    points = game.objectives[objective].points
    state.sides[side].points += points
    emit(log, e.Score, (side, objective, points, state.sides[side].points, NOBODY))


@kernel
def holder(state: State, objective: Objective) -> int:
    """The force that would score this objective now, or NOBODY."""
    present, scoring = 0, False
    for number in range(state.unit_count):
        unit = state.units[number]
        there = (unit.status == Status.ON_TABLE) & reaches_objective(unit, unit.x, unit.y, objective)
        present |= int(there) << unit.side
        scoring |= there & objective.open_to[number]
    return present - 1 if scoring and present != 3 else NOBODY


@routine
def score_holds(game: Game, state: State, log: Log, at_end: bool) -> None:
    for place in range(len(game.objectives)):
        objective = game.objectives[place]
        if not objective.is_exit and objective.at_end == at_end:
            side = holder(state, objective)
            if side != NOBODY:
                score(game, state, log, side, place)


@kernel
def _is_beaten(side: Side) -> bool:
    return side.vital_lost or side.on_table + side.exited == 0


@kernel
def ends_by_loss(state: State, log: Log) -> bool:
    first, second = _is_beaten(state.sides[0]), _is_beaten(state.sides[1])
    if first and second:
        end(state, log, Ending.DRAW, NOBODY)
    elif first or second:
        end(state, log, Ending.VITAL if state.sides[int(second)].vital_lost else Ending.WIPE_OUT, int(first))
    return first or second


@kernel
def is_safe(unit: Unit) -> bool:
    return unit.status == Status.ON_TABLE or unit.status == Status.EXITED


@kernel
def wounds_lost(game: Game, state: State, side: int) -> tuple[int, int]:
    """A force's wounds lost, and those that it started with. A unit that fled or surrendered is all lost."""
    lost = total = 0
    for number in units_of(game, side):
        unit = state.units[number]
        lost += unit.stats.wounds - (unit.wounds_left if is_safe(unit) else 0)
        total += unit.stats.wounds
    return lost, total


@routine
def standing(game: Game, state: State) -> tuple[Ending, int]:
    """The ending and the winner if the battle stopped now."""
    lead = state.sides[0].points - state.sides[1].points
    if lead:
        return Ending.POINTS, int(lead < 0)
    (first_lost, first_total), (second_lost, second_total) = wounds_lost(game, state, 0), wounds_lost(game, state, 1)
    lead = second_lost * first_total - first_lost * second_total
    return Ending.LOSSES if lead else Ending.DRAW, int(lead < 0) if lead else NOBODY


@kernel
def end(state: State, log: Log, ending: Ending, winner: int) -> None:
    state.ending, state.winner = ending, winner
    emit(log, e.End, (winner, ending, state.timed_out))
