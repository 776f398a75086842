"""How high each piece of terrain stands, counting the ground under it."""

from collections.abc import Sequence

import shapely

from skirmish.scenario.ground import Shape, shape_of
from skirmish.scenario.model import Terrain

_SLIVER = 1e-6  # square inches: a piece that only touches a hill is not on it

Tier = tuple[int, Shape]


def tiers_of(terrain: Sequence[Terrain]) -> list[list[Tier]]:
    """For each piece, its height and outline; and then those of each smaller part that stands on higher ground."""
    hills = [(piece.levels, shape_of(piece).grown()) for piece in terrain if piece.kind == "hill"]
    levels = sorted({level for level, _ in hills})
    uplands = {level: shapely.union_all([top for own, top in hills if own >= level]) for level in levels}
    found = []
    for piece in terrain:
        tiers = [(piece.levels, shape_of(piece))]
        for level, upland in uplands.items() if piece.kind != "hill" else ():
            outline = tiers[-1][1].grown()
            parts = [part for part in shapely.get_parts(outline.intersection(upland)) if part.area > _SLIVER]
            if outline.difference(upland).area <= _SLIVER and parts:
                tiers[-1] = piece.levels + level, tiers[-1][1]
            elif parts:
                tiers.append((piece.levels + level, Shape(shapely.MultiPolygon(parts))))
        found.append(tiers)
    return found
