"""What commanders know of a scenario, and the room that they work in. Each thread needs its own."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, cast

from skirmish.battle.packing.policy import VARIETY, fitted_networks
from skirmish.battle.packing.search import pack_search
from skirmish.battle.packing.tactics import pack_tactics
from skirmish.battle.packing.values import pack_values
from skirmish.engine.commanders.planner import Commander, Planner, SightMap
from skirmish.engine.commanders.weights import Weights
from skirmish.engine.data.game import Game
from skirmish.engine.jit.structs import Byte, zeros
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Scenario
from skirmish.words import suggestion

WeightChanges = Mapping[str, Mapping[str, float]]  # by force or unit, and then by weight

_HEAVIEST = 1e6
_SIGHT_MAP_SIZE = 1 << 24


def pack_planner(game: Game, scenario: Scenario) -> Planner:
    radii = [each.unit.radius for each in scenario.fielded()]
    divide = math.sqrt(min(radii) * max(radii)) if max(radii) > 1.5 * min(radii) else math.inf
    tray_classes = [int(radius > divide) for radius in radii]
    planner = Planner(
        values=pack_values(game, scenario, tray_classes),
        sight_map=_sight_map(game, radii, tray_classes),
        search=pack_search(game, radii),
    )
    walls = sum(piece.effects[1:] == ("blocks", "impassable") for piece in scenario.terrain)
    trust = float(
        not (planner.search.atlas.tangled and 2 * walls > len(scenario.terrain))
    )  # the networks were fitted on open tables
    planner.commanders[:] = [Commander.named(force.commander) for force in scenario.forces]
    planner.policy.networks, planner.policy.trusts[:] = cast(Any, fitted_networks()), [trust, trust]
    planner.policy.noises[:] = [VARIETY, VARIETY]
    set_weights(planner, scenario, {})
    return planner


def set_weights(planner: Planner, scenario: Scenario, changes: WeightChanges) -> None:
    """Give every unit the weights of its force's tactics, or the defaults, and then make the changes in order."""
    weights, fielded = pack_tactics(planner, scenario), scenario.fielded()
    for name, values in changes.items():
        side = scenario.side_of(name)
        units = scenario.named(name) if side is None else [each for each in fielded if each.side == side]
        if not units:
            raise SkirmishError(f"there is no force or unit `{name}`; {suggestion(name, [e.address for e in fielded])}")
        for key, value in values.items():
            if key not in Weights.defaults:
                raise SkirmishError(f"there is no weight `{key}`; {suggestion(key, Weights.defaults)}")
            if not abs(value) <= _HEAVIEST:
                raise SkirmishError(f"the weight `{key}` must be within {_HEAVIEST:,.0f} of 0, not {value}")
            weights[key][:, [fielded.index(each) for each in units]] = value


def _sight_map(game: Game, radii: Sequence[float], tray_classes: Sequence[int]) -> SightMap:
    """Trays are planned as small or large, on the finest grid that fits the map's memory."""
    grid = SightMap(classes=1 + max(tray_classes))
    for large in range(grid.classes):
        alike = [radius for radius, tray_class in zip(radii, tray_classes, strict=True) if tray_class == large]
        grid.radii[large] = math.fsum(alike) / len(alike)
    for per_inch in (4.0, 2.0, 1.0, 2 / 3, 0.5):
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
