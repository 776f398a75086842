"""Sharing out a hit pool among a unit's miniatures."""

from typing import Annotated

import numpy as np

from skirmish.engine.data.codes import Order, Roll
from skirmish.engine.data.log import Log, emit_item, end_list
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import RUN, Lanes, bits_of, bytes_from, counting, lesser, put_bytes, running_total, total
from skirmish.engine.jit.primitives import bit_count, signed, wrap
from skirmish.engine.jit.structs import Byte, Struct
from skirmish.engine.rules.dice import Dice, coming_pools, dice_in, matching, roll_pool
from skirmish.engine.rules.profiles import agility_of
from skirmish.engine.rules.streams import random_below, skip
from skirmish.limits import HIGHEST_CAP, MOST_MINIATURES

_ABREAST = np.minimum(RUN, HIGHEST_CAP // np.arange(11).clip(1))  # how many miniatures' dice fit a pool, by Agility


class Queue(Struct):
    miniatures: Annotated[list[Byte], MOST_MINIATURES]


@kernel
def allocate(dice: Dice, log: Log, hit_pool: int, damage: int, unit: Unit) -> int:
    """Each living miniature in turn rolls its Agility and takes the dice that it matches. Returns the hits."""
    stats, agility = unit.stats, agility_of(unit)
    all_alike = (unit.wounds_left == unit.living) & (unit.living == stats.miniatures)
    if all_alike & (stats.order != Order.RANDOM) & (not (_has_own_order(unit) | dice.by_hand | log.on)):
        landed = place = 0
        while True:  # with no hits at all it rolls nothing, which is quicker to learn than to predict
            count = min(int(_ABREAST[wrap(agility)]), stats.miniatures - place)
            left, rolled = _take_hits(unit, place, count, coming_pools(dice, agility), hit_pool, damage)
            skip(dice.stream, rolled)
            hit_pool, landed, place = left, landed + dice_in(hit_pool - left), place + count
            if place == stats.miniatures or hit_pool == 0:
                return landed
    return _allocate_singly(dice, log, hit_pool, damage, unit)


@routine
def _allocate_singly(dice: Dice, log: Log, hit_pool: int, damage: int, unit: Unit) -> int:
    """In any order, and with each roll made and told apart."""
    queue, landed = Queue(), 0
    for place in range(line_up(dice, unit, queue) if hit_pool else 0):
        miniature = queue.miniatures[place]
        roll = roll_pool(dice, agility_of(unit), Roll.AGILITY, unit.number, miniature)
        left, _ = _take_hits(unit, miniature, 1, counting() * 0 + roll, hit_pool, damage)
        hits, hit_pool = dice_in(hit_pool - left), left
        landed += hits
        emit_item(log, (miniature, roll, hits, unit.wounds[miniature]))
        if hit_pool == 0:
            break
    end_list(log)
    return landed


@kernel
def _take_hits(unit: Unit, first: int, count: int, rolls: Lanes, hit_pool: int, damage: int) -> tuple[int, int]:
    """For some miniatures that stand in a row. Gives the hits left, and how many had to roll.

    What a miniature takes is what its dice and the earlier ones' match together, less what those match alone.
    """
    in_row = counting() < count
    rolls = rolls * in_row
    so_far = running_total(rolls)
    taken, before = matching(hit_pool, so_far), matching(hit_pool, so_far - rolls)
    wounds = bytes_from(unit.wounds, first)
    lost = lesser(dice_in(taken - before) * damage, wounds)
    put_bytes(unit.wounds, first, wounds - lost)
    unit.wounds_left -= int(total(lost))
    unit.living -= bit_count(bits_of((lost >= wounds) & in_row))
    return hit_pool - signed(taken[RUN - 1]), bit_count(bits_of((before < hit_pool) & in_row))


@kernel
def _has_own_order(unit: Unit) -> bool:
    return unit.order[0] != unit.order[1]


@routine
def line_up(dice: Dice, unit: Unit, queue: Queue) -> int:
    """Queue the living miniatures in the order in which they roll, and count them."""
    line, count, chosen, order = queue.miniatures, 0, _has_own_order(unit), unit.stats.order
    sign = int(order == Order.WOUNDED_FIRST) - int(order == Order.HEALTHIEST_FIRST)
    sign = 0 if chosen or unit.wounds_left == unit.living else sign
    for listed in range(unit.stats.miniatures):
        miniature = unit.order[listed] if chosen else listed
        place = count
        if sign and unit.wounds[miniature]:
            while place > 0 and sign * unit.wounds[line[place - 1]] > sign * unit.wounds[miniature]:
                line[place] = line[place - 1]
                place -= 1
        line[place] = miniature
        count += unit.wounds[miniature] > 0
    if order == Order.RANDOM and not chosen:
        for place in range(1, count):
            other = random_below(dice.stream, place + 1)
            line[place], line[other] = line[other], line[place]
    return count
