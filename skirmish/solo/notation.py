"""Dice as rulebooks write them: d6, 2d6+1, d66 and d%."""

import itertools
import re
from collections import Counter
from fractions import Fraction

from attrs import frozen

from skirmish.errors import SkirmishError
from skirmish.scenario.values import DASHES
from skirmish.solo.dice import Dice

_DIE = r"[0-9]{0,7}d(?:[0-9]{1,7}|%)"
NOTATION = rf"{_DIE}(?:\s*[{DASHES}+]\s*(?:{_DIE}|[0-9]{{1,7}}))*"
_MOST_DICE = 100
_MOST_SIDES = 10_000
_MOST_TOTALS = 10_000
_MOST_STEPS = 2_000_000


@frozen
class Throw:
    """Each term is a die's sides, and what its face is multiplied by: a d66 is a d6 for tens and a d6 for units."""

    text: str
    terms: tuple[tuple[int, int], ...]
    bonus: int = 0

    @property
    def sides(self) -> int:
        return self.terms[0][0]

    @property
    def is_one_die(self) -> bool:
        return self.terms == ((self.sides, 1),) and not self.bonus

    def roll(self, dice: Dice, purpose: str) -> tuple[int, tuple[int, ...]]:
        """The total, and the faces."""
        faces: tuple[int, ...] = ()
        for sides, alike in itertools.groupby(sides for sides, _ in self.terms):
            faces += dice.roll(len(list(alike)), sides, purpose)
        return self.bonus + sum(face * worth for face, (_, worth) in zip(faces, self.terms, strict=True)), faces

    def odds(self) -> dict[int, Fraction]:
        """Of each total, from the lowest."""
        spread = sum((sides - 1) * abs(worth) for sides, worth in self.terms)
        if spread > _MOST_TOTALS or spread * sum(sides for sides, _ in self.terms[1:]) > _MOST_STEPS:
            raise SkirmishError(f"{self.text} has too many totals to list")
        ways = Counter({self.bonus: 1})
        for sides, worth in self.terms:
            before, ways = ways, Counter()
            for (total, count), face in itertools.product(before.items(), range(1, sides + 1)):
                ways[total + face * worth] += count
        every = ways.total()
        return {total: Fraction(ways[total], every) for total in sorted(ways)}


def one_die(sides: int) -> Throw:
    return Throw(f"d{sides}", ((sides, 1),))


def read_throw(typed: str) -> Throw | None:
    """None if it is not dice at all."""
    if not re.fullmatch(NOTATION, text := typed.strip().casefold()):
        return None
    text = re.sub(f"[{DASHES}]", "-", "".join(text.split()))
    terms: list[tuple[int, int]] = []
    bonus = 0
    for minus, number, die in re.findall(r"(-?)(?=[\dd])(\d*)(?:d(\d+|%))?", text):
        sign, many = -1 if minus else 1, int(number or 1)
        sides = 100 if die in ("%", "00") else int(die or 1)
        if not die:
            bonus += sign * many
        elif not (1 <= many <= _MOST_DICE - len(terms) and 1 <= sides <= _MOST_SIDES):
            raise SkirmishError(f"`{text[:40]}` must be 1 to {_MOST_DICE} dice, with 1 to {_MOST_SIDES:,} sides")
        elif sides in (66, 666):
            terms += [(6, sign * 10**place) for place in reversed(range(len(str(sides))))] * many
        else:
            terms += [(sides, sign)] * many
    return Throw(re.sub(r"^1d", "d", text), tuple(terms), bonus)
