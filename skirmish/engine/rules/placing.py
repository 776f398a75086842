"""Finding free ground for a unit that the engine must put on the table."""

from typing import Annotated

from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Area
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Struct
from skirmish.engine.space.areas import is_in
from skirmish.engine.space.geometry import larger, length, on_grain
from skirmish.engine.space.movement import FAR, TOUCH, ground_all_round, on_table, solid_on
from skirmish.engine.space.trays import CONTACT, is_within

_KEEP_OFF = 1.005 - 1e-9  # between an arrival and any enemy: over 1″, once rounded to hundredths
_BEARINGS, _COS, _SIN = 64, 0.9951847266721969, 0.0980171403295606
_RINGS_BESIDE = 12
_FINEST, _CLOSE_ENOUGH = 1e-4, 0.05
_MOST_SQUARES = 96  # three more for each halving, from the largest table to the finest square


class Squares(Struct):
    """Those still to be looked at, measured from where a unit wanted to be: towards the table's centre, and aside."""

    count: int
    ahead: Annotated[list[float], _MOST_SQUARES]
    aside: Annotated[list[float], _MOST_SQUARES]
    half: Annotated[list[float], _MOST_SQUARES]


@routine
def _is_taken(game: Game, state: State, unit: Unit, x: float, y: float, spread: float, shunned: Area) -> bool:
    """Whether one thing keeps the tray's centre from everywhere within `spread` of x, y."""
    east, north = max(-spread, min(spread, game.width / 2 - x)), max(-spread, min(spread, game.depth / 2 - y))
    if not on_table(game, unit, x + east, y + north):
        return True
    keep_off = _KEEP_OFF if unit.status >= Status.RESERVE else CONTACT
    for number in range(state.unit_count):
        other = state.units[number]
        gap = (-TOUCH if other.side == unit.side else keep_off) - spread
        present = other.status == Status.ON_TABLE and number != unit.number
        if present and unit.radius + other.radius + gap > 0 and is_within(unit, x, y, other, gap):
            return True
    return ground_all_round(game, unit, x, y, spread) != NOBODY or is_in(game, shunned, x, y, spread)


@routine
def take_if_free(game: Game, state: State, unit: Unit, x: float, y: float, shunned: Area) -> bool:
    x, y = on_grain(x), on_grain(y)
    if _is_taken(game, state, unit, x, y, 0.0, shunned):
        return False
    unit.x, unit.y = x, y
    return True


@kernel
def place_beside(game: Game, state: State, unit: Unit, friend: Unit) -> bool:
    """Within a few inches, with no wall between. The side that faces the enemy's camp is tried first."""
    theirs = game.forces[1 - unit.side]
    span = larger(1e-9, length(theirs.camp_x - friend.x, theirs.camp_y - friend.y))
    dx, dy = ((theirs.camp_x - friend.x) / span, (theirs.camp_y - friend.y) / span) if span > 1e-6 else (1.0, 0.0)
    for ring in range(_RINGS_BESIDE):
        radius = unit.radius + friend.radius + 0.1 + 0.5 * ring
        for _ in range(_BEARINGS):
            x, y = friend.x + dx * radius, friend.y + dy * radius
            dx, dy = dx * _COS - dy * _SIN, dx * _SIN + dy * _COS
            if not solid_on(game, unit, friend.x, friend.y, x, y) and take_if_free(game, state, unit, x, y, Area()):
                return True
    return False


@routine
def place_near_start(game: Game, state: State, unit: Unit) -> bool:
    """False only if there is no room anywhere. Ground that leads to no enemy is the last resort."""
    start, pockets = game.opening.units[unit.number], unit.stats.cut_off
    if take_if_free(game, state, unit, start.x, start.y, pockets):
        return True
    dx, dy = game.width / 2 - start.x, game.depth / 2 - start.y
    span = length(dx, dy)
    dx, dy = (dx / span, dy / span) if span > 1e-6 else (1.0, 0.0)
    away = _try_rings(game, state, unit, start, dx, dy)
    if _sift(game, state, unit, start, dx, dy, 0.9 * away - 0.3, pockets) or away < FAR:
        return True
    return pockets.end > pockets.first and _sift(game, state, unit, start, dx, dy, FAR, Area())


@kernel
def _try_rings(game: Game, state: State, unit: Unit, start: Unit, dx: float, dy: float) -> float:
    """The quick way, which finds any broad ground, and gives its distance or FAR.

    Each ring starts from the side that faces the table's centre, so that no edge is favoured.
    """
    radius, pockets = 0.0, unit.stats.cut_off
    while radius < game.width + game.depth:
        step = larger(0.25, radius / 12)
        radius += step
        for _ in range(_BEARINGS):
            if take_if_free(game, state, unit, start.x + dx * radius, start.y + dy * radius, pockets):
                for _ in range(6):  # then edge back towards the start
                    step /= 2
                    nearer = radius - step
                    if take_if_free(game, state, unit, start.x + dx * nearer, start.y + dy * nearer, pockets):
                        radius = nearer
                return radius
            dx, dy = dx * _COS - dy * _SIN, dx * _SIN + dy * _COS
    return FAR


@routine
def _sift(game: Game, state: State, unit: Unit, start: Unit, dx: float, dy: float, within: float, shun: Area) -> bool:
    """The sure way, which misses no slot: quarter each square that is near enough and not wholly taken."""
    squares, found = Squares(), False
    squares.count, squares.half[0] = 1, larger(game.width, game.depth) * 1.5
    while squares.count:
        squares.count -= 1
        ahead, aside, half = squares.ahead[squares.count], squares.aside[squares.count], squares.half[squares.count]
        x, y = start.x + ahead * dx - aside * dy, start.y + ahead * dy + aside * dx
        too_far = length(larger(0.0, abs(ahead) - half), larger(0.0, abs(aside) - half)) >= within
        if too_far or _is_taken(game, state, unit, x, y, 1.42 * half, shun):
            continue
        if length(ahead, aside) < within and take_if_free(game, state, unit, x, y, shun):
            found, within = True, length(ahead, aside) - _CLOSE_ENOUGH
        for quarter in range(4 if half > _FINEST else 0):  # the nearest goes on top
            squares.ahead[squares.count] = ahead + half / 2 * (1 if (ahead > 0) != (quarter >= 2) else -1)
            squares.aside[squares.count] = aside + half / 2 * (1 if (aside > 0) != (quarter % 2 == 1) else -1)
            squares.half[squares.count] = half / 2
            squares.count += 1
    return found
