"""Where the solo systems get their dice, and what a roll gives back."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from random import Random

from attrs import frozen

from skirmish.errors import SkirmishError
from skirmish.scenario import values as v

Odds = dict[str, Fraction]
AskForDice = Callable[[int, int, str], Sequence[int]]  # how many, their sides, and what for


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
        self._random, self._ask = Random(seed), ask
        self._left = None if rolls is None and ask is None else list(rolls or ())
        self.rolled: list[int] = []

    @property
    def spare(self) -> int:
        return len(self._left or ())

    def roll(self, number: int, sides: int = 6, purpose: str = "the roll") -> tuple[int, ...]:
        if self._left is None:
            faces = [int(self._random.random() * sides) + 1 for _ in range(number)]  # random() alone never changes
        else:
            if (short := number - len(self._left)) > 0 and self._ask:
                self._left += self._ask(short, sides, purpose)
            elif short > 0:
                raise SkirmishError(f"too few dice were given: {purpose} needs {short} more d{sides}")
            faces, self._left = self._left[:number], self._left[number:]
            for face in faces:
                if type(face) is not int or not 1 <= face <= sides:
                    raise SkirmishError(f"{purpose} takes a d{sides}, which cannot show {face}")
        self.rolled += faces
        return tuple(faces)

    def finish(self) -> None:
        """Dice left over mean that the player and the program disagree about the roll."""
        if self.spare:
            used = len(self.rolled)
            raise SkirmishError(f"too many dice were given: this takes {used}, not {used + self.spare}")


def read_faces(typed: str) -> list[int]:
    faces = re.split(r"[\s,;]+", typed.strip(" ,;"))
    if not all(re.fullmatch(r"[0-9]{1,7}", face) for face in faces):
        raise SkirmishError(f"dice are whole numbers, as in 4,6,1, not {v.shown(typed)}")
    return list(map(int, faces))


def shown(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


def whole(name: str, value: object, low: int, high: int) -> int:
    return int(v.read_as(v.Whole(low, high), name, value))
