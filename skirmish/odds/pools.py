"""Hit pools as partitions. Faces are interchangeable, so only the sizes of a pool's groups matter."""

from collections import Counter
from collections.abc import Callable
from functools import cache

Pool = tuple[int, ...]  # six counts, largest first
EMPTY: Pool = (0,) * 6


def _each_face(pool: Pool, counts: list[int]) -> dict[Pool, int]:
    return Counter(tuple(sorted((*pool[:f], count, *pool[f + 1 :]), reverse=True)) for f, count in enumerate(counts))


@cache
def after_attack_die(pool: Pool) -> dict[Pool, int]:
    """The pools that one more die can lead to, and on how many of its six faces."""
    return _each_face(pool, [count + 1 for count in pool])


@cache
def attack_die(armour: int) -> Callable[[Pool], dict[Pool, int]]:
    """`after_attack_die` against armour. Its faces are groups that stay empty, so no other die need know of it."""

    def after(pool: Pool) -> dict[Pool, int]:
        return _each_face(pool, [count + (place < 6 - armour) for place, count in enumerate(pool)])

    return cache(after) if armour else after_attack_die


@cache
def after_defence_die(pool: Pool) -> dict[Pool, int]:
    return _each_face(pool, [0] * 6)


@cache
def after_agility_die(pool: Pool) -> dict[Pool, int]:
    return _each_face(pool, [max(0, count - 1) for count in pool])


def one_a_face(pool: Pool) -> Pool:
    """The house rule `melee_hits = "faces"`."""
    return tuple(min(1, count) for count in pool)
