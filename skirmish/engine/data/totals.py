"""What a batch counts as its battles are fought. No rule reads these."""

from skirmish.engine.data.records import MAP_SIDE, Unit, World
from skirmish.engine.jit.compiling import kernel


@kernel
def count_pool(world: World, unit: Unit, dice: int) -> None:
    if world.counting:
        totals = world.totals.units[unit.number]
        totals.pools += dice > 0
        totals.capped += dice > world.cap
        totals.wasted += max(0, dice - world.cap)


@kernel
def count_shot(world: World, shooter: Unit) -> None:
    if world.counting:
        world.totals.shots[_square(world, shooter)] += 1


@kernel
def count_harm(world: World, striker: Unit, target: Unit, wounds: int, fallen: int) -> None:
    if world.counting:
        world.totals.units[striker.number].dealt += wounds
        world.totals.units[target.number].taken += wounds
        world.totals.deaths[_square(world, target)] += fallen


@kernel
def _square(world: World, unit: Unit) -> int:
    column, row = int(unit.x / world.width * MAP_SIDE), int(unit.y / world.depth * MAP_SIDE)
    return (unit.side * MAP_SIDE + row) * MAP_SIDE + column
