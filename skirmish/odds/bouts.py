"""The exact odds of one bout.

The two hit pools of a bout depend on each other, but only through how many faces the first side shows and how
many of those the second cancels. Given that case, they are independent. So each side gets a row for each case,
and any joint result is one matrix product.
"""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import combinations
from math import comb, factorial, perm, prod

import numpy as np
from attrs import frozen

from skirmish.odds.matrices import Floats, as_hit_pools, one_miniature, pool_places
from skirmish.odds.pools import EMPTY, Pool
from skirmish.odds.shots import expected_landed
from skirmish.odds.targets import Target
from skirmish.scenario.model import Rules

_CASES = [(shown, cancelled) for shown in range(7) for cancelled in range(shown + 1)]


@frozen
class BoutOdds:
    """`casualties[i][j]` is the chance that the first unit loses i miniatures and the second loses j."""

    dice: tuple[int, int]
    casualties: tuple[tuple[float, ...], ...]
    first: float  # the second unit is wiped out, and the first is not
    second: float
    both: float
    landed: tuple[float, float]  # the mean hits that each unit lands

    @property
    def neither(self) -> float:
        return sum(sum(row[:-1]) for row in self.casualties[:-1])

    def likely_casualties(self) -> list[tuple[float, ...]]:
        """`casualties` without the last rows and columns, where they cannot happen."""
        rows, columns = (max(n for n, chance in enumerate(self.losses(side)) if chance > 0) + 1 for side in (0, 1))
        return [row[:columns] for row in self.casualties[:rows]]

    def losses(self, side: int) -> tuple[float, ...]:
        """The chance of each number of casualties for the first unit (0) or the second (1)."""
        return tuple(map(sum, zip(*self.casualties, strict=True) if side else self.casualties))


def _ways(pool: Pool, faces: int) -> int:
    """The rolls, of dice with this many faces, that have this shape."""
    groups = [count for count in pool if count]
    arrangements = perm(faces, len(groups)) // prod(map(factorial, Counter(groups).values()))
    return arrangements * factorial(sum(groups)) // prod(map(factorial, groups))


@cache
def first_side(cap: int, dice: int) -> Floats:
    """What is left of the first side's dice: a row for each case, and a column for each pool."""
    places = pool_places(cap)
    chances = np.zeros((len(_CASES), len(places)))
    for pool in (pool for pool in places if sum(pool) == dice):
        groups, chance = [count for count in pool if count], _ways(pool, 6) / 6**dice
        for kept in range(len(groups) + 1):
            for left in combinations(groups, kept):
                chances[_CASES.index((len(groups), len(groups) - kept)), places[(*left, *EMPTY)[:6]]] += chance
    return chances


@cache
def second_side(cap: int, dice: int) -> Floats:
    places = pool_places(cap)
    chances = np.zeros((len(_CASES), len(places)))
    for pool, place in places.items():
        spent = dice - sum(pool)
        free_ways = [_ways(pool, 6 - shown) for shown in range(7)] if spent >= 0 else []
        for case, (shown, cancelled) in enumerate(_CASES if free_ways else ()):
            chances[case, place] = comb(dice, spent) * _covering(spent, cancelled) * free_ways[shown] / 6**dice
    return chances


@cache
def _covering(dice: int, faces: int) -> int:
    """The rolls that show each of these faces and no other."""
    return sum((-1) ** gone * comb(faces, gone) * int((faces - gone) ** dice) for gone in range(faces + 1))


def casualties_by_pool(target: Target, rules: Rules) -> Floats:
    """The chance of each number of casualties (a column) from each pool of uncancelled dice (a row)."""
    by_hits, line = one_miniature(rules.cap, target.agility), target.line_up()
    results: dict[tuple[int, ...], Floats] = {(): np.ones(len(by_hits[0]))}
    for miniature in reversed(line):
        earlier: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(len(by_hits[0])))
        later = np.array(list(results.values()))
        for hits, chances in enumerate(by_hits):
            threat = target.felled_by(hits) if target.shuffled else len(line) * (hits >= target.wounds[miniature])
            for threats, row in zip(results, later @ chances.T, strict=True):
                if row.any():
                    earlier[tuple(sorted((*threats, threat))) if threat else threats] += row
        results = earlier
    table = np.zeros((len(by_hits[0]), len(line) + 1))
    for threats, row in results.items():
        table[:, : len(threats) + 1] += np.outer(row, np.array(target.casualties_when_shuffled(threats), float))
    return table[as_hit_pools(rules.cap, rules.melee_hits == "faces")]


@lru_cache(maxsize=512)
def exact_bout(dice: tuple[int, int], first: Target, second: Target, rules: Rules) -> BoutOdds:
    """`dice` are the two melee pools before the cap."""
    own, theirs = (min(rules.cap, pool) for pool in dice)
    on_first = second_side(rules.cap, theirs) @ casualties_by_pool(first, rules)
    on_second = first_side(rules.cap, own) @ casualties_by_pool(second, rules)
    joint = on_first.T @ on_second
    wiped_out = float(joint[:-1, -1].sum()), float(joint[-1, :-1].sum()), float(joint[-1, -1])
    by_face = rules.melee_hits == "faces"
    landed = (
        expected_landed(own, theirs, second.agility * len(second.line_up()), by_face),
        expected_landed(theirs, own, first.agility * len(first.line_up()), by_face),
    )
    return BoutOdds((own, theirs), tuple(map(tuple, joint.tolist())), *wiped_out, landed)
