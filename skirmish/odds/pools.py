"""Hit pools as partitions. Faces are interchangeable, so only the sizes of a pool's groups matter."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

Pool = tuple[int, ...]  # six counts, largest first
Ways = dict[Pool, int]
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


def roll(pools: Ways, die: Callable[[Pool], Ways], count: int) -> Ways:
    for _ in range(count):
        rolled: Ways = defaultdict(int)
        for pool, ways in pools.items():
            for after, faces in die(pool).items():
                rolled[after] += ways * faces
        pools = rolled
    return pools


def altered(pools: Ways, dice: int, stopped: int, rerolls: int, hits: int, cap: int) -> Ways:
    """What is left of so many `dice` once specials have re-rolled, added and removed some.

    Every pool's ways are multiplied alike, as if it had rolled all the dice that any could.
    """
    result: Ways = defaultdict(int)
    for size in set(map(sum, pools)):
        again, alike = min(rerolls, dice - size), {pool: ways for pool, ways in pools.items() if sum(pool) == size}
        for pool, ways in roll(alike, attack_die(stopped), again).items():
            added = max(0, min(hits, cap - sum(pool)))
            spare = min(rerolls, dice) - again + max(0, min(hits, cap)) - added
            for after, more in _with_hits(pool, added if hits > 0 else hits).items():
                result[after] += ways * more * 6**spare
    return result


@cache
def _with_hits(pool: Pool, hits: int) -> Ways:
    for _ in range(min(-hits, sum(pool))):
        pool = tuple(sorted((pool[0] - 1, *pool[1:]), reverse=True))
    return roll({pool: 1}, after_attack_die, hits)


@cache
def stopped_faces(dice: int, armour: int) -> dict[int, int]:
    """The ways in which so many dice and the armour stop each number of faces."""
    shapes: Counter[int] = Counter({armour: 1})
    for _ in range(dice):
        rolled: Counter[int] = Counter()
        for faces, ways in shapes.items():
            rolled.update({faces: ways * faces, faces + 1: ways * (6 - faces)})
        shapes = +rolled
    return shapes
