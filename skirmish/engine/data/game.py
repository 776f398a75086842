"""The scenario, as the engine reads it. Nothing here changes in a battle.

Fields marked "hundredths" are whole hundredths of an inch or of a point.
"""

from typing import Annotated

from skirmish.engine.data.codes import Support, TableEdge
from skirmish.engine.data.specials import Book
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.data.stats import Area, Stats
from skirmish.engine.data.terrain import Terrain
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.structs import Constant, Ref


class Objective(Constant):
    x: float
    y: float
    radius: float  # rounded down to a whole hundredth
    zone: Area  # if it has any shapes, a tray must touch that instead
    number: int
    from_round: int
    points: int  # hundredths
    is_hold: bool
    is_exit: bool
    is_loot: bool
    at_end: bool
    open_to_side: Annotated[list[bool], 2]
    open_to: Annotated[list[bool], ALL_UNITS]


class Force(Constant):
    first_unit: int
    end_unit: int
    edge: TableEdge
    camp_x: float  # the middle of where it starts
    camp_y: float
    has_vital: bool
    breaks_at: float  # over 1 if it never breaks


class Game(Constant):
    width: float
    depth: float
    cap: int
    best_cover: bool
    hits_by_face: bool
    passes: bool
    support: Support
    has_auras: bool
    has_loot: bool
    has_specials: bool
    round_limit: int
    to_the_finish: bool
    first: int  # the force that starts, or NOBODY
    random_deployment: bool
    chosen_deployment: bool
    forces: Annotated[list[Force], 2]
    units: list[Stats]
    objectives: list[Objective]
    terrain: Terrain
    grounds: list[Terrain]  # the same, as it is to units that ignore each choice of pieces
    areas: Terrain  # shapes for zones and places, in no layer
    book: Book
    opening: Ref[State]  # before deployment's dice


@kernel
def units_of(game: Game, side: int) -> range:
    return range(game.forces[side].first_unit, game.forces[side].end_unit)


@kernel
def enemies_of(game: Game, unit: Unit) -> range:
    return units_of(game, 1 - unit.side)


@kernel
def force_of(game: Game, unit: Unit) -> range:
    return units_of(game, unit.side)
