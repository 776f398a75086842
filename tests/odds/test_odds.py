"""Exact odds, against the reference, icepool, brute force, the compiled kernels and whole battles."""

import csv
import itertools
from collections import Counter
from fractions import Fraction

import pytest
import twin
import volleys
from helpers import REFERENCE, assert_near, scenario
from icepool import d6
from matchups import any_matchup, typed
from PIL import Image

from skirmish import SkirmishError, bout_odds, fight_odds, odds_table, shot_odds
from skirmish.battle.running import Runner
from skirmish.lab.studies.fights import simulated_fight
from skirmish.odds.questions import read_pair
from skirmish.odds.shots import mean


@pytest.mark.parametrize("case", REFERENCE["shots"])
def test_reference_shots(cli, case):
    stats = {key: value for key, value in case.items() if key not in ("hits", "landed", "casualties")}
    flags = [f"--{each}" for each in typed(stats).split()]
    exact, rounded = (cli("odds", "shot", *flags, "--json", *more).json for more in (["--fractions"], []))
    for key in ("hits", "landed", "casualties"):
        assert exact[key] == case[key]
        assert rounded[key] == pytest.approx([float(Fraction(chance)) for chance in case[key]], abs=1e-12)


@pytest.mark.parametrize("case", REFERENCE["fights"])
def test_reference_fights(cli, case):
    odds = cli("odds", "fight", *map(typed, case["units"]), "--json").json
    assert odds["exact"] and odds["stalemate"] == 0
    for key in ("first", "second", "both", "bouts"):
        assert odds[key] == pytest.approx(case[key], abs=1e-9)


@pytest.mark.parametrize(("attack", "defence", "agility", "miniatures"), [(1, 0, 1, 1), (4, 2, 2, 2), (6, 3, 1, 4)])
def test_shots_match_icepool(attack, defence, agility, miniatures):
    odds = shot_odds(attack, defence, agility=agility, miniatures=miniatures)
    pool = d6.pool(attack).drop_outcomes(d6.pool(defence))
    for ours, theirs in ((odds.hits, pool.size()), (odds.landed, (pool & d6.pool(agility * miniatures)).size())):
        assert list(ours) == [theirs.probability(number) for number in range(theirs.max_outcome() + 1)]


def test_the_three_surprises():
    shots = [shot_odds(6, 3, agility=agility, miniatures=5) for agility in range(1, 7)]
    assert [round(mean(shot.casualties), 2) for shot in shots] == [1.57, 2.14, 2.32, 2.33, 2.25, 2.14]
    assert [mean(shot.landed) for shot in shots] == sorted(mean(shot.landed) for shot in shots)
    assert [round(mean(shot_odds(dice, dice).hits), 2) for dice in (5, 10)] == [2.01, 1.62]


@pytest.mark.parametrize(
    ("arguments", "dice"),
    [
        ({"distance": 5.99}, 2),
        ({"distance": 8.2 - 2.2}, 3),
        ({"distance": 13, "cover": [1, 2]}, 7),
        ({"cover": [1, 2], "changes": {"rules.cover": "best"}}, 4),
        ({"distance": 0.3, "changes": {"rules.range_step": 0.1}}, 5),
        ({"distance": 100}, 10),
        ({"distance": 100, "changes": {"rules.cap": 13}}, 13),
    ],
)
def test_the_defence_pool(arguments, dice):
    assert shot_odds(3, 2, **arguments).defence_dice == dice


def test_units_from_a_scenario(cli):
    units = "benchmark:Red.Gunners", "benchmark:Blue.Brutes"
    by_hand = "--attack", 8, "--defence", 5, "--agility", 3, "--miniatures", 5, "--wounds", 2
    assert cli("odds", "shot", *units, "--set", "Blue.Brutes.defence=5").out == cli("odds", "shot", *by_hand).out
    assert "beyond" in cli("odds", "shot", *units, "--distance", 36.01).err


def test_a_bout_by_brute_force():
    results = Counter()
    for *melee, own_agility, their_agility in itertools.product(range(1, 7), repeat=6):
        own, theirs = melee[:2], melee[2:]
        falls = own_agility in twin.cancel(theirs, own), their_agility in twin.cancel(own, theirs)
        results[falls] += 1 / 6**6
    odds = bout_odds("melee=2 agility=1", "melee=2 agility=1")
    assert [odds.first, odds.second, odds.both, odds.neither] == pytest.approx(
        [results[False, True], results[True, False], results[True, True], results[False, False]]
    )


@pytest.mark.parametrize("seed", range(12))
def test_odds_kernels_and_battles_agree_on_a_shot(seed):
    (_, target), rules, changes = any_matchup(seed)
    odds = shot_odds(12, 1, distance=7, target=typed(target), changes=changes)
    assert sum(odds.hits) == sum(odds.landed) == sum(odds.casualties) == 1
    assert sum(odds.fall_chances) == sum(number * chance for number, chance in enumerate(odds.casualties))
    table = odds_table(target=typed(target), changes=changes)
    assert table.values[odds.attack_dice - 1][2] == pytest.approx(mean(odds.casualties))

    _, unit, house, _ = read_pair(None, typed(target), changes)
    volley = volleys.Range(unit, house).fire(50_000, 12, 2, seed)
    shooter = {"attack": 12, "move": 0, "at": [5, 5]}
    placed = target | {"move": 0, "defence": 1, "at": [12.5 + unit.radius, 5]}
    living = Runner(scenario([shooter], [placed], rounds=1, rules=rules)).play(seed, 0, 20_000)["living"][:, 1]
    for fallen, chance in enumerate(odds.casualties):
        assert_near(volley[2][fallen], 50_000, chance)
        assert_near((living == unit.miniatures - fallen).sum(), 20_000, chance)


@pytest.mark.parametrize("seed", range(12))
def test_odds_and_battles_agree_on_a_fight(seed):
    units, _, changes = any_matchup(seed)
    exact = fight_odds(*map(typed, units), changes=changes)
    played = simulated_fight(read_pair(*map(typed, units), changes), seed, False)
    assert exact.exact and exact.first + exact.second + exact.both == pytest.approx(1)
    assert played.bouts == pytest.approx(exact.bouts, rel=0.01)
    for ours, theirs in zip(exact.survivors, played.survivors, strict=True):
        assert sum(ours) == pytest.approx(1)
        for chance, share in zip(ours, theirs, strict=True):
            assert_near(share * played.battles, played.battles, chance)
    assert sum(map(sum, bout_odds(*map(typed, units), changes=changes).casualties)) == pytest.approx(1)


def test_units_that_cannot_hurt_each_other_are_a_stalemate():
    odds = fight_odds("miniatures=30 wounds=99", "attack=5 melee=0")
    assert (odds.stalemate, odds.first, odds.second, odds.both, odds.exact) == (1, 0, 0, 0, True)


def test_a_large_fight_is_simulated_and_says_so(cli):
    unit = "melee_each=1 miniatures=30 wounds=9"
    ran = cli("odds", "fight", unit, unit, "--seed", 1, "--json")
    low, high = ran.json["intervals"]["first"]
    assert not ran.json["exact"] and "simulated" in ran.err and 0.47 < low < ran.json["first"] < high < 0.53


@pytest.mark.parametrize("measure", ["hits", "landed", "casualties", "any"])
def test_a_table_is_made_of_shots(cli, tmp_path, measure):
    assert cli("odds", "table", "--measure", measure, "--wounds", "2,1,1", "--csv", "aid.csv").code == 0
    rows = list(csv.reader((tmp_path / "aid.csv").read_text().splitlines()))
    shot = shot_odds(7, 4, wounds=[2, 1, 1])
    assert (len(rows), len(rows[0])) == (11, 12)
    assert float(rows[7][5]) == pytest.approx(1 - shot.landed[0] if measure == "any" else mean(getattr(shot, measure)))


@pytest.mark.parametrize(
    "question",
    [["shot", "--attack", 0], ["bout", "name=$x^$ melee=3", "melee=0"], ["fight", "melee=3", "melee=2"], ["table"]],
)
def test_plots(cli, tmp_path, question):
    assert cli("odds", *question, "--plot", "odds.png").code == 0
    assert len(Image.open(tmp_path / "odds.png").getcolors(10**6)) > 20


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"attack": -1}, "`attack`"),
        ({"attack": 2.5}, "whole number"),
        ({"attack": 1, "distance": float("nan")}, "`distance`"),
        ({"attack": 1, "agility": 0}, "lower is better"),
        ({"attack": 1, "miniatures": 2, "wounds": [1, 1, 1]}, "lists 3"),
        ({"attack": 1, "changes": {"rounds": 3}}, "only house rules"),
        ({}, "attack dice"),
    ],
)
def test_bad_questions(arguments, words):
    with pytest.raises(SkirmishError, match=words):
        shot_odds(**arguments)
