"""Sharing out a hit pool among a unit's miniatures."""

from typing import Annotated

from skirmish.engine.data.codes import Order, Roll
from skirmish.engine.data.log import Log, emit_item, end_list
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Byte, Struct
from skirmish.engine.rules.dice import Dice, dice_in, matching, roll_pool
from skirmish.engine.rules.streams import random_below
from skirmish.limits import MOST_MINIATURES


class Queue(Struct):
    miniatures: Annotated[list[Byte], MOST_MINIATURES]


@kernel
def allocate(dice: Dice, log: Log, hit_pool: int, damage: int, unit: Unit) -> int:
    """Each living miniature in turn rolls its Agility and takes the dice that it matches. Returns the hits."""
    landed = wounds_lost = fallen = 0
    if hit_pool:
        stats, queue = unit.stats, Queue()
        all_alike = unit.wounds_left == unit.living == stats.miniatures
        as_listed = all_alike and stats.order != Order.RANDOM and not _has_own_order(unit)
        for place in range(stats.miniatures if as_listed else _line_up(dice, unit, queue)):
            miniature = place if as_listed else queue.miniatures[place]
            roll = roll_pool(dice, stats.agility, Roll.AGILITY, unit.number, miniature)
            taken = matching(hit_pool, roll)
            hit_pool -= taken
            hits, wounds = dice_in(taken), unit.wounds[miniature]
            lost = min(hits * damage, wounds)
            unit.wounds[miniature] = wounds - lost
            landed, wounds_lost, fallen = landed + hits, wounds_lost + lost, fallen + (lost == wounds)
            emit_item(log, (miniature, roll, hits, wounds - lost))
            if hit_pool == 0:
                break
    end_list(log)
    unit.wounds_left -= wounds_lost
    unit.living -= fallen
    return landed


@kernel
def _has_own_order(unit: Unit) -> bool:
    return unit.order[0] != unit.order[1]


@routine
def _line_up(dice: Dice, unit: Unit, queue: Queue) -> int:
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
