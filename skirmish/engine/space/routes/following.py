"""Going as far along a route as a move allows."""

from skirmish.engine.data.action import Path, extend_path, start_path
from skirmish.engine.data.codes import Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import TIE, larger, length, on_grain, smaller
from skirmish.engine.space.movement import check_stop, leg_cost

_BACK_OFF = 0.25


@routine
def follow(game: Game, state: State, unit: Unit, route: Path, allowance: float, charging: bool, path: Path) -> None:
    """Fill `path` with as much of `route` as the allowance buys, stopping short of where it may not end."""
    start_path(path, unit)
    for leg in range(1, route.points):
        ax, ay, bx, by = route.x[leg - 1], route.y[leg - 1], route.x[leg], route.y[leg]
        cost = route.cost if route.points == 2 else leg_cost(game, unit, ax, ay, bx, by)
        if path.cost + cost > allowance:
            share = _share_for(game, unit, ax, ay, bx, by, cost, allowance - path.cost - 0.0004)
            if share > 0:
                extend_path(path, on_grain(ax + (bx - ax) * share), on_grain(ay + (by - ay) * share))
            path.cost = allowance
            break
        extend_path(path, bx, by)
        path.cost += cost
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
