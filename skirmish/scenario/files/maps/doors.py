"""Which trays are too wide for a map's doors."""

import math
from typing import Any

import numpy as np
import shapely

from skirmish.scenario.files.maps.floor import ELBOW_ROOM
from skirmish.scenario.files.maps.walls import JAMB, THICKNESS
from skirmish.scenario.ground import ground_of
from skirmish.scenario.model import Scenario
from skirmish.words import count, inches, listing

_SLIT = 0.45  # squares: a door that is any narrower is blocked on purpose


def too_wide(scenario: Scenario, doors: Any, square: float) -> tuple[str, float] | None:
    """If some trays cannot pass a door: which, and the size of square at which all could."""
    widths = _widths(scenario, doors)
    widths = widths[widths > _SLIT * square]
    trays = {
        f"{force.name}.{unit.name}": 2 * unit.radius
        for force in scenario.forces
        for unit in force.units
        if unit.count and unit.move and not unit.flies and (widths < 2 * unit.radius).any()
    }
    if not trays:
        return None
    widest, narrowest = max(trays.values()), widths.min()
    names = [f"{name} ({inches(tray)})" for name, tray in sorted(trays.items(), key=lambda each: -each[1])]
    names = names if len(names) <= 4 else [*names[:3], count(len(names) - 3, "other")]
    # Neither a wall's thickness nor what was taken off a jamb grows with the square.
    needed, gap = widest + 2 * ELBOW_ROOM, narrowest + 2 * ELBOW_ROOM
    growth = max(needed / max(0.01, gap - 2 * JAMB), (needed + THICKNESS) / (gap + THICKNESS))
    trouble = (
        f"the {'tray' if len(trays) == 1 else 'trays'} of {listing(names, 'and')} cannot pass "
        f"{'up to ' if len(set(trays.values())) > 1 else ''}{(widths < widest).sum()} of the map's "
        f"{count(len(widths), 'door')}, the narrowest taking {inches(math.floor(100 * narrowest) / 100)}"
    )
    return trouble, square * growth


def _widths(scenario: Scenario, doors: Any) -> Any:
    """The widest tray that can pass each doorway. A double door has room for one across both halves."""
    solids = [shape.grown() for shape in ground_of(scenario.table, scenario.terrain).solids]
    if not (solids and len(doors)):
        return np.zeros(0)
    places = shapely.line_interpolate_point(doors[:, None], np.linspace(0, 1, 41), normalized=True)
    _, gaps = shapely.STRtree(solids).query_nearest(places.ravel(), return_distance=True, all_matches=False)
    return 2 * (gaps.reshape(places.shape).max(axis=1) - ELBOW_ROOM)
