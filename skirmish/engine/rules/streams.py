"""Random streams (SplitMix64), each named by seed, battle, activation and purpose.

Nothing carries over from one activation to the next, so workers, chunking, undo and look-ahead cannot
change a roll.
"""

from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import Lanes, counting
from skirmish.engine.jit.primitives import signed, wrap
from skirmish.engine.jit.structs import Struct, Word

FOR_DICE, FOR_COMMANDER, FOR_INITIATIVE, FOR_DEPLOYMENT = range(4)
FOR_LOOKING_AHEAD, FOR_ARRIVALS, FOR_PLACING, FOR_CALLS = range(4, 8)
_PURPOSES = 8

_STEP = 0x9E3779B97F4A7C15
_FIRST = 0xBF58476D1CE4E5B9
_SECOND = 0x94D049BB133111EB


class Stream(Struct):
    counter: Word


@kernel
def scramble(word: Word) -> Word:
    word = wrap((word ^ word >> 30) * _FIRST)
    word = wrap((word ^ word >> 27) * _SECOND)
    return word ^ word >> 31


@kernel
def branch(key: Word, number: int) -> Word:
    """The `number`th key under `key`. The key is scrambled first, so neighbouring seeds share no branches."""
    return scramble(wrap(scramble(wrap(key + _STEP)) + wrap(number) * _STEP))


@kernel
def open_stream(stream: Stream, key: Word, moment: int, purpose: int) -> None:
    stream.counter = branch(key, moment * _PURPOSES + purpose)


@kernel
def random_bits(stream: Stream) -> int:
    """Sixty random bits."""
    stream.counter = wrap(stream.counter + _STEP)
    return signed(scramble(stream.counter) >> 4)


@kernel
def coming_bits(stream: Stream) -> Lanes:
    """What the next few calls of `random_bits` would give. `skip` uses them up."""
    return scramble((counting() + 1) * _STEP + stream.counter) >> 4


@kernel
def skip(stream: Stream, draws: int) -> None:
    stream.counter = wrap(stream.counter + wrap(draws) * _STEP)


@kernel
def random_share(stream: Stream) -> float:
    """A number from 0 up to 1."""
    return (random_bits(stream) >> 7) / (1 << 53)


@kernel
def random_below(stream: Stream, count: int) -> int:
    return ((random_bits(stream) >> 12) * count) >> 48
