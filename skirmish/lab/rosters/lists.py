"""The army lists that a roster allows within a budget."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from skirmish.limits import MOST_UNITS

Army = tuple[tuple[int, int], ...]  # pairs of a unit's place in the study's list and its copies, in order

_HAIR = 1e-6


def army_of(copies: Mapping[int, int]) -> Army:
    return tuple(sorted((unit, count) for unit, count in copies.items() if count))


def cost_of(army: Army, costs: Sequence[float]) -> float:
    return round(sum(costs[unit] * count for unit, count in army), 6)


def size_of(army: Army) -> int:
    return sum(count for _, count in army)


class Lists:
    """`limits` has the units on offer, each with its `most`. A list is full when nothing more can be bought."""

    def __init__(
        self, limits: Mapping[int, int | None], costs: Sequence[float], budget: float, largest: int = MOST_UNITS
    ) -> None:
        self.costs, self.budget, self._largest = costs, budget, largest
        self._limits = {unit: largest if most is None else most for unit, most in limits.items()}
        self.most = {unit: most for unit in limits if (most := self._room({}, unit))}

    def _room(self, copies: Mapping[int, int], unit: int) -> int:
        """How many more of this unit can be added."""
        left = self.budget + _HAIR - sum(self.costs[each] * count for each, count in copies.items())
        allowed = min(self._limits[unit] - copies.get(unit, 0), self._largest - sum(copies.values()))
        return max(0, int(min(allowed, left / self.costs[unit])) if self.costs[unit] else allowed)

    def filled(self, copies: Mapping[int, int], random: Random, tastes: Mapping[int, float] | None = None) -> Army:
        """The list with units added by chance until it is full."""
        copies = dict(copies)
        while open_ := [unit for unit in self.most if self._room(copies, unit)]:
            (unit,) = random.choices(open_, [tastes[each] for each in open_] if tastes else None)
            copies[unit] = copies.get(unit, 0) + 1
        return army_of(copies)

    def drawn(self, random: Random, narrow: bool = False) -> Army:
        """A full list. A `narrow` one leans on a few of the units."""
        tastes = {unit: 1e-9 + random.random() ** (6 if narrow else 1) for unit in self.most}
        return self.filled({}, random, tastes)

    def all_of(self, unit: int, random: Random) -> Army:
        return self.filled({unit: self.most[unit]}, random)

    def near(self, army: Army, random: Random) -> Army:
        """The list with one or two kinds of unit cut down, and most often something else bought."""
        copies = dict(army)
        for unit, count in random.sample(army, min(len(army), random.randint(1, 2))):
            copies[unit] -= random.choice([1, 1, random.randint(1, count)])
        if random.random() < 0.1 and any(copies.values()):
            return army_of(copies)  # a unit can be worse than none
        return self.filled(copies, random, {unit: 1e-9 + random.random() ** 4 for unit in self.most})

    def every_full(self, most: int) -> list[Army] | None:
        """None if there are more than `most`."""
        tried = list(itertools.islice(self._all(sorted(self.most, key=lambda unit: -self.costs[unit])), 4 * most + 1))
        full = [army for army in tried if army and not any(self._room(dict(army), unit) for unit in self.most)]
        return full if len(tried) <= 4 * most and len(full) <= most else None

    def _all(self, units: list[int]) -> Iterator[Army]:
        """Every list that has all it can of the last unit."""
        waiting: list[tuple[int, dict[int, int]]] = [(0, {})]
        while waiting:
            place, copies = waiting.pop()
            unit = units[place]
            room = self._room(copies, unit)
            if place == len(units) - 1:
                yield army_of(copies | {unit: room})
            else:
                waiting += ((place + 1, copies | {unit: n} if n else copies) for n in range(room + 1))
