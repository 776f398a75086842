"""What a unit is told to do, and the path that it is to take."""

from typing import Annotated

from skirmish.engine.data.codes import ActionKind, Reason
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import copy_bytes
from skirmish.engine.jit.structs import Struct, size_of

MOST_WAYPOINTS = 256


class Path(Struct):
    """Straight legs from point 0, which is the start."""

    points: int
    cost: float
    cleared: bool  # it has been found legal for this action, and has not changed since
    x: Annotated[list[float], MOST_WAYPOINTS]
    y: Annotated[list[float], MOST_WAYPOINTS]


class Action(Struct):
    kind: ActionKind
    unit: int
    target: int
    weapon: int
    exit: int  # the objective to leave by
    special: int  # the one to use in place of a shot
    reason: Reason
    about: int  # the objective or unit that the reason names
    sighted: bool  # the target has been looked at from the right place, and was seen
    cover: int  # as seen then
    path: Path  # last, so that only as much of it as is used need be copied


_SIZE_WITHOUT_PATH = size_of(Action) - size_of(Path)


@kernel
def start_path(path: Path, unit: Unit) -> None:
    path.points, path.cost, path.cleared = 1, 0.0, False
    path.x[0], path.y[0] = unit.x, unit.y


@kernel
def extend_path(path: Path, x: float, y: float) -> None:
    """A leg of no length is left out, as it is no move."""
    path.x[path.points], path.y[path.points] = x, y
    path.points += (x != path.x[path.points - 1]) | (y != path.y[path.points - 1])


@kernel
def end_of(path: Path) -> tuple[float, float]:
    return path.x[path.points - 1], path.y[path.points - 1]


@kernel
def copy_path(source: Path, copy: Path) -> None:
    copy.points, copy.cost, copy.cleared = source.points, source.cost, source.cleared
    for point in range(source.points):
        copy.x[point], copy.y[point] = source.x[point], source.y[point]


@kernel
def copy_action(source: Action, copy: Action) -> None:
    copy_bytes(source, copy, _SIZE_WITHOUT_PATH)
    copy_path(source.path, copy.path)
