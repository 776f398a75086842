"""Steering a search by the roadmap, where the terrain is too tangled to be felt out a leg at a time."""

import math

from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import length, on_grain
from skirmish.engine.space.index import Nearby, find_within, has_next
from skirmish.engine.space.movement import FAR, ground_on, ground_under, on_table
from skirmish.engine.space.routes.corners import grazes
from skirmish.engine.space.routes.nodes import corner_of, hope_of, offer
from skirmish.engine.space.routes.roadmap import NO_WAY, PER_INCH, Roadmap, clear_spread, corner_on, spread_from
from skirmish.engine.space.routes.search import FINE_RING, KEPT_GOALS, Search, Survey, add_goal, add_node

_EVERY_FOURTH = 0x1111_1111_1111_1111


@kernel
def roadmap_for(search: Search, unit: Unit) -> Roadmap:
    return search.roadmaps[search.roadmap_of[unit.number]]


@routine
def measure_to_goal(game: Game, state: State, search: Search, unit: Unit) -> None:
    """Find how far each of the roadmap's corners is from the goal, with no trays in the way."""
    mixed = 7919 * search.goal_x + 6007 * search.goal_y + 4001 * search.near + 997 * unit.radius
    search.survey = math.floor(mixed) % KEPT_GOALS
    survey = search.surveys[search.survey]
    same_place = survey.x == search.goal_x and survey.y == search.goal_y
    if not (same_place and survey.near == search.near and survey.radius == unit.radius):
        _survey(game, search, unit, survey)
    search.on_ring = 0
    _add_ring_places(game, state, search, unit, survey.ends)


@kernel
def ring_by_survey(game: Game, state: State, search: Search, unit: Unit) -> None:
    survey = search.surveys[search.survey]
    _add_ring_places(game, state, search, unit, survey.free & ~survey.ends & (-1 if search.fine else _EVERY_FOURTH))


@routine
def _add_ring_places(game: Game, state: State, search: Search, unit: Unit, places: int) -> None:
    survey, nodes = search.surveys[search.survey], search.nodes
    for place in range(FINE_RING[0]):
        if places >> place & 1:
            search.ring_node[place] = nodes.count
            add_goal(game, state, search, unit, survey.ring_x[place], survey.ring_y[place])
            search.on_ring |= int(nodes.count > search.ring_node[place]) << place


@kernel
def _survey(game: Game, search: Search, unit: Unit, survey: Survey) -> None:
    """It depends only on the goal and the tray, so no route depends on whether it was kept."""
    roadmap = roadmap_for(search, unit)
    survey.x, survey.y, survey.near, survey.radius = search.goal_x, search.goal_y, search.near, unit.radius
    survey.free = survey.ends = 0
    clear_spread(roadmap, search.to_goal)
    _spread_from_place(game, search, unit, search.goal_x, search.goal_y, search.near)
    if search.near > 0:
        _survey_ring(game, search, unit, survey)
    for corner in range(roadmap.count):
        survey.distances[corner], survey.checked[corner], survey.clear[corner] = search.to_goal.distances[corner], 0, 0


@kernel
def _survey_ring(game: Game, search: Search, unit: Unit, survey: Survey) -> None:
    """A route ends head on to its goal, or else where something cuts the ring round it."""
    steps, cos = FINE_RING
    dx, dy, sin, hemmed = search.near, 0.0, math.sqrt(1 - cos * cos), _is_hemmed(game, search, unit)
    for place in range(steps):
        x, y = on_grain(search.goal_x + dx), on_grain(search.goal_y + dy)
        dx, dy = dx * cos - dy * sin, dx * sin + dy * cos
        survey.ring_x[place], survey.ring_y[place] = x, y
        if on_table(game, unit, x, y) and not (hemmed and ground_under(game, unit, x, y) != NOBODY):
            survey.free |= 1 << place
    for place in range(steps if hemmed else 0):
        after, x, y = (place + 1) % steps, survey.ring_x[place], survey.ring_y[place]
        both_free = survey.free >> place & survey.free >> after & 1
        if not both_free or ground_on(game, unit, x, y, survey.ring_x[after], survey.ring_y[after]) != NOBODY:
            survey.ends |= survey.free & (1 << place | 1 << after)
    for place in range(steps):
        if survey.ends >> place & 1:
            _spread_from_place(game, search, unit, survey.ring_x[place], survey.ring_y[place], 0.0)


@kernel
def _is_hemmed(game: Game, search: Search, unit: Unit) -> bool:
    """Whether any ground may bar the ring round the goal."""
    near = Nearby()
    find_within(near, game.terrain.barring, search.goal_x, search.goal_y, search.near, unit.radius)
    return has_next(near, game.terrain.barring)


@routine
def _spread_from_place(game: Game, search: Search, unit: Unit, x: float, y: float, near: float) -> None:
    roadmap = roadmap_for(search, unit)
    for number in range(roadmap.count):
        corner = corner_on(roadmap, number)
        dx, dy = x - corner.x, y - corner.y
        if grazes(corner, dx, dy, True) | (dx * dx + dy * dy <= near * near):
            span = length(dx, dy)
            share = 1 - near / span if span > near else 0.0
            end_x, end_y, distance = corner.x + dx * share, corner.y + dy * share, math.floor(span * share * PER_INCH)
            shorter = distance < search.to_goal.distances[number] and on_table(game, unit, end_x, end_y)
            if shorter and ground_on(game, unit, corner.x, corner.y, end_x, end_y) == NOBODY:
                spread_from(roadmap, search.to_goal, search.spare, number, distance)


@kernel
def is_walled_off(search: Search, node: int, leg: float) -> bool:
    """Whether a leg of this length to the goal would be a short cut, and so must run through a wall."""
    slack = 0.1 * search.near + 0.2  # a step of the ring, and what a corner may stand proud
    return search.nodes.on_roadmap[node] != NOBODY and leg < search.nodes.remaining[node] - slack


@kernel
def offer_new_nodes(game: Game, search: Search, unit: Unit, ring_heard: int) -> None:
    """Offer legs from the settled corners of the roadmap to the places off it that have just been added."""
    nodes, ring = search.nodes, search.on_ring & ~ring_heard
    if ring or nodes.loose[nodes.loose_count - 1] >= nodes.heard:
        for place in range(nodes.settled_count):
            if nodes.on_roadmap[nodes.settled[place]] != NOBODY:
                _offer_off_roadmap(game, search, unit, place, ring, nodes.heard, nodes.count)


@routine
def _offer_off_roadmap(game: Game, search: Search, unit: Unit, place: int, ring: int, first: int, end: int) -> None:
    """To these places on the ring, and to the loose corners that are numbered from `first` to `end`."""
    nodes, survey = search.nodes, search.surveys[search.survey]
    source, rank = nodes.settled[place], nodes.loose_count - 1
    at, cost, corner = corner_of(nodes, source), nodes.cost[source], nodes.on_roadmap[source]
    while rank > 0 and nodes.loose[rank] >= first:
        node, rank = nodes.loose[rank], rank - 1
        if (node < end) & (nodes.ahead[node] < FAR) & grazes(at, nodes.x[node] - at.x, nodes.y[node] - at.y, False):
            offer(nodes, place, node, hope_of(nodes, at, cost, False, node))
    for spot in range(FINE_RING[0] if ring & (survey.clear[corner] | ~survey.checked[corner]) else 0):
        if ring >> spot & 1:
            x, y = survey.ring_x[spot], survey.ring_y[spot]
            leg = length(x - at.x, y - at.y)
            if not survey.checked[corner] >> spot & 1:
                may = grazes(at, x - at.x, y - at.y, True) and not is_walled_off(search, source, leg)
                survey.clear[corner] |= int(may and ground_on(game, unit, at.x, at.y, x, y) == NOBODY) << spot
                survey.checked[corner] |= 1 << spot
            if survey.clear[corner] >> spot & 1:
                offer(nodes, place, search.ring_node[spot], cost + leg)


@kernel
def add_ways_on(game: Game, search: Search, unit: Unit, node: int, ring_heard: int) -> None:
    """Add the roadmap's corners that a route might make for from the node that has just been settled."""
    nodes, roadmap = search.nodes, roadmap_for(search, unit)
    at, own, place = corner_of(nodes, node), nodes.on_roadmap[node], nodes.settled_count - 1
    if own != NOBODY:
        _offer_off_roadmap(game, search, unit, place, ring_heard, 0, nodes.heard)
        for link in range(roadmap.first_link[own], roadmap.first_link[own + 1]):
            _add_corner(search, roadmap, unit, roadmap.links[link].to)
            to = search.node_of[roadmap.links[link].to]
            if to != NOBODY and nodes.ahead[to] < FAR:
                offer(nodes, place, to, nodes.cost[node] + length(nodes.x[to] - at.x, nodes.y[to] - at.y))
        return
    for number in range(roadmap.count):
        corner = corner_on(roadmap, number)
        dx, dy = corner.x - at.x, corner.y - at.y
        if grazes(corner, dx, dy, node == 0) & grazes(at, dx, dy, False):
            _add_corner(search, roadmap, unit, number)


@kernel
def _add_corner(search: Search, roadmap: Roadmap, unit: Unit, number: int) -> None:
    if search.added[number] != search.stamp:
        distance, node = search.surveys[search.survey].distances[number], search.nodes.count
        if distance < NO_WAY:
            add_node(search, unit, corner_on(roadmap, number), distance / PER_INCH, number, False)
        search.added[number], search.node_of[number] = search.stamp, node if search.nodes.count > node else NOBODY
