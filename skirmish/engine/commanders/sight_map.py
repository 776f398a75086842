"""A quick, rough answer to "would they see each other from there?", for weighing places to stand.

An entry depends only on its two cells, never on which battle asked first, so play does not depend on how
battles are shared among workers. Real shots always use exact geometry.
"""

import math

from skirmish.engine.data.records import SightMap, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.space.sight import look

_FILLED, SEEN = 128, 64


@kernel
def _steps(offset: float, per_inch: float) -> int:
    return int(offset * per_inch + math.copysign(0.500001, offset))


@kernel
def cell_at(world: World, x: float, y: float) -> int:
    """Cells are counted out from the table's centre, so mirrored places get mirrored cells."""
    grid = world.sight_map
    column, row = _steps(x - world.width / 2, grid.per_inch), _steps(y - world.depth / 2, grid.per_inch)
    return grid.middle + row * grid.columns + column if grid.cells else 0


@kernel
def sight_row(grid: SightMap, unit: Unit, enemy: Unit, enemy_cell: int) -> int:
    return ((unit.tray_class * grid.classes + enemy.tray_class) * grid.cells + enemy_cell) * grid.cells


@routine
def survey(world: World, unit: Unit, x: float, y: float, enemy: Unit, row: int) -> int:
    """Work out, and keep, the entry for the unit at x, y and this enemy."""
    grid = world.sight_map
    if grid.cells == 0:
        look(world, x, y, unit.radius, enemy.x, enemy.y, enemy.radius)
    else:
        middle_x, middle_y = world.width / 2, world.depth / 2
        ax = middle_x + _steps(x - middle_x, grid.per_inch) / grid.per_inch
        ay = middle_y + _steps(y - middle_y, grid.per_inch) / grid.per_inch
        bx = middle_x + _steps(enemy.x - middle_x, grid.per_inch) / grid.per_inch
        by = middle_y + _steps(enemy.y - middle_y, grid.per_inch) / grid.per_inch
        look(world, ax, ay, grid.radii[unit.tray_class], bx, by, grid.radii[enemy.tray_class])
    sighting = world.sighting
    entry = _FILLED | (SEEN | min(sighting.cover, 7) | min(sighting.cover_back, 7) << 3 if sighting.seen else 0)
    if grid.cells:
        grid.entries[row + cell_at(world, x, y)] = entry
    return entry


@kernel
def their_cover(entry: int) -> int:
    return entry & 7


@kernel
def own_cover(entry: int) -> int:
    return entry >> 3 & 7
