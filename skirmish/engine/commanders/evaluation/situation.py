"""Judging the battle as a whole: which unit should act, how boldly, and who is winning."""

from skirmish.engine.commanders.evaluation.guarding import clear_bounties, mark_threats
from skirmish.engine.commanders.evaluation.points import lead_of
from skirmish.engine.commanders.planner import Planner, Values, weights_of
from skirmish.engine.data.codes import NOBODY, Ending
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.rules.profiles import charge_of, melee_dice, walk_of
from skirmish.engine.rules.victory import share_lost, standing
from skirmish.engine.space.geometry import larger

_CROWDED = 32


@kernel
def urgency(planner: Planner, unit: Unit, gap: float) -> float:
    """Units that can strike hard go first, before they are thinned. The rest gain by seeing the enemy commit."""
    weights = weights_of(planner, unit)
    if unit.contacts:
        return weights.engaged_urgency * melee_dice(unit)
    in_melee = weights.charge_urgency * (melee_dice(unit) + unit.stats.charge) * (gap <= charge_of(unit))
    shooting = unit.firepower * weights.urgent_range / larger(weights.urgent_range + gap, 1e-9)
    return larger(in_melee, shooting * (gap - walk_of(unit) <= unit.reach))


@kernel
def quiet_rounds(state: State) -> int:
    """With no hit, beyond the two that it may take to close."""
    return max(0, state.round - state.last_hit_round - 2)


@kernel
def take_stock(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Set the plan's mood and bounties. Quiet rounds wear caution away, unless waiting would win."""
    plan, weights = planner.plan, planner.weights
    quiet = quiet_rounds(state)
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
