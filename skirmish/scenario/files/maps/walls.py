"""A map's walls and objects as `line` pieces, within a table's limits."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_PIECES, MOST_SEGMENTS
from skirmish.scenario.files.maps.reading import Line
from skirmish.scenario.model import Point, Table, Terrain
from skirmish.scenario.zones import top_of

THICKNESS = 0.12  # any thinner, and trays on either side would be in contact
JAMB = 0.02  # taken off each side of a doorway, so that a base of one square passes a door of one
WALL = Terrain(kind="wall", sight="blocks", going="impassable", thickness=THICKNESS)
_OBJECT = Terrain(kind="rocks", thickness=THICKNESS)
_STRAYS = (0.05, 0.1, 0.2)  # how far a simplified line may stray; at the first, it still covers the map's
_SPECK = 0.02
_PILLAR = 6.5  # inches round
_IN_LINE = 0.9  # the cosine of the widest angle between a door and the wall that it is in
_MOST_CROSSINGS = 10_000

Segments = Any  # an array of two-point LineStrings


def segments(lines: Sequence[Line], scale: Point, table: Table) -> Segments:
    """In inches, and only what is on the table."""
    ends = np.array([pair for line in lines for pair in itertools.pairwise(line)]).reshape(-1, 2, 2) * scale
    whole = np.asarray(shapely.linestrings(ends[(ends[:, 0] != ends[:, 1]).any(axis=1)]))
    clipped = shapely.intersection(whole, top_of(table))
    return clipped[shapely.length(clipped) > 0]


def with_doorways(walls: Segments, doors: Segments) -> Segments:
    """Some map makers run the wall on through its door. Walls that only meet the door are left whole."""
    walls = walls.copy()
    gaps: Any = shapely.buffer(shapely.buffer(doors, THICKNESS, cap_style="flat"), JAMB, join_style="mitre")
    near_doors, near_walls = shapely.STRtree(walls).query(gaps, "intersects")
    in_line = abs((_headings(doors)[near_doors] * _headings(walls)[near_walls]).sum(axis=1)) > _IN_LINE
    for door, wall in zip(near_doors[in_line], near_walls[in_line], strict=True):
        walls[wall] = walls[wall].difference(gaps[door])
    parts = shapely.get_parts(walls)
    return parts[shapely.length(parts) > 0]


def _headings(lines: Segments) -> Any:
    ends = shapely.get_coordinates(lines).reshape(-1, 2, 2)
    return (ends[:, 1] - ends[:, 0]) / np.reshape(shapely.length(lines), (-1, 1))


def pieces(walls: Segments, objects: Segments) -> tuple[tuple[Terrain, ...], int]:
    """The terrain, and how many of the smallest objects had to be left out. A wall never is."""
    long_walls, outlines = _joined(walls), _joined(objects)
    if len(long_walls) > MOST_PIECES:  # pillars and trees are often drawn with the wall tool
        pillars = shapely.is_closed(long_walls) & (shapely.length(long_walls) < _PILLAR)
        long_walls, outlines = long_walls[~pillars], np.concatenate([outlines, long_walls[pillars]])
    for stray in _STRAYS:
        built = _simplified(long_walls, stray)
        things = sorted(_simplified(outlines, stray), key=lambda line: -shapely.LineString(line).convex_hull.area)
        if _count(built) > MOST_SEGMENTS:
            continue
        _refuse_scribbles(built)
        if len(built) + len(things) > MOST_PIECES:
            built = min(built, list(_tours(built)), key=lambda lines: (_count(lines) > MOST_SEGMENTS, len(lines)))
        kept = things[: max(0, MOST_PIECES - len(built))]
        if len(built) <= MOST_PIECES and (_count(built + kept) <= MOST_SEGMENTS or stray == _STRAYS[-1]):
            while _count(built + kept) > MOST_SEGMENTS:
                kept.pop()
            _refuse_scribbles(built + kept)
            kinds = ((WALL, built), (_OBJECT, kept))
            terrain = tuple(evolve(kind, line=tuple(line)) for kind, lines in kinds for line in lines)
            return terrain, len(things) - len(kept)
    raise SkirmishError(
        f"its {len(walls):,} stretches of wall do not fit in a table's {MOST_PIECES} pieces and "
        f"{MOST_SEGMENTS:,} segments; export a smaller part of the map"
    )


def _count(lines: Sequence[Line]) -> int:
    return sum(len(line) - 1 for line in lines)


def _joined(parts: Segments) -> Any:
    """Each segment once, joined end to end wherever only two meet."""
    ends = shapely.get_coordinates(shapely.normalize(parts)).round(3).reshape(-1, 2, 2)
    return shapely.get_parts(shapely.line_merge(shapely.MultiLineString(np.unique(ends, axis=0).tolist())))


def _simplified(lines: Any, stray: float) -> list[Line]:
    west, south, east, north = shapely.bounds(lines).T
    simple = shapely.simplify(lines[np.hypot(east - west, north - south) >= _SPECK], stray)
    return [_points(line) for line in simple if line.length >= _SPECK]


def _points(line: BaseGeometry) -> Line:
    return [(x + 0.0, y + 0.0) for x, y in shapely.get_coordinates(line).tolist()]


def _refuse_scribbles(lines: Sequence[Line]) -> None:
    """The ground between them would take minutes to find."""
    parts = [shapely.LineString(ends) for line in lines for ends in itertools.pairwise(line)]
    tree = shapely.STRtree(parts)
    if any(twice > 2 * _MOST_CROSSINGS for twice in itertools.accumulate(len(tree.query(p, "crosses")) for p in parts)):
        raise SkirmishError(f"its walls cross each other over {_MOST_CROSSINGS:,} times; export a simpler map")


def _tours(lines: Sequence[Line]) -> Iterator[Line]:
    """One line for all the walls that touch: it doubles back from each dead end."""
    noded = shapely.union_all([shapely.LineString(line) for line in lines], grid_size=0.001)
    ways: dict[Point, list[Point]] = defaultdict(list)
    for part in shapely.get_parts(noded):
        for a, b in itertools.pairwise((round(x, 3), round(y, 3)) for x, y in _points(part)):
            ways[a].append(b)
            ways[b].append(a)
    for start in sorted(ways, key=lambda point: len(ways[point])):
        tour, trail, end = [start], [start], 0
        while trail:
            if ways[here := trail[-1]]:
                ways[there := ways[here].pop()].remove(here)
                trail.append(there)
                end = len(tour) + 1
            else:
                trail.pop()
            tour += trail[-1:]
        if end and shapely.LineString(tour).length >= 4 * _SPECK:
            yield tour[:end]
