"""The command line: what it prints, where, and with which exit code."""

import subprocess
import sys

import pytest
from helpers import CASES, program

NO_DISPLAY = {"SDL_VIDEODRIVER": None, "DISPLAY": None, "WAYLAND_DISPLAY": None}


def test_list_names_the_bundled_scenarios(cli):
    names = {each["name"] for each in cli("list", "--json").json["scenarios"]}
    assert names >= {"crossroads", "bridge", "convoy", "benchmark"} and len(names) >= 6
    assert all(name in cli("list").out for name in names)


def test_run_prints_a_fresh_seed_that_repeats_the_battle(cli):
    first = cli("run", "crossroads")
    seed = first.out.split("seed ")[1].split(",")[0]
    assert "Round 1" in first.out and cli("run", "crossroads", "--seed", seed).out == first.out


def test_run_json_has_the_fixed_fields(cli):
    ran = cli("run", "benchmark", "--seed", 4, "--json").json
    assert ran.keys() >= {"seed", "battle", "winner", "ending", "rounds", "events"}
    events = {event["type"]: event for event in ran["events"]}
    assert events["move"].keys() >= {"round", "unit", "path"}
    shot = {"round", "unit", "target", "distance", "defence", "attack_dice", "defence_dice", "hit_pool", "allocation"}
    assert events["shot"].keys() >= shot and events["shot"]["defence"].keys() == {"base", "range", "cover"}
    assert events["bout"].keys() >= {"round", "unit", "target", "parting", "dice", "hit_pools", "allocations"}


def test_batch_json_adds_up(cli):
    batch = cli("batch", "crossroads", "-n", 200, "--seed", 1, "--set", "rounds=2", "--json").json
    assert (batch["seed"], batch["battles"], sum(batch["wins"].values()) + batch["draws"]) == (1, 200, 200)
    assert (batch["mean_rounds"], batch["timeouts"]) == (2, 200) and batch["seconds"] > 0


def test_a_brawl_is_bouts_alone(cli):
    events = cli("brawl", "melee_each=1 miniatures=5", "benchmark:Red.Brutes", "--seed", 1, "--json").json["events"]
    assert {"bout"} == {event["type"] for event in events} & {"bout", "move", "shot"}
    assert " against " in cli("brawl", "melee=3", "melee=3", "--text").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "crosroads"], "did you mean `crossroads`?"),
        (["run", "."], "folder"),
        (["run", "benchmark", "--seed", "-1"], "seed"),
        (["run", "benchmark", "--seed", "x"], "seed"),
        (["run", "benchmark", "--battle", "-1"], "battle number"),
        (["run", "benchmark", "--set", "rounds"], "PATH=VALUE"),
        (["run", "benchmark", "--set", "Red.Rifles.agilty=3"], "did you mean `agility`?"),
        (["run", "benchmark", "--set", "Red.Rifles.defence=2.7"], "whole number"),
        (["run", "benchmark", "--set", "Red.Rifles.at=[14, 22]"], "impassable"),
        (["run", "benchmark", "--save", "no/such/folder.json"], "cannot write"),
        (["batch", "benchmark", "-n", "0"], "number of battles"),
        (["batch", "benchmark", "--workers", "0"], "workers"),
        (["batch", "benchmark", "--csv", "."], "folder"),
        (["brawl", "melee=3", "agility=0"], "lower is better"),
        (["brawl", "melee=3", "five orcs"], "not a unit"),
        (["watch", "benchmark", "--export", "a.jpg"], ".gif or .png"),
        (["play", "benchmark", "--as", "Green"], "no force"),
        (["frolic"], "--help"),
    ],
)
def test_bad_input_is_explained(cli, arguments, words):
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (2, "") and words in ran.err


def test_a_result_never_replaces_its_scenario(cli, tmp_path):
    text = (CASES / "brawl.toml").read_text()
    (tmp_path / "mine.toml").write_text(text)
    assert cli("batch", "mine.toml", "--csv", "mine.toml").code == cli("run", "mine", "--save", "mine.toml").code == 2
    assert (tmp_path / "mine.toml").read_text() == text


def test_names_stay_text(cli, tmp_path):
    names = "--set", "Red.name==SUM(A1)", "--set", "Blue.name=[bold]\x1b[2J"
    ran = cli("batch", "benchmark", "-n", 20, "--seed", 1, "--csv", "out.csv", *names)
    assert "[bold]" in ran.out and "\x1b" not in ran.out
    assert ",=SUM" not in (text := (tmp_path / "out.csv").read_text()) and "'=SUM(A1)" in text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("arguments", [(), ("watch", "bridge", "--seed", "3")])
def test_with_no_display_the_battle_is_printed(cli, arguments):
    ran = program(*arguments, **NO_DISPLAY)
    assert ran.code == 0 and "no display" in ran.err and "Round 1" in ran.out
    assert not arguments or ran.out == cli("run", *arguments[1:]).out


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["list"], {"numba", "pygame"}),
        (["batch", "benchmark", "-n", "1"], {"pygame", "matplotlib"}),
        (["check", "benchmark"], {"numba", "pygame"}),
        (["odds", "shot", "--attack", "5", "--defence", "2"], {"numba", "numpy", "shapely"}),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    script = f"import sys, skirmish.cli; assert not skirmish.cli.main({arguments}); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not unwanted & set(printed.split())


def test_the_help_says_what_each_command_does(cli):
    assert all(words in cli("--help").out for words in ("Watch a battle", "Fit a fair cost", "solo campaign"))
