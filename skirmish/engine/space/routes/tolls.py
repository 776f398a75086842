"""What it costs to pass the enemy's trays: a step aside where there is room, and a fight where they hold a gap."""

import math

from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import RUN, bits_of, lanes
from skirmish.engine.jit.primitives import lowest_bit, pick
from skirmish.engine.rules.profiles import melee_dice, run_of
from skirmish.engine.space.geometry import larger, length, smaller, squared_gap_to_leg
from skirmish.engine.space.movement import FAR, TOUCH, ground_on, on_table, tray_on
from skirmish.engine.space.routes.search import Search

SHUT = 1000.0  # inches: any other way is better
_DICE_A_WOUND = 4


@kernel
def note_foes(game: Game, state: State, search: Search, unit: Unit) -> None:
    first, end = game.forces[1 - unit.side].first_unit, game.forces[1 - unit.side].end_unit
    for place in range((end - first + RUN - 1) // RUN * RUN):
        foes, lane, enemy = search.foes[place // RUN], place % RUN, state.units[min(first + place, end - 1)]
        reach, present = unit.radius + enemy.radius - TOUCH, (first + place < end) & (enemy.status == Status.ON_TABLE)
        foes.x[lane], foes.y[lane], foes.reach[lane] = enemy.x, enemy.y, pick(present, reach * reach, -1.0)
        foes.met_x[lane] = FAR


@kernel
def toll_on(game: Game, state: State, search: Search, unit: Unit, ax: float, ay: float, bx: float, by: float) -> float:
    """In inches, for a leg that the ground allows. Only the first gap that is held is paid for."""
    toll, enemies = 0.0, enemies_of(game, unit)
    for first in range(enemies.start, enemies.stop, RUN):
        foes = search.foes[(first - enemies.start) // RUN]
        met = bits_of(squared_gap_to_leg(lanes(foes.x), lanes(foes.y), ax, ay, bx, by) < lanes(foes.reach))
        while met and not is_a_fight(unit, toll):
            toll += _toll_for(game, state, search, unit, state.units[first + lowest_bit(met)], ax, ay, bx, by)
            met &= met - 1
    return toll


@kernel
def is_a_fight(unit: Unit, toll: float) -> bool:
    return toll > larger(run_of(unit), 2 * unit.radius)


@kernel
def is_covered(game: Game, state: State, unit: Unit, x: float, y: float) -> bool:
    """Whether an enemy's tray would overlap the unit's here."""
    return tray_on(state, unit, x, y, x, y, enemies_of(game, unit), FAR) != NOBODY


@routine
def _toll_for(
    game: Game, state: State, search: Search, unit: Unit, enemy: Unit, ax: float, ay: float, bx: float, by: float
) -> float:
    """There must be room both where a route meets the enemy's tray, and where it leaves it."""
    reach, span = unit.radius + enemy.radius, larger(length(bx - ax, by - ay), 1e-9)
    dx, dy = (bx - ax) / span, (by - ay) / span
    middle, aside = (enemy.x - ax) * dx + (enemy.y - ay) * dy, abs((enemy.x - ax) * dy - (enemy.y - ay) * dx)
    half, toll = math.sqrt(larger(0.0, reach * reach - aside * aside)), 0.0
    place = enemy.number - game.forces[enemy.side].first_unit
    foes, lane = search.foes[place // RUN], place % RUN
    for along in (middle - half, middle + half):
        if -0.01 <= along <= span:
            x, y = ax + dx * along, ay + dy * along
            if abs(x - foes.met_x[lane]) + abs(y - foes.met_y[lane]) > 0.5 * unit.radius:
                foes.met_x[lane], foes.met_y[lane], foes.roomy[lane] = x, y, _has_room(game, state, unit, enemy, x, y)
            if not foes.roomy[lane]:
                return _fight_through(search, unit, enemy)
            toll += 0.25 * (reach - aside)
    return toll


@kernel
def _has_room(game: Game, state: State, unit: Unit, enemy: Unit, x: float, y: float) -> bool:
    """Whether a tray that touches the enemy's at x, y could slide a quarter of the way round it."""
    for hand in (1.01, -1.01):
        side_x, side_y = enemy.x - (y - enemy.y) * hand, enemy.y + (x - enemy.x) * hand
        is_free = on_table(game, unit, side_x, side_y) and not is_covered(game, state, unit, side_x, side_y)
        if is_free and ground_on(game, unit, x, y, side_x, side_y) == NOBODY:
            return True
    return False


@kernel
def _fight_through(search: Search, unit: Unit, enemy: Unit) -> float:
    """How far the unit could run in the time. One that is in no hurry has waited long enough, and goes round."""
    dice = max(melee_dice(unit), unit.firepower)
    if dice == 0 or not search.hasty:
        return SHUT
    return 2 * unit.radius + smaller(SHUT, run_of(unit) * (1 + _DICE_A_WOUND * enemy.wounds_left / dice))
