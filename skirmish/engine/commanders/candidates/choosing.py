"""Turning the best of the scored candidates into an action."""

from skirmish.engine.commanders.candidates.paths import charge_path, step_to
from skirmish.engine.commanders.planner import Planner, Shot, Way
from skirmish.engine.data.action import Action, Path, copy_path, end_of, start_path
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import may_exit
from skirmish.engine.rules.profiles import allowance
from skirmish.engine.space.movement import check_path

WORST = -1e18
_NOISE = 1e-12


@routine
def best_legal(game: Game, state: State, planner: Planner, unit: Unit, least: float, path: Path) -> int:
    """The best legal candidate that scores over `least`, with `path` filled in for it; or NOBODY."""
    candidates = planner.candidates
    while True:
        best, most = NOBODY, least
        for place in range(candidates.count):
            score, noise = candidates.score[place], _NOISE * (candidates.target[place] == NOBODY)
            best, most = (place, score + noise) if score > most else (best, most)
        if best == NOBODY or _make_path(game, state, planner, unit, best, path):
            return best
        candidates.score[best] = WORST


@kernel
def _make_path(game: Game, state: State, planner: Planner, unit: Unit, place: int, path: Path) -> bool:
    candidates = planner.candidates
    way, reach = candidates.way[place], allowance(unit.stats.move, candidates.kind[place])
    if way == Way.STAY:
        start_path(path, unit)
        return True
    if way == Way.STEP:
        return step_to(game, state, unit, candidates.x[place], candidates.y[place], reach, path)
    if way == Way.CHARGE:
        return charge_path(game, state, planner, unit, state.units[candidates.target[place]], path)
    copy_path(planner.plan.walk if way == Way.WALK else planner.plan.run, path)
    return check_path(game, state, unit, path, reach, False) == Fault.LEGAL


@kernel
def propose(action: Action, unit: Unit, kind: ActionKind, target: int, reason: Reason, about: int) -> None:
    """Fill in all of the action but its path."""
    action.unit, action.kind, action.target, action.exit, action.weapon = unit.number, kind, target, NOBODY, 0
    action.reason, action.about, action.sighted = reason, about, kind == ActionKind.CHARGE  # by `charge_path`


@kernel
def open_fire(action: Action, shot: Shot) -> None:
    action.target, action.sighted, action.cover, action.weapon = shot.target, True, shot.cover, shot.weapon


@kernel
def stand(action: Action, unit: Unit, kind: ActionKind, target: int, reason: Reason) -> None:
    propose(action, unit, kind, target, reason, target)
    start_path(action.path, unit)


@routine
def take_exit(game: Game, unit: Unit, action: Action) -> None:
    """Leave the table instead of shooting, if the action ends where the unit may."""
    x, y = end_of(action.path)
    for number in range(len(game.objectives)):
        objective = game.objectives[number]
        if may_exit(unit, x, y, objective) and (
            action.exit == NOBODY or objective.points > game.objectives[action.exit].points
        ):
            action.exit, action.target, action.weapon = number, NOBODY, 0
