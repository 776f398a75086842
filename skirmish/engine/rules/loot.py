"""Picking loot up, and dropping it."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Stat, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import change
from skirmish.engine.rules.specials.conditions import is_live
from skirmish.engine.space.trays import reaches


@kernel
def may_fetch(game: Game, state: State, unit: Unit, place: int) -> bool:
    """Whether this objective is loot that the unit could take, were it there."""
    objective = game.objectives[place]
    is_free = objective.is_loot and not (state.markers[place].taken | state.markers[place].used_up)
    return (
        is_free and objective.open_to[unit.number] and unit.carrying == NOBODY and not change(unit, Stat.CANNOT_CARRY)
    )


@routine
def pick_up(game: Game, state: State, log: Log, unit: Unit) -> None:
    """At the end of its activation, the unit takes the richest loot that it can."""
    best, most = NOBODY, -1
    for place in range(len(game.objectives) if unit.status == Status.ON_TABLE and unit.contacts == 0 else 0):
        objective, marker = game.objectives[place], state.markers[place]
        in_reach = reaches(unit, unit.x, unit.y, marker.x, marker.y, objective.radius)
        if in_reach and objective.points > most and may_fetch(game, state, unit, place) and is_live(game, state, place):
            best, most = place, objective.points
    if best != NOBODY:
        unit.carrying, state.markers[best].taken = best, True
        emit(log, e.PickUp, (unit.number, best))


@kernel
def drop_loot(state: State, log: Log, unit: Unit) -> None:
    if unit.carrying != NOBODY:
        marker = state.markers[unit.carrying]
        marker.x, marker.y, marker.taken = unit.x, unit.y, False
        emit(log, e.Drop, (unit.number, unit.carrying))
        unit.carrying = NOBODY
