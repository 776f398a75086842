"""The ground of a map that is meant to be walked on, and how far it is from one place on it to another."""

import heapq
import math
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.scenario.files.maps.picture import Picture
from skirmish.scenario.ground import Ground
from skirmish.scenario.model import Table

ELBOW_ROOM = 0.008  # a commander finds no way through a gap that is any tighter on the tray
_TILES = 48  # along the longer side


def parts_for(ground: Ground, radius: float) -> list[BaseGeometry]:
    """Where a tray's centre may be, in parts between which it cannot walk."""
    return [part for part in shapely.get_parts(ground.standing_room(radius + ELBOW_ROOM)) if part.area]


def detail_at(picture: Picture | None, table: Table, places: Any) -> Any:
    """How much is drawn at each x, y. It is 0 in the blank that surrounds a dungeon."""
    if picture is None:
        return np.zeros(len(places))
    rows, columns = picture.detail.shape
    row, column = (1 - places[:, 1] / table.depth) * rows, places[:, 0] / table.width * columns
    return picture.detail[row.astype(int).clip(0, rows - 1), column.astype(int).clip(0, columns - 1)].astype(float)


def floors(ground: Ground, radius: float, doors: Any, picture: Picture | None) -> list[BaseGeometry]:
    """The likeliest first. The largest is often the solid rock round a dungeon, which has no doors and little drawn."""
    table, doorways = ground.table, shapely.STRtree(doors)
    across = (np.arange(_TILES) + 0.5) / _TILES
    places = np.array([(x * table.width, y * table.depth) for x in across for y in across])
    detail = detail_at(picture, table, places)

    def likelihood(part: BaseGeometry) -> float:
        drawn = detail[shapely.contains_xy(part, places)]
        openings = len(doorways.query(part, "intersects"))
        return float(part.area * (1 + (drawn.mean() if len(drawn) else 0)) * (1 + 4 * openings))

    return sorted(parts_for(ground, radius), key=likelihood, reverse=True)


class Tiles:
    """Connected ground, cut up by a grid. A walk goes from tile to tile, and so round the walls."""

    def __init__(self, ground: BaseGeometry) -> None:
        west, south, east, north = ground.bounds
        side = max(east - west, north - south, _TILES / 2) / _TILES
        columns = [shapely.box(x, south, x + side, north) for x in np.arange(west, east, side)]
        rows = [shapely.box(west, y, east, y + side) for y in np.arange(south, north, side)]
        strips = shapely.intersection(ground, columns)
        parts = shapely.get_parts(shapely.intersection(strips[:, None], rows).ravel())
        parts = parts[shapely.area(parts) > 0]
        self.areas = shapely.area(parts)
        self.places = shapely.get_coordinates(shapely.point_on_surface(parts))
        self._steps: list[list[tuple[int, float]]] = [[] for _ in parts]
        starts, ends = shapely.STRtree(parts).query(parts, "dwithin", 1e-6)
        lengths = np.hypot(*(self.places[starts] - self.places[ends]).T)
        for start, end, length in zip(starts.tolist(), ends.tolist(), lengths.tolist(), strict=True):
            self._steps[start].append((end, length))

    def walks_from(self, start: int) -> Any:
        """The inches to each tile."""
        walks, waiting = [math.inf] * len(self.places), [(0.0, start)]
        while waiting:
            walk, tile = heapq.heappop(waiting)
            if walk < walks[tile]:
                walks[tile] = walk
                for other, step in self._steps[tile]:
                    if walk + step < walks[other]:
                        heapq.heappush(waiting, (walk + step, other))
        return np.array(walks)
