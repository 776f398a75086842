"""A few numbers worked side by side, by one instruction. In Python they are a NumPy array.

Geometry is full of tests that a processor cannot predict. Putting one test to several edges or boxes at once leaves
one branch where there were many. `lowering_lanes.py` has the machine's spelling.
"""

from typing import Any, TypeVar, cast

RUN = 8
Lanes = Any  # they take arithmetic, comparisons and a constant index
Numbers = TypeVar("Numbers")


def lanes(array: list[float]) -> Lanes:
    """All of a struct's fixed array."""
    import numpy as np

    return np.ctypeslib.as_array(array)


def put_lanes(array: list[float], numbers: Lanes) -> None:
    lanes(array)[:] = numbers


def run_from(array: list[float], first: int) -> Lanes:
    """`RUN` numbers of a struct's fixed array."""
    return lanes(array)[first : first + RUN]


def counting() -> Lanes:
    """`RUN` words, from 0 up."""
    import numpy as np

    return np.arange(RUN, dtype=np.uint64)


def bytes_from(array: list[int], first: int) -> Lanes:
    """`RUN` of a struct's bytes, as words."""
    return lanes(cast(Any, array))[first : first + RUN].astype("uint64")


def put_bytes(array: list[int], first: int, words: Lanes) -> None:
    lanes(cast(Any, array))[first : first + RUN] = words


def running_total(words: Lanes) -> Lanes:
    return words.cumsum()


def lesser(first: Lanes, second: Lanes) -> Lanes:
    return first.clip(max=second)


def smallest(numbers: Lanes) -> float:
    return float(numbers.min())


def bits_of(truths: Lanes) -> int:
    """A bit for each lane that is true, with the first lane lowest."""
    return sum(1 << lane for lane in truths.nonzero()[0].tolist())


def clamp(share: Numbers) -> Numbers:
    """The nearest number from 0 to 1."""
    return cast(Numbers, min(max(share, 0.0), 1.0) if isinstance(share, float) else cast(Lanes, share).clip(0.0, 1.0))


def total(numbers: Lanes) -> float:
    """Added by halves, so that every machine rounds alike."""
    while len(numbers) > 1:
        numbers = numbers[: len(numbers) // 2] + numbers[len(numbers) // 2 :]
    return float(numbers[0])
