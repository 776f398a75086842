"""Tables of the wounds that a roll is expected to cost a unit, by which commanders judge their options."""

from functools import cache, lru_cache

import numpy as np

from skirmish.odds.matrices import Floats, as_hit_pools, one_miniature, pool_places, transitions
from skirmish.odds.pools import after_defence_die, attack_die


@cache
def hit_pools(cap: int, armour: int = 0) -> Floats:
    """The chance of each hit pool, by attack dice and then defence dice."""
    chances = np.zeros((cap + 1, cap + 1, len(pool_places(cap))))
    chances[0, 0, 0] = 1
    for dice in range(cap):
        chances[dice + 1, 0] = chances[dice, 0] @ transitions(cap, attack_die(armour))
    for dice in range(cap):
        chances[:, dice + 1] = chances[:, dice] @ transitions(cap, after_defence_die)
    return chances


@lru_cache(maxsize=256)
def expected_wounds(cap: int, agility: int, wounds: int, miniatures: int, by_face: bool) -> Floats:
    """Wounds lost, indexed by living miniatures, attack dice and defence dice. Each miniature has `wounds`."""
    by_hits = one_miniature(cap, agility)
    first = sum(min(hits, wounds) * chances.sum(axis=1) for hits, chances in enumerate(by_hits))
    passed_on = np.sum(by_hits, axis=0)
    lost = np.zeros((miniatures + 1, len(pool_places(cap))))
    for living in range(miniatures):
        lost[living + 1] = first + passed_on @ lost[living]
    table: Floats = np.moveaxis(hit_pools(cap) @ lost[:, as_hit_pools(cap, by_face)].T, -1, 0)
    # Machines sum in different orders. Dropping the last digits gives them all the same table, and so the same play.
    return np.floor(table * 65536 + 0.123456789) / 65536
