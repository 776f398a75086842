"""Listing what a unit might do. Whether a candidate is really legal is dear to learn, so that waits until it wins."""

import numpy as np

from skirmish.engine.commanders.candidates.choosing import WORST
from skirmish.engine.commanders.candidates.paths import may_charge, skirt_friends
from skirmish.engine.commanders.planner import Candidates, Planner, Way
from skirmish.engine.data.action import Path, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.profiles import allowance, may_run, walk_of
from skirmish.engine.space.geometry import length
from skirmish.engine.space.movement import on_table
from skirmish.engine.space.routes.following import follow
from skirmish.engine.space.trays import in_contact

_HALF = 0.7071067811865476
# Steps as (forward, left), in moves: eight all round, then four short ones
_FORWARD = np.array((1.0, _HALF, _HALF, 0.0, 0.0, -_HALF, -_HALF, -1.0, _HALF / 2, _HALF / 2, -_HALF / 2, -_HALF / 2))
_LEFT = np.array((0.0, _HALF, -_HALF, 1.0, -1.0, _HALF, -_HALF, 0.0, _HALF / 2, -_HALF / 2, _HALF / 2, -_HALF / 2))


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
        _add_along_route(planner.candidates, unit, ActionKind.RUN, Way.RUN, plan.run)
    list_steps(game, planner, unit, ActionKind.ADVANCE if armed or unit.hidden or not may_run(unit) else ActionKind.RUN)


@kernel
def is_walk(unit: Unit, path: Path) -> bool:
    return path.cost <= walk_of(unit) + 1e-9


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
    first = candidates.count
    for step in range(len(_FORWARD)):
        forward, left = float(_FORWARD[step]), float(_LEFT[step]) * hand
        x, y = unit.x + dx * forward - dy * left, unit.y + dy * forward + dx * left
        _put(candidates, first + step, kind, Way.STEP, NOBODY, x, y, kind == ActionKind.ADVANCE)
        # The straighter wins a tie.
        candidates.score[first + step] = pick(on_table(game, unit, x, y), -1e-9 * (step + 1), WORST)
    candidates.count = first + len(_FORWARD)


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
