"""Judging the battle as a whole: which unit should act, how boldly, and who is winning."""

import math

from skirmish.engine.commanders.evaluation.guarding import clear_bounties, mark_threats
from skirmish.engine.commanders.evaluation.points import lead_of
from skirmish.engine.commanders.planner import Planner, Values, tie_break, weights_of
from skirmish.engine.data.codes import NOBODY, Ending, Status
from skirmish.engine.data.game import Game, enemies_of, units_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.rules.profiles import charge_of, melee_dice, walk_of
from skirmish.engine.rules.streams import random_below
from skirmish.engine.rules.victory import share_lost, standing
from skirmish.engine.space.geometry import larger, smaller

_CROWDED = 32
_IDLE = 1e-3  # the urgency of a unit that can strike at nothing


@kernel
def most_urgent(game: Game, state: State, planner: Planner) -> int:
    """Units that can strike hard go first, before they are thinned. The rest gain by seeing the enemy commit."""
    best, most = NOBODY, 0.0
    for number in units_of(game, state.to_act):
        unit = state.units[number]
        if unit.acted | (unit.status != Status.ON_TABLE):
            continue
        urgency = _urgency(game, state, planner, unit) if state.sides[unit.side].waiting > 1 else _IDLE
        urgency *= tie_break(planner, number)
        if urgency > most or best == NOBODY:
            best, most = number, urgency
    return best


@kernel
def _urgency(game: Game, state: State, planner: Planner, unit: Unit) -> float:
    weights, nearest = weights_of(planner, unit), 1e18
    if unit.contacts:
        return _IDLE + weights.engaged_urgency * melee_dice(unit)
    for other in enemies_of(game, unit):
        dx, dy = state.units[other].x - unit.x, state.units[other].y - unit.y
        nearest = smaller(nearest, dx * dx + dy * dy + 1e18 * (state.units[other].status != Status.ON_TABLE))
    gap = larger(0.0, math.sqrt(nearest) - 2 * unit.radius)
    in_melee = weights.charge_urgency * (melee_dice(unit) + unit.stats.charge) * (gap <= charge_of(unit))
    shooting = unit.firepower * weights.urgent_range / larger(weights.urgent_range + gap, 1e-9)
    return _IDLE + larger(in_melee, shooting * (gap - walk_of(unit) <= unit.reach))


@kernel
def would_rather_pass(game: Game, state: State, planner: Planner, unit: Unit) -> bool:
    """Each pass is played as one more unit with nothing to do, so that real ones give the enemy no edge."""
    side = state.sides[unit.side]
    if side.passes == 0 or state.sides[1 - unit.side].waiting == 0 or _urgency(game, state, planner, unit) > _IDLE:
        return False
    return random_below(planner.stream, side.passes + side.waiting) < side.passes


@kernel
def take_stock(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Set the plan's mood and bounties. Quiet rounds wear caution away, unless waiting would win."""
    plan, weights = planner.plan, planner.weights
    quiet = max(0, state.round - state.last_hit_round - 2)
    # Thorough routes are dear on a crowded table, so there the units take turns at them.
    plan.thorough = quiet > 0 and (state.unit_count <= _CROWDED or (planner.salt & 7) == 0)
    if quiet and not game.to_the_finish and standing(game, state)[1] == unit.side:
        quiet = 0
    caution = weights.caution * planner.values.units[unit.number].caution
    caution *= 1.0 if unit.carrying == NOBODY else weights.caution_when_carrying
    plan.caution, plan.patience = caution * (weights.caution_when_vital if unit.stats.vital else 1.0), 1.0
    if quiet:
        plan.caution /= 1 + quiet * quiet
        plan.patience /= 1 + quiet * quiet * game.to_the_finish
    if lead_of(state, unit) < 0:
        plan.caution *= weights.caution_when_behind
    elif lead_of(state, unit) > 0 and not (len(game.objectives) or game.to_the_finish):
        plan.caution *= weights.caution_when_safe
    clear_bounties(game, state, planner)
    if game.forces[unit.side].has_vital:
        mark_threats(game, state, planner, unit)


@kernel
def outlook(game: Game, state: State, values: Values, side: int) -> float:
    """A win is 1 and a loss is -1. The margin counts a little too, as it is far less noisy."""
    margin = share_lost(game, state, 1 - side) - share_lost(game, state, side)
    margin += (state.sides[side].points - state.sides[1 - side].points) * values.point
    margin /= 0.5 + abs(margin)
    if state.ending == Ending.UNDECIDED:
        return margin
    result = 0.0 if state.winner == NOBODY else 1.0 if state.winner == side else -1.0
    return 0.6 * result + 0.4 * margin
