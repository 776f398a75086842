"""Chances over every hit pool at once, as arrays with one place for each pool."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from skirmish.odds.pools import EMPTY, Pool, Ways, after_agility_die, after_attack_die, one_a_face

Floats = NDArray[np.float64]


@cache
def pool_places(cap: int) -> dict[Pool, int]:
    pools, newest = [EMPTY], [EMPTY]
    for _ in range(cap):
        newest = sorted({after for pool in newest for after in after_attack_die(pool)})
        pools += newest
    return {pool: place for place, pool in enumerate(pools)}


@cache
def transitions(cap: int, die: Callable[[Pool], dict[Pool, int]]) -> Floats:
    """The chance that one die turns each pool (a row) into each other (a column)."""
    pools = pool_places(cap)
    chances = np.zeros((len(pools), len(pools)))
    for pool, place in pools.items():
        for after, faces in die(pool).items():
            if after in pools:
                chances[place, pools[after]] = faces / 6
    return chances


@cache
def one_miniature(cap: int, agility: int) -> list[Floats]:
    """The same for one miniature's roll, split by the hits that it takes."""
    sizes = np.array([sum(pool) for pool in pool_places(cap)])
    chances = np.linalg.matrix_power(transitions(cap, after_agility_die), agility)
    return [chances * (sizes[:, None] - sizes[None, :] == hits) for hits in range(min(cap, agility) + 1)]


@cache
def as_hit_pools(cap: int, by_face: bool) -> list[int]:
    """The place of the hit pool that each pool of uncancelled melee dice becomes."""
    pools = pool_places(cap)
    return [pools[one_a_face(pool) if by_face else pool] for pool in pools]


def as_chances(pools: Ways, cap: int) -> Floats:
    every_way = sum(pools.values())
    return np.array([pools.get(pool, 0) / every_way for pool in pool_places(cap)])
