"""The ground on which a force may deploy by itself: inside its zone, and out of pockets that lead to no enemy."""

from functools import lru_cache
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.scenario.ground import Ground, ground_of
from skirmish.scenario.model import Fielded, Point, Scenario, Table, corners_of

STRIP = 6.0  # how far from its edge a force with no zone may deploy
_FROM_EDGE = 3.0
_TOUCHING = 0.1
_SLACK = 0.02  # the ground is drawn a hair too tight, and a gap that a tray just fits is open
_NOWHERE = shapely.Polygon()


def outline(zone: Any) -> BaseGeometry:
    """A `zone`, which is a rect or a list of corners."""
    return shapely.Polygon(corners_of(zone))


def top_of(table: Table) -> BaseGeometry:
    return shapely.box(0, 0, table.width, table.depth)


def size_from(table: Table, edge: str) -> Point:
    """The table's length along an edge, and its depth away from it."""
    return (table.width, table.depth) if edge in ("south", "north") else (table.depth, table.width)


def seen_from(table: Table, edge: str, along: float, inward: float) -> Point:
    """A place as a player at that edge sees it, so opposite edges are half a turn apart."""
    x, y = {
        "south": (along, inward),
        "north": (table.width - along, table.depth - inward),
        "west": (inward, table.depth - along),
        "east": (table.width - inward, along),
    }[edge]
    return round(x, 4), round(y, 4)


def zone_of(scenario: Scenario, side: int) -> Any:
    """The force's `zone`, or the strip along its edge where deployment is chosen; otherwise None."""
    if scenario.forces[side].zone or scenario.deployment != "chosen":
        return scenario.forces[side].zone
    edge = scenario.edge_of(side)
    along, depth = size_from(scenario.table, edge)
    corners = seen_from(scenario.table, edge, 0, 0), seen_from(scenario.table, edge, along, min(STRIP, depth / 2))
    west, south, east, north = shapely.MultiPoint(corners).bounds
    return west, south, east - west, north - south


def line_depth(table: Table, edge: str, radius: float) -> float:
    """How far in from its edge a unit lines up."""
    return min(max(_FROM_EDGE, radius), size_from(table, edge)[1] / 4)


@lru_cache(maxsize=256)
def inside(zone: Any, table: Table, radius: float) -> BaseGeometry:
    """The centres of trays that lie within the zone. If it is too narrow for any, a tray may overhang it."""
    # A faulty zone is refused elsewhere, but the editor still has to show the units.
    ground = _areas(shapely.make_valid(outline(zone)).intersection(top_of(table))) or top_of(table)
    return ground.buffer(-radius) or ground


def _areas(shape: BaseGeometry) -> BaseGeometry:
    return shapely.union_all([part for part in shapely.get_parts(shape) if part.area]) or _NOWHERE


@lru_cache(maxsize=256)
def rooms(ground: Ground, radius: float) -> tuple[BaseGeometry, ...]:
    """Where a tray's centre may be, in parts between which it cannot walk."""
    parts = shapely.get_parts(ground.standing_room(max(0.01, radius - _SLACK)))
    return tuple(parts[~shapely.is_empty(parts)])


class Pockets:
    """The ground that leads to no enemy, for each force and size of tray."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.ground = scenario, ground_of(scenario.table, scenario.terrain)
        self._found: dict[tuple[int, float], BaseGeometry] = {}

    def of(self, each: Fielded) -> BaseGeometry:
        if each.unit.flies or each.unit.at or not (self.ground.solids or self.ground.deep):
            return _NOWHERE
        if (key := (each.side, each.unit.radius)) not in self._found:
            self._found[key] = self._find(*key)
        return self._found[key]

    def _find(self, side: int, radius: float) -> BaseGeometry:
        parts = rooms(self.ground, radius)
        if len(parts) < 2:
            return _NOWHERE
        tree, leading = shapely.STRtree(parts), set[int]()
        for at, size in {(e.unit.at, e.unit.radius) for e in self.scenario.fielded() if e.side != side}:
            if at:
                leading.update(tree.query(shapely.Point(at), "dwithin", radius + size + _TOUCHING).tolist())
            else:
                leading.update(tree.query(self._camp(1 - side, radius), "intersects").tolist())
        # A force that is parted from the enemy altogether, as by a river, is meant to be.
        own = set(tree.query(self._camp(side, radius), "intersects").tolist())
        if self.scenario.deployment in ("edges", "chosen") and not self.scenario.forces[side].zone:
            own = set(tree.query(self._line(side, radius), "intersects").tolist()) or own
        if not own & leading:
            return _NOWHERE
        closed = [part for place, part in enumerate(parts) if place not in leading]
        return shapely.union_all(shapely.buffer(closed, 0.004, join_style="mitre")) if closed else _NOWHERE

    def _camp(self, side: int, radius: float) -> BaseGeometry:
        """Where the force's centres may be put."""
        table, edge = self.scenario.table, self.scenario.edge_of(side)
        if zone := self.scenario.forces[side].zone:
            return inside(zone, table, radius)
        depth = max(STRIP - radius, radius + 0.01, _FROM_EDGE)
        corners = seen_from(table, edge, 0, 0), seen_from(table, edge, size_from(table, edge)[0], depth)
        return shapely.MultiPoint(corners).envelope

    def _line(self, side: int, radius: float) -> BaseGeometry:
        table, edge = self.scenario.table, self.scenario.edge_of(side)
        inward = line_depth(table, edge, radius)
        return shapely.LineString([seen_from(table, edge, along, inward) for along in (0, size_from(table, edge)[0])])


@lru_cache(maxsize=8)
def pockets_of(scenario: Scenario) -> Pockets:
    return Pockets(scenario)
