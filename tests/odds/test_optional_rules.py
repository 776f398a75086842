"""Asking for odds under the optional rules, and holding the answers against the engine."""

import random
import tomllib

import pytest
from helpers import assert_near, scenario
from matchups import any_matchup, typed

from skirmish import Action, Battle, SkirmishError, bout_odds, fight_odds, odds_table, shot_odds
from skirmish.battle.running import Runner
from skirmish.lab.studies.fights import simulated_fight
from skirmish.odds.questions import read_pair
from skirmish.odds.shots import mean
from skirmish.scenario.brawls import brawl, in_contact

ARMIES = """
rounds = 6
[rules]
passes = true
losses = "cost"
[[forces]]
name = "Red"
[[forces.units]]
name = "Squad"
miniatures = 4
attack_each = 2
range = 18
charge = 2
cost = 10
arrives = 3
arrives_on = 7
hidden = true
flies = true
bounty = 4
aura = {radius = 6, attack = 2, melee = 2, defence = 2}
weapons = [
    {name = "Rocket", attack = 3, pierce = 6, damage = 4, range = 24, min_range = 4},
    {name = "Flamer", attack = 6, range = 7, ignores = ["range", "cover"]},
    {name = "Flare", attack = 20, ammo = 0},
]
[[forces.units]]
name = "Scout"
attack = 1
cost = 1
[[forces]]
name = "Blue"
[[forces.units]]
name = "Car"
armour = 5
defence = 2
agility = 4
wounds = 8
attack = 3
cost = 20
"""
SQUAD, CAR, MOB = "armies.toml:Red.Squad", "armies.toml:Blue.Car", "miniatures=8 defence=1"


@pytest.fixture(autouse=True)
def armies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "armies.toml").write_text(ARMIES)


@pytest.mark.parametrize(
    ("target", "where", "weapon", "dice"),
    [
        (CAR, {"distance": 4}, "Rocket", (3, 1)),
        (CAR, {"distance": 3.99}, None, (8, 2)),
        (MOB, {"distance": 7}, None, (8, 2)),
        (MOB, {"distance": 7, "cover": 2}, "Flamer", (6, 1)),
        (MOB, {"distance": 7.01, "cover": 2}, None, (8, 4)),
        (MOB, {"distance": 24}, "Rocket", (3, 4)),
    ],
)
def test_the_best_weapon_that_can_fire_is_used(target, where, weapon, dice):
    odds = shot_odds(shooter=SQUAD, target=target, **where)
    assert (odds.weapon, odds.attack_dice, odds.defence_dice) == (weapon, *dice)
    assert odds == shot_odds(shooter=SQUAD, target=target, weapon=(weapon or "own").upper(), **where)


def test_a_shot_says_which_weapon_and_shows_the_others(cli):
    out = cli("odds", "shot", SQUAD, CAR, "--distance", 10).out
    told = cli("odds", "shot", SQUAD, CAR, "--distance", 10, "--json").json
    own = shot_odds(8, 2, distance=10, armour=5, agility=4, wounds=8)
    assert [each["weapon"] for each in told["weapons"]] == ["Rocket", None]
    assert told["weapons"][1]["wounds"] == pytest.approx(mean(own.landed))
    assert (told["weapon"], told["armour"], told["pierced"], told["damage"]) == ("Rocket", 0, 1, 4)
    for words in ("Weapon: Rocket", f"{mean(own.landed):.2f}", "Flamer cannot fire beyond", "Flare has no ammo"):
        assert words in out


def test_flags_override_a_weapon(cli):
    def hits(*arguments):
        return cli("odds", "shot", *arguments, "--distance", 6, "--cover", 2, "--json").json["casualties"]

    flags = "--armour", 4, "--pierce", 1, "--damage", 2, "--wounds", 2
    plain = shot_odds(6, 0, armour=3, wounds=1).casualties
    assert hits("--attack", 6, *flags, "--ignores", "range", "--ignores", "cover") == list(map(float, plain))
    assert hits(SQUAD, "--weapon", "flamer", *flags) == list(map(float, plain))
    assert hits(SQUAD, "--weapon", "flamer", "--ignores", "none") == hits("--attack", 6) != hits(SQUAD)
    assert hits("attack=6 ignores=cover") == list(map(float, shot_odds(6, 1).casualties))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"shooter": SQUAD, "weapon": "Rockit"}, "did you mean `Rocket`"),
        ({"shooter": SQUAD, "weapon": "Rocket", "distance": 3}, 'minimum range of 4"'),
        ({"shooter": SQUAD, "distance": 25}, "its own weapon cannot.*Rocket cannot.*Flamer cannot.*Flare has no"),
        ({"shooter": "attack=2 min_range=6"}, "minimum range"),
        ({"attack": 1, "weapon": "Rocket"}, "give the unit"),
        ({"attack": 1, "armour": 6}, "`armour`"),
        ({"attack": 1, "pierce": -1}, "`pierce`"),
        ({"attack": 1, "damage": 0}, "`damage`"),
        ({"attack": 1, "ignores": ["armour"]}, "`ignores`"),
    ],
)
def test_bad_questions(arguments, words):
    with pytest.raises(SkirmishError, match=words):
        shot_odds(**arguments)


@pytest.mark.parametrize("command", ["bout", "fight"])
def test_only_the_first_unit_charges_and_it_can_be_told_not_to(cli, command):
    plain = cli("odds", command, "melee=3", "melee=4")
    charged = cli("odds", command, "melee=3 charge=2", "melee=4")
    assert "charges, for 2 more dice" in charged.out and "charges" not in plain.out
    assert cli("odds", command, "melee=3 charge=2", "melee=4", "--json").json["charge"] == 2
    assert cli("odds", command, "melee=3 charge=2", "melee=4", "--no-charge").out == plain.out
    assert cli("odds", command, "melee=3", "melee=4 charge=2").out == plain.out


@pytest.mark.parametrize("measure", ["hits", "landed", "casualties", "any"])
def test_an_armoured_table_is_made_of_shots(cli, measure):
    table = cli("odds", "table", "--measure", measure, "--wounds", "3,2,1", "--armour", 2, "--damage", 2, "--json").json
    shot = shot_odds(7, 4, wounds=[3, 2, 1], armour=2, damage=2)
    assert table["values"][6][4] == pytest.approx(
        1 - shot.landed[0] if measure == "any" else mean(getattr(shot, measure))
    )
    assert "armour 2" in table["title"]
    assert odds_table(measure, target="wounds=3,2,1 armour=2", damage=2).values[6][4] == table["values"][6][4]


def test_keys_for_the_table_change_neither_odds_nor_a_brawl():
    plain = "name=Squad miniatures=4 attack_each=2 charge=2"
    assert bout_odds(SQUAD, "benchmark:Red.Brutes") == bout_odds(plain, "benchmark:Red.Brutes")
    assert fight_odds(SQUAD, "melee=5") == fight_odds(plain, "melee=5")
    battles = [Battle(brawl(unit, "melee=5 wounds=3 bounty=2"), 1) for unit in (SQUAD, plain)]
    assert battles[0].finish().ending in ("wipe-out", "draw") and battles[1].finish()
    assert battles[0].events == battles[1].events


def test_set_reaches_a_weapon_and_every_unit():
    changes = {"Red.Squad.weapons.Rocket.attack": 5, "Blue.*.defence": 4}
    odds = shot_odds(shooter=SQUAD, target=CAR, weapon="Rocket", distance=5, changes=changes)
    assert (odds.attack_dice, odds.defence_dice) == (5, 3)


def any_armed_matchup(seed):
    units, rules, changes = any_matchup(seed)
    chance = random.Random(-seed)
    for unit in units:
        unit["wounds"] = [wounds + chance.randint(0, 2) for wounds in unit["wounds"]]
        unit |= {"armour": chance.randint(0, 5), "pierce": chance.choice((0, 0, 1, 3)), "damage": chance.randint(1, 3)}
        unit |= {"charge": chance.randint(1, 5) * (seed % 3 > 0)}
    return units, rules, changes


@pytest.mark.parametrize("seed", range(12))
def test_odds_and_battles_agree_on_a_shot(seed):
    (own, target), rules, changes = any_armed_matchup(seed)
    shooter = {"attack": 12, "pierce": own["pierce"], "damage": own["damage"], "ignores": ["range"] * (seed % 2)}
    odds = shot_odds(defence=2, distance=7, target=typed(target), changes=changes, **shooter)
    _, unit, *_ = read_pair(None, typed(target), changes)
    placed = target | {"move": 0, "defence": 2, "at": [12.5 + unit.radius, 5]}
    table = scenario([shooter | {"move": 0, "at": [5, 5]}], [placed], rounds=1, rules=rules)
    outcomes = Runner(table).play(seed, 0, 20_000)
    for fallen, chance in enumerate(odds.casualties):
        assert_near((outcomes["living"][:, 1] == unit.miniatures - fallen).sum(), 20_000, chance)


@pytest.mark.parametrize(("weapon", "distance"), [("Rocket", 4), ("Rocket", 24), ("Flamer", 7), (None, 13)])
def test_a_weapon_rolls_the_dice_that_its_odds_count(weapon, distance):
    squad = tomllib.loads(ARMIES)["forces"][0]["units"][0]
    squad = {"attack": 8, "at": [5, 5], "weapons": squad["weapons"]}
    battle = Battle(scenario([squad], [{"defence": 3, "armour": 4, "at": [6 + distance, 5]}]), 1)
    (shot,) = (e for e in battle.push(Action("Red.A", "advance", (), "Blue.A", weapon=weapon)) if e.type == "shot")
    odds = shot_odds(shooter=SQUAD, weapon=weapon or "own", target="defence=3 armour=4", distance=distance)
    assert (odds.attack_dice, odds.defence_dice) == (len(shot.attack_dice), len(shot.defence_dice))


def assert_agree(first, second, changes, seed):
    exact = fight_odds(first, second, changes=changes)
    played = simulated_fight(read_pair(first, second, changes), seed, bool(exact.charge))
    low, high = played.intervals["bouts"]
    assert exact.exact and abs(played.bouts - exact.bouts) <= 1.2 * (high - low)
    for ours, theirs in zip(exact.survivors, played.survivors, strict=True):
        for chance, share in zip(ours, theirs, strict=True):
            assert_near(share * played.battles, played.battles, chance)


@pytest.mark.parametrize("seed", range(12))
def test_odds_and_battles_agree_on_a_fight(seed):
    units, _, changes = any_armed_matchup(seed)
    assert_agree(*map(typed, units), changes, seed)


@pytest.mark.parametrize(
    "units",
    [
        (SQUAD, CAR),
        ("melee=1 charge=1 stance=hold move=0 base=4 miniatures=12", "melee=10 armour=5 hidden=true"),
        ("melee=0 charge=8", "melee=1 miniatures=3"),
    ],
)
def test_the_engine_charges_whatever_the_unit_would_rather_do(units):
    assert_agree(*units, {}, 1)


def test_a_fight_too_large_to_solve_still_opens_with_the_charge(cli):
    big = "melee=1 charge=9 miniatures=30 wounds=99", "melee=1 miniatures=3 agility=6"
    charged, plain = (cli("odds", "fight", *big, "--seed", 1, "--json", *more).json for more in ([], ["--no-charge"]))
    assert (charged["exact"], charged["charge"], plain["charge"]) == (False, 9, 0)
    # The first unit cannot lose a miniature before the fight is over, so a smaller one fights the same.
    low, high = charged["intervals"]["bouts"]
    exact = fight_odds("melee=1 charge=9 wounds=99 agility=1", big[1]).bouts
    assert abs(charged["bouts"] - exact) <= 1.2 * (high - low) and plain["bouts"] > exact + 1


def test_a_simulated_fight_that_would_not_open_with_the_charge_is_refused(monkeypatch):
    monkeypatch.setattr("skirmish.scenario.brawls.hand_to_hand", lambda *given: in_contact(*given[:3]))
    with pytest.raises(SkirmishError, match="--no-charge"):
        fight_odds("melee=1 charge=9 miniatures=30 wounds=99", "melee=1")
