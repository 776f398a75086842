"""Which trays are too wide for a map's doors."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from skirmish.scenario.files.maps.floor import ELBOW_ROOM
from skirmish.scenario.files.maps.walls import JAMB, THICKNESS
from skirmish.scenario.ground import ground_of
from skirmish.scenario.model import LONGEST_SIDE, Scenario
from skirmish.words import count, inches, listing

_CRACK = 0.1  # a door that is any narrower is blocked on purpose


def door_warnings(scenario: Scenario, doors: Any, square: float) -> Iterator[str]:
    widths = _widths(scenario, doors)
    trays = {
        f"{force.name}.{unit.name}": 2 * unit.radius
        for force in scenario.forces
        for unit in force.units
        if unit.count and unit.move and not unit.flies and (widths < 2 * unit.radius).any()
    }
    if not trays:
        return
    widest, narrowest = max(trays.values()), widths.min()
    names = [f"{name} ({inches(tray)})" for name, tray in sorted(trays.items(), key=lambda each: -each[1])]
    names = names if len(names) <= 4 else [*names[:3], count(len(names) - 3, "other")]
    # Neither a wall's thickness nor what was taken off a jamb grows with the square.
    needed, gap = widest + 2 * ELBOW_ROOM, narrowest + 2 * ELBOW_ROOM
    growth = max(needed / (gap - 2 * JAMB), (needed + THICKNESS) / (gap + THICKNESS))
    enough, table = math.ceil(4 * square * growth) / 4, scenario.table
    cure = "use smaller bases or fewer miniatures in a unit"
    if enough / square * max(table.width, table.depth) <= LONGEST_SIDE:
        cure += f", or make it again with --square {enough:g}"
    yield (
        f"the {'tray' if len(trays) == 1 else 'trays'} of {listing(names, 'and')} cannot pass "
        f"{'up to ' * (len(set(trays.values())) > 1)}{(widths < widest).sum()} of the map's "
        f"{count(len(widths), 'door')}, the narrowest taking {inches(math.floor(100 * narrowest) / 100)}; {cure}"
    )


def _widths(scenario: Scenario, doors: Any) -> Any:
    """The widest tray that can pass each doorway. A double door has room for one across both halves."""
    solids = [shape.grown() for shape in ground_of(scenario.table, scenario.terrain).solids]
    if not (solids and len(doors)):
        return np.zeros(0)
    places = shapely.line_interpolate_point(doors[:, None], np.linspace(0, 1, 41), normalized=True)
    _, gaps = shapely.STRtree(solids).query_nearest(places.ravel(), return_distance=True, all_matches=False)
    widths = 2 * (gaps.reshape(places.shape).max(axis=1) - ELBOW_ROOM)
    return widths[widths > _CRACK]
