"""The campaign, scripted through standard input."""

import io
import json
import random
import re
import shutil
import subprocess
import sys
import time
from statistics import mean

import pytest
import sizing
from attrs import evolve
from helpers import FIXTURES
from PIL import Image
from scripts import NEW, SCENE, old_steps, overwhelm, play

from skirmish import Battle, check, load, load_replay, simulate
from skirmish.campaign.activities import MISSIONS, TARGETS
from skirmish.campaign.battles import missions
from skirmish.campaign.model import Place
from skirmish.campaign.saves import KIND, open_save
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Unit


def test_from_new_to_a_concluded_thread_by_all_five_ways(run, cli, tmp_path):
    script = [
        "track 2 easy|note *Rain* on <i>everything</i>|",
        SCENE + "test 1|dice: 6 2 1|",
        SCENE + "contest|opponent: 2|wounds: 2|cliche: 1|dice: 6 5 1 4 4|contest 2|dice: 6 6 1 1|",
        SCENE + "check 7|dice: 4 4|",
        SCENE + "duel|hit: 7|their-life: 2|dice: 6 6|",
        SCENE.replace("easy", "trivial") + "battle protection|fight: resolve",
    ]
    state = play(run, "".join(script))
    assert [(track["score"], track["ending"]) for track in state["tracks"]] == [(1, None), (20, "full"), (0, None)]
    assert run("export").code == 0
    journal = (tmp_path / "c-journal.md").read_text()
    assert journal.count("## Scene") == 5 and "<i>" not in journal and r"\*Rain\*" in journal
    picture, replay = re.findall(r"\]\((.+)\)", journal)
    assert Image.open(tmp_path / picture).width > 1000
    assert load_replay(tmp_path / replay).scenario == load(tmp_path / "c-scene-5.toml")

    assert run("export", "", "all.json").code == cli("campaign", "import", "all.json", "d.db").code == 0
    assert cli("campaign", "export", "d.db", "--json").json == json.loads((tmp_path / "all.json").read_text())
    while "Undid the battle" not in (ran := run("undo")).out:
        assert ran.code == 0
    assert [track["score"] for track in run("status", "", "--json").json["tracks"]] == [0, 16, 0]
    assert play(run, "battle|fight: resolve") == state


def test_casualties_stay_out_until_a_rest_that_ticks_every_clock(run, tmp_path):
    play(run, "clock 2|clock 3 1|" + SCENE + "battle elimination|fight: later")
    overwhelm(tmp_path / "c-scene-1.toml")
    state = play(run, "battle|fight: resolve")
    assert len(state["hero"]["injuries"]) == 1 and all(troop["fallen"] for troop in state["warband"][1:])
    assert [track["ticks"] for track in state["tracks"]] == [0, 1, 0]
    play(run, SCENE + "battle investigation|fight: later|end draw")
    assert sum(each.unit.miniatures for each in load(tmp_path / "c-scene-2.toml").fielded() if each.side == 0) == 1
    state = play(run, "rest")
    assert (state["day"], state["hero"]["injuries"]) == (2, []) and not any(
        troop["fallen"] for troop in state["warband"]
    )
    assert [(track["ticks"], track["ending"]) for track in state["tracks"]] == [(1, None), (2, None), (1, "failure")]


def test_a_game_left_unfinished_carries_on(run, monkeypatch, tmp_path):
    from skirmish.tabletop.window import Window

    def one_move(window):
        game = window.screen.game
        game.begin()
        while not game.players_turn:
            window.frame(1)
        game.push(Battle.suggest(game._battle))

    monkeypatch.setattr(Window, "run", one_move)
    assert "not over" in run("play", SCENE + "battle acquisition|fight: play|fight: later").out
    begun = load_replay(tmp_path / "c-scene-1.json").events
    play(run, "battle|fight: resolve")
    with open_save(tmp_path / "c.db") as save:
        [fought] = (step.replay for step in save.steps() if step.replay)
    assert fought.events[: len(begun)] == begun and fought.position.result


def test_pushes_injuries_and_the_fourth_roll(run):
    pushed = "test 2|modifiers: push risk|setback: Bad knee|falls: on-failure|hurts: yes|dice: 1 2 3|end: no|"
    ran = run("play", SCENE + pushed + "test 1|injuries: 1|dice: 6 6|end: no|" * 3)
    assert "The highest is 6" in ran.out and ran.out.count("A reminder") == 1
    state = play(run, "contest 1|opponent: 1|dice: 1 6|end: no|injury Shot|end")
    assert len(state["hero"]["injuries"]) == 4 and "is out" in run("play", "scene").err
    assert play(run, "hero|hero: Lou")["hero"]["injuries"] == []


def test_a_threat_forces_the_outcome(run):
    state = play(run, "mark 2|dice real|" + SCENE + "threat: yes|end failure|happened: skip|faces: 2 20")
    assert [(track["score"], track["ending"]) for track in state["tracks"][:2]] == [(1, None), (4, "mixed")]


def test_the_same_dice_come_after_an_undo(run):
    ran = run("play", "oracle Now?|undo|oracle Now?|undo|redo")
    first, second = re.findall(r"Rolled .* against 7.*", ran.out)
    assert first == second and run("status", "", "--json").json["steps"] == 2


def test_a_bad_line_stops_a_script_and_keeps_what_went_before(run):
    ran = run("play", "note kept|scene X|thread: 9|note not kept")
    assert ran.code == 2 and "`9`" in ran.err and run("status", "", "--json").json["steps"] == 2


@pytest.mark.parametrize(
    ("script", "words"),
    [("scene X|2|A gate", "does not name its question"), ("scene X|conflcit: A gate", "did you mean `conflict`")],
)
def test_an_answer_must_name_its_question(run, script, words):
    ran = run("play", script)
    assert ran.code == 2 and words in ran.err and run("status", "", "--json").json["steps"] == 1


def test_answers_come_in_any_order_and_one_that_nothing_asks_for_is_pointed_out(run):
    ran = run("play", "scene X|rank: hard|life: 3|conflict: A gate|thread: 3")
    scene = run("status", "", "--json").json["scene"]
    assert (ran.code, scene["rank"], scene["conflict"], scene["thread"]) == (0, "hard", "A gate", 2)
    assert "`life` was not asked" in ran.err


def test_whatever_is_left_out_is_rolled(cli, monkeypatch):
    heroes = set()
    for seed in range(10):
        monkeypatch.setattr(sys, "stdin", io.StringIO("setting: again\n" * (seed % 3)))
        assert cli("campaign", "new", f"{seed}.db", "--seed", seed).code == 0
        state = cli("campaign", "status", f"{seed}.db", "--json").json
        heroes.add(state["hero"]["name"])
        assert [each["parent"] for each in state["tracks"]] == [None, 0, None]
    assert len(heroes) > 3


def test_nothing_is_overwritten(run, tmp_path):
    before = (tmp_path / "c.db").read_bytes()
    (tmp_path / "c-journal.md").write_text("my own notes")
    assert run("new", NEW).code == run("export").code == run("export", "", "c.db").code == run("undo").code == 2
    assert ((tmp_path / "c.db").read_bytes(), (tmp_path / "c-journal.md").read_text()) == (before, "my own notes")


def playing(**streams):
    return subprocess.Popen([sys.executable, "-m", "skirmish", "campaign", "play", "c.db"], text=True, **streams)


def test_a_second_process_is_turned_away(run, tmp_path):
    with playing(stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        before = (tmp_path / "c.db").read_bytes()
        ran = run("play", "note intruder")
        assert ran.code == 2 and "in use" in ran.err and (tmp_path / "c.db").read_bytes() == before
        first.communicate("")


def test_a_kill_loses_at_most_the_step_in_hand(run, tmp_path):
    (tmp_path / "notes.txt").write_text("note kept\n" * 100_000)
    chance, steps = random.Random(1), 1
    for _ in range(4):
        with (tmp_path / "notes.txt").open() as script, playing(stdin=script, stdout=subprocess.PIPE) as process:
            while process.stdout.readline() != "kept\n":
                assert process.poll() is None
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
            shown = 1 + process.stdout.read().splitlines().count("kept")
        before, steps = steps, run("status", "", "--json").json["steps"]
        assert steps - before in (shown, shown + 1)


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda good: b"", "not a Skirmish campaign"),
        (lambda good: b"notes" * 99, "not a Skirmish campaign"),
        (lambda good: good[: len(good) // 2], "damaged"),
        (lambda good: good.replace(b"Noir", b"Nair"), "damaged"),
        (lambda good: good[:63] + bytes([KIND.format + 1]) + good[64:], "newer Skirmish"),
    ],
)
@pytest.mark.parametrize("command", ["play", "status", "undo", "export"])
def test_a_bad_file_is_explained_and_left_alone(run, tmp_path, command, harm, words):
    (tmp_path / "c.db").write_bytes(bad := harm((tmp_path / "c.db").read_bytes()))
    ran = run(command, "note x")
    assert ran.code == 2 and words in ran.err and (tmp_path / "c.db").read_bytes() == bad


@pytest.mark.parametrize("version", range(1, KIND.format + 1))
def test_each_format_opens_whole(cli, tmp_path, version):
    shutil.copy(FIXTURES / f"campaign-{version}.db", tmp_path / "old.db")
    assert cli("campaign", "import", FIXTURES / f"campaign-{version}.json", "new.db").code == 0
    old, new = (cli("campaign", "export", name, "--json").json for name in ("old.db", "new.db"))
    assert old["steps"] == new["steps"] == old_steps(FIXTURES / f"campaign-{version}.json")
    assert any(step["replay"] for step in old["steps"])


@pytest.mark.parametrize(("place", "rank"), list(enumerate(TARGETS)))
def test_generated_battles_are_clean_and_sized_to_their_rank(tmp_path, place, rank):
    shares = []
    for seed in range(4 * place, 4 * place + 4):
        (path := tmp_path / f"{seed}.toml").write_text(as_toml(sizing.any_scene(rank, seed)))
        shares.append(simulate(load(path), 600, seed=10**9).win_share("Warband").value)
    assert check(tmp_path) == [] and mean(shares) == pytest.approx(TARGETS[rank], abs=0.07)


@pytest.mark.parametrize("activity", [*MISSIONS, "of the player's own"])
def test_any_warband_and_place_get_a_battle(activity):
    warband = [Unit(name="Cargo", melee=3, base=12.0, move=0.0), Unit(name="Ward", miniatures=30, attack=4, range=9.0)]
    assert missions.draw_up(warband, Place("The moon"), activity, "hard", 1).forces[1].units


def test_a_backup_never_replaces_another_campaigns(run, cli):
    assert run("export", "", "a.json").code == run("export", "", "a.json").code == 0
    assert cli("campaign", "new", "other.db", "--seed", 1).code == 0
    assert "that this campaign lacks" in cli("campaign", "export", "other.db", "a.json").err


def test_an_edited_battle_is_exported_and_a_renamed_unit_is_pointed_out(run, tmp_path):
    play(run, SCENE + "battle elimination|fight: later")
    path = tmp_path / "c-scene-1.toml"
    path.write_text(path.read_text().replace("Fighters", "Swordsmen"))
    assert "Swordsmen" in run("export", "", "--json").out
    assert "No unit in the file is named Fighters" in run("play", "battle|fight: later").out


def test_an_interrupted_edit_is_kept_from_the_campaign_as_from_the_command(run, cli, monkeypatch, tmp_path):
    def interrupted(window, seconds, lazily=False):
        window.screen.draft.change(evolve(window.screen.draft.scenario, rounds=77))
        raise KeyboardInterrupt

    monkeypatch.setattr("skirmish.tabletop.window.Window.frame", interrupted)
    assert run("play", SCENE + "battle acquisition|fight: edit").code == cli("edit", "mine.toml").code == 130
    assert load(tmp_path / "c-scene-1-edited.toml").rounds == load(tmp_path / "mine-edited.toml").rounds == 77
