"""Who will hold each objective when the round ends, and what one unit can do about it."""

from typing import NamedTuple

from skirmish.engine.commanders.evaluation.points import rounds_left
from skirmish.engine.commanders.planner import Might, Planner
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import pick
from skirmish.engine.space.geometry import squared_length

_NOT_YET = 0.1  # the share of its points that an objective counts for, in a round in which it does not score


class Claim(NamedTuple):
    """What a unit's standing on an objective adds to its force's lead."""

    wanted: float  # if no friend comes
    needed: float  # though every friend comes that can
    opposed: bool  # an enemy is there already


@kernel
def sign(number: float) -> float:
    return pick(number > 1e-9, 1.0, 0.0) - pick(number < -1e-9, 1.0, 0.0)


@kernel
def _approach(unit: Unit, might: Might, objective: Objective) -> tuple[bool, bool]:
    """Whether it is there, and whether it could yet come this round."""
    squared, reach = squared_length(objective.x - unit.x, objective.y - unit.y), objective.radius + unit.radius
    return squared <= reach * reach, (squared > reach * reach) & (
        squared <= (reach + might.stride) * (reach + might.stride)
    )


@kernel
def _swing(objective: Objective, side: int, own: int, theirs: int) -> int:
    scores, concedes = (own > 0) & (theirs == 0), (theirs > 0) & (own == 0)
    return int(scores & objective.open_to_side[side]) - int(concedes & objective.open_to_side[1 - side])


@kernel
def count_contests(game: Game, state: State, planner: Planner) -> tuple[float, float]:
    """What the force to act gains on holds this round if all come who can, and in all rounds if nobody moves."""
    side, left, expected, projected = state.to_act, min(8, rounds_left(game, state)), 0.0, 0.0
    for place in range(len(game.objectives)):
        objective, contest, worth = game.objectives[place], planner.contests[place], planner.values.objectives[place]
        if not objective.is_hold:
            continue
        for force in range(2):
            there = coming = 0
            for listed in range(planner.musters[force].count):
                number = planner.musters[force].numbers[listed]
                might = planner.mights[number]
                is_there, may_come = _approach(state.units[number], might, objective)
                might.holding |= int(is_there) << place
                might.may_hold |= int(may_come) << place
                there, coming = there + is_there, coming + may_come
            contest.there[force], contest.likely[force] = there, there + coming
            planner.musters[force].sole_holds |= int(there == 1) << place
        contest.worth = worth * (_NOT_YET if objective.at_end and left > 1 else 1.0)
        expected += contest.worth * _swing(objective, side, contest.likely[side], contest.likely[1 - side])
        worth *= 1 if objective.at_end else left
        projected += worth * _swing(objective, side, contest.there[side], contest.there[1 - side])
    return expected, projected


@kernel
def claim_of(game: Game, planner: Planner, unit: Unit, place: int) -> Claim:
    objective, contest, might = game.objectives[place], planner.contests[place], planner.mights[unit.number]
    is_there, may_come = might.holding >> place & 1, might.may_hold >> place & 1
    side, theirs = unit.side, contest.likely[1 - unit.side]
    best = _swing(objective, side, 1, theirs) if objective.open_to[unit.number] else 0
    wanted = max(0, best - _swing(objective, side, contest.there[side] - is_there, theirs))
    needed = max(0, best - _swing(objective, side, contest.likely[side] - (is_there | may_come), theirs))
    return Claim(contest.worth * wanted, contest.worth * needed, contest.there[1 - side] > 0)
