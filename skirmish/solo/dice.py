"""Where the solo systems get their dice, and what a roll gives back."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from random import Random

from attrs import frozen

from skirmish.arguments import at_most, expect, expect_number, integer, native, wrong_type
from skirmish.errors import SkirmishError
from skirmish.scenario import values as v

Odds = dict[str, Fraction]
AskForDice = Callable[[int, int, str], Sequence[int]]  # how many, their sides, and what for

_MOST_DICE = 1_000_000
_MOST_SIDES = 10**12
_MOST_TRIES = 20_000


@frozen
class Roll:
    """`dice` are all the faces, in the order rolled. `story` tells how they led to the `outcome`, a line a step."""

    outcome: str
    dice: tuple[int, ...]
    story: tuple[str, ...]


class Dice:
    """Random dice, or the real `rolls` given. When those run out, `ask` is called for more, if there is one."""

    def __init__(
        self, seed: int | str | None = None, rolls: Iterable[int] | None = None, ask: AskForDice | None = None
    ) -> None:
        expect("the seed", seed := native(seed), int | float | str | bytes | bytearray | None, "a whole number or text")
        if not (ask is None or callable(ask)):
            raise wrong_type("`ask`", ask, "a function")
        # Random encodes text just so, but fails on a lone surrogate.
        self._random, self._ask = Random(seed.encode(errors="surrogatepass") if isinstance(seed, str) else seed), ask
        self._left = None if rolls is None and ask is None else deque(_faces("`rolls`", () if rolls is None else rolls))
        self.rolled: list[int] = []

    @property
    def spare(self) -> int:
        return len(self._left or ())

    def roll(self, number: int, sides: int = 6, purpose: str = "the roll") -> tuple[int, ...]:
        number, sides = whole("the number of dice", number, 0, _MOST_DICE), whole("the sides", sides, 1, _MOST_SIDES)
        expect("the purpose", purpose, str, "text")
        if self._left is None:
            faces = [int(self._random.random() * sides) + 1 for _ in range(number)]  # random() alone never changes
        else:
            if (short := number - len(self._left)) > 0 and self._ask:
                self._left += _faces("what `ask` gives", self._ask(short, sides, purpose))
            if (short := number - len(self._left)) > 0:
                raise SkirmishError(f"too few dice were given: {purpose} needs {short} more d{sides}")
            faces = [self._left.popleft() for _ in range(number)]
            for face in faces:
                if not 1 <= face <= sides:
                    raise SkirmishError(f"{purpose} takes a d{sides}, which cannot show {v.shown(face)}")
        self.rolled += faces
        return tuple(faces)

    def finish(self) -> None:
        """Dice left over mean that the player and the program disagree about the roll."""
        if self.spare:
            used = len(self.rolled)
            raise SkirmishError(f"too many dice were given: this takes {used}, not {used + self.spare}")


def _faces(name: str, given: Iterable[int]) -> list[int]:
    return [integer(f"each of {name}", face) for face in at_most(name, given, _MOST_DICE)]


def given_or_fresh(dice: Dice | None) -> Dice:
    expect("`dice`", dice, Dice | None, "a Dice, such as Dice(rolls=[4, 6])")
    return dice or Dice()


def refuse_if_endless(purpose: str, tries: int) -> None:
    """For rolling until something is settled, which an `ask` that always gives the same faces may never do."""
    if tries >= _MOST_TRIES:
        raise SkirmishError(f"these dice have not settled {purpose} in {_MOST_TRIES:,} tries")


def read_faces(typed: str) -> list[int]:
    faces = re.split(r"[\s,;]+", typed.strip(" ,;"))
    if not all(re.fullmatch(r"[0-9]{1,7}", face) for face in faces):
        raise SkirmishError(f"dice are whole numbers, as in 4,6,1, not {v.shown(typed)}")
    return [100 if face == "00" else int(face) for face in faces]


def shown(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


def whole(name: str, value: object, low: int, high: int) -> int:
    expect_number(name, value)
    return int(v.read_as(v.Whole(low, high), name, value))


def settle(thing: object, **fields: object) -> None:
    """Give a frozen object's fields the values that they were read as."""
    for name, value in fields.items():
        object.__setattr__(thing, name, value)
