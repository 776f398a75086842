"""A search for a route: what is asked of it, and the room that it works in."""

from typing import Annotated

from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import RUN
from skirmish.engine.jit.structs import Short, Struct
from skirmish.engine.rules.profiles import run_of
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.movement import FAR, check_stop
from skirmish.engine.space.routes.atlas import Atlas
from skirmish.engine.space.routes.heap import Heap
from skirmish.engine.space.routes.nodes import Nodes
from skirmish.limits import MOST_UNITS


class Visit(Struct):
    """How a search came to one of the roadmap's corners."""

    stamp: int
    cost: Short
    parent: Short
    fought: bool  # through a gap, after which all will have moved


class Foes(Struct):
    """Some of the enemy's trays, grown by the mover's, for testing side by side."""

    x: Annotated[list[float], RUN]
    y: Annotated[list[float], RUN]
    reach: Annotated[list[float], RUN]  # squared, or less than 0 if the lane is spare
    met_x: Annotated[list[float], RUN]  # where a leg last met each, and whether there was room to go round
    met_y: Annotated[list[float], RUN]
    roomy: Annotated[list[bool], RUN]


class Search(Struct):
    nodes: Nodes
    # What is asked
    goal_x: float
    goal_y: float
    near: float
    limit: float
    worthwhile: float  # a way that costs more is of no interest, though it may be returned
    about: int  # numbers the goal among those that are asked for again and again, or is NOBODY
    worth_detour: float  # difficult ground that costs less than this is simply crossed
    horizon: float  # trays farther off than this will have moved by then, and are ignored
    rough: bool  # find a way quickly: it may be a little long, and it ignores difficult ground
    hasty: bool  # give up sooner on a way that trays bar
    most_trays: int  # to try going round. A crowd soon shifts, and a search through one is dear
    most_ground: int  # the same for terrain, counting one more for each eight corners that a piece has
    charging: bool
    avoid_friends: bool
    passing: bool  # the goal is only a point on the way, so others may be standing there
    hand: float  # 1 or -1: which way round to go when both are as short
    # What is found, besides the route
    delay: float  # inches that could be run while fighting through a gap, or queueing for a place
    held: bool  # the route does not get there until a tray has shifted
    shortest: float  # with no trays in the way
    # A probe under way
    straight_x: float  # the end of the straight way, which was tried first
    straight_y: float
    straight_obstacle: int
    fine: bool
    met_solid: bool
    ringed: bool
    trays: int  # that have barred a leg
    ground: int
    stamp: int
    known: list[int]  # for each shape and then each unit, the stamp of the last search that it barred
    # A search of the roadmap under way
    legs: Heap
    visits: list[Visit]
    foes: Annotated[list[Foes], MOST_UNITS // RUN]
    atlas: Atlas


@kernel
def aim(search: Search, x: float, y: float, near: float, limit: float, charging: bool) -> None:
    """Ask for a route that ends `near` to x, y and costs no more than `limit`."""
    search.goal_x, search.goal_y, search.near, search.limit, search.charging = x, y, near, limit, charging
    search.avoid_friends, search.worth_detour, search.horizon, search.rough = False, 0.5, FAR, False
    search.worthwhile = limit
    search.most_trays, search.hasty, search.passing, search.about = ALL_UNITS, False, False, NOBODY


@kernel
def aim_roughly(search: Search, unit: Unit) -> None:
    """After `aim`: only the next move need be right."""
    search.worth_detour, search.horizon, search.rough = FAR, run_of(unit) + 1, True


@kernel
def spare_crowds(search: Search, thorough: bool) -> None:
    """After `aim`: give up on a way that winds between many trays."""
    search.most_trays, search.hasty = 12 if thorough else 3, not thorough


@kernel
def is_taken(game: Game, state: State, search: Search, unit: Unit, x: float, y: float, away: float) -> bool:
    matters = (away <= search.horizon or unit.stats.flies) and not search.passing
    return matters and check_stop(game, state, unit, x, y, search.charging) != Fault.LEGAL


@kernel
def straight_to_goal(search: Search, x: float, y: float) -> float:
    return larger(0.0, length(search.goal_x - x, search.goal_y - y) - search.near)


@kernel
def leans_away(search: Search, unit: Unit, x: float, y: float) -> bool:
    """Whether a place is on the side of the straight way that loses ties."""
    return search.hand * ((search.goal_x - unit.x) * (y - unit.y) - (search.goal_y - unit.y) * (x - unit.x)) > 0.01
