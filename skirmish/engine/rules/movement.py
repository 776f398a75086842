"""Where a tray may go, and what it costs."""

from skirmish.engine.data import codes
from skirmish.engine.data.records import MOST_SHAPES, Path, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.trays import CONTACT, is_within
from skirmish.engine.space.geometry import is_far, is_near, length, passes_near, share_inside, squared_gap_to_leg

FAR = 1e9
TOUCH = 2e-4  # trays may touch; this keeps rounding from calling that an overlap
_WADE = 1e-7


@kernel
def on_table(world: World, unit: Unit, x: float, y: float) -> bool:
    rim = unit.radius - TOUCH
    return (x >= rim) & (y >= rim) & (x <= world.width - rim) & (y <= world.depth - rim)


@kernel
def clearance(world: World, unit: Unit, shape: int) -> float:
    """How far the tray's centre must stay from a shape. It may overhang all but impassable ground."""
    return unit.radius - TOUCH if shape < world.first_deep else _WADE


@routine
def ground_under(world: World, unit: Unit, x: float, y: float) -> int:
    """The impassable or deep shape that keeps the tray from this place, or NOBODY."""
    for place in range(world.first_solid, world.first_difficult):
        if is_near(world, world.shapes[place], x, y, clearance(world, unit, place)):
            return place
    return codes.NOBODY


@kernel
def crowding(world: World, unit: Unit, x: float, y: float, charging: bool) -> int:
    """Why other trays keep the unit from ending a move here, or LEGAL."""
    for number in range(world.unit_count):
        other = world.state.units[number]
        if is_within(unit, x, y, other, CONTACT) & (other.status == codes.ON_TABLE) & (number != unit.number):
            if is_within(unit, x, y, other, -TOUCH):
                return codes.ON_FRIEND if other.side == unit.side else codes.THROUGH_ENEMY
            if other.side != unit.side and not charging:
                return codes.ENDS_IN_CONTACT
    return codes.LEGAL


@routine
def obstacle_on(
    world: World, unit: Unit, ax: float, ay: float, bx: float, by: float, friends_too: bool, horizon: float
) -> int:
    """What bars a leg: a shape's number, MOST_SHAPES plus a unit's number, or NOBODY."""
    for place in range(world.first_solid, world.first_difficult):
        shape, reach = world.shapes[place], clearance(world, unit, place)
        if not is_far(shape, ax, ay, bx, by, reach) and passes_near(world, shape, ax, ay, bx, by, reach):
            return place
    enemy = world.state.sides[1 - unit.side]
    for number in range(0 if friends_too else enemy.first_unit, world.unit_count if friends_too else enemy.end_unit):
        other = world.state.units[number]
        reach = unit.radius + other.radius - TOUCH
        in_the_way = squared_gap_to_leg(other.x, other.y, ax, ay, bx, by) < reach * reach
        if (
            in_the_way
            & (other.status == codes.ON_TABLE)
            & (number != unit.number)
            & is_within(unit, unit.x, unit.y, other, horizon)
        ):
            return MOST_SHAPES + number
    return codes.NOBODY


@routine
def leg_cost(world: World, ax: float, ay: float, bx: float, by: float) -> float:
    """Inches of movement: those in difficult ground count twice."""
    share = 1.0
    for place in range(world.first_difficult, world.shape_count):
        if not is_far(world.shapes[place], ax, ay, bx, by, 0.0):
            share += share_inside(world, world.shapes[place], ax, ay, bx, by)
    return share * length(bx - ax, by - ay)


@routine
def check_path(world: World, unit: Unit, path: Path, allowance: float, charging: bool) -> int:
    """Why the unit may not take this path, or LEGAL, in which case its cost is filled in."""
    if not path.cleared:
        fault = _check_legs(world, unit, path)
        if fault != codes.LEGAL:
            return fault
    if path.cost > allowance + 1e-9:
        return codes.TOO_FAR
    if path.points == 1:
        return codes.ENDS_IN_CONTACT if unit.contacts and not charging else codes.LEGAL
    return crowding(world, unit, path.x[path.points - 1], path.y[path.points - 1], charging)


@kernel
def _check_legs(world: World, unit: Unit, path: Path) -> int:
    path.cost = 0.0
    for leg in range(1, path.points):
        ax, ay, bx, by = path.x[leg - 1], path.y[leg - 1], path.x[leg], path.y[leg]
        if not on_table(world, unit, bx, by):
            return codes.OFF_TABLE
        obstacle = obstacle_on(world, unit, ax, ay, bx, by, False, FAR)
        if obstacle >= MOST_SHAPES:
            return codes.THROUGH_ENEMY
        if obstacle != codes.NOBODY:
            return codes.IMPASSABLE if obstacle < world.first_deep else codes.TOO_DEEP
        path.cost += leg_cost(world, ax, ay, bx, by)
    path.cleared = True
    return codes.LEGAL


@kernel
def start_path(path: Path, unit: Unit) -> None:
    path.points, path.cost, path.cleared = 1, 0.0, False
    path.x[0], path.y[0] = unit.x, unit.y


@kernel
def extend_path(path: Path, x: float, y: float) -> None:
    path.x[path.points], path.y[path.points] = x, y
    path.points += 1


@kernel
def copy_path(source: Path, copy: Path) -> None:
    copy.points, copy.cost, copy.cleared = source.points, source.cost, source.cleared
    for point in range(source.points):
        copy.x[point], copy.y[point] = source.x[point], source.y[point]
