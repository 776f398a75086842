"""Listing what a unit might do. Whether a candidate is really legal is dear to learn, so that waits until it wins."""

import numpy as np

from skirmish.engine.commanders.candidates.paths import may_charge, skirt_friends
from skirmish.engine.commanders.planner import Candidates, Planner, Way
from skirmish.engine.data.action import Path, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import allowance, may_run, walk_of
from skirmish.engine.space.geometry import TIE, length
from skirmish.engine.space.movement import on_table
from skirmish.engine.space.routes.following import follow
from skirmish.engine.space.trays import in_contact

_HALF = 0.7071067811865476
_ROUND = ((1.0, 0.0), (_HALF, _HALF), (_HALF, -_HALF), (0.0, 1.0), (0.0, -1.0), (-_HALF, _HALF), (-_HALF, -_HALF))
_SHORT = ((0.67, 0.0), (0.33, 0.0), (0.2, 0.45), (0.2, -0.45), (-0.7, 0.0))
_RUNS = ((-2.0, 0.0),)
_FORWARD, _LEFT = np.array((*_ROUND, *_SHORT, *_RUNS)).T.copy()  # of each step, in moves
_WITHIN_A_MOVE = len(_FORWARD) - len(_RUNS)


@kernel
def _put(
    candidates: Candidates, place: int, kind: ActionKind, way: Way, target: int, x: float, y: float, may_shoot: bool
) -> None:
    candidates.kind[place], candidates.way[place], candidates.target[place] = kind, way, target
    candidates.x[place], candidates.y[place], candidates.may_shoot[place] = x, y, may_shoot


@kernel
def _add(candidates: Candidates, kind: ActionKind, way: Way, target: int, x: float, y: float, may_shoot: bool) -> None:
    _put(candidates, candidates.count, kind, way, target, x, y, may_shoot)
    candidates.count += 1


@kernel
def list_moves(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Staying, a walk and a run along the plan's route, and straight steps all round."""
    plan, armed = planner.plan, unit.firepower > 0
    _add(planner.candidates, ActionKind.ADVANCE, Way.STAY, NOBODY, unit.x, unit.y, True)
    if walk_of(unit) == 0 or planner.values.units[unit.number].holds:
        return
    if plan.route.points > 1:
        skirt_friends(game, state, planner, unit)
        if (armed or unit.hidden) and not is_walk(unit, plan.run):
            follow(game, state, unit, plan.route, walk_of(unit), False, plan.walk)
            _add_along_route(planner.candidates, unit, ActionKind.ADVANCE, Way.WALK, plan.walk)
        fastest = ActionKind.RUN if may_run(unit) else ActionKind.ADVANCE  # rounding can push a route just over a move
        _add_along_route(planner.candidates, unit, fastest, Way.RUN, plan.run)
    list_steps(game, planner, unit, ActionKind.ADVANCE if armed or unit.hidden or not may_run(unit) else ActionKind.RUN)


@kernel
def is_walk(unit: Unit, path: Path) -> bool:
    return path.cost <= walk_of(unit) + TIE


@kernel
def _add_along_route(candidates: Candidates, unit: Unit, kind: ActionKind, way: Way, path: Path) -> None:
    x, y = end_of(path)
    _add(candidates, kind, way, NOBODY, x, y, is_walk(unit, path))


@routine
def list_steps(game: Game, planner: Planner, unit: Unit, kind: ActionKind) -> None:
    """They are measured from the way that the unit is heading, so that no compass direction is favoured."""
    plan, candidates, hand = planner.plan, planner.candidates, planner.search.hand
    routed, reach = plan.route.points > 1, allowance(unit.stats.move, kind) - 0.0004
    dx = (plan.route.x[1] if routed else plan.goal_x) - unit.x
    dy = (plan.route.y[1] if routed else plan.goal_y) - unit.y
    span = length(dx, dy)
    dx, dy = (dx / span * reach, dy / span * reach) if span > 1e-6 else (hand * reach, 0.0)
    count = candidates.count
    for step in range(len(_FORWARD) if kind == ActionKind.ADVANCE and may_run(unit) else _WITHIN_A_MOVE):
        forward, left = float(_FORWARD[step]), float(_LEFT[step]) * hand
        x, y = unit.x + dx * forward - dy * left, unit.y + dy * forward + dx * left
        longest = kind if step < _WITHIN_A_MOVE else ActionKind.RUN
        _put(candidates, count, longest, Way.STEP, NOBODY, x, y, longest == ActionKind.ADVANCE)
        count += on_table(game, unit, x, y)
    candidates.count = count


@kernel
def list_withdrawals(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan = planner.plan
    if plan.objective != NOBODY and plan.route.points > 1:
        follow(game, state, unit, plan.route, walk_of(unit), False, plan.walk)
        x, y = end_of(plan.walk)
        _add(planner.candidates, ActionKind.WITHDRAW, Way.WALK, NOBODY, x, y, False)
    list_steps(game, planner, unit, ActionKind.WITHDRAW)


@kernel
def list_charges(game: Game, state: State, candidates: Candidates, unit: Unit) -> None:
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if may_charge(unit, enemy):
            _add(candidates, ActionKind.CHARGE, Way.CHARGE, number, enemy.x, enemy.y, False)


@kernel
def list_fights(game: Game, state: State, candidates: Candidates, unit: Unit) -> None:
    for number in enemies_of(game, unit):
        if in_contact(unit, state.units[number]):
            _add(candidates, ActionKind.FIGHT, Way.STAY, number, unit.x, unit.y, False)
