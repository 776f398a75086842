"""Scoring, and who has won."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Ending, Stat, Status
from skirmish.engine.data.game import Game, Objective, units_of
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import Side, State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import change
from skirmish.engine.rules.specials.conditions import is_live
from skirmish.engine.space.areas import reaches_objective

_ROUNDING = 1e-12  # shares that differ by a wound differ by far more


@kernel
def score(game: Game, state: State, log: Log, side: int, objective: int) -> None:
    points = game.objectives[objective].points
    state.sides[side].points += points
    emit(log, e.Score, (side, objective, points, state.sides[side].points, NOBODY, NOBODY))


@kernel
def pay_bounty(state: State, log: Log, unit: Unit) -> None:
    if unit.stats.bounty:
        side = 1 - unit.side
        state.sides[side].points += unit.stats.bounty
        emit(log, e.Score, (side, NOBODY, unit.stats.bounty, state.sides[side].points, unit.number, NOBODY))


@routine
def carrier(state: State, loot: int) -> int:
    """The force that has this loot on the table, or NOBODY."""
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.carrying == loot and unit.status == Status.ON_TABLE and not change(unit, Stat.CANNOT_SCORE):
            return unit.side
    return NOBODY


@kernel
def may_score(unit: Unit, objective: Objective) -> bool:
    return objective.open_to[unit.number] & (change(unit, Stat.CANNOT_SCORE) == 0)


@kernel
def holder(game: Game, state: State, objective: Objective) -> int:
    """The force that would score this objective now, or NOBODY."""
    present, scoring = 0, False
    for number in range(state.unit_count):
        unit = state.units[number]
        there = (unit.status == Status.ON_TABLE) & reaches_objective(game, unit, unit.x, unit.y, objective)
        present |= int(there) << unit.side
        scoring |= there & may_score(unit, objective)
    return present - 1 if scoring and present != 3 else NOBODY


@routine
def score_holds(game: Game, state: State, log: Log, at_end: bool) -> None:
    for place in range(len(game.objectives)):
        objective = game.objectives[place]
        if not objective.is_exit and objective.at_end == at_end and is_live(game, state, place):
            side = carrier(state, place) if objective.is_loot else holder(game, state, objective)
            if side != NOBODY:
                score(game, state, log, side, place)


@kernel
def _is_beaten(side: Side) -> bool:
    return side.vital_lost or side.on_table + side.exited + side.reserves == 0


@kernel
def ends_at_once(state: State, log: Log) -> bool:
    """A special's word comes before any loss."""
    if state.decreed:
        both = state.decreed == 3
        end(state, log, Ending.DRAW if both else Ending.MISSION, NOBODY if both else state.decreed - 1)
        return True
    first, second = _is_beaten(state.sides[0]), _is_beaten(state.sides[1])
    if first and second:
        end(state, log, Ending.DRAW, NOBODY)
    elif first or second:
        end(state, log, Ending.VITAL if state.sides[int(second)].vital_lost else Ending.WIPE_OUT, int(first))
    return first or second


@kernel
def is_safe(status: Status) -> bool:
    return (status == Status.ON_TABLE) | (status == Status.EXITED) | (status == Status.RESERVE)


@kernel
def wounds_lost(unit: Unit) -> int:
    """A unit that fled or surrendered is all lost. One that is summoned is no loss."""
    return 0 if unit.stats.summoned else unit.stats.wounds - (unit.wounds_left if is_safe(unit.status) else 0)


@routine
def share_lost(game: Game, state: State, side: int) -> float:
    """Of the force's strength."""
    lost = total = 0.0
    for number in units_of(game, side):
        unit = state.units[number]
        lost += wounds_lost(unit) * unit.stats.weight
        total += unit.stats.wounds * unit.stats.weight
    return lost / total if total else 0.0


@kernel
def is_broken(game: Game, state: State, side: int) -> bool:
    breaks_at = game.forces[side].breaks_at
    return breaks_at <= 1 and share_lost(game, state, side) >= breaks_at - _ROUNDING


@routine
def standing(game: Game, state: State) -> tuple[Ending, int]:
    """The ending and the winner if the battle stopped now."""
    lead = state.sides[0].points - state.sides[1].points
    if lead:
        return Ending.POINTS, int(lead < 0)
    margin = share_lost(game, state, 1) - share_lost(game, state, 0)
    return (Ending.LOSSES, int(margin < 0)) if abs(margin) > _ROUNDING else (Ending.DRAW, NOBODY)


@kernel
def end(state: State, log: Log, ending: Ending, winner: int) -> None:
    state.ending, state.winner = ending, winner
    emit(log, e.End, (winner, ending, state.timed_out))
