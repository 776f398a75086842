"""What a player may ask that takes a search to answer. No answer changes the battle or rolls a die."""

from enum import auto

from skirmish.engine.data.action import Action, Path, copy_path
from skirmish.engine.data.codes import NOBODY, Code, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Single, Struct
from skirmish.engine.rules.aiming import check_shot
from skirmish.engine.rules.profiles import charge_of, defence_dice, run_of, shot_profile
from skirmish.engine.space.areas import is_in
from skirmish.engine.space.following import follow
from skirmish.engine.space.geometry import larger, on_grain, smaller
from skirmish.engine.space.movement import FAR, crowding, ground_fault, ground_under, on_table
from skirmish.engine.space.routes.finding import find_route
from skirmish.engine.space.routes.search import Search, aim
from skirmish.engine.space.routes.tolls import SHUT
from skirmish.engine.space.trays import CHARGE_GAP, CONTACT, distance_from


class Ask(Code):
    ROUTE = auto()  # to x, y
    CHARGE = auto()  # at the action's target
    MOVE_COSTS = auto()
    SIGHT_LINES = auto()
    DEPLOY = auto()  # at x, y


class Question(Struct):
    """About an action's unit. A route comes back as the action's path, and a grid in `grid`."""

    kind: Ask
    x: float
    y: float
    pitch: float  # of the grid, whose first point is x, y
    columns: int
    grid: list[Single]
    enemy: Unit  # imagined at each point of a grid of sight lines
    route: Path


@routine
def answer(game: Game, state: State, search: Search, question: Question, action: Action) -> Fault:
    """Answer the question, or say why there is no answer."""
    unit, search.hand = state.units[action.unit], 1.0
    if question.kind == Ask.ROUTE:
        return _route_to(game, state, search, unit, question.x, question.y, FAR, action.path)
    if question.kind == Ask.DEPLOY:
        return _may_deploy(game, state, unit, question.x, question.y)
    if question.kind == Ask.CHARGE:
        return _charge(game, state, search, question.route, action)
    for point in range(len(question.grid)):
        x = question.x + point % question.columns * question.pitch
        y = question.y + point // question.columns * question.pitch
        if question.kind == Ask.SIGHT_LINES:
            question.grid[point] = _extra_dice(game, state, unit, action.weapon, x, y, question.enemy)
        else:
            fault = _route_to(game, state, search, unit, x, y, run_of(unit) + 0.01, question.route)
            question.grid[point] = question.route.cost if fault == Fault.LEGAL else -1.0
    return Fault.LEGAL


@routine
def _may_stand(game: Game, state: State, unit: Unit, x: float, y: float) -> Fault:
    if not on_table(game, unit, x, y):
        return Fault.OFF_TABLE
    ground = ground_under(game, unit, x, y)
    return crowding(state, unit, x, y, False) if ground == NOBODY else ground_fault(game, unit, ground)


@kernel
def _may_deploy(game: Game, state: State, unit: Unit, x: float, y: float) -> Fault:
    fault = _may_stand(game, state, unit, x, y)
    return fault if fault != Fault.LEGAL or is_in(game, unit.stats.home, x, y, -0.001) else Fault.OUT_OF_ZONE


@routine
def _route_to(
    game: Game, state: State, search: Search, unit: Unit, x: float, y: float, limit: float, route: Path
) -> Fault:
    x, y = on_grain(x), on_grain(y)
    fault = _may_stand(game, state, unit, x, y)
    if fault != Fault.LEGAL:
        return fault
    found = _shortest(game, state, search, unit, x, y, 0.0, limit, route)
    return Fault.LEGAL if found else Fault.NO_ROUTE


@routine
def _shortest(
    game: Game, state: State, search: Search, unit: Unit, x: float, y: float, near: float, limit: float, route: Path
) -> bool:
    """One that is too long for a move is wanted only to say by how much, so it need not be exact."""
    for most in (smaller(limit, larger(run_of(unit), charge_of(unit)) + 1), limit):
        aim(search, x, y, near, most, near > 0)
        search.worth_detour = 0.0
        found = find_route(game, state, search, unit, route)
        if found or most == limit:
            break
    return found and search.delay < SHUT / 2 and not search.held


@kernel
def _charge(game: Game, state: State, search: Search, route: Path, action: Action) -> Fault:
    unit, enemy = state.units[action.unit], state.units[action.target]
    if not _shortest(game, state, search, unit, enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP, FAR, route):
        return Fault.NO_ROUTE
    if route.cost > charge_of(unit) + CONTACT - CHARGE_GAP:
        copy_path(route, action.path)
    else:
        follow(game, state, unit, route, charge_of(unit), True, action.path)
    return Fault.LEGAL


@kernel
def _extra_dice(game: Game, state: State, unit: Unit, weapon: int, x: float, y: float, enemy: Unit) -> int:
    """The dice that an enemy at x, y would add to its own defence, or -1 if it could not be shot."""
    enemy.x, enemy.y = x, y
    ruling = check_shot(game, state, unit, weapon, unit.x, unit.y, enemy)
    shot = shot_profile(unit, weapon, enemy, distance_from(unit, unit.x, unit.y, enemy), ruling.cover)
    return defence_dice(shot) - shot.defence if ruling.fault == Fault.LEGAL else -1
