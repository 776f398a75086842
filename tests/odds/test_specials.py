"""Exact odds with specials, against brute force on small pools and the engine's frequencies on large ones."""

from collections import Counter
from fractions import Fraction

import pytest
from helpers import assert_near, scenario

from skirmish import Action, Battle, RollNeeded, bout_odds, fight_odds, shot_odds
from skirmish.battle.advice import Adviser
from skirmish.engine import play
from skirmish.scenario.files.writing import as_toml

RULES = [
    {"name": "Lucky", "do": ["hits +X"]},
    {"name": "Feeble", "do": ["hits -X"]},
    {"name": "Wild", "when": "shooting", "if": ["roll 5+"], "do": ["self attack +1", "self damage +1"]},
    {"name": "Wild", "when": "fighting", "if": ["roll 3+"], "do": ["other melee -1", "reroll 1"]},
    {"name": "Jams", "when": "shooting", "if": ["roll 6+"], "do": ["self cannot shoot"]},
    {"name": "Slippery", "do": ["self agility -1", "self armour +2"]},
]
MIXES = [
    (["Reroll(1)"], []),
    (["Lucky(1)"], ["Slippery"]),
    (["Wild", "Jams"], ["Parry(1)"]),
    (["Strikes first", "Feeble(1)"], ["Wild"]),
    (["Reroll(2)", "Slayer(Big)"], ["Strikes first", "Lucky(2)", "Slippery"]),
]


def pair(tmp_path, own, theirs, dice, size, in_contact, **rules):
    body = {"miniatures": size, "wounds": 1 + (size > 2), "agility": 1 + (size > 2), "move": 0, "keywords": ["Big"]}
    red = body | {"attack": dice[0], "specials": own, "at": [10, 10]}
    blue = body | {"defence": dice[1], "melee": dice[1], "range": 0, "specials": theirs, "at": [10, 15]}
    for unit in (red, blue) if in_contact else ():
        del unit["at"]
    table = scenario([red], [blue], specials=RULES, deployment="contact", rounds=1, rules=rules)
    (tmp_path / "a.toml").write_text(as_toml(table))
    return table, f"{tmp_path}/a.toml:Red.A", f"{tmp_path}/a.toml:Blue.A"


def every_outcome(table, action):
    """The fallen of both units, for every way that the engine's dice can fall."""
    battle, found = Battle(table, 1), Counter()
    start, waiting = battle.events, [((), Fraction(1))]
    while waiting:
        dice, chance = waiting.pop()
        try:
            battle.push(action, dice)
        except RollNeeded:
            waiting += [((*dice, face), chance / 6) for face in range(1, 7)]
        else:
            found[tuple(unit.wounds.count(0) for unit in battle.position.units.values())] += chance
            battle.resume(start)
    return found


@pytest.mark.parametrize(("own", "theirs"), MIXES[:3])
def test_a_shot_is_as_by_brute_force(tmp_path, own, theirs):
    table, shooter, target = pair(tmp_path, own, theirs, (1, 1 - ("Wild" in own)), 1, False)
    chances = shot_odds(shooter=shooter, target=target, distance=4).casualties
    assert every_outcome(table, Action("Red.A", "advance", target="Blue.A")) == {
        (0, n): p for n, p in enumerate(chances)
    }


@pytest.mark.parametrize(
    ("own", "theirs"), [(["Reroll(1)"], []), (["Lucky(1)"], ["Feeble(1)"]), ([], ["Strikes first"])]
)
def test_a_bout_is_as_by_brute_force(tmp_path, own, theirs):
    table, first, second = pair(tmp_path, own, theirs, (1, 1), 1, True, cap=1 + ("Reroll(1)" in own))
    found = every_outcome(table, Action("Red.A", "fight", target="Blue.A")) if own else None
    odds = bout_odds(first, second, charge=False).casualties
    lands = 5 / 6 / 6
    expected = found or {(1, 0): lands, (0, 1): (1 - lands) * lands, (0, 0): (1 - lands) ** 2}
    assert [*odds[0], *odds[1]] == pytest.approx([float(expected.get((a, b), 0)) for a in (0, 1) for b in (0, 1)])


@pytest.mark.parametrize("kind", ["advance", "fight"])
@pytest.mark.parametrize(("own", "theirs"), MIXES)
def test_large_pools_are_as_the_engine_rolls_them(tmp_path, own, theirs, kind):
    rules = {"melee_hits": "faces"} if "Jams" in own else {}
    table, first, second = pair(tmp_path, own, theirs, (9, 4), 4, kind == "fight", **rules)
    battle, action, trials, seen = Battle(table, 1), Action("Red.A", kind, target="Blue.A"), 4000, Counter()
    call, start = battle._call, bytes(battle._call.state)
    battle.why_not(action)
    call.log.on = False
    for trial in range(trials):
        memoryview(call.state).cast("B")[:] = start
        call.state.key = trial
        play.drive(call, play.ACT)
        seen[4 - call.state.units[0].living, 4 - call.state.units[1].living] += 1
    adviser = Adviser(table, battle.position)
    if kind == "fight":
        joint = bout_odds(first, second, charge=False).casualties
        assert adviser.bout(action)[2].casualties == joint
    else:
        shot = adviser.shot(action)
        joint = [shot_odds(shooter=first, target=second, distance=shot.distance).casualties]
        assert shot.dice.odds().casualties == joint[0]
    for lost, row in enumerate(joint):
        for felled, chance in enumerate(row):
            assert_near(seen.pop((lost, felled), 0), trials, chance)
    assert not seen


def test_what_cannot_be_counted_is_named(cli):
    ran = cli(
        "odds", "shot", "attack=4 specials=Blast(2),Aim(1),Regenerate(1)", "specials=Shield wall(1),Rise again(5)"
    )
    assert "5 attack dice" in ran.out and "counted: Aim(1), +1 attack" in ran.out and "Regenerate" not in ran.out
    assert all(f"not counted, though it may act: {name}" in ran.out for name in ("Blast(2)", "Shield wall(1)", "Rise"))
    assert bout_odds("melee=3 specials=Gang up(1)", "melee=3 specials=Poison").uncounted == ("Poison", "Gang up(1)")
    assert "without Camouflage(1)" in cli("odds", "table", "specials=Camouflage(1)").out
    assert "did you mean `Poison`" in cli("odds", "bout", "melee=3 specials=Poisen", "melee=3").err


def test_a_fight_counts_steady_specials_exactly_and_simulates_the_rest():
    steady = fight_odds("melee=3 wounds=2 specials=Slayer(Big)", "melee=4 wounds=2 keywords=Big")
    assert steady.exact and steady.first == pytest.approx(fight_odds("melee=5 wounds=2", "melee=4 wounds=2").first)
    troll = fight_odds("melee=4 wounds=3 specials=Regenerate(1)", "melee=4 wounds=3", seed=1)
    assert not troll.exact and troll.intervals["first"][0] > 0.6
