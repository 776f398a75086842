"""The places that a route might pass through, and the best way to each that is known or hoped for.

A node is settled once the best way to it is known. Every other node then hopes for a straight leg from it.
"""

from typing import Annotated

from skirmish.engine.data.codes import NOBODY
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import RUN, bits_of, run_from, smallest
from skirmish.engine.jit.primitives import lowest_bit, pick
from skirmish.engine.jit.structs import Struct
from skirmish.engine.space.geometry import TIE, length, smaller
from skirmish.engine.space.movement import FAR
from skirmish.engine.space.routes.corners import Corner, grazes

MOST_NODES = 2048
_ROOM = MOST_NODES + RUN  # arrays whose size is a power of two would fight for the same lines of the cache
_WORD_BITS = 5
_WORD = 1 << _WORD_BITS  # settled nodes in each word of bits
_WORDS = MOST_NODES // _WORD + 1
TRIED_SIZE = MOST_NODES * _WORDS


class Nodes(Struct):
    """Each field is an array, so that a leg is offered to several nodes at once."""

    x: Annotated[list[float], _ROOM]  # these seven are a `Corner`
    y: Annotated[list[float], _ROOM]
    in_x: Annotated[list[float], _ROOM]
    in_y: Annotated[list[float], _ROOM]
    out_x: Annotated[list[float], _ROOM]
    out_y: Annotated[list[float], _ROOM]
    proud: Annotated[list[float], _ROOM]
    is_goal: Annotated[list[int], _ROOM]
    ahead: Annotated[list[float], _ROOM]  # a guess at the cost from here to the goal; FAR once the node is closed
    cost: Annotated[list[float], _ROOM]  # the best cost from the start that has been checked
    parent: Annotated[list[int], _ROOM]
    hope: Annotated[list[float], _ROOM]  # the best that an unchecked leg might give
    hope_from: Annotated[list[int], _ROOM]  # a place in `settled`
    estimate: Annotated[list[float], _ROOM]  # of a whole route through the node
    settled: Annotated[list[int], _ROOM]
    settled_count: int
    count: int
    heard: int  # how many nodes have had their offers
    tried: list[int]  # bits for the legs that have been checked, by settled node and then by node


@kernel
def clear(nodes: Nodes) -> None:
    nodes.count = nodes.heard = nodes.settled_count = 0


@kernel
def corner_of(nodes: Nodes, node: int) -> Corner:
    normals = nodes.in_x[node], nodes.in_y[node], nodes.out_x[node], nodes.out_y[node]
    return Corner(nodes.x[node], nodes.y[node], normals[0], normals[1], normals[2], normals[3], nodes.proud[node])


@kernel
def append(nodes: Nodes, at: Corner, ahead: float, is_goal: bool) -> None:
    node = nodes.count
    nodes.x[node], nodes.y[node], nodes.proud[node] = at.x, at.y, at.proud
    nodes.in_x[node], nodes.in_y[node], nodes.out_x[node], nodes.out_y[node] = at.in_x, at.in_y, at.out_x, at.out_y
    nodes.ahead[node], nodes.is_goal[node] = ahead, is_goal
    nodes.cost[node] = nodes.hope[node] = nodes.estimate[node] = FAR
    for word in range((nodes.settled_count >> _WORD_BITS) + 1):
        nodes.tried[word * MOST_NODES + node] = 0
    nodes.count = node + 1


@kernel
def close(nodes: Nodes, node: int) -> None:
    nodes.ahead[node] = nodes.estimate[node] = FAR


@kernel
def settle(nodes: Nodes, node: int) -> None:
    close(nodes, node)
    place = nodes.settled_count
    nodes.settled[place], nodes.settled_count = node, place + 1
    if nodes.settled_count % _WORD == 0:
        for other in range(nodes.count):
            nodes.tried[nodes.settled_count // _WORD * MOST_NODES + other] = 0
    _offer_all(nodes, place, 0, nodes.count)


@kernel
def _hope_of(nodes: Nodes, source: Corner, cost: float, is_start: bool, node: int) -> float:
    at = corner_of(nodes, node)
    dx, dy = at.x - source.x, at.y - source.y
    tangent = grazes(source, dx, dy, nodes.is_goal[node] != 0) & grazes(at, dx, dy, is_start)
    return pick(tangent, cost + length(dx, dy), FAR)


@kernel
def _offer_all(nodes: Nodes, place: int, first: int, end: int) -> None:
    source, cost = corner_of(nodes, nodes.settled[place]), nodes.cost[nodes.settled[place]]
    for node in range(first, end):
        _take_if_better(nodes, place, node, _hope_of(nodes, source, cost, place == 0, node))


@kernel
def _take_if_better(nodes: Nodes, place: int, node: int, hope: float) -> None:
    better = hope < nodes.hope[node] - TIE
    nodes.hope[node] = pick(better, hope, nodes.hope[node])
    nodes.hope_from[node] = pick(better, place, nodes.hope_from[node])
    _estimate(nodes, node)


@kernel
def _estimate(nodes: Nodes, node: int) -> None:
    nodes.estimate[node] = smaller(nodes.cost[node], nodes.hope[node]) + nodes.ahead[node]


@kernel
def rethink(nodes: Nodes, node: int) -> None:
    """The leg that the node hoped for has been checked: find the most promising one that has not."""
    place, best = nodes.hope_from[node], FAR
    nodes.tried[(place >> _WORD_BITS) * MOST_NODES + node] |= 1 << (place & _WORD - 1)
    for word in range((nodes.settled_count >> _WORD_BITS) + 1):
        settled = (1 << min(_WORD, nodes.settled_count - word * _WORD)) - 1
        untried = settled & ~nodes.tried[word * MOST_NODES + node]
        while untried:
            place, untried = word * _WORD + lowest_bit(untried), untried & untried - 1
            source = nodes.settled[place]
            hope = _hope_of(nodes, corner_of(nodes, source), nodes.cost[source], place == 0, node)
            if hope < best - TIE:
                best, nodes.hope_from[node] = hope, place
    nodes.hope[node] = best
    _estimate(nodes, node)


@kernel
def most_promising(nodes: Nodes, limit: float) -> int:
    """The first of the open nodes with the least estimate, if that is under the limit; or NOBODY."""
    if nodes.heard < nodes.count:
        for place in range(nodes.settled_count):
            _offer_all(nodes, place, nodes.heard, nodes.count)
        for spare in range(RUN):
            nodes.estimate[nodes.count + spare] = FAR
        nodes.heard = nodes.count
    best, least, first = NOBODY, limit, 0
    while first < nodes.count:
        lowest = smallest(run_from(nodes.estimate, first))
        best, least = pick(lowest < least, first, best), smaller(lowest, least)
        first += RUN
    return NOBODY if best == NOBODY else best + lowest_bit(bits_of(run_from(nodes.estimate, best) <= least))
