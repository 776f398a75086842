"""The compiled dice kernels, against exact odds and against a naive twin."""

import random
from collections import Counter
from fractions import Fraction

import pytest
import twin
import volleys
from helpers import REFERENCE, assert_near, battle, only, scenario

from skirmish import Action, Battle, RollNeeded, simulate
from skirmish.engine.rules import streams
from skirmish.scenario.model import Rules, Unit


def unit_of(case):
    wounds = case["wounds"]
    stats = {key: case[key] for key in ("agility", "miniatures", "order") if key in case}
    return Unit(wounds=tuple(wounds) if isinstance(wounds, list) else wounds, **stats)


@pytest.mark.parametrize("case", REFERENCE["shots"])
def test_volleys_match_the_reference_odds(case):
    counts = volleys.Range(unit_of(case), Rules()).fire(400_000, case["attack"], case["defence"])
    for row, key in zip(counts, ("hits", "landed", "casualties"), strict=True):
        for number, count in enumerate(row):
            assert_near(count, 400_000, Fraction(case[key][number]) if number < len(case[key]) else 0)


@pytest.mark.parametrize("case", REFERENCE["fights"])
def test_fights_match_the_reference_odds(case):
    red, blue = ([unit | {"move": 0}] for unit in case["units"])
    batch = simulate(scenario(red, blue, deployment="contact"), 40_000, seed=3)
    for count, key in ((batch.wins["Red"], "first"), (batch.wins["Blue"], "second"), (batch.draws, "both")):
        assert_near(count, 40_000, case[key])


def with_dice(table, action, chance):
    """Take the action, supplying each roll as it is asked for. Returns the events and the rolls."""
    rolls = []
    while True:
        try:
            return table.push(action, [face for roll in rolls for face in roll]), rolls
        except RollNeeded as needed:
            rolls.append([chance.randint(1, chance.choice((2, 6, 6))) for _ in range(needed.count)])


def any_target(chance):
    wounds = [chance.randint(1, 3) for _ in range(chance.randint(1, 8))]
    order = chance.choice(("wounded-first", "healthiest-first", "listed"))
    return {"miniatures": len(wounds), "wounds": wounds, "agility": chance.randint(1, 10), "order": order}


def as_tuples(allocation):
    return [(roll.miniature, roll.dice, roll.hits, roll.wounds_left) for roll in allocation]


@pytest.mark.parametrize("seed", range(120))
def test_a_shot_matches_the_twin_on_the_same_dice(seed):
    chance = random.Random(seed)
    target, cap, attack, defence = any_target(chance), chance.choice((3, 10, 15)), *chance.sample(range(1, 18), 2)
    defence = defence % 5 + 1 if seed % 3 else defence
    table = battle(
        [{"attack": attack, "at": [9, 9]}], [target | {"defence": defence, "at": [9, 14]}], rules={"cap": cap}
    )
    line = twin.line_up(target["wounds"], target["order"])
    if seed % 4 == 0:
        chance.shuffle(line)
        table.set_order("Blue.A", line)
    events, rolls = with_dice(table, Action("Red.A", "advance", target="Blue.A"), chance)
    shot, wounds = only("shot", events), list(target["wounds"])
    assert [len(rolls[0]), len(rolls[1])] == [min(cap, attack), min(cap, defence)]
    assert list(shot.hit_pool) == twin.cancel(rolls[0], rolls[1])
    assert as_tuples(shot.allocation) == twin.allocate(shot.hit_pool, wounds, line, iter(rolls[2:]).__next__)
    assert list(table.position.units["Blue.A"].wounds) == wounds


@pytest.mark.parametrize("seed", range(80))
def test_a_bout_matches_the_twin_on_the_same_dice(seed):
    chance, hits = random.Random(seed), "faces" if seed % 3 == 0 else "dice"
    red, blue = (any_target(chance) | {"melee": chance.randint(1, 12)} for _ in range(2))
    table = battle([red], [blue], deployment="contact", rules={"melee_hits": hits})
    events, (own, theirs, *agility) = with_dice(table, Action("Red.A", "fight", target="Blue.A"), chance)
    bout, rolls = only("bout", events), iter(agility)
    for side, (struck, dice, against) in enumerate(((blue, own, theirs), (red, theirs, own))):
        pool = twin.cancel(set(dice) if hits == "faces" else dice, against)
        line = twin.line_up(struck["wounds"], struck["order"])
        assert list(bout.hit_pools[side]) == pool
        assert as_tuples(bout.allocations[side]) == twin.allocate(pool, list(struck["wounds"]), line, rolls.__next__)


def test_every_face_is_as_likely():
    table = scenario([{"attack": 15, "move": 0}], [{"wounds": 99, "defence": 15, "move": 0}], rules={"cap": 15})
    faces = Counter()
    for seed in range(12):
        played = Battle(table, seed)
        played.finish()
        faces.update(face for e in played.events if e.type == "shot" for face in e.attack_dice + e.defence_dice)
    assert faces.total() > 20_000
    for face in range(1, 7):
        assert_near(faces[face], faces.total(), 1 / 6)


@pytest.mark.parametrize("purpose", [streams.FOR_DICE, streams.FOR_INITIATIVE])
def test_no_two_battles_begin_with_the_same_random_words(purpose):
    stream, words = streams.Stream(), set()
    for seed in range(100):
        for number in range(1000):
            streams.open_stream(stream, streams.branch(seed, number), 0, purpose)
            words.update((streams.random_bits(stream), streams.random_bits(stream)))
    assert len(words) == 2 * 100 * 1000
