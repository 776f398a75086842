"""The same jobs done by other tools, for `bench.py`. Each function returns the seconds that its job took."""

import os
import time
from itertools import product

import numpy as np
from numpy.typing import NDArray

VOLLEY_CHUNK = 20_000
_EACH_FACE = sum(1 << 5 * face for face in range(6))
_STEPS = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3) if x * x + y * y <= 4])
_BLOWS = len(_STEPS) + np.array([[0, 3, 5], [1, 0, 6], [2, 4, 7]])  # MAgent2's attack for each x, y offset


def _every_pool(dice: int) -> NDArray[np.int32]:
    """Each way that the dice can fall, packed as the engine packs a pool."""
    return np.array([sum(1 << 5 * face for face in way) for way in product(range(6), repeat=dice)], np.int32)


def _where_carried(pools: NDArray[np.int32]) -> NDArray[np.int32]:
    return np.asarray((pools >> 4 & _EACH_FACE) * 15)


def numpy_volleys(chunks: int) -> float:
    """NumPy with packed dice: 10 attack dice against 5 defence dice, on five miniatures of Agility 2."""
    fives, twos, dice = _every_pool(5), _every_pool(2), np.random.default_rng(1)
    spared, fallen, start = ~_where_carried(fives + 15 * _EACH_FACE), 0, time.perf_counter()
    for _ in range(chunks):
        ways = dice.integers(0, len(fives), (3, VOLLEY_CHUNK), np.int16)
        hits = (fives.take(ways[0]) + fives.take(ways[1])) & spared.take(ways[2])
        for agility in twos.take(dice.integers(0, len(twos), (5, VOLLEY_CHUNK), np.int16)):
            landed = hits ^ (hits ^ agility) & _where_carried((hits | _EACH_FACE << 4) - agility)
            hits -= landed
            fallen += int(np.count_nonzero(landed))
    seconds = time.perf_counter() - start
    assert abs(fallen / chunks / VOLLEY_CHUNK - 2.1304) < 0.05, "it must be doing the same job"
    return seconds


def icepool_allocation() -> float:
    """The exact hits landed by 10 attack dice against 3 defence dice, on five miniatures of Agility 2.

    icepool is three times as quick when the hit pools are first grouped by their counts.
    """
    from icepool import d6

    def landed(counts: tuple[int, ...]) -> object:
        return (d6.pool(10) & {face + 1: count for face, count in enumerate(counts)}).size()

    start = time.perf_counter()
    odds = d6.pool(10).drop_outcomes(d6.pool(3)).all_counts().map(landed, star=False)
    seconds = time.perf_counter() - start
    assert abs(odds.mean() - 3.557034) < 1e-6, "it must be doing the same job"
    return seconds


def _orders(own: NDArray[np.int32], enemy: NDArray[np.int32], dice: np.random.Generator) -> NDArray[np.int32]:
    """Strike the nearest enemy if it is next door, or else step towards it."""
    ways = enemy[None] - own[:, None]
    way = ways[np.arange(len(own)), (ways * ways).sum(2).argmin(1)]
    left_to_go = np.abs(np.abs(way[:, None] - _STEPS).max(2) - 1) + 1.5 * dice.random((len(own), len(_STEPS)))
    x, y = (np.clip(way, -1, 1) + 1).T
    return np.asarray(np.where(np.abs(way).max(1) <= 1, _BLOWS[x, y], left_to_go.argmin(1)), np.int32)


def magent2_battles(battles: int) -> float:
    """MAgent2's C++ grid melee, 20 against 20 to the finish, on one thread. Choosing the orders is not timed."""
    os.environ["OMP_NUM_THREADS"] = "1"
    import magent2
    from magent2.environments.battle.battle import default_reward_args, get_config

    grid = magent2.GridWorld(get_config(30, False, 1, **default_reward_args), map_size=30)
    armies, dice, seconds = grid.get_handles(), np.random.default_rng(0), 0.0
    for _ in range(battles):
        grid.reset()
        for army, west in zip(armies, (4, 19), strict=True):
            grid.add_agents(army, "custom", pos=[[west + 2 * x, 10 + 2 * y, 0] for x in range(4) for y in range(5)])
        for _turn in range(200):
            first, second = (grid.get_pos(army) for army in armies)
            orders = _orders(first, second, dice), _orders(second, first, dice)
            start = time.perf_counter()
            for army, order in zip(armies, orders, strict=True):
                grid.set_action(army, order)
            grid.step()
            grid.clear_dead()
            seconds += time.perf_counter() - start
            if not all(grid.get_num(army) for army in armies):
                break
    return seconds
