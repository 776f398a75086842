"""A unit as the odds see it when it takes hits."""

from fractions import Fraction
from math import comb, perm

from attrs import frozen

from skirmish.scenario.model import Rules, Unit


@frozen
class Target:
    """`agility` is the dice rolled, after house rules. `wounds` are those left on each miniature, as listed."""

    agility: int
    wounds: tuple[int, ...]
    order: str | tuple[int, ...] = "wounded-first"
    armour: int = 0  # after the attacker's pierce
    damage: int = 1  # that each of the attacker's hits costs
    rerolls: int = 0  # of the attacker's cancelled dice
    hits: int = 0  # dice added to the hit pool, or taken from it
    cap: int = 0  # which those may not pass

    @classmethod
    def of(cls, unit: Unit, rules: Rules) -> "Target":
        return cls(rules.agility_dice(unit.agility), unit.wounds_each, unit.order, unit.armour)

    @property
    def hits_to_fell(self) -> tuple[int, ...]:
        """For each miniature, as listed."""
        return tuple(-(-wounds // self.damage) for wounds in self.wounds)

    @property
    def shuffled(self) -> bool:
        """Whether the order is random, and it matters."""
        return self.order == "random" and len(set(self.hits_to_fell) - {0}) > 1

    def line_up(self) -> list[int]:
        """The living miniatures, in the order in which they roll."""
        listed = range(len(self.wounds)) if isinstance(self.order, str) else self.order
        sign = 1 if self.order == "wounded-first" else -1 if self.order == "healthiest-first" else 0
        return sorted((each for each in listed if self.wounds[each]), key=lambda each: sign * self.wounds[each])

    def felled_by(self, hits: int) -> int:
        """How many of the living miniatures would fall to this many hits."""
        return sum(0 < wounds <= hits * self.damage for wounds in self.wounds)

    def casualties_when_shuffled(self, threats: tuple[int, ...]) -> list[Fraction]:
        """The chance of each number of casualties, when each threat lands on a different miniature at random.

        A threat is `felled_by` of one miniature's hits, and they come smallest first. The miniatures that one
        threat fells include those of every smaller one, so this is a rook count and inclusion-exclusion.
        """
        living = len(self.line_up())
        rooks = [1]
        for felled in threats:
            rooks = [a + b * (felled - k + 1) for k, (a, b) in enumerate(zip([*rooks, 0], [0, *rooks], strict=True))]
        together = [Fraction(ways, perm(living, k)) for k, ways in enumerate(rooks)]
        return [
            sum(((-1) ** (k - j) * comb(k, j) * together[k] for k in range(j, len(rooks))), Fraction(0))
            for j in range(len(rooks))
        ]
