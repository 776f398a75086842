"""The terrain's shapes, and their index."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np
import shapely

from skirmish.engine.data import terrain as packed
from skirmish.engine.data.codes import Sight
from skirmish.engine.jit.primitives import BITS
from skirmish.engine.jit.structs import zeros
from skirmish.engine.space.index import SLOPES, STRIPS
from skirmish.scenario.ground import Shape, ground_of, shape_of
from skirmish.scenario.model import Table, Terrain


@lru_cache(maxsize=8)
def pack_terrain(table: Table, terrain: tuple[Terrain, ...]) -> packed.Terrain:
    ground = ground_of(table, terrain)
    pieces = [(n, piece) for n, piece in enumerate(terrain) if piece.effects[0] or piece.effects[1] != "clear"]
    layers = [shape_of(piece) for _, piece in pieces], [*ground.solids, *ground.deep], ground.difficult
    shapes, edges = _shapes([shape for layer in layers for shape in layer])
    for place, (number, piece) in enumerate(pieces):
        shapes[["piece", "cover", "sight"]][place] = number, piece.effects[0], Sight.named(piece.effects[1])
    shapes["overhangs"][len(pieces) + len(ground.solids) :] = True
    ends = np.cumsum([len(layer) for layer in layers]).tolist()
    screening, barring, slowing = (_layer(table, layer, end) for layer, end in zip(layers, ends, strict=True))
    return packed.Terrain(shapes=shapes, edges=edges, screening=screening, barring=barring, slowing=slowing)


def _cores(shapes: Sequence[Shape]) -> Any:
    return np.array([shape.core for shape in shapes], dtype=object)


def _shapes(outlines: Sequence[Shape]) -> tuple[Any, Any]:
    shapes, cores = zeros(packed.Shape, len(outlines)), _cores(outlines)
    west, south, east, north = shapely.bounds(cores).T
    shapes["x"], shapes["y"], shapes["radius"] = (west + east) / 2, (south + north) / 2, [s.radius for s in outlines]
    shapes["half_width"], shapes["half_depth"] = np.array([east - west, north - south]) / 2 + shapes["radius"]
    rings, owners = shapely.get_rings(shapely.orient_polygons(shapely.remove_repeated_points(cores)), return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    starts = np.flatnonzero(ring[:-1] == ring[1:])
    edges, ring = zeros(packed.Edge, len(starts)), ring[starts]
    (ax, ay), (bx, by) = points[starts].T, points[starts + 1].T
    span = np.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
    edges["ax"], edges["ay"], edges["bx"], edges["by"] = ax, ay, bx, by
    edges["out_x"], edges["out_y"] = (by - ay) / span, (ax - bx) / span
    places, first, end = np.arange(len(ring)), ring.searchsorted(ring), ring.searchsorted(ring, "right")
    edges["before"] = np.where(places == first, end, places) - 1
    firsts = owners[ring].searchsorted(np.arange(len(shapes) + 1))
    shapes["first_edge"], shapes["end_edge"] = firsts[:-1], firsts[1:]
    return shapes, edges


def _layer(table: Table, shapes: Sequence[Shape], end: int) -> packed.Layer:
    """Build the sets that `engine/space/index.py` describes."""
    layer = packed.Layer(first=end - len(shapes), end=end, words=-(-len(shapes) // BITS))
    layer.middle_x, layer.middle_y = table.width / 2, table.depth / 2
    layer.strips_per_inch = STRIPS / (table.width + table.depth)
    if not shapes:
        return layer
    points, owners = shapely.get_coordinates(_cores(shapes), return_index=True)
    (x, y), places = (points - (layer.middle_x, layer.middle_y)).T, np.arange(len(shapes))
    slopes, starts = np.arange(-SLOPES, SLOPES + 1)[:, None] / SLOPES, owners.searchsorted(places)
    offsets = np.vstack([y - slopes * x, x - slopes * y])
    rims = np.tile(np.sqrt(1 + slopes * slopes), (2, 1)) * [shape.radius for shape in shapes]

    def sets(extremes: Any) -> Any:
        strips = np.clip(extremes * layer.strips_per_inch + STRIPS / 2, 0, STRIPS - 1).astype(int)
        marked = np.zeros((len(offsets), STRIPS, layer.words), np.int64)
        bits = np.broadcast_to(1 << places % BITS, strips.shape)
        np.bitwise_or.at(marked, (np.arange(len(offsets))[:, None], strips, places // BITS), bits)
        return marked

    layer.begun = cast(Any, np.bitwise_or.accumulate(sets(np.minimum.reduceat(offsets, starts, 1) - rims), 1))
    last_strips = sets(np.maximum.reduceat(offsets, starts, 1) + rims)
    layer.unfinished = cast(Any, np.bitwise_or.accumulate(last_strips[:, ::-1], 1)[:, ::-1].copy())
    return layer
