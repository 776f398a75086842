"""A search for a route: what is asked of it, and the room that it works in."""

from typing import Annotated

from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Short, Struct
from skirmish.engine.rules.profiles import run_of
from skirmish.engine.space.geometry import larger, length, on_grain
from skirmish.engine.space.movement import FAR, check_stop, ground_under, on_table
from skirmish.engine.space.routes.corners import MARGIN, Corner, open_place
from skirmish.engine.space.routes.nodes import MOST_NODES, Nodes, append
from skirmish.engine.space.routes.roadmap import Roadmap, Spread

FINE_RING = 64, 0.9951847266721969  # places round a goal, and the cosine of the step between them
KEPT_GOALS = 61


class Survey(Struct):
    """A goal whose distance from each of a roadmap's corners is kept. Many units make for the same few goals."""

    radius: float  # of the tray, and 0 while this is unused
    x: float
    y: float
    near: float
    ring_x: Annotated[list[float], FINE_RING[0]]  # places all round it, at which a route may end
    ring_y: Annotated[list[float], FINE_RING[0]]
    free: int  # bits for those where a tray can stand
    ends: int  # and for those of them that are beside a cut that the ground makes in the ring
    distances: list[Short]
    checked: list[int]  # for each corner, bits for the places to which its leg has been checked
    clear: list[int]  # and for those legs that the ground does not bar


class Search(Struct):
    nodes: Nodes
    # What is asked
    goal_x: float
    goal_y: float
    near: float
    limit: float
    worth_detour: float  # difficult ground that costs less than this is simply crossed
    horizon: float  # trays farther off than this will have moved by then, and are ignored
    rough: bool  # find a way quickly: it may be a little long, and it ignores difficult ground
    hasty: bool  # give up sooner on a way that trays bar
    most_trays: int  # to try going round. A crowd soon shifts, and a search through one is dear
    charging: bool
    avoid_friends: bool
    hand: float  # 1 or -1: which way round to go when both are as short
    # The search under way
    straight_x: float  # the end of the straight way, which was tried first
    straight_y: float
    straight_obstacle: int
    fine: bool
    guided: bool  # by the roadmap
    met_solid: bool
    ringed: bool
    survey: int  # which is the goal's, if the search is guided
    on_ring: int  # bits for the survey's places that have become nodes
    ring_node: Annotated[list[Short], FINE_RING[0]]
    last_wall: int  # the last shape to bar a leg
    trays: int  # that have barred a leg
    ground: int  # how much impassable and deep ground has
    stamp: int
    known: list[int]  # for each shape and then each unit, the stamp of the last search that it barred
    added: list[int]  # the same, for each of the roadmap's corners that has become a node
    node_of: list[Short]  # which node that is, or NOBODY if it is too far
    to_goal: Spread
    spare: Spread
    # Kept between battles
    roadmaps: list[Roadmap]
    roadmap_of: Annotated[list[Short], ALL_UNITS]
    surveys: list[Survey]


@kernel
def aim(search: Search, x: float, y: float, near: float, limit: float, charging: bool) -> None:
    """Ask for a route that ends `near` to x, y and costs no more than `limit`."""
    search.goal_x, search.goal_y, search.near, search.limit, search.charging = x, y, near, limit, charging
    search.avoid_friends, search.worth_detour, search.horizon, search.rough = False, 0.5, FAR, False
    search.most_trays, search.hasty = ALL_UNITS, False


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
    return (away <= search.horizon or unit.stats.flies) and check_stop(
        game, state, unit, x, y, search.charging
    ) != Fault.LEGAL


@kernel
def straight_to_goal(search: Search, x: float, y: float) -> float:
    return larger(0.0, length(search.goal_x - x, search.goal_y - y) - search.near)


@routine
def add_goal(game: Game, state: State, search: Search, unit: Unit, x: float, y: float) -> None:
    """Offer a place at which the route may end."""
    x, y = on_grain(x), on_grain(y)
    away = length(x - unit.x, y - unit.y)
    if away <= search.limit and on_table(game, unit, x, y):
        if is_taken(game, state, search, unit, x, y, away):
            search.met_solid = True
        elif not search.guided or ground_under(game, unit, x, y) == NOBODY:
            add_node(search, unit, open_place(x, y), 0.0, NOBODY, True)


@kernel
def add_node(search: Search, unit: Unit, at: Corner, remaining: float, on_roadmap: int, is_goal: bool) -> None:
    dx, dy = at.x - unit.x, at.y - unit.y
    if search.nodes.count < MOST_NODES and (search.limit == FAR or length(dx, dy) + remaining <= search.limit):
        leftward = (search.goal_x - unit.x) * dy - (search.goal_y - unit.y) * dx
        ahead = remaining * (1.5 if search.rough else 1.0) + MARGIN * (search.hand * leftward > 0.01)
        append(search.nodes, at, remaining, ahead, on_roadmap, is_goal)
