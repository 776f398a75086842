"""How the story reaches the table, and the table the story."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import sizing
from attrs import evolve
from helpers import FIXTURES
from scripts import SCENE, old_steps, overwhelm, own_tables, play

from skirmish import Battle, Replay, load
from skirmish.campaign.battles import aftermath
from skirmish.campaign.battles.foes import Foes, read_foes
from skirmish.campaign.fates import Fates, says
from skirmish.campaign.founding import Suggestions
from skirmish.campaign.model import Troop
from skirmish.campaign.warband import kit
from skirmish.scenario.model import Unit
from skirmish.solo import Dice, Tables


def against(conflict, rank="easy"):
    return SCENE.replace("A barred door", conflict).replace("easy", rank)


@pytest.mark.parametrize(
    ("text", "foes"),
    [
        ("two drunk gaolers", [("Drunk gaolers", 2)]),
        ("Captain Vane and six pirates", [("Captain Vane", 1), ("Pirates", 6)]),
        ("half a dozen wolves at the ford", [("Wolves", 6)]),
        ("Ambushed by twenty-three bandits", [("Bandits", 23)]),
        ("a pack of ghouls", [("Ghouls", None)]),
        ("a troll", [("Troll", 1)]),
        ("Captain Jones", [("Captain Jones", 1)]),
        ("Silas and Mrs. Lovett", [("Silas", 1), ("Mrs Lovett", 1)]),
        ("Lord Graves's guards", [("Lord Graves's guards", None)]),
        ("Sgt. Rock with a dozen pirates", [("Sgt Rock", 1), ("Pirates", 12)]),
        ("two guards at the gate and three guards on the wall", [("Guards", 5)]),
        ("a big, angry troll", [("Big angry troll", 1)]),
        ("the damned and two ghouls", [("Damned", 1), ("Ghouls", 2)]),
        ("Vex, the pirate queen", [("Vex", 1)]),
        ("Vex, the troll and six goblins", [("Vex", 1), ("Troll", 1), ("Goblins", 6)]),
        ("Black Grom the Destroyer", [("Black Grom the Destroyer", 1)]),
        ("a knight with his sword", [("Knight", 1)]),
        ("a witch with her cat", [("Witch", 1), ("Cat", 1)]),
        ("ten orcs armed with axes and shields", [("Orcs", 10)]),
        ("a captain and ten spears", [("Captain", 1), ("Spears", 10)]),
        ("There are about five bandits.", [("Bandits", 5)]),
        ("goblins x6, 2x ogres", [("Goblins", 6), ("Ogres", 2)]),
        ("a dozen wolves and their alpha", [("Wolves", 12), ("Wolf alpha", 1)]),
        ("A barred door", []),
        ("Perilous Tide (4)", []),
    ],
)
def test_foes_are_read_from_the_scene(text, foes):
    assert [(each.name, each.number) for each in read_foes(text)] == foes


def test_one_of_a_group_has_its_singular():
    groups = ["Slaves", "Wolves", "Thieves", "Zombies", "Harpies", "Witches", "Bowmen", "Bosses", "Crew"]
    singles = ["Slave", "Wolf", "Thief", "Zombie", "Harpy", "Witch", "Bowman", "Boss", "Crew"]
    assert [Foes(name, 2).singular for name in groups] == singles


@pytest.mark.parametrize(
    ("row", "word", "acts"),
    [
        ("Not dead, only stunned", "dead", False),
        ("No help comes, and he dies", "die", True),
        ("A healthy purse", "heal", False),
        ("Medicine, which heals an injury", "heal", True),
        ("No recruits today", "recruit", False),
        ("Doesn't return", "return", False),
        ("Badly scarred but not dead", "scar", True),
        ("Merely scared", "scar", False),
    ],
)
def test_a_row_acts_on_whole_words_that_it_does_not_deny(row, word, acts):
    assert says(row, word) == acts


def test_a_table_of_parts_gives_them_all(tmp_path):
    (tmp_path / "own.toml").write_text('[loot]\nparts = ["a", "b"]\n[a]\nrows = ["Old"]\n[b]\nrows = ["coins"]\n')
    assert Fates(Tables(tmp_path / "own.toml"), Dice(1), Dice(1)).roll("loot") == "Old coins"


def test_stated_foes_keep_their_names_and_number_and_are_sized_by_their_stats():
    weak, strong = (sizing.any_scene(rank, 1, "two drunk gaolers").forces[1].units for rank in ("trivial", "extreme"))
    assert [unit.name for unit in weak] == [unit.name for unit in strong] == ["Drunk gaoler 1", "Drunk gaoler 2"]
    assert {unit.miniatures for unit in weak + strong} == {1}
    assert sum(unit.wounds for unit in weak) < sum(unit.wounds for unit in strong)


def test_the_genre_dresses_the_table_and_injuries_cost_dice(run, tmp_path):
    play(run, "injury A broken sword arm|" + against("three wolves") + "battle acquisition|fight: later")
    drawn = load(tmp_path / "c-scene-1.toml")
    hero = drawn.forces[0].units[0]
    assert (hero.attack, hero.melee, drawn.table.mat) == (3, 4, "street")
    assert [unit.figure for unit in drawn.forces[1].units] == ["wolf"] * 3 and drawn.objectives[0].kind == "loot"


def test_a_cargo_that_is_destroyed_fails_the_mission_whoever_wins():
    drawn, wins = sizing.any_scene("normal", 2), 0
    units = tuple(
        evolve(unit, vital=False, wounds=1, defence=0) if unit.name == "Cargo" else unit
        for unit in drawn.forces[0].units
    )
    drawn = evolve(drawn, forces=(evolve(drawn.forces[0], units=units, points=5), drawn.forces[1]))
    for seed in range(30):
        (battle := Battle(drawn, seed)).finish()
        replay = Replay(drawn, seed, 0, battle.events)
        if replay.position.units["Warband.Cargo"].status == "dead":
            wins += replay.position.result.winner == "Warband"
            assert aftermath.result_of(replay) == "failure"
    assert wins


@pytest.mark.parametrize(("row", "left", "scars"), [("Dead", 0, 0), ("Scarred", 13, 13), ("Recovers", 13, 0)])
def test_the_fallen_roll_on_a_table_that_the_player_can_replace(run, tmp_path, row, left, scars):
    play(run, SCENE + "battle protection|fight: later")
    path = tmp_path / "c-scene-1.toml"
    path.write_text(path.read_text().replace("vital = true", "").replace("rounds = 6", "rounds = 30"))
    overwhelm(path)
    ran = run("play", "battle|fight: resolve", *own_tables(tmp_path, recovery=row))
    troops = run("status", "", "--json").json["warband"][1:]
    assert "Enemy lost 0 of 12, and Warband 15 of 15" in ran.out and "felled" in ran.out
    assert sum(len(troop["unit"]["names"]) for troop in troops) == left
    assert sum(map(bool, (scar for troop in troops for scar in troop["scars"]))) == scars


def test_recruits_replace_the_dead_and_no_more(run, tmp_path):
    shutil.copy(FIXTURES / "campaign-2.db", tmp_path / "c.db")
    assert sum(troop["vacancies"] for troop in run("status", "", "--json").json["warband"]) == 2
    ran = run("play", "rest|" * 8, *own_tables(tmp_path, recruitment="A recruit"))
    assert ran.out.count("joins the") == 2 and "Shooters 5 of 5, Fighters 5 of 5, Scouts 3 of 3" in run("status").out


def test_kit_adds_dice_and_specials_to_a_unit_that_can_use_them():
    troop = Troop(Unit(name="Axes", miniatures=3, melee=2))
    assert not kit.helps(troop, "Steady hands: +1 attack") and kit.helps(troop, "A shield: Parry(1)")
    unit = kit.fielded(evolve(troop, advances=("+1 melee", "+2 defence", "Sly: +1 move, Parry(1), No such thing")))
    assert (unit.melee, unit.defence - troop.unit.defence, unit.move - troop.unit.move) == (3, 2, 1)
    assert unit.specials == ("Parry(1)",)


def test_an_enemy_who_got_away_comes_back(run, tmp_path):
    play(run, against("Captain Vane") + "battle investigation|fight: later")
    path = tmp_path / "c-scene-1.toml"
    path.write_text(path.read_text().replace("rounds = 6", "rounds = 1"))
    assert [each["name"] for each in play(run, "battle|fight: resolve")["cast"] if each["rival"]] == ["Captain Vane"]
    ran = run("play", against("pirates") + "battle elimination|fight: later", *own_tables(tmp_path, rival="Returns"))
    assert "Captain Vane is back" in ran.out
    assert ("Captain Vane",) in [unit.names for unit in load(tmp_path / "c-scene-2.toml").forces[1].units]
    assert play(run, "end draw|cast Captain Vane: a tall man")["cast"][0]["rival"]
    assert not play(run, against("Captain Vane") + "duel|their-life: 2|dice: 6 6")["cast"][0]["rival"]


def test_a_scripts_clocks_run_out_as_anyones_do(run):
    tracks = play(run, "rest|" * 10)["tracks"]
    assert all(each["ticks"] == each["clock"] == 10 and each["ending"] for each in tracks[1:])
    assert run("play", "rest", "--all-questions").code == 2


def test_a_script_may_tell_the_story(run):
    setup = "scene Ask around|thread: 2|present: Old Tom, Lou|seen: A red door|conflict: Guards|rank: easy|"
    roll = "test 1|modifiers: risk|dice: 1 1 1|injury: Cracked ribs|happened: The alarm goes|follow: yes"
    ran, state = run("play", setup + roll), run("status", "", "--json").json
    assert ran.code == 0 and "Seen: A red door" in ran.out and state["hero"]["injuries"] == ["Cracked ribs"]
    assert [each["name"] for each in state["cast"]] == ["Old Tom", "Lou"]
    assert "The alarm goes" in state["tracks"][-1]["name"] and state["tracks"][1]["ticks"] == 1
    assert "Scene 1: Ask around, against: Guards. The scene ends: failure." in run("play").out


def test_tracks_are_renamed_and_reopened_and_rest_has_a_price(run):
    tracks = play(run, "rest|conclude 2|dice: 20 20|rename 2 Avenge Lou")["tracks"]
    assert (tracks[1]["name"], tracks[1]["ending"], tracks[2]["ticks"]) == ("Avenge Lou", "failure", 1)
    assert play(run, "reopen 2")["tracks"][1]["ending"] is None


def test_rank_sets_a_tests_dice_and_a_name_an_opponents(run):
    assert "harder: 1 die" in run("play", against("A wall", "extreme") + "test 1").out
    ran = run("play", against("Perilous Tide (4)") + "contest 1|wounds: 3")
    assert "against Perilous Tide (4)." in ran.out and "for one exchange" in ran.out


def test_the_last_injury_is_warned_of(run):
    assert "fourth" not in run("play", "injury A|injury B|" + SCENE + "test 1|modifiers: risk|dice: 6|end: no").out
    assert (
        "a fourth means being out"
        in run("play", "injury C|test 1|modifiers: risk|injuries: none|dice: 6 1 1|end: no").out
    )
    assert "a fourth means being out" in run("play", "test 1|modifiers: push|hurts: yes").out


def test_rolled_obstacles_obstruct_and_rolled_settings_keep_their_genre():
    suggestions = Suggestions(Tables(), Dice(5))
    assert not {"Unlooked-for assistance", "Unexpected clue"} & {suggestions.obstacle() for _ in range(200)}
    settings = {suggestions.setting() for _ in range(200)}
    assert all(": " in each for each in settings)


def test_the_journal_leaves_out_a_battle_that_was_never_fought(run, tmp_path):
    play(run, against("five rats") + "battle elimination|fight: later|end draw")
    assert run("export").code == 0 and "The enemy" not in (tmp_path / "c-journal.md").read_text()


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_a_format_1_campaign_undoes_its_old_steps_and_plays_on_by_its_old_rule(run, tmp_path):
    shutil.copy(FIXTURES / "campaign-1.db", tmp_path / "c.db")
    old = old_steps(FIXTURES / "campaign-1.json")
    assert "Undid the battle of scene 2" in run("play", "undo|undo|undo|undo").out
    state = play(run, "battle|fight: resolve|rest")
    assert format_of(tmp_path / "c.db") == 3 and run("export", "", "--json").json["steps"][:8] == old[:8]
    assert [(troop["unit"]["miniatures"], troop["fallen"]) for troop in state["warband"][1:]] == [
        (n, []) for n in (3, 4, 4)
    ]
    assert all(troop["unit"]["names"] for troop in play(run, "losses lasting")["warband"][1:])


def test_a_kill_during_the_migration_loses_nothing(run, tmp_path):
    shutil.copy(FIXTURES / "campaign-1.db", tmp_path / "c.db")
    script = (
        "import os; from skirmish.campaign import saves; from skirmish.cli import main; insert = saves._insert;"
        "saves._insert = lambda db, *a: (db.execute('PRAGMA cache_size = 0'), insert(db, *a), os._exit(9));"
        "main(['campaign', 'play', 'c.db'])"
    )
    killed = subprocess.run([sys.executable, "-c", script], input=b"note new\n", capture_output=True, check=False)
    steps = run("export", "", "--json").json["steps"]
    assert killed.returncode == 9 and format_of(tmp_path / "c.db") == 1
    assert steps == json.loads((FIXTURES / "campaign-1.json").read_text())["steps"]
