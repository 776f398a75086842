"""Going as far along a route as a move allows."""

import math

from skirmish.engine.data.action import Path, extend_path, start_path
from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import TIE, larger, length, on_grain, smaller
from skirmish.engine.space.movement import check_stop, leg_cost, tray_on
from skirmish.engine.space.trays import OUT_OF_CONTACT

_BACK_OFF = 0.25


@routine
def follow(game: Game, state: State, unit: Unit, route: Path, allowance: float, charging: bool, path: Path) -> None:
    """Fill `path` with as much of `route` as the allowance buys, stopping short of enemies and where it may not end."""
    start_path(path, unit)
    for leg in range(1, route.points):
        ax, ay, bx, by = route.x[leg - 1], route.y[leg - 1], route.x[leg], route.y[leg]
        blocker = tray_on(state, unit, ax, ay, bx, by, enemies_of(game, unit), allowance)
        is_whole = blocker == NOBODY
        while blocker != NOBODY:
            bx, by = _short_of(unit, state.units[blocker], ax, ay, bx, by)
            among = range(0) if (bx == ax) & (by == ay) else enemies_of(game, unit)
            blocker = tray_on(state, unit, ax, ay, bx, by, among, allowance)
        cost = route.cost if route.points == 2 and is_whole else leg_cost(game, unit, ax, ay, bx, by)
        if path.cost + cost > allowance:
            share = _share_for(game, unit, ax, ay, bx, by, cost, allowance - path.cost - 0.0004)
            if share > 0:
                extend_path(path, on_grain(ax + (bx - ax) * share), on_grain(ay + (by - ay) * share))
            path.cost = allowance
            break
        extend_path(path, bx, by)
        path.cost += cost
        if not is_whole:
            break
    while path.points > 1:
        last = path.points - 1
        if check_stop(game, state, unit, path.x[last], path.y[last], charging) == Fault.LEGAL:
            return
        dx, dy = path.x[last] - path.x[last - 1], path.y[last] - path.y[last - 1]
        span = length(dx, dy)
        path.cost -= smaller(span, _BACK_OFF)
        if span <= _BACK_OFF + 0.0002:  # or rounding could leave a leg of no length
            path.points -= 1
        else:
            path.x[last] = on_grain(path.x[last] - dx * _BACK_OFF / span)
            path.y[last] = on_grain(path.y[last] - dy * _BACK_OFF / span)
    path.cost = 0.0


@kernel
def _short_of(unit: Unit, enemy: Unit, ax: float, ay: float, bx: float, by: float) -> tuple[float, float]:
    """The place on a leg at which the tray has nearly come into contact with an enemy that bars it."""
    span, reach = larger(length(bx - ax, by - ay), 1e-9), unit.radius + enemy.radius + OUT_OF_CONTACT
    dx, dy = (bx - ax) / span, (by - ay) / span
    middle, aside = (enemy.x - ax) * dx + (enemy.y - ay) * dy, (enemy.x - ax) * dy - (enemy.y - ay) * dx
    along = larger(0.0, middle - math.sqrt(larger(0.0, reach * reach - aside * aside)))
    return (on_grain(ax + dx * along), on_grain(ay + dy * along)) if along > 0.01 else (ax, ay)


@kernel
def _share_for(game: Game, unit: Unit, ax: float, ay: float, bx: float, by: float, cost: float, budget: float) -> float:
    """How much of a leg the budget buys. An inch costs 1 or 2, which brackets the answer from both sides."""
    span = length(bx - ax, by - ay)
    if cost <= span + TIE or budget <= 0:
        return budget / span
    low, high = budget / 2, smaller(budget, span)
    reach = high
    for _ in range(12):
        over = leg_cost(game, unit, ax, ay, ax + (bx - ax) * reach / span, ay + (by - ay) * reach / span) - budget
        if over > TIE:
            low, high = larger(low, reach - over), reach - over / 2
        else:
            low, high = larger(low, reach - over / 2), smaller(high, reach - over)
        if high - low < 0.01:
            break
        reach = (low + high) / 2
    return low / span
