"""A search for a route: what is asked of it, and its list of places to pass through."""

from typing import Annotated

from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Short, Struct
from skirmish.engine.rules.profiles import run_of
from skirmish.engine.space.geometry import larger, length, on_grain
from skirmish.engine.space.movement import FAR, crowding, on_table
from skirmish.engine.space.routes.corners import MARGIN, Corner, grazes
from skirmish.engine.space.routes.roadmap import Roadmap, Spread

MOST_NODES = 2048
_WORD = 32  # settled nodes in each word of `tried`
TRIED_SIZE = MOST_NODES * (MOST_NODES // _WORD + 1)


class Node(Struct):
    at: Corner
    remaining: float  # a lower bound on the cost from here to the goal
    ahead: float  # the same, as the search weighs it
    cost: float  # the best cost from the start that has been checked
    hope: float  # the best that an unchecked leg might give
    parent: Short
    hope_from: Short  # a place in `Search.settled`
    on_roadmap: Short  # which of its corners this is, or NOBODY
    settled: bool
    is_goal: bool


class Search(Struct):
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
    fine: bool
    guided: bool  # by the roadmap
    met_solid: bool
    ringed: bool
    trays: int  # that have barred a leg
    ground: int  # how much impassable and deep ground has
    stamp: int
    count: int
    settled_count: int
    known: list[int]  # for each shape and then each unit, the stamp of the last search that it barred
    added: list[int]  # the same, for each of the roadmap's corners that has become a node
    tried: list[int]  # bits, by settled node and then by node
    nodes: list[Node]
    to_goal: Spread
    spare: Spread
    # Kept between battles
    roadmaps: list[Roadmap]
    roadmap_of: Annotated[list[Short], ALL_UNITS]
    settled: Annotated[list[Short], MOST_NODES]
    estimates: Annotated[list[float], MOST_NODES]  # of a whole route through each node; FAR once it is settled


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
def is_taken(state: State, search: Search, unit: Unit, x: float, y: float, away: float) -> bool:
    return away <= search.horizon and crowding(state, unit, x, y, search.charging) != Fault.LEGAL


@kernel
def straight_to_goal(search: Search, x: float, y: float) -> float:
    return larger(0.0, length(search.goal_x - x, search.goal_y - y) - search.near)


@routine
def add_goal(game: Game, state: State, search: Search, unit: Unit, x: float, y: float) -> None:
    """Offer a place at which the route may end."""
    at = Corner()
    at.x, at.y = on_grain(x), on_grain(y)
    away = length(at.x - unit.x, at.y - unit.y)
    if away <= search.limit and on_table(game, unit, at.x, at.y):
        if is_taken(state, search, unit, at.x, at.y, away):
            search.met_solid = True
        else:
            add_node(search, unit, at, 0.0, NOBODY, True)


@routine
def add_node(search: Search, unit: Unit, at: Corner, remaining: float, on_roadmap: int, is_goal: bool) -> None:
    x, y, number = at.x, at.y, search.count
    if number == MOST_NODES or (search.limit < FAR and length(x - unit.x, y - unit.y) + remaining > search.limit):
        return
    node = search.nodes[number]
    leftward = (search.goal_x - unit.x) * (y - unit.y) - (search.goal_y - unit.y) * (x - unit.x)
    node.ahead = remaining * (1.5 if search.rough else 1.0) + (MARGIN if search.hand * leftward > 0.01 else 0.0)
    node.at, node.remaining, node.on_roadmap = at, remaining, on_roadmap
    node.cost, node.settled, node.is_goal = FAR, False, is_goal
    for word in range(search.settled_count // _WORD + 1):
        search.tried[word * MOST_NODES + number] = 0
    search.count += 1
    rethink(search, number)


@kernel
def close(search: Search, number: int) -> None:
    search.nodes[number].settled, search.estimates[number] = True, FAR


@kernel
def settle(search: Search, number: int) -> None:
    """The best way to this node is known: offer it to the others."""
    place = search.settled_count
    close(search, number)
    search.settled[place] = number
    search.settled_count += 1
    for other in range(search.count if search.settled_count % _WORD == 0 else 0):
        search.tried[search.settled_count // _WORD * MOST_NODES + other] = 0
    for other in range(search.count):
        if not search.nodes[other].settled and _offer(search.nodes[number], place, search.nodes[other]):
            _estimate(search, other)


@kernel
def _offer(source: Node, place: int, node: Node) -> bool:
    dx, dy = node.at.x - source.at.x, node.at.y - source.at.y
    if not (grazes(source.at, dx, dy, node.is_goal) & grazes(node.at, dx, dy, place == 0)):
        return False
    hope = source.cost + length(dx, dy)
    if hope < node.hope - 1e-9:
        node.hope, node.hope_from = hope, place
    return True


@kernel
def _estimate(search: Search, number: int) -> None:
    node = search.nodes[number]
    search.estimates[number] = FAR if node.settled else min(node.cost, node.hope) + node.ahead


@kernel
def note_tried(search: Search, number: int) -> None:
    place = search.nodes[number].hope_from
    search.tried[place // _WORD * MOST_NODES + number] |= 1 << place % _WORD


@routine
def rethink(search: Search, number: int) -> None:
    """Find the most promising leg into a node that has not been checked."""
    node = search.nodes[number]
    node.hope = FAR
    for place in range(search.settled_count):
        if not search.tried[place // _WORD * MOST_NODES + number] >> place % _WORD & 1:
            _offer(search.nodes[search.settled[place]], place, node)
    _estimate(search, number)


@kernel
def most_promising(search: Search) -> int:
    best, least = NOBODY, search.limit
    for number in range(search.count):
        if search.estimates[number] < least:
            best, least = number, search.estimates[number]
    return best
