"""Pools of dice. A pool is one integer that holds a count for each face, so six faces are worked at once."""

from itertools import product

import numpy as np

from skirmish.engine.data.codes import Roll
from skirmish.engine.data.events import LANE
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import Lanes
from skirmish.engine.jit.primitives import wrap
from skirmish.engine.jit.structs import Byte, Struct
from skirmish.engine.rules.streams import Stream, coming_bits, random_bits
from skirmish.limits import HIGHEST_CAP

_ONES = sum(1 << LANE * face for face in range(6))
_CARRIES = _ONES << 4
_FRACTION_BITS = 52  # fifteen dice use 39 of them
_HANDFUL = 4  # five would overflow a word
_WAYS = 6 ** np.arange(_HANDFUL + 1, dtype=np.int64)
_FIRST_WAY = np.cumsum(_WAYS) - _WAYS
# The pool for each way that a handful of up to four dice can fall
_POOLS = np.array(
    [
        sum(1 << LANE * face for face in faces)
        for dice in range(_HANDFUL + 1)
        for faces in product(range(6), repeat=dice)
    ],
    np.int32,
)


class Dice(Struct):
    stream: Stream
    by_hand: bool  # take faces from `supplied`, not from the stream
    supplied: list[Byte]
    used: int
    wanted: int  # dice in the first roll that `supplied` could not cover
    wanted_for: Roll
    wanted_by: int
    wanted_miniature: int


@kernel
def roll_pool(dice: Dice, count: int, purpose: Roll, unit: int, miniature: int) -> int:
    """Roll up to 15 dice. The last three arguments say whose roll it is, for when a player must make it."""
    if dice.by_hand:
        return _supplied_pool(dice, count, purpose, unit, miniature)
    # The dice are the base-six digits of a random fraction. It has no sign, which spares the tables a check.
    pool, fraction = 0, wrap(random_bits(dice.stream) >> 60 - _FRACTION_BITS)
    for _ in range((HIGHEST_CAP - 1) // _HANDFUL):
        if count <= _HANDFUL:
            break
        fraction = wrap(fraction * wrap(6**_HANDFUL))
        pool += int(_POOLS[wrap(int(_FIRST_WAY[_HANDFUL])) + (fraction >> _FRACTION_BITS)])
        fraction, count = fraction & wrap((1 << _FRACTION_BITS) - 1), count - _HANDFUL
    fraction = wrap(fraction * wrap(int(_WAYS[wrap(count)])))
    return pool + int(_POOLS[wrap(int(_FIRST_WAY[wrap(count)])) + (fraction >> _FRACTION_BITS)])


@kernel
def coming_pools(dice: Dice, count: int) -> Lanes:
    """What the next few calls of `roll_pool` would take from the stream, side by side."""
    fraction = coming_bits(dice.stream) >> 60 - _FRACTION_BITS
    pools = fraction & 0
    for die in range(HIGHEST_CAP):  # a fixed count unrolls well
        if die >= count:
            break
        fraction = (fraction & (1 << _FRACTION_BITS) - 1) * 6
        pools = pools + (1 << (fraction >> _FRACTION_BITS) * LANE)
    return pools


@routine
def _supplied_pool(dice: Dice, count: int, purpose: Roll, unit: int, miniature: int) -> int:
    if dice.wanted == 0 and dice.used + count > len(dice.supplied):
        dice.wanted, dice.wanted_for, dice.wanted_by, dice.wanted_miniature = count, purpose, unit, miniature
    pool = 0
    while dice.wanted == 0 and count > 0:
        pool += 1 << LANE * (dice.supplied[dice.used] - 1)
        dice.used += 1
        count -= 1
    return pool


@kernel
def faces_shown(pool: int) -> int:
    """One die for each face that shows."""
    return ((pool + 15 * _ONES) & _CARRIES) >> 4


@kernel
def cancel(pool: int, by: int) -> int:
    """`pool` without every die whose face shows in `by`."""
    return pool & ~(faces_shown(by) * 15)


@kernel
def without_one(pool: int) -> int:
    """Less one die of its commonest face, and of those the lowest."""
    commonest = 0
    for face in range(1, 6):
        if pool >> LANE * face & 15 > pool >> LANE * commonest & 15:
            commonest = face
    return pool - (1 << LANE * commonest) if pool else 0


@kernel
def armoured_faces(armour: int) -> int:
    """A pool that cancels every face up to this one."""
    return _ONES & (1 << LANE * armour) - 1


@kernel
def matching(pool: int, roll: int) -> Lanes:
    """The dice that pair off one for one between two pools."""
    roll_is_fewer = ((((pool | _CARRIES) - roll) & _CARRIES) >> 4) * 15
    return (roll & roll_is_fewer) | (pool & ~roll_is_fewer)


@kernel
def dice_in(pool: int) -> int:
    return (pool * _ONES >> 5 * LANE) & 31


@kernel
def pips(pool: int) -> int:
    total = 0
    for face in range(6):
        total += (face + 1) * (pool >> LANE * face & 15)
    return total
