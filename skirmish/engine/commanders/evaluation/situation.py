"""Judging the battle as a whole: which unit should act, how boldly, and who is winning."""

import math

from skirmish.engine.commanders.evaluation.guarding import mark_threats, set_prizes
from skirmish.engine.commanders.evaluation.mood import lean
from skirmish.engine.commanders.evaluation.points import is_near_objective, lead_of, rounds_left
from skirmish.engine.commanders.planner import Planner, Values, tie_break, weights_of
from skirmish.engine.data.codes import NOBODY, Ending, Status
from skirmish.engine.data.game import Game, enemies_of, units_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.rules.profiles import charge_of, melee_dice, run_of, walk_of
from skirmish.engine.rules.victory import share_lost, standing
from skirmish.engine.space.geometry import larger, smaller

_CROWDED = 32


@kernel
def most_urgent(game: Game, state: State, planner: Planner) -> tuple[int, bool]:
    """The unit to activate, and whether a pass would be better. Those that can strike hard mostly go first."""
    best, most, own = NOBODY, 0.0, state.sides[state.to_act]
    for number in units_of(game, state.to_act):
        unit = state.units[number]
        if unit.acted | (unit.status != Status.ON_TABLE):
            continue
        urgency = _urgency(game, state, planner, unit) if own.waiting + own.passes > 1 else 0.0
        urgency += tie_break(planner, number)
        if urgency > most or best == NOBODY:
            best, most = number, urgency
    may_pass = own.passes > 0 and state.sides[1 - state.to_act].waiting > 0
    return best, may_pass and most < 1 + weights_of(planner, state.units[best]).pass_urgency


@kernel
def _urgency(game: Game, state: State, planner: Planner, unit: Unit) -> float:
    weights, nearest, threatened = weights_of(planner, unit), 1e18, False
    if unit.contacts:
        return weights.urgent_if_engaged + weights.engaged_urgency * melee_dice(unit)
    for other in enemies_of(game, unit):
        enemy = state.units[other]
        dx, dy, reach = enemy.x - unit.x, enemy.y - unit.y, charge_of(enemy) + unit.radius + enemy.radius
        squared = dx * dx + dy * dy + 1e18 * (enemy.status != Status.ON_TABLE)
        nearest = smaller(nearest, squared)
        threatened |= (squared <= reach * reach) & (not enemy.acted) & (melee_dice(enemy) > melee_dice(unit))
    gap = larger(0.0, math.sqrt(nearest) - 2 * unit.radius)
    in_melee = weights.charge_urgency * (melee_dice(unit) + unit.stats.charge) * (gap <= charge_of(unit))
    shooting = unit.firepower * weights.urgent_range / larger(weights.urgent_range + gap, 1e-9)
    strike = larger(in_melee, shooting * (gap - walk_of(unit) <= unit.reach))
    if strike == 0 and walk_of(unit) == 0:  # activating it is a pass
        return weights.pass_urgency
    holds, could = is_near_objective(game, unit, 0.0), is_near_objective(game, unit, run_of(unit))
    habits = weights.urgent_if_threatened * threatened + weights.urgent_if_far * smaller(gap, 36.0) / 18
    habits += weights.urgent_if_fast * smaller(walk_of(unit), 12.0) / 6 + weights.urgent_if_vital * unit.stats.vital
    habits += weights.urgent_if_melee * (melee_dice(unit) > unit.firepower) + weights.urgent_if_holding * holds
    return strike + habits + weights.urgent_at_the_end * (could & (not holds)) / rounds_left(game, state)


@kernel
def take_stock(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Set the plan's mood and prizes. Quiet rounds wear caution away, unless waiting would win."""
    plan, weights = planner.plan, planner.weights
    lean(game, state, planner, unit)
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
    set_prizes(game, state, planner, unit.side)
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
