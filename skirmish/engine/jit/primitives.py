"""The few operations that Python and the machine spell differently. `lowering.py` has the machine's spelling."""

import ctypes
import math
from typing import Any, cast

from skirmish.engine.jit.structs import Item, Struct, Word


def wrap(number: int) -> Word:
    """The number's last 64 bits."""
    return number & (1 << 64) - 1


def signed(word: Word) -> int:
    """A word that is known to be under 2⁶³."""
    return int(word)


def floor(number: float) -> float:
    """Still a float, which spares the machine two conversions."""
    return float(math.floor(number))


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def bit_count(bits: int) -> int:
    return bits.bit_count()


def pick(condition: bool, chosen: Item, otherwise: Item) -> Item:
    """A choice that cannot be predicted, and so is made without a branch."""
    return chosen if condition else otherwise


def size_in_bytes(struct: Struct) -> int:
    return ctypes.sizeof(cast(Any, struct))


def copy_bytes(source: Struct, copy: Struct, size: int) -> None:
    ctypes.memmove(ctypes.byref(cast(Any, copy)), ctypes.byref(cast(Any, source)), size)
