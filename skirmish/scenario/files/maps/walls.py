"""A map's walls and objects as `line` pieces, within a table's limits."""

import bisect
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
_WINDOW = Terrain(kind="window", thickness=THICKNESS)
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
    walls, doors = walls.copy(), np.array(doors, object)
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


def openings(walls: Segments, windows: Segments, doors: Segments, square: float) -> list[Terrain]:
    """A door is a square deep, so a tray that touches it is in it. Otherwise it could hold it shut, unseen."""
    kinds = ((_WINDOW, windows), (Terrain(kind="door", thickness=round(min(99, square) + THICKNESS, 4)), doors))
    found = [
        evolve(kind, line=tuple(line)) for kind, parts in kinds for line in _simplified(_joined(parts), _STRAYS[0])
    ]
    middles = np.array([shapely.LineString(piece.line).interpolate(0.5, normalized=True) for piece in found], object)
    walled_up = set(shapely.STRtree(walls).query(middles, "dwithin", THICKNESS)[0])
    return [piece for place, piece in enumerate(found) if place not in walled_up]


def pieces(walls: Segments, objects: Segments, gaps: list[Terrain]) -> tuple[tuple[Terrain, ...], list[Terrain]]:
    """The terrain, and what had to be left out: the smallest objects, and then doors. A wall or a window never is."""
    long_walls, outlines = _joined(walls), _joined(objects)
    windows = sum(piece.kind == "window" for piece in gaps)
    if len(long_walls) + len(gaps) > MOST_PIECES:  # pillars and trees are often drawn with the wall tool
        pillars = shapely.is_closed(long_walls) & (shapely.length(long_walls) < _PILLAR)
        long_walls, outlines = long_walls[~pillars], np.concatenate([outlines, long_walls[pillars]])
    for stray in _STRAYS:
        built = _simplified(long_walls, stray)
        things = sorted(_simplified(outlines, stray), key=lambda line: -shapely.LineString(line).convex_hull.area)
        if _count(built) > MOST_SEGMENTS:
            continue
        _refuse_scribbles(built)
        if len(built) + len(gaps) + len(things) > MOST_PIECES:
            built = min(built, list(_tours(built)), key=lambda lines: (_count(lines) > MOST_SEGMENTS, len(lines)))
        wanted = [*(evolve(WALL, line=tuple(line)) for line in built), *gaps]
        wanted += [evolve(_OBJECT, line=tuple(line)) for line in things]
        sizes = list(itertools.accumulate(len(piece.line or ()) - 1 for piece in wanted[:MOST_PIECES]))
        kept = bisect.bisect(sizes, MOST_SEGMENTS)
        if kept >= len(built) + windows and (kept == len(sizes) or stray == _STRAYS[-1]):
            _refuse_scribbles([list(piece.line or ()) for piece in wanted[:kept]])
            return tuple(wanted[:kept]), wanted[kept:]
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
