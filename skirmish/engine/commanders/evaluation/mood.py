"""Bending a unit's weights to the moment.

Each of a few weights leans on each of a few signs, such as how late it is. The leanings are fitted, and are data.
"""

from typing import Annotated

from skirmish.engine.commanders.evaluation.points import is_near_objective, lead_of, rounds_left
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.commanders.weights import SIGNS
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import lanes
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.profiles import charge_of, melee_dice, walk_of
from skirmish.engine.space.geometry import larger, length, smaller


class ForceSums(Struct):
    """Sums over one force's units on the table."""

    units: float
    worth: float
    firepower: float
    melee: float
    move: float
    share_left: float  # as the tie-break counts it
    x: float  # times worth
    y: float


class Reading(Struct):
    forces: Annotated[list[ForceSums], 2]
    signs: Annotated[list[float], len(SIGNS)]


@kernel
def _balance(own: float, theirs: float) -> float:
    """From -1 to 1."""
    return (own - theirs) / (own + theirs + 1e-9)


@routine
def lean(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Bend the planner's weights, and note where the unit's friends and enemies are massed."""
    reading, weights = Reading(), planner.weights
    _read_signs(game, state, planner, unit, reading)
    leanings = planner.leanings[unit.side].by_sign
    sums = lanes(leanings[0].by_weight) * reading.signs[0]
    for sign in range(1, len(leanings)):
        sums = sums + lanes(leanings[sign].by_weight) * reading.signs[sign]
    weights.caution *= _factor(sums[0])
    weights.objective *= _factor(sums[1])
    weights.hunt *= _factor(sums[2])
    weights.shooting *= _factor(sums[3])
    weights.charge_dealt *= _factor(sums[4])
    weights.drawn_charge *= _factor(sums[5])
    weights.outrunning *= _factor(sums[6])
    weights.arrival *= _factor(sums[7])
    weights.next_charge *= _factor(sums[8])
    weights.turn_discount *= _factor(sums[9])


@kernel
def _factor(steps: float) -> float:
    """Much as exp, but alike on every machine."""
    root = steps / 2 + length(steps / 2, 1.0)
    return float(root * root)


@kernel
def _read_signs(game: Game, state: State, planner: Planner, unit: Unit, reading: Reading) -> None:
    nearest, at_hand = 1e9, 0.0
    for number in range(state.unit_count):
        other = state.units[number]
        if other.status == Status.ON_TABLE:
            force, worth = reading.forces[other.side], planner.values.units[number].worth * other.wounds_left
            force.units, force.worth, force.move = force.units + 1, force.worth + worth, force.move + walk_of(other)
            force.share_left += planner.values.units[number].plain_worth * other.wounds_left
            force.firepower += min(game.cap, other.firepower)
            force.melee += min(game.cap, melee_dice(other))
            force.x, force.y = force.x + worth * other.x, force.y + worth * other.y
            gap = length(other.x - unit.x, other.y - unit.y)
            nearest = smaller(nearest, gap + 1e9 * (other.side == unit.side))
            at_hand += (other.side == unit.side) & (number != unit.number) & (gap <= charge_of(other))
    own, theirs, signs = reading.forces[unit.side], reading.forces[1 - unit.side], reading.signs
    melee, lead = float(min(game.cap, melee_dice(unit))), lead_of(state, unit)
    signs[0] = _balance(melee, float(min(game.cap, unit.firepower)))
    signs[1] = 2 / rounds_left(game, state) - 0.6
    signs[2] = (state.round == 1) - 0.2
    signs[3] = lead * planner.values.point / (0.15 + abs(lead) * planner.values.point)
    signs[4] = 2 * _balance(own.worth, theirs.worth)
    signs[5] = 2 * (0.75 - unit.wounds_left / unit.stats.wounds)
    signs[6] = 2 * state.sides[1 - unit.side].waiting / larger(1.0, theirs.units) - 1
    signs[7] = 2 * _balance(melee, theirs.melee / larger(1.0, theirs.units))
    signs[8] = 1.5 * _balance(own.firepower, theirs.firepower)
    signs[9] = 2 * _balance(own.melee, theirs.melee)
    signs[10] = 4 * _balance(walk_of(unit), own.move / own.units)
    signs[11] = (len(game.objectives) > 0) - 0.7
    signs[12] = smaller(nearest, 30.0) / 12 - 1
    signs[13] = smaller(at_hand, 3.0) / 1.5 - 0.7
    margin = own.share_left - theirs.share_left
    signs[14] = (signs[3] if lead else margin / (0.1 + abs(margin))) * smaller(1.0, 2 / rounds_left(game, state)) * 1.5
    signs[15] = is_near_objective(game, unit, 0.0) - 0.2
    _note_masses(planner, unit, own, theirs)


@kernel
def _note_masses(planner: Planner, unit: Unit, own: ForceSums, theirs: ForceSums) -> None:
    plan, worth = planner.plan, planner.values.units[unit.number].worth * unit.wounds_left
    plan.has_company = own.units > 1 and theirs.units > 0
    if plan.has_company:
        others = own.worth - worth
        plan.friends_x, plan.friends_y = (own.x - worth * unit.x) / others, (own.y - worth * unit.y) / others
        plan.enemies_x, plan.enemies_y = theirs.x / theirs.worth, theirs.y / theirs.worth
    plan.dice[unit.side], plan.dice[1 - unit.side] = own.firepower + own.melee, theirs.firepower + theirs.melee
