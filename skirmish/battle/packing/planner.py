"""What commanders know of a scenario, and the room that they work in. Each thread needs its own."""

import math
from collections.abc import Sequence

from skirmish.battle.packing.policy import pack_policy
from skirmish.battle.packing.search import pack_search
from skirmish.battle.packing.values import pack_values
from skirmish.engine.commanders.planner import Commander, Duel, Planner, SightMap
from skirmish.engine.data.game import Game
from skirmish.engine.jit.structs import Byte, zeros
from skirmish.scenario.model import Scenario

_SIGHT_MAP_SIZE = 1 << 24
_FEW = 4  # units, with which exact sight is cheap enough


def pack_planner(game: Game, scenario: Scenario) -> Planner:
    radii = [each.unit.radius for each in scenario.fielded()]
    divide = math.sqrt(min(radii) * max(radii)) if max(radii) > 1.5 * min(radii) else math.inf
    tray_classes = [int(radius > divide) for radius in radii]
    planner = Planner(
        values=pack_values(game, scenario, tray_classes),
        sight_map=_sight_map(game, radii, tray_classes),
        search=pack_search(game, radii),
        duels=zeros(Duel, len(radii) ** 2),
    )
    planner.commanders[:] = [Commander.named(force.commander) for force in scenario.forces]
    pack_policy(planner.policy, scenario)
    return planner


def _sight_map(game: Game, radii: Sequence[float], tray_classes: Sequence[int]) -> SightMap:
    """Trays are planned as small or large, on the finest grid that fits the map's memory."""
    grid = SightMap(classes=1 + max(tray_classes))
    for large in range(grid.classes):
        alike = [radius for radius, tray_class in zip(radii, tray_classes, strict=True) if tray_class == large]
        grid.radii[large] = math.fsum(alike) / len(alike)
    for per_inch in (4.0, 2.0, 1.0, 2 / 3, 0.5) if len(radii) > _FEW else ():
        columns, rows = (2 * int(side / 2 * per_inch + 0.501) + 1 for side in (game.width, game.depth))
        if (grid.classes * columns * rows) ** 2 <= _SIGHT_MAP_SIZE and (per_inch < 1 or columns * rows < 1000):
            grid.per_inch, grid.columns, grid.cells, grid.middle = (
                per_inch,
                columns,
                columns * rows,
                columns * rows // 2,
            )
            break
    grid.entries = zeros(Byte, max(1, grid.classes * grid.cells) ** 2)
    return grid
