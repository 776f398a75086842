"""Where a tray may go, and what it costs."""

from skirmish.engine.data.action import Path, end_of
from skirmish.engine.data.codes import NOBODY, Fault, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.terrain import Shape, Terrain
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import TIE, length, squared_gap_to_leg
from skirmish.engine.space.index import Nearby, find_along, find_within, has_next
from skirmish.engine.space.shapes import is_near, passes_near, share_inside
from skirmish.engine.space.trays import CONTACT, is_within

FAR = 1e9
TOUCH = 2e-4  # trays may touch; this keeps rounding from calling that an overlap
_WADE = 1e-7


@kernel
def ground_for(game: Game, unit: Unit) -> Terrain:
    return game.grounds[unit.going]


@kernel
def on_table(game: Game, unit: Unit, x: float, y: float) -> bool:
    rim = unit.radius - TOUCH
    return (x >= rim) & (y >= rim) & (x <= game.width - rim) & (y <= game.depth - rim)


@kernel
def clearance(unit: Unit, shape: Shape) -> float:
    """How far the tray's centre must stay from a shape. It may overhang all but impassable ground."""
    return _WADE if shape.overhangs else unit.radius - TOUCH


@kernel
def ground_fault(game: Game, unit: Unit, shape: int) -> Fault:
    return Fault.TOO_DEEP if ground_for(game, unit).shapes[shape].overhangs else Fault.IMPASSABLE


@kernel
def ground_under(game: Game, unit: Unit, x: float, y: float) -> int:
    """The impassable or deep shape that keeps the tray from this place, or NOBODY."""
    return ground_all_round(game, unit, x, y, 0.0)


@routine
def ground_all_round(game: Game, unit: Unit, x: float, y: float, spread: float) -> int:
    """One that keeps it from everywhere within `spread` of the place."""
    terrain, near = ground_for(game, unit), Nearby()
    find_within(near, terrain.barring, x, y, 0.0, unit.radius)
    while has_next(near, terrain.barring):
        shape = terrain.shapes[near.place]
        if is_near(terrain, shape, x, y, clearance(unit, shape) - spread):
            return near.place
    return NOBODY


@kernel
def crowding(state: State, unit: Unit, x: float, y: float, charging: bool) -> Fault:
    """Why other trays keep the unit from ending a move here, or LEGAL."""
    for number in range(state.unit_count):
        other = state.units[number]
        if is_within(unit, x, y, other, CONTACT) & (other.status == Status.ON_TABLE) & (number != unit.number):
            if is_within(unit, x, y, other, -TOUCH):
                return Fault.ON_FRIEND if other.side == unit.side else Fault.THROUGH_ENEMY
            if other.side != unit.side and not charging:
                return Fault.ENDS_IN_CONTACT
    return Fault.LEGAL


@kernel
def check_stop(game: Game, state: State, unit: Unit, x: float, y: float, charging: bool) -> Fault:
    """Why a legal path may not end here, or LEGAL."""
    ground = ground_under(game, unit, x, y) if unit.stats.flies else NOBODY
    return crowding(state, unit, x, y, charging) if ground == NOBODY else ground_fault(game, unit, ground)


@routine
def ground_on(game: Game, unit: Unit, ax: float, ay: float, bx: float, by: float) -> int:
    """An impassable or deep shape that bars a leg, or NOBODY."""
    if unit.stats.flies:
        return NOBODY
    terrain, near = ground_for(game, unit), Nearby()
    find_along(near, terrain.barring, ax, ay, bx, by, unit.radius)
    while has_next(near, terrain.barring):
        shape = terrain.shapes[near.place]
        if passes_near(terrain, shape, ax, ay, bx, by, clearance(unit, shape)):
            return near.place
    return NOBODY


@routine
def solid_on(game: Game, unit: Unit, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether a line with no width meets impassable ground."""
    terrain, near = ground_for(game, unit), Nearby()
    find_along(near, terrain.barring, ax, ay, bx, by, 0.0)
    while has_next(near, terrain.barring):
        shape = terrain.shapes[near.place]
        if not shape.overhangs and passes_near(terrain, shape, ax, ay, bx, by, _WADE):
            return True
    return False


@kernel
def tray_on(state: State, unit: Unit, ax: float, ay: float, bx: float, by: float, among: range, horizon: float) -> int:
    """The first of these units that bars a leg and is within `horizon` of the mover, or NOBODY."""
    for number in range(0) if unit.stats.flies else among:
        other = state.units[number]
        reach = unit.radius + other.radius - TOUCH
        in_the_way = squared_gap_to_leg(other.x, other.y, ax, ay, bx, by) < reach * reach
        present = (other.status == Status.ON_TABLE) & (number != unit.number)
        if (in_the_way & present) and is_within(unit, unit.x, unit.y, other, horizon):
            return number
    return NOBODY


@routine
def leg_cost(game: Game, unit: Unit, ax: float, ay: float, bx: float, by: float) -> float:
    """Inches of movement: those in difficult ground count twice."""
    if unit.stats.flies:
        return length(bx - ax, by - ay)
    terrain, near, share = ground_for(game, unit), Nearby(), 1.0
    find_along(near, terrain.slowing, ax, ay, bx, by, 0.0)
    while has_next(near, terrain.slowing):
        share += share_inside(terrain, terrain.shapes[near.place], ax, ay, bx, by)
    return share * length(bx - ax, by - ay)


@routine
def check_path(game: Game, state: State, unit: Unit, path: Path, allowance: float, charging: bool) -> Fault:
    """Why the unit may not take this path, or LEGAL, in which case its cost is filled in."""
    fault = _check_legs(game, state, unit, path)
    if fault != Fault.LEGAL:
        return fault
    if path.cost > allowance + TIE:
        return Fault.TOO_FAR
    if path.points == 1:
        return Fault.ENDS_IN_CONTACT if unit.contacts and not charging else Fault.LEGAL
    x, y = end_of(path)
    fault = check_stop(game, state, unit, x, y, charging)
    path.cleared = fault == Fault.LEGAL
    return fault


@kernel
def _check_legs(game: Game, state: State, unit: Unit, path: Path) -> Fault:
    path.cost = 0.0
    for leg in range(1, path.points):
        ax, ay, bx, by = path.x[leg - 1], path.y[leg - 1], path.x[leg], path.y[leg]
        if not on_table(game, unit, bx, by):
            return Fault.OFF_TABLE
        ground = ground_on(game, unit, ax, ay, bx, by)
        if ground != NOBODY:
            return ground_fault(game, unit, ground)
        if tray_on(state, unit, ax, ay, bx, by, enemies_of(game, unit), FAR) != NOBODY:
            return Fault.THROUGH_ENEMY
        path.cost += leg_cost(game, unit, ax, ay, bx, by)
    return Fault.LEGAL
