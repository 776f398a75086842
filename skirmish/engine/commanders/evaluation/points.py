"""Counting the points ahead: whether leaving the table could win, and whether an objective will decide the battle."""

from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, Objective, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.victory import carrier, holder


@kernel
def rounds_left(game: Game, state: State) -> int:
    return game.round_limit - state.round + 1


@kernel
def lead_of(state: State, unit: Unit) -> int:
    return state.sides[unit.side].points - state.sides[1 - unit.side].points


@kernel
def still_to_hold(game: Game, state: State, unit: Unit) -> int:
    """The most that the unit's force could yet score by holding objectives."""
    points = 0
    for place in range(len(game.objectives)):
        objective = game.objectives[place]
        if objective.open_to_side[unit.side] and not objective.is_exit:
            points += objective.points * (1 if objective.at_end else rounds_left(game, state))
    return points


@routine
def exit_pays(game: Game, state: State, unit: Unit, way_out: Objective) -> bool:
    """Whether the force could still match the enemy's points if the unit left here. The last to go ends the battle."""
    lead = lead_of(state, unit) + way_out.points
    if state.sides[unit.side].on_table == 1:
        return lead > 0 or (lead == 0 and still_to_hold(game, state, unit) == 0)
    for number in force_of(game, unit):
        best = 0
        for other in range(len(game.objectives) if state.units[number].status == Status.ON_TABLE else 0):
            if game.objectives[other].is_exit and game.objectives[other].open_to[number] and number != unit.number:
                best = max(best, game.objectives[other].points)
        lead += best
    return lead + still_to_hold(game, state, unit) >= 0


@routine
def swing(game: Game, state: State, unit: Unit, place: int) -> int:
    """What the objective would add to the unit's lead if it were scored now."""
    objective = game.objectives[place]
    side = holder(state, objective) if objective.is_hold else carrier(state, place) if objective.is_loot else NOBODY
    return objective.points * (int(side == unit.side) - int(side == 1 - unit.side))
