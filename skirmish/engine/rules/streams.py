"""Random streams (SplitMix64), each named by seed, battle, activation and purpose.

Nothing carries over from one activation to the next, so workers, chunking, undo and look-ahead cannot
change a roll.
"""

import numpy as np

from skirmish.engine.data.records import Stream
from skirmish.engine.jit.compiling import kernel
from skirmish.engine.jit.structs import Word

FOR_DICE, FOR_COMMANDER, FOR_INITIATIVE, FOR_DEPLOYMENT, FOR_LOOKING_AHEAD = range(5)
_PURPOSES = 8

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@kernel
def scramble(word: Word) -> Word:
    word = (word ^ (word >> np.uint64(30))) * _FIRST
    word = (word ^ (word >> np.uint64(27))) * _SECOND
    return word ^ (word >> np.uint64(31))


@kernel
def branch(key: Word, number: int) -> Word:
    """The `number`th key under `key`. The key is scrambled first, so neighbouring seeds share no branches."""
    return scramble(scramble(key + _STEP) + np.uint64(number) * _STEP)


@kernel
def open_stream(stream: Stream, key: Word, moment: int, purpose: int) -> None:
    stream.counter = branch(key, moment * _PURPOSES + purpose)


@kernel
def random_bits(stream: Stream) -> int:
    """Sixty random bits."""
    stream.counter += _STEP
    return np.int64(scramble(stream.counter) >> np.uint64(4))  # type: ignore[return-value]


@kernel
def random_share(stream: Stream) -> float:
    """A number from 0 up to 1."""
    return (random_bits(stream) >> 7) / (1 << 53)


@kernel
def random_below(stream: Stream, count: int) -> int:
    return ((random_bits(stream) >> 12) * count) >> 48
