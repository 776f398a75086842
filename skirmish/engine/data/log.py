"""What is noted as a battle goes: its events, or for a batch only totals. No rule reads either.

An event is logged as its kind and then its fields, in the order declared. Its lists follow it, also in order.
"""

from typing import Annotated

from skirmish.engine.data.events import KINDS, Event
from skirmish.engine.data.totals import Totals
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.structs import Struct

ITEM, END_OF_LIST = -1.0, -2.0
_ROOM = 16384  # several times the longest activation


class Log(Struct):
    on: bool
    used: int
    totals: Totals
    numbers: Annotated[list[float], _ROOM]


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
def _put(log: Log, number: float) -> None:
    log.numbers[log.used] = number
    log.used += 1
