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
from scripts import NEW, SCENE, play

from skirmish import Battle, check, load, load_replay, simulate
from skirmish.campaign.battles import missions
from skirmish.campaign.model import Place
from skirmish.campaign.saves import KIND, open_save
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Unit


def test_from_new_to_a_concluded_thread_by_all_five_ways(run, cli, tmp_path):
    script = [
        "track 2 easy|note *Rain* on <i>everything</i>|",
        SCENE + "test 1|none|6 2 1|yes|",
        SCENE + "contest|2|2|1|none|6 5 1 4 4|contest 2|none|6 6 1 1|yes|",
        SCENE + "check 7|4 4|yes|",
        SCENE + "duel|7|7|9|2|no|none|6 6|yes|",
        SCENE.replace("easy", "trivial") + "battle protection|resolve",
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
    assert "Undid the battle" in run("undo").out
    assert [track["score"] for track in run("status", "", "--json").json["tracks"]] == [0, 16, 0]
    assert play(run, "battle|resolve") == state


def test_casualties_stay_out_until_a_rest_that_ticks_every_clock(run, tmp_path):
    play(run, "clock 2|clock 3 1|" + SCENE + "battle elimination|later")
    path = tmp_path / "c-scene-1.toml"
    path.write_text(
        re.sub(
            r'name = "Leader"\n(.+\n)+',
            'name = "Leader"\ncount = 12\nattack = 10\nagility = 1\nwounds = 99\n',
            path.read_text(),
        )
    )
    state = play(run, "battle|resolve")
    assert len(state["hero"]["injuries"]) == 1 and all(troop["fallen"] for troop in state["warband"][1:])
    assert [track["ticks"] for track in state["tracks"]] == [0, 1, 0]
    play(run, SCENE + "battle investigation|later|end draw")
    assert sum(each.unit.miniatures for each in load(tmp_path / "c-scene-2.toml").fielded() if each.side == 0) == 1
    state = play(run, "rest")
    assert (state["day"], state["hero"]["injuries"]) == (2, []) and not any(
        troop["fallen"] for troop in state["warband"]
    )
    assert [(track["ticks"], track["ending"]) for track in state["tracks"]] == [(0, None), (2, None), (1, "failure")]


def test_a_game_left_unfinished_carries_on(run, monkeypatch, tmp_path):
    from skirmish.tabletop.window import Window

    def one_move(window):
        game = window.screen.game
        game.begin()
        while not game.players_turn:
            window.frame(1)
        game.push(Battle.suggest(game._battle))

    monkeypatch.setattr(Window, "run", one_move)
    assert "not over" in run("play", SCENE + "battle acquisition|play|later").out
    begun = load_replay(tmp_path / "c-scene-1.json").events
    play(run, "battle|resolve")
    with open_save(tmp_path / "c.db") as save:
        assert save.last.replay.events[: len(begun)] == begun and save.last.replay.position.result


def test_pushes_injuries_and_the_fourth_roll(run):
    ran = run("play", SCENE + "test 2|push risk|Bad knee|on-failure|yes|1 2 3|no|" + "test 1|none|1|6 6|no|" * 3)
    assert "the highest is 6" in ran.out and ran.out.count("A reminder") == 1
    state = play(run, "contest|1|1|1|none|all|1 6|no|injury Shot|end")
    assert len(state["hero"]["injuries"]) == 4 and "is out" in run("play", "scene").err
    assert play(run, "hero|Lou|roll")["hero"]["injuries"] == []


def test_a_threat_forces_the_outcome(run):
    state = play(run, "mark 2|dice real|" + SCENE.replace("|no|", "|yes|") + "end failure|2 20")
    assert [(track["score"], track["ending"]) for track in state["tracks"][:2]] == [(1, None), (3, "mixed")]


def test_asides_cancelling_and_the_same_dice_after_an_undo(run):
    ran = run("play", "scene X|/oracle 3 Is it raining?|/roll event|cancel|oracle Now?|undo|oracle Now?|undo|redo")
    first, second = re.findall(r"Rolled .* against 7.*", ran.out)
    assert first == second and "left unfinished" in ran.out and run("status", "", "--json").json["steps"] == 4


def test_a_bad_line_stops_a_script_and_keeps_what_went_before(run):
    ran = run("play", "note kept|scene X|9|note not kept")
    assert ran.code == 2 and "`9`" in ran.err and run("status", "", "--json").json["steps"] == 2


def test_any_answer_can_be_rolled(cli, monkeypatch):
    for seed in range(10):
        monkeypatch.setattr(sys, "stdin", io.StringIO("again\n" + "roll\n" * seed))
        assert cli("campaign", "new", f"{seed}.db", "--seed", seed).code == 0
        tracks = cli("campaign", "status", f"{seed}.db", "--json").json["tracks"]
        assert [(each["rank"], each["parent"]) for each in tracks] == [
            ("extreme", None),
            ("normal", 0),
            ("normal", None),
        ]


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
    assert old["steps"] == new["steps"] == json.loads((FIXTURES / f"campaign-{version}.json").read_text())["steps"]
    assert any(step["replay"] for step in old["steps"])


@pytest.mark.parametrize(("place", "rank"), list(enumerate(missions.TARGETS)))
def test_generated_battles_are_clean_and_sized_to_their_rank(tmp_path, place, rank):
    shares = []
    for seed in range(4 * place, 4 * place + 4):
        (path := tmp_path / f"{seed}.toml").write_text(as_toml(sizing.any_scene(rank, seed)))
        shares.append(simulate(load(path), 600, seed=10**9).win_share("Warband").value)
    assert check(tmp_path) == [] and mean(shares) == pytest.approx(missions.TARGETS[rank], abs=0.07)


@pytest.mark.parametrize("activity", [*missions.MISSIONS, "of the player's own"])
def test_any_warband_and_place_get_a_battle(activity):
    warband = [Unit(name="Cargo", melee=3, base=12.0, move=0.0), Unit(name="Ward", miniatures=30, attack=4, range=9.0)]
    assert missions.draw_up(warband, Place("The moon"), activity, "hard", 1).forces[1].units


def test_a_backup_never_replaces_another_campaigns(run, cli):
    assert run("export", "", "a.json").code == run("export", "", "a.json").code == 0
    assert cli("campaign", "new", "other.db", "--seed", 1).code == 0
    assert "that this campaign lacks" in cli("campaign", "export", "other.db", "a.json").err


def test_an_edited_battle_is_exported_and_a_renamed_unit_is_pointed_out(run, tmp_path):
    play(run, SCENE + "battle elimination|later")
    path = tmp_path / "c-scene-1.toml"
    path.write_text(path.read_text().replace("Fighters", "Swordsmen"))
    assert "Swordsmen" in run("export", "", "--json").out
    assert "No unit in the file is named Fighters" in run("play", "battle|later").out


def test_an_interrupted_edit_is_kept_from_the_campaign_as_from_the_command(run, cli, monkeypatch, tmp_path):
    def interrupted(window, seconds):
        window.screen.draft.change(evolve(window.screen.draft.scenario, rounds=77))
        raise KeyboardInterrupt

    monkeypatch.setattr("skirmish.tabletop.window.Window.frame", interrupted)
    assert run("play", SCENE + "battle acquisition|edit").code == cli("edit", "mine.toml").code == 130
    assert load(tmp_path / "c-scene-1-edited.toml").rounds == load(tmp_path / "mine-edited.toml").rounds == 77
