"""What a batch keeps of its battles."""

from typing import Annotated

from skirmish.engine.data.game import Game
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.structs import Short, Struct, Word

MAP_SIDE = 48


class Outcome(Struct):
    """One finished battle."""

    winner: Short
    ending: Short
    rounds: Short
    timed_out: bool
    went_first: Short
    points: Annotated[list[int], 2]
    lost: Annotated[list[Short], 2]  # wounds
    living: Annotated[list[Short], 2]  # miniatures
    activations: Short
    survivors: Annotated[list[Word], 2]  # a bit for each of the force's units, as listed


class UnitTotals(Struct):
    survived: int
    dealt: int  # wounds
    taken: int
    pools: int  # attack, defence and melee
    capped: int  # those that the cap cut
    wasted: int  # the dice that it cut


class Totals(Struct):
    """Sums over a run of battles. The maps hold a square for each force, row by row from the south-west."""

    on: bool
    units: list[UnitTotals]
    deaths: list[int]  # of miniatures
    shots: list[int]
    specials: list[int]  # how often each acted, for each force


@kernel
def count_pool(game: Game, totals: Totals, unit: Unit, dice: int) -> None:
    if totals.on:
        own = totals.units[unit.number]
        own.pools += dice > 0
        own.capped += dice > game.cap
        own.wasted += max(0, dice - game.cap)


@kernel
def count_shot(game: Game, totals: Totals, shooter: Unit) -> None:
    if totals.on:
        totals.shots[_square(game, shooter)] += 1


@kernel
def count_harm(game: Game, totals: Totals, striker: Unit, target: Unit, wounds: int, fallen: int) -> None:
    if totals.on:
        totals.units[striker.number].dealt += wounds
        totals.units[target.number].taken += wounds
        totals.deaths[_square(game, target)] += fallen


@kernel
def _square(game: Game, unit: Unit) -> int:
    column, row = int(unit.x / game.width * MAP_SIDE), int(unit.y / game.depth * MAP_SIDE)
    return (unit.side * MAP_SIDE + row) * MAP_SIDE + column
