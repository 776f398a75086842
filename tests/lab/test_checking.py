"""`check`, `new`, `test` and the pytest plugin."""

import json
import shlex
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from helpers import CASES, ROOT, scenario

from skirmish import check, load, verify
from skirmish.lab.stats.confidence_sequence import FALSE_VERDICTS
from skirmish.lab.studies.expectations import judge, stages
from skirmish.scenario.checks.warnings import warnings_in
from skirmish.scenario.files.loading import bundled_scenarios

GUNS = {"attack": 4, "range": 12, "at": [24, 4]}
FOE = GUNS | {"at": [24, 32]}
BLADES = {"melee": 4, "miniatures": 5, "at": [24, 4]}
RIVER = {"kind": "water", "rect": [0, 16, 48, 4]}


def slot(gap):
    return [{"kind": "building", "rect": rect} for rect in ([0, 16, 20, 2], [20 + gap, 16, 30, 2])]


@pytest.mark.parametrize(
    ("red", "blue", "top", "words"),
    [
        (GUNS, FOE, {}, None),
        (BLADES, FOE, {"terrain": slot(2.9)}, "Red.A cannot reach the starting place of Blue.A"),
        (BLADES, FOE, {"terrain": slot(3)}, None),
        (BLADES, FOE | {"range": 20}, {"terrain": [RIVER, {"kind": "bridge", "rect": [3, 15, 0.5, 6]}]}, None),
        (GUNS | {"range": 99}, FOE | {"range": 99}, {"terrain": slot(0)}, "cannot hurt each other"),
        (GUNS | {"move": 0}, FOE | {"move": 0}, {}, "cannot hurt each other"),
        ({}, FOE, {}, "Red cannot hurt Blue"),
        (GUNS, FOE, {"terrain": [RIVER], "objectives": [{"at": [5, 30]}]}, "Red.A cannot reach the objective"),
        (GUNS, FOE, {"rounds": 1, "objectives": [{"at": [24, 36], "kind": "exit", "force": "Red"}]}, "even at a run"),
        (GUNS | {"attack_each": 2, "miniatures": 4}, FOE, {}, "2 are wasted"),
        (GUNS | {"attack": 12}, FOE, {"rules": {"cap": 12}}, None),
        (GUNS | {"defence": 10}, FOE, {}, "cover can never count"),
        (BLADES, BLADES | {"at": [9, 30]}, {"terrain": [{"kind": "wood", "circle": [9, 9, 2]}]}, "no unit shoots"),
        (GUNS, FOE, {"terrain": [{"kind": "wood", "circle": [90, 9, 2]}]}, "off the table"),
        ({"attack": 3}, FOE, {}, "no `range` or `melee`"),
        (GUNS | {"agility": 5}, FOE, {}, "lower is better"),
        (GUNS | {"agility": 5}, FOE, {"rules": {"agility": "inverted"}}, None),
    ],
)
def test_warnings(red, blue, top, words):
    found = [fault.message for fault in warnings_in(scenario([red], [blue], **top))]
    assert any(words in message for message in found) if words else found == []


def test_the_bundled_scenarios_are_clean():
    assert check(ROOT / "scenarios") == []


@pytest.mark.drilled
@pytest.mark.parametrize("name", bundled_scenarios())
def test_the_bundled_expectations_hold(name):
    run = verify(load(name))
    assert run.passed and not run.stalls and (len(run.findings) >= 2 or name == "benchmark")


def test_check_walks_folders_and_locates_problems(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    assert cli("new", "deep/good").code == 0
    (tmp_path / "pyproject.toml").write_text("[project]\n")
    (tmp_path / "results.csv").write_text("battle,winner\n0,Red\n")
    (tmp_path / "army.csv").write_text("name,melee,agility,notes\nElves,3,6,tall\n")
    assert (ran := cli("check", ".")).code == 0 and "2 files: 0 errors and 2 warnings" in ran.out
    (tmp_path / "bad.toml").write_text((tmp_path / "deep/good.toml").read_text().replace("width = 36", "widht = 36"))
    ran = cli("check", "bad.toml", "--json")
    (problem,) = json.loads(ran.out)["problems"]
    assert (ran.code, problem["file"], problem["line"], problem["severity"]) == (1, "bad.toml", 6, "error")
    assert cli("check", "missing.toml").code == cli("test", "bad.toml").code == 2


def test_a_new_file_passes_check_and_test_and_is_never_overwritten(cli, tmp_path):
    assert cli("new", "mine.toml").code == 0 and cli("check", "mine.toml", "--json").json["problems"] == []
    assert cli("test", "mine.toml").code == 0
    (tmp_path / "mine.toml").write_text("precious")
    assert cli("new", "mine.toml").code == 2 and (tmp_path / "mine.toml").read_text() == "precious"


def test_a_new_file_from_spreadsheets(cli, tmp_path):
    (tmp_path / "elves.csv").write_text("name;melee\nDancers;4\n")
    assert cli("new", "mine.toml", "--roster", "elves.csv", "elves.csv").code == 0
    assert [each.address for each in load("mine.toml").fielded()] == ["Red.Dancers", "Blue.Dancers"]


def expecting(tmp_path, case, *expectations):
    tables = "".join(f"\n[[expect]]\n{each}\n" for each in expectations)
    (path := tmp_path / "a.toml").write_text((CASES / f"{case}.toml").read_text() + tables)
    return path


def test_verdicts(cli, tmp_path):
    red = 'measure = "wins"\nforce = "Red"\nbetween = '
    expecting(
        tmp_path,
        "brawl",
        red + "[0.3, 0.7]",
        red + "[0.479473, 1]",
        'measure = "timeouts"\nbetween = [0, 0]',
        red + "[1, 1]",
    )
    ran = cli("test", "a.toml", "-n", 5000, "--json")
    findings = json.loads(ran.out)["files"][0]["findings"]
    assert [each["verdict"] for each in findings] == ["pass", "inconclusive", "pass", "fail"] and ran.code == 1
    assert findings[0]["battles"] < 500 and [each["battles"] for each in findings[1:]] == [5000, 5000, 100]
    assert ran.out == cli("test", "a.toml", "-n", 5000, "--json", "--workers", 1).out


def test_a_failure_names_a_battle_that_shows_it(cli, tmp_path):
    unit = load(CASES / "brawl.toml").fielded()[0].address
    expecting(
        tmp_path, "brawl", f'measure = "survives"\nunit = "{unit}"\nbetween = [1, 1]\nset = {{ "{unit}.melee" = 3 }}'
    )
    ran = cli("test", "a.toml")
    _, command, *arguments = shlex.split(ran.out.split("See it: ")[1].splitlines()[0])
    assert (ran.code, command) == (1, "watch") and cli("run", *arguments, "--json").json["winner"] != "Red"


def test_with_no_expectations_stalls_are_reported(cli):
    assert "no stalls" in cli("test", CASES / "brawl.toml").out
    ran = cli("test", CASES / "harmless.toml", "-n", 20)
    assert ran.code == 0 and "20 stalled" in ran.out and "skirmish watch" in ran.out


def verdict_on(dice, chances, between, limits):
    counts = Counter()
    for battles in stages(50_000):
        counts.update(dict(zip(chances, dice.multinomial(len(battles), list(chances.values())).tolist(), strict=True)))
        if (verdict := judge(+counts, between, limits, battles.stop == 50_000)) != "inconclusive":
            break
    return verdict


@pytest.mark.parametrize(
    ("chances", "between", "limits"),
    [
        ({0: 0.55, 1: 0.45}, (0.45, 0.6), (0, 1)),
        ({0: 0.99, 1: 0.01}, (0, 0.01), (0, 1)),
        ({3: 0.99, 100: 0.01}, (3.97, 9), (1, 100)),
    ],
)
def test_a_value_on_a_boundary_is_seldom_given_a_verdict(chances, between, limits):
    dice = np.random.default_rng(1)
    verdicts = Counter(verdict_on(dice, chances, between, limits) for _ in range(400))
    assert verdicts["pass"] + verdicts["fail"] <= 400 * FALSE_VERDICTS


@pytest.mark.parametrize(("chance", "verdict"), [(0.47, "pass"), (0.43, "fail"), (0.62, "fail")])
def test_a_value_two_points_from_a_boundary_is_judged_rightly(chance, verdict):
    dice = np.random.default_rng(2)
    assert {verdict_on(dice, {0: 1 - chance, 1: chance}, (0.45, 0.6), (0, 1)) for _ in range(50)} == {verdict}


def test_the_pytest_plugin_collects_only_when_asked(tmp_path):
    expecting(tmp_path, "brawl", 'measure = "draws"\nbetween = [0, 0.2]', 'measure = "rounds"\nbetween = [50, 60]')

    def printed(*flags):
        return subprocess.run(
            [sys.executable, "-m", "pytest", *flags], cwd=tmp_path, capture_output=True, text=True
        ).stdout

    assert "no tests ran" in printed()
    assert "1 failed, 2 passed" in (out := printed("--skirmish")) and "skirmish watch" in out


def test_a_broken_roster_in_a_folder_is_not_passed_over(cli, tmp_path):
    (tmp_path / "a.csv").write_text('name,melee\n"A,3')
    (tmp_path / "b.toml").write_text("[[unit]]\nmelee = 3")
    assert {problem.file[-5:] for problem in check(tmp_path)} == {"a.csv", ".toml"}
