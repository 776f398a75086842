"""The event log, which a batch switches off."""

from skirmish.engine.data.records import World
from skirmish.engine.jit.compiling import kernel


@kernel
def log(world: World, kind: int, unit: int, a: int, b: int, c: int) -> None:
    if world.logging:
        row = world.rows[world.row_count]
        row.kind, row.unit, row.a, row.b, row.c = kind, unit, a, b, c
        world.row_count += 1


@kernel
def log_more(world: World, d: int, e: int, f: int, g: int) -> None:
    """Fill in the rest of the last row."""
    if world.logging:
        row = world.rows[world.row_count - 1]
        row.d, row.e, row.f, row.g = d, e, f, g


@kernel
def log_place(world: World, kind: int, unit: int, x: float, y: float) -> None:
    """Places are logged in ten-thousandths of an inch."""
    log(world, kind, unit, int(x * 10000 + 0.5), int(y * 10000 + 0.5), 0)
