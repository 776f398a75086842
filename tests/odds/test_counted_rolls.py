"""Exact odds under the optional rules, against a count of every roll that knows nothing of partitions."""

import itertools
import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

import pytest
import twin

from skirmish import bout_odds, fight_odds, shot_odds
from skirmish.odds.questions import ask_shot
from skirmish.scenario.model import ORDERS


@cache
def rolls(dice):
    ways = Counter(tuple(sorted(roll)) for roll in itertools.product(range(1, 7), repeat=dice))
    return [(roll, Fraction(number, 6**dice)) for roll, number in ways.items()]


def hit_pool(attack, defence, armour, by_face=False):
    left = [face for face in twin.cancel(attack, defence) if face > armour]
    return tuple(sorted(set(left)) if by_face else left)


@cache
def struck(pool, wounds, order, agility, damage):
    """The chance of each (wounds left, hits landed)."""
    listed = twin.line_up(wounds, "listed")
    lines = list(itertools.permutations(listed)) if order == "random" else [twin.line_up(wounds, order)]
    results = defaultdict(Fraction)
    for line in lines:
        for dice in itertools.product(rolls(agility), repeat=len(line)):
            left, after = list(pool), list(wounds)
            for miniature, (roll, _) in zip(line, dice, strict=True):
                for face in roll:
                    if face in left:
                        left.remove(face)
                        after[miniature] = max(0, after[miniature] - damage)
            results[tuple(after), len(pool) - len(left)] += math.prod(chance for _, chance in dice) / len(lines)
    return results


def nonzero(chances):
    return {number: chance for number, chance in enumerate(chances) if chance}


@pytest.mark.parametrize(
    ("armour", "pierce", "damage", "armour_left", "defence_left", "wounds", "agility"),
    [
        (2, 0, 1, 2, 2, (2, 1), 2),
        (5, 0, 2, 5, 2, (3, 2), 2),
        (4, 1, 2, 3, 2, (2, 1, 3), 1),
        (1, 2, 3, 0, 1, (4, 3), 2),
        (0, 9, 9, 0, 0, (2, 1), 1),
    ],
)
@pytest.mark.parametrize("order", ORDERS)
def test_a_shot(armour, pierce, damage, armour_left, defence_left, wounds, agility, order):
    pools = defaultdict(Fraction)
    for (attack, a), (defence, d) in itertools.product(rolls(3), rolls(defence_left + 1)):
        pools[hit_pool(attack, defence, armour_left)] += a * d
    hits, landed, casualties, hurt, falls = (defaultdict(Fraction) for _ in range(5))
    lost = 0
    for pool, chance in pools.items():
        hits[len(pool)] += chance
        for (after, taken), then in struck(pool, wounds, order, agility, damage).items():
            landed[taken] += chance * then
            casualties[after.count(0)] += chance * then
            lost += chance * then * (sum(wounds) - sum(after))
            for miniature, left in enumerate(after):
                hurt[miniature] += chance * then * (left < wounds[miniature])
                falls[miniature] += chance * then * (left == 0)

    target = {"wounds": wounds, "agility": agility, "order": order, "armour": armour, "defence": 2}
    weapon = {"attack": 3, "pierce": pierce, "damage": damage}
    odds = shot_odds(cover=1, **weapon, **target)
    assert [nonzero(odds.hits), nonzero(odds.landed), nonzero(odds.casualties)] == [hits, landed, casualties]
    assert (odds.hit_chances, odds.fall_chances) == (tuple(hurt.values()), tuple(falls.values()))
    (shot,) = ask_shot(None, None, None, 0, 1, weapon, target, None).shots
    assert shot.means() == pytest.approx((lost, sum(falls.values())), abs=1e-12)


def unit(wounds, melee=0, melee_each=0, agility=1, order="listed", armour=0, pierce=0, damage=1, charge=0):
    return locals()


def typed(stats):
    return " ".join(f"{key}={list(value) if key == 'wounds' else value}" for key, value in stats.items())


@cache
def hit_pools(dice, armours, by_face):
    """The chance of each pair of pools: on the first unit, and on the second."""
    pools = defaultdict(float)
    for (own, a), (theirs, b) in itertools.product(*map(rolls, dice)):
        pools[hit_pool(theirs, own, armours[0], by_face), hit_pool(own, theirs, armours[1], by_face)] += float(a * b)
    return pools


def counted_bout(units, wounds, charge, by_face, cap=10):
    """The chance of each pair of wounds left, and the mean hits that each unit takes."""
    pairs = units, units[::-1]
    dice = [each["melee"] + each["melee_each"] * sum(map(bool, left)) for each, left in zip(units, wounds, strict=True)]
    armours = tuple(max(0, own["armour"] - enemy["pierce"]) for own, enemy in pairs)
    results, taken = defaultdict(float), [0, 0]
    for pools, chance in hit_pools((min(cap, dice[0] + charge), min(cap, dice[1])), armours, by_face).items():
        sides = [
            [(end, float(p)) for end, p in struck(pool, left, own["order"], own["agility"], enemy["damage"]).items()]
            for pool, left, (own, enemy) in zip(pools, wounds, pairs, strict=True)
        ]
        for ((first, on_first), a), ((second, on_second), b) in itertools.product(*sides):
            results[first, second] += chance * a * b
            taken = [taken[0] + chance * a * b * on_first, taken[1] + chance * a * b * on_second]
    return results, taken


@pytest.mark.parametrize("armours", list(itertools.product(range(6), repeat=2)))
def test_a_bout_under_every_pair_of_armours(armours):
    units = unit((1, 1), 3, armour=armours[0]), unit((1, 1), 3, armour=armours[1])
    check_bout(units, "dice")


MATCHUPS = [
    (unit((2, 1), 1, 1, armour=3, damage=2, charge=1), unit((3, 1), 2, agility=2, armour=1, pierce=1, charge=2)),
    (unit((3, 4), 2, order="wounded-first", agility=2, pierce=5), unit((1, 2), 0, 1, armour=2, damage=3)),
    (unit((1, 3), 2, order="random", armour=1, charge=1), unit((1, 3), 2, order="random", armour=4, damage=2)),
    (unit((2, 3), 3, order="healthiest-first", armour=5), unit((2,), 2, agility=2, armour=2, pierce=1, damage=2)),
    (unit((2,), 0, armour=2, charge=3), unit((1, 1), 1, armour=1)),
    (unit((1,), 1, charge=2), unit((2, 1), 0, armour=3)),
]


@pytest.mark.parametrize("units", MATCHUPS)
@pytest.mark.parametrize("melee_hits", ["dice", "faces"])
def test_a_bout(units, melee_hits):
    check_bout(units, melee_hits)


def check_bout(units, melee_hits):
    results, taken = counted_bout(units, [each["wounds"] for each in units], units[0]["charge"], melee_hits == "faces")
    odds = bout_odds(*map(typed, units), changes={"rules.melee_hits": melee_hits})
    for fallen, row in enumerate(odds.casualties):
        for felled, chance in enumerate(row):
            counted = sum(
                p for (own, theirs), p in results.items() if (own.count(0), theirs.count(0)) == (fallen, felled)
            )
            assert chance == pytest.approx(counted, abs=1e-12)
    assert odds.landed == pytest.approx(taken[::-1], abs=1e-12)


@pytest.mark.parametrize("units", MATCHUPS)
@pytest.mark.parametrize(("melee_hits", "charge"), [("dice", True), ("faces", True), ("dice", False)])
def test_a_fight(units, melee_hits, charge):
    @cache
    def ends(wounds, bonus):
        """The chance of each pair of survivors, and the mean bouts to come."""
        if not all(map(any, wounds)):
            return {tuple(sum(map(bool, left)) for left in wounds): 1}, 0
        results, _ = counted_bout(units, wounds, bonus, melee_hits == "faces", cap=3)
        moving = 1 if bonus else 1 - results.pop(wounds)
        survivors, bouts = defaultdict(float), 1 / moving
        for after, chance in results.items():
            later, more = ends(after, 0)
            bouts += chance / moving * more
            for end, then in later.items():
                survivors[end] += chance / moving * then
        return survivors, bouts

    survivors, bouts = ends(tuple(each["wounds"] for each in units), units[0]["charge"] * charge)
    odds = fight_odds(*map(typed, units), charge=charge, changes={"rules.melee_hits": melee_hits, "rules.cap": 3})
    assert odds.exact and odds.bouts == pytest.approx(bouts, rel=1e-9)
    assert odds.both == pytest.approx(survivors.get((0, 0), 0), abs=1e-9)
    for side, chances in enumerate(odds.survivors):
        counted = [sum(p for end, p in survivors.items() if end[side] == living) for living in range(len(chances))]
        assert chances == pytest.approx(counted, abs=1e-9)


def test_a_charge_is_the_only_way_out_of_a_stalemate():
    odds = fight_odds("melee=0 charge=1", "melee=0 agility=1 armour=3")
    assert (odds.first, odds.stalemate) == pytest.approx((1 / 12, 11 / 12))
    assert odds.survivors == (pytest.approx((0, 1)), pytest.approx((1 / 12, 11 / 12)))
    assert fight_odds("melee=0 charge=1", "melee=0", charge=False).stalemate == 1
