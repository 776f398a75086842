"""Building the tree that `engine/space/index.py` searches."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skirmish.engine.data.terrain import BOXES_ABREAST, FEW_GROUPS, Boxes, Layer
from skirmish.engine.jit.structs import zeros

_ROOMY = 0.004  # more than a single-precision number can be out by, and than a line of sight can graze by
_NO_BOX = -1e9


def neighbours_together(places: NDArray[np.float64]) -> NDArray[np.intp]:
    """An order for these x, y in which each group is compact: halve along the longer side, again and again."""
    if len(places) <= BOXES_ABREAST:
        return np.arange(len(places))
    order = np.argsort(places[:, np.ptp(places, axis=0).argmax()], kind="stable")
    halves = np.split(order, [math.ceil(len(places) / BOXES_ABREAST) // 2 * BOXES_ABREAST])
    return np.concatenate([half[neighbours_together(places[half])] for half in halves])


def pack_layer(shapes: Any, first: int, meets_trays: NDArray[np.bool_]) -> Layer:
    middles = np.column_stack([shapes["x"], shapes["y"]])
    halves = np.column_stack([shapes["half_width"], shapes["half_depth"]]) + _ROOMY
    regions = zeros(Boxes, 0)
    if len(shapes) > FEW_GROUPS * BOXES_ABREAST:
        starts = np.arange(0, len(shapes), BOXES_ABREAST)
        low, high = np.minimum.reduceat(middles - halves, starts), np.maximum.reduceat(middles + halves, starts)
        regions = _nodes((low + high) / 2, (high - low) / 2, np.maximum.reduceat(meets_trays, starts))
    return Layer(first=first, end=first + len(shapes), groups=_nodes(middles, halves, meets_trays), regions=regions)


def _nodes(middles: Any, halves: Any, meets_trays: Any) -> Any:
    nodes = zeros(Boxes, max(1, math.ceil(len(middles) / BOXES_ABREAST)))
    nodes["half_width"], slots = _NO_BOX, np.divmod(np.arange(len(middles)), BOXES_ABREAST)
    for field, values in zip(Boxes.hints, [*middles.T, *halves.T, meets_trays], strict=True):
        nodes[field][slots] = values
    return nodes
