"""The terrain's shapes."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from skirmish.battle.packing.index import neighbours_together, pack_layer
from skirmish.battle.packing.long_walls import parts_of
from skirmish.engine.data import terrain as packed
from skirmish.engine.data.codes import NOBODY, Sight
from skirmish.engine.jit.structs import zeros
from skirmish.scenario.ground import Shape, ground_of, shape_of
from skirmish.scenario.heights import tiers_of
from skirmish.scenario.model import Table, Terrain


@lru_cache(maxsize=8)
def pack_terrain(table: Table, terrain: tuple[Terrain, ...]) -> packed.Terrain:
    ground, tiers = ground_of(table, terrain), tiers_of(terrain)
    pieces = [(n, piece) for n, piece in enumerate(terrain) if piece.effects[0] or piece.effects[1] != "clear"]
    hills = [piece for piece in terrain if piece.kind == "hill"]
    screens, solids = list[tuple[int, Shape]](), [part for solid in ground.solids for part in parts_of(solid)]
    for number, piece in pieces:
        is_plain_wall = piece.effects[1] == "blocks" and len(tiers[number]) == 1
        screens += [(number, part) for part in (parts_of(shape_of(piece)) if is_plain_wall else [shape_of(piece)])]
    outlines = ([part for _, part in screens], [*solids, *ground.deep], ground.difficult, list(map(shape_of, hills)))
    layered = [shape for layer in outlines for shape in layer]
    shapes, edges, vertices = _shapes(layered + [part for number, _ in pieces for _, part in tiers[number][1:]])
    shapes["raised"], spare, parts = NOBODY, len(layered), Counter(number for number, _ in screens)
    for place, (number, _) in enumerate(screens):
        cover, sight, _ = terrain[number].effects
        shapes[["piece", "cover", "sight", "is_part"]][place] = number, cover, Sight.named(sight), parts[number] > 1
        chain = [place, *range(spare, spare := spare + len(tiers[number]) - 1)]
        shapes["height"][chain], shapes["raised"][chain[:-1]] = [height for height, _ in tiers[number]], chain[1:]
    shapes["height"][len(layered) - len(hills) : len(layered)] = [hill.levels for hill in hills]
    shapes["overhangs"][len(screens) + len(solids) :] = True
    if len(solids) > len(ground.solids):
        true_corners = shapely.get_coordinates([shape.core for shape in (*ground.solids, *ground.deep)]) @ (1, 1j)
        vertices["on_seam"] = ~np.isin(vertices["x"] + 1j * vertices["y"], true_corners)
    layers, first = {}, 0
    for name, layer in zip(("screening", "barring", "slowing", "rising"), outlines, strict=True):
        own = shapes[first : first + len(layer)]
        own[:] = own[neighbours_together(np.column_stack([own["x"], own["y"]]))]
        layers[name] = pack_layer(own, first, own["sight"] != Sight.CLEAR if name == "screening" else ~own["overhangs"])
        first += len(layer)
    return packed.Terrain(shapes=shapes, edges=edges, vertices=vertices, **layers)


def pack_areas(outlines: Sequence[Shape]) -> packed.Terrain:
    shapes, edges, vertices = _shapes(outlines)
    return packed.Terrain(shapes=shapes, edges=edges, vertices=vertices)


def _shapes(outlines: Sequence[Shape]) -> tuple[Any, Any, Any]:
    shapes, cores = zeros(packed.Shape, len(outlines)), np.array([shape.core for shape in outlines], dtype=object)
    west, south, east, north = shapely.bounds(cores).T
    shapes["x"], shapes["y"], shapes["radius"] = (west + east) / 2, (south + north) / 2, [s.radius for s in outlines]
    shapes["half_width"], shapes["half_depth"] = np.array([east - west, north - south]) / 2 + shapes["radius"]
    parts, wholes = shapely.get_parts(shapely.orient_polygons(shapely.remove_repeated_points(cores)), return_index=True)
    rings, owners = shapely.get_rings(parts, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    starts = np.flatnonzero(ring[:-1] == ring[1:])
    (ax, ay), (bx, by), ring = points[starts].T, points[starts + 1].T, ring[starts]
    span = np.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
    out_x, out_y = (by - ay) / span, (ax - bx) / span

    places, vertices = np.arange(len(ring)), zeros(packed.Vertex, len(ring))
    before = np.where(places == ring.searchsorted(ring), ring.searchsorted(ring, "right"), places) - 1
    for field, values in zip(packed.Vertex.hints, (ax, ay, out_x[before], out_y[before], out_x, out_y), strict=False):
        vertices[field] = values
    firsts = wholes[owners][ring].searchsorted(np.arange(len(shapes) + 1))
    shapes["first_vertex"], shapes["end_vertex"] = firsts[:-1], firsts[1:]
    return shapes, _edges(shapes, (ax, ay, bx, by, out_x, out_y)), vertices


def _edges(shapes: Any, columns: Sequence[Any]) -> Any:
    """Share out each shape's sides among `Edges` of its own."""
    sides = shapes["end_vertex"] - shapes["first_vertex"]
    counts = -(-sides // packed.EDGES_ABREAST)
    shapes["end_edges"] = np.cumsum(counts)
    shapes["first_edges"] = shapes["end_edges"] - counts
    edges, spare = zeros(packed.Edges, counts.sum()), np.repeat(shapes["first_vertex"], counts)[:, None]
    edges["ax"] = edges["bx"] = columns[0][spare]
    edges["ay"] = edges["by"] = columns[1][spare]
    shifts = np.repeat(shapes["first_edges"] * packed.EDGES_ABREAST - shapes["first_vertex"], sides)
    slots = np.divmod(np.arange(len(shifts)) + shifts, packed.EDGES_ABREAST)
    for field, values in zip(packed.Edges.hints, columns, strict=True):
        edges[field][slots] = values
    return edges
