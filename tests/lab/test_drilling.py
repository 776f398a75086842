"""Tactics as scenario data, and drills on budgets far too small to settle anything."""

import csv
import json
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve
from helpers import scenario

import skirmish
from skirmish.battle.chronicles import chronicles
from skirmish.battle.packing.tactics import WEIGHTS, tactics_drawn, without_tactics
from skirmish.battle.running import Runner
from skirmish.lab.drilling import practice
from skirmish.lab.drilling.habits import Habits, lessons
from skirmish.lab.drilling.learning import Learner
from skirmish.lab.drilling.mixing import best_mixes, luck_of
from skirmish.lab.drilling.practice import with_tactics
from skirmish.lab.running import executors
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Tactics

TIMID = Tactics(steps=(("melee_bias", -4), ("caution", 4), ("objective", -4)))
RIFLES = {"miniatures": 3, "attack_each": 1, "melee_each": 1, "range": 18}


@pytest.fixture(autouse=True)
def tiny_budget(monkeypatch):
    for name, value in {"BATTLES": 3000, "LESSONS": 2, "PAIRS": 3, "CAMPS": 2}.items():
        monkeypatch.setattr(practice, name, value)


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.setenv("SKIRMISH_CACHE", str(tmp_path / "cache"))
    made = scenario([RIFLES], [RIFLES | {"defence": 1}], name="Duel", rounds=4, objectives=[{"at": [24, 18]}])
    (tmp_path / "duel.toml").write_text(as_toml(made))
    return made


def test_each_battle_is_played_with_the_tactics_drawn_for_it():
    plain = skirmish.load("crossroads")
    options = [evolve(Tactics(), share=0.5), evolve(TIMID, share=0.25), Tactics(share=0.25, steps=(("hunt", 3),))]
    mixed, runner = with_tactics(plain, [options, options[:2]]), Runner(plain)
    outcomes, (rows, columns) = Runner(mixed).play(5, 7, 300), tactics_drawn(mixed, 5, 7, 300)
    assert 120 < Counter(rows)[0] < 180 and 170 < Counter(columns)[0] < 230
    undrilled = runner.play(5, 7, 300)
    assert (outcomes != undrilled).mean() > 0.3
    for row, column in np.ndindex(3, 2):
        assert runner.adopt(with_tactics(plain, [[options[row]], [options[column]]]))
        met = (rows == row) & (columns == column)
        assert met.any() and (runner.play(5, 7, 300)[met] == outcomes[met]).all()
    assert not runner.adopt(evolve(plain, rounds=2))


def test_unknown_names_in_tactics_are_ignored_with_a_warning(cli, duel):
    old = with_tactics(duel, [[Tactics(steps=(("A.gone", 1), ("Nobody.caution", 4)))], []])
    Path("old.toml").write_text(as_toml(old))
    ran = cli("batch", "old.toml", "-n", 50, "--seed", 1, "--json")
    assert "`A.gone` and 1 more" in ran.err and "A.gone" in cli("check", "old.toml").out
    assert ran.json["units"] == cli("batch", "duel.toml", "-n", 50, "--seed", 1, "--json").json["units"]
    for steps in (9, "bold", [1]):
        with pytest.raises(skirmish.ScenarioError, match=r"`A\.caution` must be a number from -4 to 4"):
            skirmish.simulate(with_tactics(duel, [[Tactics(steps=(("A.caution", steps),))], []]), 1)


def test_a_learner_follows_its_rewards(duel):
    learner, path = Learner(duel.forces[0]), f"A.{WEIGHTS[3]}"
    for lesson in range(6):
        rewards = np.array([round(-1000 * dict(each.steps)[path]) for each in learner.variations(24, str(lesson))])
        learner.learn(np.ones(48, np.int64), rewards)
    assert min(learner.tactics.steps, key=lambda pair: pair[1])[0] == path
    assert dict(learner.tactics.steps)[path] < -1


def test_mixes_and_their_luck():
    battles = np.full((4, 3), 1000)
    rows, columns = best_mixes(battles, np.array([[0, -500, 500], [500, 0, -500], [-500, 500, 0], [-300] * 3]))
    assert rows[3] == 0 and all(28 <= share <= 39 for share in (*rows[:3], *columns))
    camps = [[0, 1, 2, 3], [None] * 3]
    assert luck_of(battles, np.full((4, 3), 100), camps) < 0.001
    assert luck_of(battles, np.array([[400] * 3, *[[100] * 3] * 3]), camps) > 0.1


def test_lessons_are_measured_changes_of_habit():
    def habits(each, seed):
        seen = Habits(each)
        for events in chronicles(each, seed, range(60)):
            seen.add(events)
        return seen

    bold = scenario([RIFLES], [RIFLES], rounds=4, objectives=[{"at": [24, 18]}])
    battle = skirmish.Battle(bold, 1, 2)
    battle.finish()
    assert tuple(next(chronicles(bold, 1, range(2, 3)))) == battle.events
    still = scenario([RIFLES | {"move": 0}], [RIFLES], rounds=4, objectives=[{"at": [24, 18]}])
    assert any(
        each.startswith("A: a move of 0″ in the first round") for each in lessons(habits(bold, 1), habits(still, 1), 0)
    )
    assert lessons(habits(bold, 1), habits(bold, 2), 0) == []


def test_a_drill_repeats_on_any_workers_and_resumes(duel, tmp_path, monkeypatch):
    whole = skirmish.simulate(duel, 200, drill=True, seed=3, workers=1)
    assert whole.drill.before == skirmish.simulate(duel, 200, seed=3).score
    again = skirmish.simulate(whole.drill.scenario, 200, seed=3)
    assert again.units == whole.units and whole.drill.luck > 0 and whole.score.margin > again.score.margin

    def stop(done, planned):
        if done > 2000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        skirmish.simulate(duel, 200, drill=True, seed=3, workers=3, store=tmp_path / "s.db", progress=stop)
    played, play_chunk = [], executors.play_chunk
    monkeypatch.setattr(executors, "play_chunk", lambda *given: played.append(given[3]) or play_chunk(*given))
    assert skirmish.simulate(duel, 200, drill=True, workers=2, store=tmp_path / "s.db") == whole
    assert 0 < sum(played) < 2000
    with pytest.raises(skirmish.SkirmishError, match="another command"):
        skirmish.simulate(duel, 200, store=tmp_path / "s.db")


def test_a_drill_runs_on_a_cluster(duel):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        remote = skirmish.simulate(duel, 50, drill=True, seed=3, scheduler=cluster.scheduler_address)
    assert remote == skirmish.simulate(duel, 50, drill=True, seed=3)


def test_the_battles_to_watch_are_the_drilled_ones(cli, duel):
    command = ("batch", "duel.toml", "--set", "rounds=3", "--drill", "-n", 100, "--seed", 2)
    result = cli(*command, "--csv", "rows.csv", "--json").json
    assert {"before", "exploitability"} <= result["drill"].keys()
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    drilled = skirmish.simulate(evolve(duel, rounds=3), 100, drill=True, seed=2).drill.scenario
    assert skirmish.load(result["drilled_file"]) == drilled
    for kind, line in result["watch_commands"].items():
        fought, battle = cli("run", *shlex.split(line)[2:], "--json").json, result["watch"][kind]
        events = next(chronicles(drilled, 2, range(battle, battle + 1)))
        assert json.dumps(fought["events"]) == json.dumps([each.to_json() for each in events])
        assert (fought["winner"] or "") == rows[battle]["winner"]
    assert "What Red learned" in cli(*command, "--write", "drilled.toml", "--report", "page.html").out
    assert skirmish.load("drilled.toml") == drilled and "Before the drill" in Path("page.html").read_text()
    assert "--force" in cli(*command, "--write", "duel.toml").err
    assert "drill" not in cli("batch", "duel.toml", "-n", 10, "--json").json


def test_baselines_stay_as_they_are(cli, duel):
    rushed = changed(duel, {"*.commander": "rush"})
    assert skirmish.simulate(with_tactics(rushed, [[TIMID]] * 2), 50, seed=1) == skirmish.simulate(rushed, 50, seed=1)
    ran = cli("batch", "duel.toml", "--set", "Blue.commander=rush", "--drill", "-n", 20, "--write", "out.toml")
    assert "Blue was not drilled" in ran.out
    assert [bool(force.tactics) for force in skirmish.load("out.toml").forces] == [True, False]
    ran = cli("batch", "duel.toml", "--set", "*.commander=rush", "--drill", "-n", 20, "--json")
    assert ran.json["drill"]["before"] == pytest.approx(ran.json["score"])


def test_compare_and_balance_judge_drilled_play(cli, duel):
    change = {"Red.A.attack_each": 3}
    result = skirmish.compare(duel, change, 300, drill=True, seed=1)
    assert result.drill.before == skirmish.compare(duel, change, 300, seed=1).difference
    assert result.changed.wins == skirmish.simulate(result.drill.changed.scenario, 300, seed=1).wins
    assert "learned with the change" in cli("compare", "duel.toml", "--with", "rounds=3", "-n", 20, "--drill").out
    found = skirmish.balance(
        duel, {"Red.A.attack_each": [0, 1], "Red.A.melee_each": [0, 1]}, 0.0, tolerance=0.1, drill=True, seed=1
    )
    assert found.reached and found.set != found.before
    assert without_tactics(found.drill.scenario) == changed(duel, found.set)
    ran = cli("balance", "duel.toml", "--tune", "Red.points=0,9", "--tolerance", "15%", "--drill")
    assert "Before the drill" in ran.out
