"""What is noted as a battle goes: its events, or for a batch only totals. No rule reads either.

An event is logged as its kind and then its fields, in the order declared. Its lists follow it, also in order.
"""

from typing import Annotated

from skirmish.engine.data.events import KINDS, Event
from skirmish.engine.data.totals import Totals
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.structs import Short, Struct

ITEM, END_OF_LIST = -1.0, -2.0
MOST_STEPS = 16384  # that specials may take between two activations
_ROOM, _ROOM_FOR_A_STEP = 16384, 16  # the first is several times the longest plain activation
_MOST_BOOSTS = 32


class Boost(Struct):
    special: Short
    side: Short
    stat: Short
    amount: Short


class Log(Struct):
    on: bool
    used: int
    totals: Totals
    numbers: list[float]
    boost_count: int  # for the attack in hand
    boosts: Annotated[list[Boost], _MOST_BOOSTS]


def log_room(has_specials: bool) -> int:
    return _ROOM + MOST_STEPS * _ROOM_FOR_A_STEP * has_specials


def emit(log: Log, event: type[Event], numbers: tuple[float, ...]) -> None:
    """In compiled code, the wrong count of numbers for the event is an error when it is compiled."""
    for number in (KINDS.index(event), *numbers) if log.on else ():
        _put(log, number)


@kernel
def emit_item(log: Log, numbers: tuple[float, ...]) -> None:
    """The next item of the last event's first unfinished list. Its numbers must all be of one type."""
    if log.on:
        _put(log, ITEM)
        for number in numbers:
            _put(log, number)


@kernel
def end_list(log: Log) -> None:
    if log.on:
        _put(log, END_OF_LIST)


@kernel
def note_boost(log: Log, special: int, side: int, stat: int, amount: int) -> None:
    if log.on and log.boost_count < _MOST_BOOSTS:
        boost, log.boost_count = log.boosts[log.boost_count], log.boost_count + 1
        boost.special, boost.side, boost.stat, boost.amount = special, side, stat, amount


@kernel
def emit_boosts(log: Log) -> None:
    for place in range(log.boost_count):
        boost = log.boosts[place]
        emit_item(log, (boost.special, boost.side, boost.stat, boost.amount))
    end_list(log)


@kernel
def _put(log: Log, number: float) -> None:
    log.numbers[log.used] = number
    log.used += 1
