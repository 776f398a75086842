"""A quick, rough answer to "would they see each other from there?", for weighing places to stand.

An entry depends only on its two cells, never on which battle asked first, so play does not depend on how
battles are shared among workers. Real shots always use exact geometry.
"""

import math

from skirmish.engine.commanders.planner import Planner, SightMap
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.sight import look

_FILLED, SEEN = 128, 64


@kernel
def _steps(inches: float, side: float, per_inch: float) -> int:
    """From the middle. A place off the table counts as its edge, so that no entry falls outside the map."""
    offset = smaller(side, larger(0.0, inches)) - side / 2
    return int(offset * per_inch + math.copysign(0.500001, offset))


@kernel
def cell_at(game: Game, grid: SightMap, x: float, y: float) -> int:
    """Cells are counted out from the table's centre, so mirrored places get mirrored cells."""
    column, row = _steps(x, game.width, grid.per_inch), _steps(y, game.depth, grid.per_inch)
    return grid.middle + row * grid.columns + column


@kernel
def sight_row(game: Game, planner: Planner, unit: Unit, enemy: Unit) -> int:
    """Where the entries for looking at this enemy start. Add the cell that the unit looks from."""
    return _row(planner, unit, enemy, cell_at(game, planner.sight_map, enemy.x, enemy.y))


@kernel
def _row(planner: Planner, unit: Unit, enemy: Unit, enemy_cell: int) -> int:
    grid, values = planner.sight_map, planner.values.units
    trays = values[unit.number].tray_class * grid.classes + values[enemy.number].tray_class
    return (trays * grid.cells + enemy_cell) * grid.cells


@kernel
def _snapped(inches: float, side: float, grid: SightMap) -> float:
    return side / 2 + _steps(inches, side, grid.per_inch) / grid.per_inch


@kernel
def entry_for(game: Game, planner: Planner, place: int, unit: Unit, x: float, y: float, enemy: Unit) -> int:
    """The entry at this place in the map, which is for the unit at x, y and this enemy."""
    return planner.sight_map.entries[place] or _survey(game, planner, unit, x, y, enemy)


@routine
def _survey(game: Game, planner: Planner, unit: Unit, x: float, y: float, enemy: Unit) -> int:
    grid, values = planner.sight_map, planner.values.units
    ax, ay, a_radius, bx, by, b_radius = x, y, unit.radius, enemy.x, enemy.y, enemy.radius
    if grid.cells:
        ax, ay = _snapped(ax, game.width, grid), _snapped(ay, game.depth, grid)
        bx, by = _snapped(bx, game.width, grid), _snapped(by, game.depth, grid)
        a_radius, b_radius = grid.radii[values[unit.number].tray_class], grid.radii[values[enemy.number].tray_class]
    sighting = look(game, ax, ay, a_radius, bx, by, b_radius)
    entry = _entry(sighting.seen, sighting.cover, sighting.cover_back)
    if grid.cells:
        own, theirs = cell_at(game, grid, x, y), cell_at(game, grid, enemy.x, enemy.y)
        if own != theirs:  # sight is mutual, so the way back comes free
            back = _entry(sighting.seen, sighting.cover_back, sighting.cover)
            grid.entries[_row(planner, enemy, unit, own) + theirs] = back
        grid.entries[_row(planner, unit, enemy, theirs) + own] = entry
    return entry


@kernel
def _entry(seen: bool, cover: int, cover_back: int) -> int:
    return _FILLED | (SEEN | min(cover, 7) | min(cover_back, 7) << 3 if seen else 0)


@kernel
def their_cover(entry: int) -> int:
    return entry & 7


@kernel
def own_cover(entry: int) -> int:
    return entry >> 3 & 7
