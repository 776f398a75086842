"""Pieces of terrain of a usual size, for tables that are made by chance."""

from collections.abc import Sequence
from random import Random

import shapely

from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Point, Terrain


def usual_piece(kind: str, x: float, y: float, chance: Random) -> Terrain:
    x, y = round(2 * x) / 2, round(2 * y) / 2
    if kind == "hill":
        return Terrain(kind=kind, circle=(x, y, 3.5))
    if kind in ("wood", "marsh", "water", "rocks"):
        return Terrain(
            kind=kind, circle=(x, y, chance.choice((1.5, 2.0) if kind in ("rocks", "water") else (2.0, 2.5, 3.0)))
        )
    width, depth = (chance.choice((5.0, 6.0)), 0.5) if kind in ("wall", "hedge") else (chance.choice((4.0, 5.0)), 3.0)
    return Terrain(kind=kind, rect=(x - width / 2, y - depth / 2, width, depth), angle=chance.choice((0, 0, 15, 345)))


def has_room(piece: Terrain, others: Sequence[Terrain], keep_clear: Sequence[Point], lane: float) -> bool:
    """Pieces that bar the way stand `lane` apart, so that every tray can get everywhere."""

    def bars(each: Terrain) -> bool:
        return each.effects[2] in ("impassable", "deep")

    shape = shape_of(piece).grown()
    if bars(piece) and any(shape.distance(shapely.Point(at)) < 3 for at in keep_clear):
        return False
    return all(
        shape.distance(shape_of(other).grown()) >= (lane if bars(piece) and bars(other) else 1) for other in others
    )
