"""Who will hold each objective when the round ends, and what one unit can do about it."""

from typing import NamedTuple

from skirmish.engine.commanders.evaluation.points import rounds_left
from skirmish.engine.commanders.planner import Contest, Planner
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.profiles import run_of, walk_of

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
def approach(unit: Unit, objective: Objective) -> tuple[bool, bool]:
    """Whether it is there, and whether it could yet come this round."""
    dx, dy, reach = objective.x - unit.x, objective.y - unit.y, objective.radius + unit.radius
    squared, farthest = dx * dx + dy * dy, reach + pick(unit.contacts > 0, walk_of(unit), run_of(unit))
    return squared <= reach * reach, (squared > reach * reach) & (squared <= farthest * farthest) & (not unit.acted)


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
                is_there, may_come = approach(state.units[planner.musters[force].numbers[listed]], objective)
                there, coming = there + is_there, coming + may_come
            contest.there[force], contest.likely[force] = there, there + coming
        contest.worth = worth * (_NOT_YET if objective.at_end and left > 1 else 1.0)
        expected += contest.worth * _swing(objective, side, contest.likely[side], contest.likely[1 - side])
        worth *= 1 if objective.at_end else left
        projected += worth * _swing(objective, side, contest.there[side], contest.there[1 - side])
    return expected, projected


@kernel
def claim_of(unit: Unit, objective: Objective, contest: Contest) -> Claim:
    (is_there, may_come), side, theirs = approach(unit, objective), unit.side, contest.likely[1 - unit.side]
    best = _swing(objective, side, 1, theirs) if objective.open_to[unit.number] else 0
    wanted = max(0, best - _swing(objective, side, contest.there[side] - is_there, theirs))
    needed = max(0, best - _swing(objective, side, contest.likely[side] - (is_there | may_come), theirs))
    return Claim(contest.worth * wanted, contest.worth * needed, contest.there[1 - side] > 0)
