"""The army lists that a roster allows within a budget and its limits."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random

from attrs import frozen

from skirmish.limits import MOST_UNITS

Army = tuple[tuple[int, int], ...]  # pairs of a unit's place in the study's list and its copies, in order
Copies = Mapping[int, int]

_HAIR = 1e-6
_FOR_A_WHIM, _FOR_A_PROOF = 40, 20_000  # part lists looked at


def army_of(copies: Copies) -> Army:
    return tuple(sorted((unit, count) for unit, count in copies.items() if count))


def cost_of(army: Army, costs: Sequence[float]) -> float:
    return round(sum(costs[unit] * count for unit, count in army), 6)


def size_of(army: Army) -> int:
    return sum(count for _, count in army)


@frozen
class Quota:
    """A list must have from `least` to `most` of these units together. `of` says what they are."""

    members: frozenset[int]
    least: int
    most: int | None
    of: str

    def count(self, copies: Copies) -> int:
        return sum(count for unit, count in copies.items() if unit in self.members)

    def __str__(self) -> str:
        if self.most is None or not self.least:
            return f"at least {self.least} {self.of}" if self.most is None else f"at most {self.most} {self.of}"
        return (
            f"exactly {self.least} {self.of}" if self.least == self.most else f"{self.least} to {self.most} {self.of}"
        )


class Lists:
    """`lines` has each unit on offer, and the line of which it is one way. A full list has room for no more."""

    def __init__(
        self,
        lines: Mapping[int, int],
        costs: Sequence[float],
        budget: float,
        quotas: Sequence[Quota] = (),
        largest: int = MOST_UNITS,
    ) -> None:
        self.costs, self.budget, self.quotas = costs, budget, quotas
        self._lines, self._largest, self._ways = lines, largest, Counter(lines.values())
        self._has_least = any(quota.least for quota in quotas)

    @cached_property
    def most(self) -> dict[int, int]:
        """The copies of each unit that a legal list can have, if it can have any."""
        most = {
            unit: next((n for n in range(room, 0, -1) if self.completed({unit: n}) is not None), 0)
            for unit, room in self._rooms({}, self._lines).items()
        }
        return {unit: copies for unit, copies in most.items() if copies}

    def _left(self, copies: Copies) -> float:
        return self.budget + _HAIR - sum(self.costs[each] * count for each, count in copies.items())

    def _rooms(self, copies: Copies, units: Iterable[int]) -> dict[int, int]:
        """How many more of each can be added, if any can."""
        left, spare = self._left(copies), self._largest - sum(copies.values())
        rooms = {unit: int(min(spare, left / self.costs[unit])) if self.costs[unit] else spare for unit in units}
        for quota in self.quotas:
            if quota.most is not None:
                spare = quota.most - quota.count(copies)
                rooms |= {unit: min(rooms[unit], spare) for unit in quota.members if unit in rooms}
        return {unit: room for unit, room in rooms.items() if room > 0}

    def broken_by(self, copies: Copies) -> list[Quota]:
        counts = ((quota, quota.count(copies)) for quota in self.quotas)
        return [quota for quota, n in counts if n < quota.least or (quota.most is not None and n > quota.most)]

    @cached_property
    def _cheapest(self) -> list[int]:
        """Of units that meet the same quotas, only the cheapest can matter to whether any list is legal."""
        dearest_first = sorted(self._lines, key=lambda unit: -self.costs[unit])
        alike = {tuple(unit in quota.members for quota in self.quotas): unit for unit in dearest_first}
        return sorted(alike.values(), key=lambda unit: -self.costs[unit])

    def completed(self, copies: Copies, liked: Sequence[int] = ()) -> dict[int, int] | None:
        """With what each `least` still needs, from the end of `liked` if that serves. None if nothing does."""
        if not self._has_least:
            return dict(copies)
        return self._search(copies, liked, _FOR_A_WHIM) or self._search(copies, self._cheapest, _FOR_A_PROOF)

    def _search(self, start: Copies, units: Sequence[int], tries: int) -> dict[int, int] | None:
        waiting, seen = [dict(start)], set[Army]()
        while waiting and len(seen) < tries:
            if (army := army_of(copies := waiting.pop())) in seen:
                continue
            seen.add(army)
            needs = {quota: need for quota in self.quotas if (need := quota.least - quota.count(copies)) > 0}
            if not needs:
                return copies
            rooms = self._rooms(copies, units)
            choices = {quota: [unit for unit in rooms if unit in quota.members] for quota in needs}
            if all(self._least_cost(needs[each], choices[each], rooms) <= self._left(copies) for each in needs):
                waiting += (copies | {unit: copies.get(unit, 0) + 1} for unit in min(choices.values(), key=len))
        return None

    def _least_cost(self, need: int, units: list[int], rooms: Copies) -> float:
        """NaN if there are too few, as that is within no budget."""
        costs = sorted(self.costs[unit] for unit in units for _ in range(min(need, rooms[unit])))
        return sum(costs[:need]) if len(costs) >= need else math.nan

    def conflict(self) -> list[str]:
        """The fewest demands that no list can meet together. Empty if some list is legal."""

        def fails(quotas: Sequence[Quota], budget: float) -> bool:
            lists = Lists(self._lines, self.costs, budget, quotas, self._largest)
            return not (lists.completed({}) or (not lists._has_least and lists._rooms({}, self._lines)))

        if not fails(quotas := list(self.quotas), self.budget):
            return []
        budget = math.inf if fails(quotas, math.inf) else self.budget
        for quota in self.quotas:
            if fails(fewer := [each for each in quotas if each is not quota], budget):
                quotas = fewer
        return [*map(str, quotas), *([] if budget == math.inf else [f"a budget of {budget:,.10g}"])]

    def tastes(self, random: Random, narrowness: float) -> dict[int, float]:
        """A line is no likelier for having many ways."""
        return {unit: 1e-9 + random.random() ** narrowness / self._ways[self._lines[unit]] for unit in self.most}

    def filled(self, copies: Copies, random: Random, tastes: Mapping[int, float] | None = None) -> Army:
        """The list made legal, and with units added by chance until it is full. Empty if it cannot be legal."""
        liked = (
            sorted(self.most, key=lambda u: random.random() * (tastes[u] if tastes else 1)) if self._has_least else []
        )
        if (whole := self.completed(copies, liked)) is None:
            return ()
        open_ = list(self.most)
        while open_ := list(self._rooms(whole, open_)):
            (unit,) = random.choices(open_, [tastes[each] for each in open_] if tastes else None)
            whole[unit] = whole.get(unit, 0) + 1
        return army_of(whole)

    def drawn(self, random: Random, narrow: bool = False) -> Army:
        """A full list. A `narrow` one leans on a few of the units."""
        return self.filled({}, random, self.tastes(random, 6 if narrow else 1))

    def all_of(self, unit: int, random: Random) -> Army:
        return self.filled({unit: self.most[unit]}, random)

    def near(self, army: Army, random: Random) -> Army:
        """The list with one or two kinds of unit cut down or equipped anew, and most often something else bought."""
        copies = dict(army)
        for unit, count in (cut := random.sample(army, min(len(army), random.randint(1, 2)))):
            copies[unit] -= random.choice([1, 1, random.randint(1, count)])
        unit, count = cut[0]
        if self._ways[self._lines[unit]] > 1 and random.random() < 0.6:
            way = random.choice([each for each in self.most if self._lines[each] == self._lines[unit]])
            copies[way] = copies.get(way, 0) + min(count - copies[unit], self._rooms(copies, [way]).get(way, 0))
        if random.random() < 0.1 and any(copies.values()) and not self.broken_by(copies):
            return army_of(copies)  # a unit can be worse than none
        return self.filled(copies, random, self.tastes(random, 4)) or army

    def nearest(self, wanted: Copies, tries: int) -> Army:
        """The legal list that keeps and spends the most. It takes no seed, so that a faction always fields the same."""

        def attempt() -> Army:
            copies = self.completed({}, sorted(self._lines, key=lambda unit: (unit in wanted) + random.random())) or {}
            queue = [unit for unit, count in sorted(wanted.items()) for _ in range(count - copies.get(unit, 0))]
            for unit in random.sample(queue, len(queue)):
                copies[unit] = copies.get(unit, 0) + bool(self._rooms(copies, [unit]))
            if self.budget < math.inf:
                return self.filled(copies, random)
            return army_of(copies) or army_of(dict.fromkeys(list(self.most)[:1], 1))

        def merit(army: Army) -> tuple[float, int, int]:
            kept = army_of({unit: min(count, wanted.get(unit, 0)) for unit, count in army})
            return cost_of(army, self.costs) + cost_of(kept, self.costs), len(kept), size_of(kept)

        random = Random(0)
        return max((attempt() for _ in range(tries)), key=merit)

    def every_full(self, most: int) -> list[Army] | None:
        """None if there are more than `most`."""
        tried = list(itertools.islice(self._all(sorted(self.most, key=lambda unit: -self.costs[unit])), 4 * most + 1))
        full = [
            army for army in tried if army and not (self._rooms(dict(army), self.most) or self.broken_by(dict(army)))
        ]
        return full if len(tried) <= 4 * most and len(full) <= most else None

    def _all(self, units: list[int]) -> Iterator[Army]:
        """Every list that has all it can of the last unit."""
        waiting: list[tuple[int, dict[int, int]]] = [(0, {})]
        while waiting:
            place, copies = waiting.pop()
            unit = units[place]
            room = self._rooms(copies, [unit]).get(unit, 0)
            if place == len(units) - 1:
                yield army_of(copies | {unit: room})
            else:
                waiting += ((place + 1, copies | {unit: n} if n else copies) for n in range(room + 1))
