"""Where on a map the forces start, and the place between them that they fight for."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from skirmish.limits import MOST_CORNERS
from skirmish.scenario.files.maps.floor import Tiles, detail_at, floors, parts_for
from skirmish.scenario.files.maps.picture import Picture
from skirmish.scenario.ground import ground_of
from skirmish.scenario.model import Point, Scenario, Table
from skirmish.scenario.zones import top_of

Zone = tuple[float, float, float, float] | tuple[Point, ...]

_LONGEST_WALK = 48.0  # from the back of one zone to the back of the other, so that the forces soon meet
_USUAL_ZONE = 36.0  # square inches
_SMALL_TRAY = 0.39  # a radius, in squares, that passes any door which is meant for people
_FLOORS_TRIED = 3


@frozen
class Layout:
    zones: tuple[Zone, ...]
    middle: Point
    walk: float
    share: float = 1.0  # of the map's floor, that the widest tray can get to


def layouts(scenario: Scenario, doors: Any, picture: Picture | None, square: float) -> Iterator[Layout]:
    """The best first. Each is on ground that every tray can cross; the forces may yet not fit in it."""
    table, units = scenario.table, scenario.mustered()
    needed = max(sum((2 * each.unit.radius) ** 2 for each in units if each.side == side) for side in (0, 1))
    if not scenario.terrain:
        yield from _facing(table, needed)
        return
    ground, radius = ground_of(table, scenario.terrain), max(each.unit.radius for each in units)
    small = min(radius, _SMALL_TRAY * square)
    for floor in floors(ground, small, doors, picture)[:_FLOORS_TRIED]:
        rooms = [part for part in parts_for(ground, radius) if floor.intersects(part.point_on_surface())]
        for room in sorted(rooms, key=lambda part: -part.area)[:1]:
            whole = _under(room, radius).area
            sizes = min(max(_USUAL_ZONE, 2 * needed), whole / 5), min(3 * needed, whole / 2.5), whole / 2
            ends, middle, walk = _ends(Tiles(room), table, picture)
            for size in (size for size in sizes if size >= needed):
                zones = tuple(
                    _zone(room.intersection(_own_half(end, other)), end, radius, size, table)
                    for end, other in (ends, ends[::-1])
                )
                yield Layout(zones, middle, walk, whole / _under(floor, small).area)


def _facing(table: Table, needed: float) -> Iterator[Layout]:
    """On open ground, a strip for each force across the shorter side."""
    breadth, length = sorted((table.width, table.depth))
    walk = min(length, _LONGEST_WALK)
    for deep in (min(max(6.0, 2 * needed / breadth), walk / 4), walk * 0.45):
        starts = (round(start, 2) for start in ((length - walk) / 2, (length + walk) / 2 - round(deep, 2)))
        strips = [(0.0, start, breadth, round(deep, 2)) for start in starts]
        zones = strips if table.depth >= table.width else [(y, x, depth, width) for x, y, width, depth in strips]
        yield Layout(tuple(zones), (round(table.width / 2, 2), round(table.depth / 2, 2)), walk)


def _ends(tiles: Tiles, table: Table, picture: Picture | None) -> tuple[tuple[Point, Point], Point, float]:
    """Two places that are far apart, the one halfway between them, and the walk from one to the other."""
    drawn = detail_at(picture, table, tiles.places) > 0
    drawn |= drawn.mean() < 0.1  # a picture of flat colours says nothing

    def furthest(walks: Any) -> int:
        return int(np.where(drawn & np.isfinite(walks), walks, -1).argmax())

    from_first = tiles.walks_from(furthest(tiles.walks_from(int(tiles.areas.argmax()))))
    from_last = tiles.walks_from(last := furthest(from_first))
    whole = float(from_first[last])
    walk = min(whole, _LONGEST_WALK)

    def on_the_way(inches: float) -> Point:
        x, y = tiles.places[(abs(from_first - inches) + abs(from_last - (whole - inches))).argmin()]
        return round(float(x), 2), round(float(y), 2)

    west, east = sorted((on_the_way((whole - walk) / 2), on_the_way((whole + walk) / 2)))
    return (west, east), on_the_way(whole / 2), walk


def _own_half(end: Point, other: Point) -> BaseGeometry:
    """All that is nearer to `end`, which keeps the two zones apart."""
    heading = math.atan2(end[1] - other[1], end[0] - other[0])
    x, y = (end[0] + other[0]) / 2, (end[1] + other[1]) / 2
    far = x + 400 * math.cos(heading), y + 400 * math.sin(heading)
    return shapely.LineString([(x, y), far]).buffer(400, cap_style="flat")


def _under(centres: BaseGeometry, radius: float) -> BaseGeometry:
    """The ground that trays cover when their centres are here."""
    return centres.simplify(0.02).buffer(radius, join_style="mitre", mitre_limit=1.5)


def _zone(room: BaseGeometry, end: Point, radius: float, size: float, table: Table) -> Zone:
    """The room's part of a square round `end`, which grows until it is of this size."""
    at, reach = shapely.Point(end), 0.5
    zone: BaseGeometry = at.buffer(radius, cap_style="square")
    while zone.area < size and reach < max(table.width, table.depth):
        parts = shapely.get_parts(room.intersection(at.buffer(reach, cap_style="square")))
        zone = _under(min((part for part in parts if part.area), key=at.distance, default=at), radius) or zone
        reach *= 1.15
    zone = max(shapely.get_parts(zone.intersection(top_of(table))), key=lambda part: part.area)
    return _written(shapely.Polygon(shapely.get_exterior_ring(zone)))


def _written(zone: BaseGeometry) -> Zone:
    """A rect if it nearly is one, or else few enough corners."""
    if zone.area > 0.99 * zone.envelope.area:
        west, south, east, north = (math.floor(100 * side) / 100 for side in zone.bounds)
        return west, south, round(east - west, 2), round(north - south, 2)
    stray = 0.05
    while shapely.get_num_coordinates(zone.simplify(stray)) > MOST_CORNERS:
        stray *= 1.5
    parts = shapely.get_parts(shapely.set_precision(zone.simplify(stray), 0.01))
    ring = shapely.get_exterior_ring(max(parts, key=lambda part: part.area))
    corners = shapely.get_coordinates(ring)[:-1].tolist()
    return tuple((math.floor(100 * x + 1e-6) / 100, math.floor(100 * y + 1e-6) / 100) for x, y in corners)
