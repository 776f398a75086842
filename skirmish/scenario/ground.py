"""Terrain as geometry, resolved once at load: each piece's outline, and the ground's going."""

import math
from functools import cached_property, lru_cache

import numpy as np
import shapely
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from skirmish.scenario.model import Point, Table, Terrain

GRAIN = 0.0001
_HAIR = 10 * GRAIN
_QUARTER = 16  # straight sides in a quarter of a circle
_OUTSIDE = 1 / math.cos(math.pi / (4 * _QUARTER))  # puts those sides outside the true circle


@frozen
class Shape:
    """A polygon, or a circle held exactly as a point and a radius."""

    core: BaseGeometry
    radius: float = 0.0

    def grown(self, by: float = 0.0) -> BaseGeometry:
        """A polygon that holds everything within `by` of the shape."""
        reach = self.radius + by
        return self.core.buffer(reach * _OUTSIDE, quad_segs=_QUARTER) if reach else self.core


def corners(piece: Terrain) -> list[Point]:
    """The corners of a rectangle or a polygon."""
    points = list(piece.polygon or ())
    if piece.rect:
        x, y, width, depth = piece.rect
        cos, sin = math.cos(math.radians(piece.angle)), math.sin(math.radians(piece.angle))
        for east, north in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            dx, dy = east * width / 2, north * depth / 2
            points.append((x + width / 2 + dx * cos - dy * sin, y + depth / 2 + dx * sin + dy * cos))
    return [(round(x, 4), round(y, 4)) for x, y in points]


def shape_of(piece: Terrain) -> Shape:
    if piece.circle:
        x, y, radius = (round(part, 4) for part in piece.circle)
        return Shape(shapely.Point(x, y), radius)
    if piece.line:
        line = shapely.LineString([(round(x, 4), round(y, 4)) for x, y in piece.line])
        return Shape(line.buffer(piece.thickness / 2, cap_style="flat", join_style="mitre", mitre_limit=2))
    return Shape(shapely.Polygon(corners(piece)))


class Ground:
    """Where trays may stand and how fast they move. No two `deep` or `difficult` shapes of a list overlap."""

    def __init__(self, table: Table, terrain: tuple[Terrain, ...]) -> None:
        self.table = table
        self.solid_pieces = [piece for piece in terrain if piece.effects[2] == "impassable"]
        self.solids = [shape_of(piece) for piece in self.solid_pieces]
        roads = [shape_of(p) for p in terrain if p.kind in ("road", "bridge") and p.effects[2] == "open"]
        paved = shapely.union_all([r.core.buffer(r.radius, quad_segs=_QUARTER) if r.radius else r.core for r in roads])
        self._paved, self._terrain = paved, terrain
        self.deep = _unpaved(self._of_going("deep"), paved)

    @cached_property
    def difficult(self) -> list[Shape]:
        return _unpaved(self._of_going("difficult"), self._paved)

    def _of_going(self, going: str) -> list[Shape]:
        return [shape_of(piece) for piece in self._terrain if piece.effects[2] == going]

    @cached_property
    def _all_deep(self) -> BaseGeometry:
        """Grown before they are merged, as pieces that cross can make thousands of shapes."""
        pieces = shapely.union_all([shape.grown(_HAIR - GRAIN) for shape in self._of_going("deep")])
        return pieces.difference(self._paved.buffer(GRAIN - _HAIR))

    def obstacle(self, at: Point, radius: float) -> str | None:
        """Why a tray cannot stand here, to follow the unit's name; None if it can."""
        x, y = at
        slack = radius - 1e-6
        if not (slack <= x <= self.table.width - slack and slack <= y <= self.table.depth - slack):
            return f'is off the {self.table.width:g}" by {self.table.depth:g}" table'
        point = shapely.Point(at)
        for piece, gap in zip(self.solid_pieces, _gaps(self.solids, point), strict=True):
            if gap < slack:
                return f"overlaps the impassable {piece.label}"
        return "stands in deep going" if any(gap <= 0 for gap in _gaps(self.deep, point)) else None

    def standing_room(self, radius: float, within: BaseGeometry | None = None) -> BaseGeometry:
        """Where a tray's centre may be, less a hair that keeps rounded positions legal."""
        if 2 * radius > min(self.table.width, self.table.depth):
            return shapely.Polygon()
        room: BaseGeometry = shapely.box(radius, radius, self.table.width - radius, self.table.depth - radius)
        if within is not None:
            room = room.intersection(within)
        if room.is_empty:
            return room
        barred = [
            shape.grown(reach + _HAIR)
            for shapes, reach in ((self.solids, radius), ([] if within is None else self.deep, 0.0))
            for shape, gap in zip(shapes, _gaps(shapes, room), strict=True)
            if gap <= reach + 0.1
        ]
        room = room.difference(shapely.union_all(barred))
        return room.difference(self._all_deep) if within is None and self.deep else room


@lru_cache(maxsize=8)
def ground_of(table: Table, terrain: tuple[Terrain, ...]) -> Ground:
    return Ground(table, terrain)


def _gaps(shapes: list[Shape], other: BaseGeometry) -> list[float]:
    cores = np.array([shape.core for shape in shapes], dtype=object)
    return list(shapely.distance(cores, other) - [shape.radius for shape in shapes])


def _unpaved(shapes: list[Shape], paved: BaseGeometry) -> list[Shape]:
    """Merge the shapes and cut the roads out. They shrink by a grain, so that an outline itself is open ground."""
    outlines = [shape.grown() for shape in shapes]
    tree = shapely.STRtree([*outlines, paved])
    circles, merging = [], []
    for shape, outline in zip(shapes, outlines, strict=True):
        if shape.radius and len(tree.query(outline, "intersects")) == 1:
            circles.append(Shape(shape.core, shape.radius - GRAIN))
        else:
            merging.append(outline)
    merged = shapely.get_parts(shapely.union_all(merging).difference(paved))
    # Shrinking them all as one takes the square of their number.
    parts = shapely.get_parts(shapely.buffer(merged, -GRAIN, join_style="mitre"))
    parts = parts[~shapely.is_empty(parts)]
    from_the_east = np.argsort(-shapely.bounds(parts)[:, 2], kind="stable")
    return circles + [Shape(part) for part in shapely.simplify(parts[from_the_east], GRAIN / 100)]
