"""Tables of the wounds that a roll is expected to cost a unit, by which commanders judge their options."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from skirmish.odds.pools import EMPTY, Pool, after_agility_die, after_attack_die, after_defence_die, one_a_face

Floats = NDArray[np.float64]


@cache
def _pools(cap: int) -> dict[Pool, int]:
    pools, newest = [EMPTY], [EMPTY]
    for _ in range(cap):
        newest = sorted({after for pool in newest for after in after_attack_die(pool)})
        pools += newest
    return {pool: place for place, pool in enumerate(pools)}


@cache
def _transitions(cap: int, die: Callable[[Pool], dict[Pool, int]]) -> Floats:
    pools = _pools(cap)
    chances = np.zeros((len(pools), len(pools)))
    for pool, place in pools.items():
        for after, faces in die(pool).items():
            if after in pools:
                chances[place, pools[after]] = faces / 6
    return chances


@cache
def _hit_pools(cap: int) -> Floats:
    """The chance of each hit pool, by attack dice and then defence dice."""
    chances = np.zeros((cap + 1, cap + 1, len(_pools(cap))))
    chances[0, 0, 0] = 1
    for dice in range(cap):
        chances[dice + 1, 0] = chances[dice, 0] @ _transitions(cap, after_attack_die)
    for dice in range(cap):
        chances[:, dice + 1] = chances[:, dice] @ _transitions(cap, after_defence_die)
    return chances


@lru_cache(maxsize=256)
def expected_wounds(cap: int, agility: int, wounds: int, miniatures: int, by_face: bool) -> Floats:
    """Wounds lost, indexed by living miniatures, attack dice and defence dice. Each miniature has `wounds`."""
    pools = _pools(cap)
    sizes = np.array([sum(pool) for pool in pools])
    one_miniature = np.linalg.matrix_power(_transitions(cap, after_agility_die), agility)
    first = (one_miniature * np.clip(sizes[:, None] - sizes[None, :], 0, wounds)).sum(axis=1)
    lost = np.zeros((miniatures + 1, len(pools)))
    for living in range(miniatures):
        lost[living + 1] = first + one_miniature @ lost[living]
    if by_face:
        lost = lost[:, [pools[one_a_face(pool)] for pool in pools]]
    table: Floats = np.moveaxis(_hit_pools(cap) @ lost.T, -1, 0)
    # Machines sum in different orders. Dropping the last digits gives them all the same table, and so the same play.
    return np.floor(table * 65536 + 0.123456789) / 65536
