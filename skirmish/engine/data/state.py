"""All that changes in a battle. Fields that `Position` also has go by the same names, and are restored by them."""

from typing import Annotated

from skirmish.engine.data.codes import Ending, Status
from skirmish.engine.data.stats import Bonus, Changes, Stats
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import RUN
from skirmish.engine.jit.primitives import copy_bytes
from skirmish.engine.jit.structs import Byte, Ref, Short, Struct, Word, size_of
from skirmish.limits import (
    MOST_COUNTERS,
    MOST_MINIATURES,
    MOST_OBJECTIVES,
    MOST_SPECIALS,
    MOST_TRIGGERS,
    MOST_UNITS,
    MOST_WEAPONS,
)

ALL_UNITS = 2 * MOST_UNITS


class Unit(Struct):
    x: float
    y: float
    radius: float  # this and the next three never change, but are wanted wherever a unit is
    number: int
    side: int
    stats: Ref[Stats]
    status: Status
    fear: int
    acted: bool
    was_hit: bool  # this round
    hidden: bool
    held_up: bool  # a reserve that was due, and found no room
    carrying: int  # loot, or NOBODY
    ammo: Annotated[list[Byte], MOST_WEAPONS]  # stays at 1 where there is no limit
    wounds: Annotated[list[Byte], MOST_MINIATURES + RUN]  # so that a run can start at any of them
    order: Annotated[list[Byte], MOST_MINIATURES]  # a player's choice of who rolls first; all 0 if there is none
    # `recount` works these out from the rest.
    living: int
    wounds_left: int
    contacts: int  # enemies touching it
    firepower: int  # the most dice of any weapon that can still shoot
    reach: float  # and the longest range
    move: float
    charge_move: float
    going: int  # which of the game's `grounds` it moves over
    bonus: Bonus  # from friends' auras
    changes: Changes
    has: int  # the specials that it holds, and those that the ground lends it
    ground: int  # a bit for each place that it is in
    by_cover: bool  # as last looked for, at the next two
    looked_x: float
    looked_y: float
    # These matter only to specials.
    held: int
    moved: bool  # this round
    called: bool
    owed: float  # inches of a free move
    until: Annotated[list[Short], MOST_SPECIALS]  # the last round of each that it holds for a time
    used: Annotated[list[Byte], MOST_SPECIALS]
    # And these only within an activation.
    charging: bool
    falling: bool
    screened: int  # 1 if it has cover from the shot in hand, -1 if it has none
    struck_by: int


class Side(Struct):
    points: int  # hundredths
    passes: int
    # `recount` works these out from the units.
    on_table: int
    waiting: int  # units yet to act this round
    exited: int
    reserves: int
    vital_lost: bool


class Marker(Struct):
    """Where an objective is. Only loot ever moves."""

    x: float
    y: float
    taken: bool
    used_up: bool


class State(Struct):
    key: Word  # stands for the seed and the battle's number
    activations: int
    round: int
    to_act: int
    went_first: int  # in round one
    last_hit_round: int
    ending: Ending
    winner: int
    timed_out: bool
    unit_count: int
    mover: int  # the unit that is to take its free move, or NOBODY
    then: int  # the force that acts after that, or NOBODY while the round is closing
    counters: Annotated[list[Short], MOST_COUNTERS]
    fired: Annotated[list[Byte], MOST_TRIGGERS]
    # These matter only within an activation.
    steps: int  # that specials have taken
    opening: bool  # the round is
    called_off: bool
    decreed: int  # a bit for each force that a special has said wins
    sides: Annotated[list[Side], 2]
    markers: Annotated[list[Marker], MOST_OBJECTIVES]
    units: Annotated[list[Unit], ALL_UNITS]  # last, so that a copy can stop where the units do


_UNIT_SIZE = size_of(Unit)
_SIZE_WITHOUT_UNITS = size_of(State) - ALL_UNITS * _UNIT_SIZE


@kernel
def copy_state(source: State, copy: State) -> None:
    copy_bytes(source, copy, _SIZE_WITHOUT_UNITS + source.unit_count * _UNIT_SIZE)
