"""The exact odds of one bout.

The two hit pools of a bout depend on each other, but only through how many faces the first side shows and how
many of those are cancelled, by the second's dice or by its armour. Given that case, they are independent. So each
side gets a row for each case, and any joint result is one matrix product.

The first side's dice favour no face, so its rows are the same under any armour. All that armour changes is in the
second side's rows, which average over the faces that each case could stand for.
"""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import combinations, product
from math import comb, factorial, perm, prod

import numpy as np
from attrs import frozen

from skirmish.odds.matrices import Floats, as_chances, as_hit_pools, one_miniature, pool_places
from skirmish.odds.pools import EMPTY, Pool, Ways, altered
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
    charge: int = 0  # dice that the first unit gained by charging, before the cap
    specials: tuple[str, ...] = ()  # those that are counted
    uncounted: tuple[str, ...] = ()  # those that may act too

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


@cache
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


@lru_cache(maxsize=256)
def second_side(cap: int, dice: int, armours: tuple[int, int] = (0, 0)) -> Floats:
    """The chance that the second side's dice bring each case about, and leave each pool. Its armour is second."""
    pools = [pool for pool in pool_places(cap) if sum(pool) <= dice]  # the smallest come first
    spent = np.array([dice - sum(pool) for pool in pools])
    free_ways = np.array([[_ways(pool, faces) for pool in pools] for faces in range(7)], float)
    chances = np.zeros((len(_CASES), len(pool_places(cap))))
    for case, layouts in enumerate(_layouts(armours)):
        for (needed, idle, free), alike in layouts.items():
            spent_ways = np.array([comb(dice, number) * _covering(number, needed, idle) for number in range(dice + 1)])
            chances[case, : len(pools)] += alike * spent_ways[spent] * free_ways[free]
        shown, cancelled = _CASES[case]
        chances[case] /= comb(6, shown) * comb(shown, cancelled) * 6**dice
    return chances


@cache
def _layouts(armours: tuple[int, int]) -> list[Counter[tuple[int, int, int]]]:
    """For each case, the ways to lay it on the six faces, by what they ask of the second side's dice.

    Those dice must show the `needed` faces, may show the `idle` ones to no effect, and hit on the `free` ones.
    They must miss the rest, which are the first side's hits.
    """
    own, theirs = armours
    layouts: list[Counter[tuple[int, int, int]]] = [Counter() for _ in _CASES]
    for fates in product(("hits", "cancelled", "absent"), repeat=6):  # of the first side's faces, from 1 to 6
        if "hits" not in fates[:theirs]:
            needed, free = fates[theirs:].count("cancelled"), fates[own:].count("absent")
            case = _CASES.index((6 - fates.count("absent"), fates.count("cancelled")))
            layouts[case][needed, 6 - fates.count("hits") - needed - free, free] += 1
    return layouts


@cache
def _covering(dice: int, needed: int, idle: int) -> int:
    """The rolls that show each of the needed faces, and no others but the idle ones."""
    return sum((-1) ** gone * comb(needed, gone) * int((needed + idle - gone) ** dice) for gone in range(needed + 1))


def casualties_by_pool(target: Target, rules: Rules) -> Floats:
    """The chance of each number of casualties (a column) from each pool of uncancelled dice (a row)."""
    by_hits, line, needed = one_miniature(rules.cap, target.agility), target.line_up(), target.hits_to_fell
    results: dict[tuple[int, ...], Floats] = {(): np.ones(len(by_hits[0]))}
    for miniature in reversed(line):
        earlier: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(len(by_hits[0])))
        later = np.array(list(results.values()))
        for hits, chances in enumerate(by_hits):
            threat = target.felled_by(hits) if target.shuffled else len(line) * (hits >= needed[miniature])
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
    """`dice` are the two melee pools before the cap. Each target has the armour and damage of the hits on it."""
    own, theirs = (min(rules.cap, pool) for pool in dice)
    if first.rerolls or first.hits or second.rerolls or second.hits:
        chances, on_second, on_first = _altered_sides(rules.cap, (own, theirs), (second, first))
        on_first = on_first * chances[:, None]
        landed = (_mean_landed(chances @ on_second, second, rules), _mean_landed(on_first.sum(axis=0), first, rules))
    else:
        on_first, on_second = second_side(rules.cap, theirs, (first.armour, second.armour)), first_side(rules.cap, own)
        by_face = rules.melee_hits == "faces"
        landed = (
            expected_landed(own, theirs, second.agility * len(second.line_up()), by_face, second.armour),
            expected_landed(theirs, own, first.agility * len(first.line_up()), by_face, first.armour),
        )
    joint = (on_first @ casualties_by_pool(first, rules)).T @ (on_second @ casualties_by_pool(second, rules))
    return bout_from((own, theirs), joint, landed)


def bout_from(dice: tuple[int, int], joint: Floats, landed: tuple[float, float]) -> BoutOdds:
    wiped_out = float(joint[:-1, -1].sum()), float(joint[-1, :-1].sum()), float(joint[-1, -1])
    return BoutOdds(dice, tuple(map(tuple, joint.tolist())), *wiped_out, landed)


def _mean_landed(pools: Floats, target: Target, rules: Rules) -> float:
    layers = one_miniature(rules.cap, target.agility * len(target.line_up()))
    by_pool = np.array([hits * layer.sum(axis=1) for hits, layer in enumerate(layers)]).sum(axis=0)
    return float(pools @ by_pool[as_hit_pools(rules.cap, rules.melee_hits == "faces")])


def _altered_sides(cap: int, dice: tuple[int, int], struck: tuple[Target, Target]) -> tuple[Floats, Floats, Floats]:
    """Finer cases, as a re-roll asks how many faces are stopped: each one's chance, and each side's pools."""
    cases: Counter[tuple[tuple[int, int, int], ...]] = Counter()
    for shown in product(range(64), repeat=2):
        stopped = (shown[1 - side] | (1 << struck[side].armour) - 1 for side in (0, 1))
        cases[
            tuple((a.bit_count(), (a & ~b).bit_count(), b.bit_count()) for a, b in zip(shown, stopped, strict=True))
        ] += 1
    ways = {
        case: alike * prod(_covering(dice[side], case[side][0], 0) for side in (0, 1)) for case, alike in cases.items()
    }
    possible = [case for case in ways if ways[case]]
    sides = [[_left(cap, dice[s], *case[s], struck[s].rerolls, struck[s].hits) for case in possible] for s in (0, 1)]
    return np.array([ways[case] / 6 ** sum(dice) for case in possible]), np.array(sides[0]), np.array(sides[1])


@lru_cache(maxsize=2048)
def _left(cap: int, dice: int, shown: int, kept: int, stopped: int, rerolls: int, hits: int) -> Floats:
    pools: Ways = defaultdict(int)
    for pool in (pool for pool in pool_places(cap) if sum(pool) == dice and 6 - pool.count(0) == shown):
        for left in combinations(pool[:shown], kept):
            pools[(*left, *EMPTY)[:6]] += _ways(pool, shown)
    return as_chances(altered(pools, dice, stopped, rerolls, hits, cap), cap)
