"""The exact odds of one shot, by counting the ways that the dice can fall.

To follow a second quantity beside the pool (casualties, say), its counts are packed side by side in one long
integer, `width` bits each. Adding one to the quantity is then a shift, and all its values move together.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb

from attrs import frozen

from skirmish.odds.pools import (
    EMPTY,
    Ways,
    after_agility_die,
    after_defence_die,
    altered,
    attack_die,
    roll,
    stopped_faces,
)
from skirmish.odds.targets import Target

Chances = tuple[Fraction, ...]


@frozen
class ShotOdds:
    """`hits`, `landed` and `casualties` give the chance of 0, 1, 2 and so on. The rest go by miniature, as listed."""

    attack_dice: int
    defence_dice: int
    hits: Chances  # dice left after cancelling
    landed: Chances  # of those, the ones that miniatures take
    casualties: Chances
    hit_chances: Chances
    fall_chances: Chances
    weapon: str | None = None  # None for the shooter's own
    specials: tuple[str, ...] = ()  # those that are counted
    uncounted: tuple[str, ...] = ()  # those that may act too


def mean(chances: Iterable[Fraction | float]) -> float:
    return float(sum(number * chance for number, chance in enumerate(chances)))


@lru_cache(maxsize=512)
def exact_shot(attack: int, defence: int, target: Target) -> ShotOdds:
    """Both pools are already capped."""
    pools, line = hit_pools_of(attack, defence, target), target.line_up()
    every_way = sum(pools.values()) * 6 ** (len(line) * target.agility)
    width = every_way.bit_length() + 1
    hits = _unpack(sum(ways << width * sum(pool) for pool, ways in pools.items()), width, sum(pools.values()))
    by_size = roll(
        {pool: ways << width * sum(pool) for pool, ways in pools.items()}, after_agility_die, len(line) * target.agility
    )
    landed = _unpack(sum(ways >> width * sum(pool) for pool, ways in by_size.items()), width, every_way)
    packed, takes = _allocate(pools, target, width)
    casualties = (
        _shuffled_casualties(pools, target, every_way) if target.shuffled else _unpack(packed, width, every_way)
    )

    def chance(miniature: int, enough: int) -> Fraction:
        if miniature not in line:
            return Fraction(0)
        places = takes if target.order == "random" else [takes[line.index(miniature)]]
        return sum((each for place in places for each in place[enough:]), Fraction(0)) / len(places)

    hit_chances = tuple(chance(miniature, 1) for miniature in range(len(target.wounds)))
    fall_chances = tuple(chance(miniature, needed) for miniature, needed in enumerate(target.hits_to_fell))
    return ShotOdds(attack, defence, hits, landed, casualties, hit_chances, fall_chances)


def hit_pools_of(attack: int, defence: int, target: Target) -> Ways:
    if not (target.rerolls or target.hits):
        return roll(roll({EMPTY: 1}, attack_die(target.armour), attack), after_defence_die, defence)
    pools: Ways = defaultdict(int)
    for stopped, ways in stopped_faces(defence, target.armour).items():
        left = roll({EMPTY: ways}, attack_die(stopped), attack)
        for pool, more in altered(left, attack, stopped, target.rerolls, target.hits, target.cap).items():
            pools[pool] += more
    return pools


def _take_hits(pools: Ways, agility: int, enough: int) -> list[Ways]:
    """What one miniature leaves of the pools, split by the hits that it took. The last is `enough` or more."""
    layers = [pools]
    for _ in range(agility):
        rolled: list[Ways] = [defaultdict(int) for _ in range(min(len(layers), enough) + 1)]
        for hits, layer in enumerate(layers):
            missed, struck = rolled[hits], rolled[min(hits + 1, enough)]
            for pool, ways in layer.items():
                for after, faces in after_agility_die(pool).items():
                    (missed if after == pool else struck)[after] += ways * faces
        layers = rolled
    return layers


def _allocate(pools: Ways, target: Target, width: int) -> tuple[int, list[list[Fraction]]]:
    """The packed casualties, and for each place in the line the chance of each number of hits."""
    takes, hits_to_fell = [], target.hits_to_fell
    for miniature in target.line_up():
        needed = hits_to_fell[miniature]
        candidates = hits_to_fell if target.shuffled else (needed,)
        enough = max((each for each in candidates if 0 < each <= target.agility), default=1)
        layers = _take_hits(pools, target.agility, enough)
        totals = [sum(layer.values()) % ((1 << width) - 1) for layer in layers]  # the sum of the packed counts
        takes.append([Fraction(total, sum(totals)) for total in totals])
        pools = defaultdict(int)
        for hits, layer in enumerate(layers):
            for pool, ways in layer.items():
                pools[pool] += ways << width if hits >= needed else ways
    return sum(pools.values()), takes


def _shuffled_casualties(pools: Ways, target: Target, every_way: int) -> Chances:
    """Every miniature rolls the same dice, so first find the hits by place in the line, then who stood there."""
    enough = max((needed for needed in target.hits_to_fell if 0 < needed <= target.agility), default=1)
    by_threats: dict[tuple[int, ...], Ways] = {(): pools}
    for _ in target.line_up():
        rolled: dict[tuple[int, ...], Ways] = defaultdict(lambda: defaultdict(int))
        for threats, left in by_threats.items():
            for hits, layer in enumerate(_take_hits(left, target.agility, enough)):
                felled = target.felled_by(hits)
                for pool, ways in layer.items():
                    rolled[tuple(sorted((*threats, felled))) if felled else threats][pool] += ways
        by_threats = rolled
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for threats, left in by_threats.items():
        for fallen, chance in enumerate(target.casualties_when_shuffled(threats)):
            chances[fallen] += chance * Fraction(sum(left.values()), every_way)
    return tuple(chances[fallen] for fallen in range(max(fallen for fallen in chances if chances[fallen]) + 1))


def _unpack(packed: int, width: int, every_way: int) -> Chances:
    return tuple(
        Fraction(packed >> shift & (1 << width) - 1, every_way) for shift in range(0, packed.bit_length(), width)
    )


@lru_cache(maxsize=4096)
def expected_landed(attack: int, defence: int, agility_dice: int, by_face: bool = False, armour: int = 0) -> float:
    """The mean hits landed, with `agility_dice` over all living miniatures. Each face can be taken alone."""

    def at_least(count: int, dice: int) -> float:
        return 1 - sum(comb(dice, fewer) * 5 ** (dice - fewer) for fewer in range(min(count, dice + 1))) / int(6**dice)

    most = min(attack, 1) if by_face else attack
    faces = 6 - armour
    return faces * (5 / 6) ** defence * sum(at_least(k, attack) * at_least(k, agility_dice) for k in range(1, most + 1))
