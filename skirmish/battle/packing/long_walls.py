"""Cutting a winding wall into parts, so that a line is tested only against those that are near it."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.scenario.ground import Shape

_MOST_CORNERS = 16
_CLEAR = 0.002  # a cut keeps this far from every corner


@lru_cache(maxsize=512)
def parts_of(shape: Shape) -> list[Shape]:
    """Together they cover just what the shape does."""
    parts, waiting = [], [shape.core]
    while waiting:
        halves = _halves(whole := waiting.pop())
        waiting += halves
        if not halves:
            parts.append(Shape(whole, shape.radius))
    return parts


def _halves(whole: BaseGeometry) -> list[BaseGeometry]:
    """What lies on either side of a cut across the middle of its corners. None if that would not help."""
    corners = shapely.get_coordinates(whole)
    if len(corners) <= _MOST_CORNERS + 1 or not whole.is_valid:
        return []
    axis = int(np.ptp(corners, axis=0).argmax())
    along = np.sort(corners[:, axis])
    places = np.flatnonzero(np.diff(along) > 2 * _CLEAR)
    if not len(places):
        return []
    place = places[abs(places + 1 - len(along) / 2).argmin()]
    low, high = np.add([whole.bounds] * 2, (-1, -1, 1, 1))
    low[2 + axis] = high[axis] = (along[place] + along[place + 1]) / 2
    halves = shapely.get_parts(shapely.intersection(whole, [shapely.box(*low), shapely.box(*high)]))
    halves = halves[shapely.area(halves) > 0]
    return list(halves) if len(halves) > 1 and shapely.get_num_coordinates(halves).max() <= len(corners) + 4 else []
