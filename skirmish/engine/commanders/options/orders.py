"""Turning the best of the options into a legal action."""

from skirmish.engine.commanders.options.paths import charge_path, step_to
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.commanders.policy.record import Option, Way
from skirmish.engine.commanders.policy.scorer import draw
from skirmish.engine.data.action import Action, Path, copy_path, end_of, start_path
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Reason
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import may_exit
from skirmish.engine.rules.profiles import reach_of, run_of
from skirmish.engine.space.movement import check_path, ground_under
from skirmish.engine.space.routes.finding import find_route
from skirmish.engine.space.routes.search import aim, spare_crowds


@routine
def draw_legal(game: Game, state: State, planner: Planner, unit: Unit, path: Path) -> int:
    """The first option drawn that is legal, with `path` filled in for it; or NOBODY."""
    while True:
        place = draw(planner.policy)
        if place == NOBODY or _make_path(game, state, planner, unit, planner.policy.options[place], path):
            return place


@kernel
def _make_path(game: Game, state: State, planner: Planner, unit: Unit, option: Option, path: Path) -> bool:
    way, reach = option.way, reach_of(unit, option.kind)
    if way == Way.STAY:
        start_path(path, unit)
        return True
    if way == Way.CHARGE:
        return charge_path(game, state, planner, unit, state.units[option.subject], path)
    if way == Way.STEP:
        return step_to(
            game, state, unit, option.x, option.y, reach if unit.firepower or unit.contacts else run_of(unit), path
        )
    if way == Way.DETOUR:
        reach = run_of(unit)
        aim(planner.search, option.x, option.y, 0.0, reach, False)
        spare_crowds(planner.search, False)
        if ground_under(game, unit, option.x, option.y) != NOBODY or not find_route(
            game, state, planner.search, unit, path
        ):
            return False
    else:
        copy_path(planner.plan.walk if way == Way.WALK else planner.plan.run, path)
    return check_path(game, state, unit, path, reach, False) == Fault.LEGAL


@kernel
def propose(action: Action, unit: Unit, kind: ActionKind, target: int, reason: Reason, about: int) -> None:
    """Fill in all of the action but its path."""
    action.unit, action.kind, action.target, action.exit, action.weapon = unit.number, kind, target, NOBODY, 0
    action.special = NOBODY
    action.reason, action.about, action.sighted = reason, about, kind == ActionKind.CHARGE  # by `charge_path`


@kernel
def stand(action: Action, unit: Unit, kind: ActionKind, target: int, reason: Reason) -> None:
    propose(action, unit, kind, target, reason, target)
    start_path(action.path, unit)


@routine
def take_exit(game: Game, state: State, unit: Unit, action: Action) -> None:
    """Leave the table instead of shooting, if the action ends where the unit may."""
    x, y = end_of(action.path)
    for number in range(len(game.objectives)):
        objective = game.objectives[number]
        if may_exit(game, state, unit, x, y, objective) and (
            action.exit == NOBODY or objective.points > game.objectives[action.exit].points
        ):
            action.exit, action.target, action.special, action.weapon = number, NOBODY, NOBODY, 0


@kernel
def keep_to_the_move(state: State, action: Action) -> None:
    """A unit that is taking a free move is planned for as any other, and does only the moving."""
    if state.mover != NOBODY:
        action.kind, action.target, action.special, action.exit = ActionKind.MOVE, NOBODY, NOBODY, NOBODY
