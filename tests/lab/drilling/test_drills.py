"""Drills, mostly on budgets far too small to settle anything."""

import csv
import json
import shlex
from pathlib import Path

import bundled_drills
import pytest
from attrs import evolve
from helpers import CASES, scenario
from positions import puzzles

import skirmish
from skirmish.battle.chronicles import chronicles
from skirmish.battle.learning.learner import Learner
from skirmish.lab.drilling import cache, source
from skirmish.lab.drilling.findings import Drilled, Practice
from skirmish.lab.drilling.habits import Habits, lessons
from skirmish.lab.stats.intervals import Estimate
from skirmish.lab.stats.verdicts import verdict
from skirmish.lab.studies.batch import batch_study
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.writing import as_toml

pytestmark = pytest.mark.drilled

RIFLES = {"miniatures": 3, "attack_each": 1, "melee_each": 1, "range": 18}
BRUTE = {"melee": 6, "wounds": 3}


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_home", lambda: tmp_path / "cache")
    return tmp_path / "cache" / "drills"


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BATTLES", 60)
    monkeypatch.setattr(source, "RECIPE", evolve(source.RECIPE, steps=4, warm_up=1, rate=0.05))
    made = scenario([RIFLES, BRUTE], [RIFLES | {"defence": 1}], name="Duel", rounds=4, objectives=[{"at": [24, 18]}])
    (tmp_path / "duel.toml").write_text(as_toml(made))
    return made


@pytest.fixture
def steps(monkeypatch):
    taken, climb = [], Learner.climb
    monkeypatch.setattr(Learner, "climb", lambda *given: taken.append(1) or climb(*given))
    return taken


def forget(kept):
    for file in kept.iterdir():
        file.unlink()


def test_a_drill_mends_what_the_stock_veteran_gets_wrong(monkeypatch):
    monkeypatch.setattr(source, "RUNS", 2)
    for name in ("the-threatened-one-first",):
        assert skirmish.simulate(puzzles()[name].scenario, 400, seed=1).score.value >= 0.95


def test_an_exit_that_may_be_ignored_does_no_harm():
    assert skirmish.simulate(skirmish.load(CASES / "needless-exit.toml"), 2000, seed=1, drill=False).score.value > 0.45


@pytest.mark.parametrize("label", bundled_drills.versions())
def test_the_bundled_drills_are_current_and_settled(label, steps):
    """If not, run tools/bundled_drills.py."""
    table = bundled_drills.versions()[label]
    drill = skirmish.simulate(table, 10, seed=1).drill
    assert not steps and drill.luck <= 0.05 and drill.exploitability < 0.05
    assert bundled_drills.proof(table) == json.loads(bundled_drills.PROOFS.read_text())[label]


def test_a_result_does_not_depend_on_workers_or_the_cache(duel, kept, steps, monkeypatch):
    whole, taken = skirmish.simulate(duel, 200, seed=3, workers=1), len(steps)
    again = skirmish.simulate(whole.drill.scenario, 200, seed=3, drill=False)
    assert again.units == whole.units != skirmish.simulate(duel, 200, seed=3, drill=False).units
    assert whole.drill.luck > 0 and whole.score.margin > again.score.margin
    assert skirmish.simulate(duel, 200, seed=3) == whole
    assert skirmish.simulate(duel, 200, seed=4).drill == whole.drill and len(steps) == taken
    for file in kept.iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert skirmish.simulate(duel, 200, seed=3, workers=3) == whole and len(steps) == 2 * taken
    monkeypatch.setattr(cache, "cache_home", lambda: next(kept.iterdir()))
    assert skirmish.simulate(duel, 200, seed=3) == whole


def test_the_cache_keeps_within_its_size(duel, kept, monkeypatch):
    skirmish.simulate(duel, 1)
    (first,) = kept.iterdir()
    monkeypatch.setattr(cache, "MOST_MEGABYTES", 1.5 * first.stat().st_size / 2**20)
    skirmish.simulate(evolve(duel, rounds=3), 1)
    assert len(list(kept.iterdir())) == 1 and not first.exists()


def test_a_stopped_drill_carries_on(duel, kept, steps, tmp_path):
    whole, taken = skirmish.simulate(duel, 200, seed=3), len(steps)

    def stop(done, planned):
        if len(steps) > taken + 4:
            raise KeyboardInterrupt

    forget(kept)
    with pytest.raises(KeyboardInterrupt):
        skirmish.simulate(duel, 200, seed=3, workers=1, store=tmp_path / "s.db", progress=stop)
    assert skirmish.simulate(duel, 200, store=tmp_path / "s.db") == whole and len(steps) == 2 * taken
    forget(kept)
    assert skirmish.simulate(duel, 200, store=tmp_path / "s.db") == whole and len(steps) == 2 * taken
    with pytest.raises(skirmish.SkirmishError, match="another command"):
        skirmish.simulate(duel, 200, store=tmp_path / "s.db", drill=False)


def test_a_drill_runs_on_a_cluster(duel, kept):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        remote = skirmish.simulate(duel, 50, seed=3, scheduler=cluster.scheduler_address)
    forget(kept)
    assert remote == skirmish.simulate(duel, 50, seed=3)


def test_order_and_names_give_the_same_drill(duel):
    red, blue = (evolve(force, edge=duel.edge_of(side)) for side, force in enumerate(duel.forces))
    renamed = evolve(red, units=tuple(evolve(unit, name=f"Other {unit.name}") for unit in red.units))
    ways = [(red, blue), (evolve(red, units=red.units[::-1]), blue), (renamed, blue), (blue, red)]
    drills = [skirmish.simulate(evolve(duel, forces=forces), 1).drill for forces in ways]
    assert len({each.scenario.training.weights for each in drills}) == 1
    assert drills[3].gains == drills[0].gains and drills[3].before.value == pytest.approx(1 - drills[0].before.value)


def test_a_figure_from_before_the_drill_is_marked(duel, cli, kept):
    partials = [found for each in batch_study(duel, 50, None, {"seed": 1}) if (found := each.partial())]
    assert partials[0].provisional and partials[-1].drill
    assert all(each.provisional == (each.drill is None) == each.verdict.startswith("Provisional") for each in partials)
    forget(kept)
    ran = cli("batch", "duel.toml", "-n", 20, "--json")
    assert "Provisional, with no drill: Red scores" in ran.err and not ran.json["provisional"]


@pytest.mark.parametrize(
    ("luck", "gain", "words"), [(0.02, 0.02, "Close"), (0.09, 0, "disagree"), (0, 0.09, "more practice")]
)
def test_the_headline_says_when_play_is_unsettled(luck, gain, words):
    headline = verdict(Estimate(0.5, 0.48, 0.52), ["Red", "Blue"], Practice(luck, gain))
    assert words in headline and headline.startswith("Unsettled") == (words != "Close")


def test_luck_grows_with_the_spread_of_the_runs():
    def luck(*wins):
        return Drilled(battles=2000, runs=[[[each, 2000 - each, 0]] for each in wins]).luck()

    assert 0.005 < luck(1000, 1000, 1000, 1000) < 0.02
    assert luck(800, 900, 1100, 1200) == pytest.approx(3.18 * 0.0913 / 2, rel=0.02)


@pytest.mark.parametrize(
    ("unit", "top", "why"),
    [
        ({}, {}, "no unit has any dice"),
        ({"melee": 3}, {"terrain": [{"kind": "water", "rect": [0, 15, 48, 6]}]}, "within reach"),
        ({"melee": 3, "move": 1}, {}, "more time"),
    ],
)
def test_a_stalemate_is_called_one(duel, unit, top, why):
    headline = skirmish.simulate(scenario([unit], [unit], rounds=3, **top), 3000).verdict
    assert headline.startswith("Stalemate") and why in headline and "even" not in headline


def test_tactics_are_ignored_with_a_warning(cli, duel):
    Path("old.toml").write_text(as_toml(duel) + '\n[[forces.tactics]]\nshare = 0.7\nsteps = { "A.hunt" = 1.2 }\n')
    ran = cli("batch", "old.toml", "-n", 50, "--seed", 1, "--json")
    assert "no longer used" in ran.err and "no longer used" in cli("check", "old.toml").out
    assert skirmish.load("old.toml") == duel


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
    assert any(each.startswith("A: 0″ moved") for each in lessons(habits(bold, 1), habits(still, 1), 0))
    assert lessons(habits(bold, 1), habits(bold, 2), 0) == []


def test_the_battles_to_watch_are_the_drilled_ones(cli, duel):
    command = ("batch", "duel.toml", "--set", "rounds=3", "-n", 100, "--seed", 2)
    result = cli(*command, "--csv", "rows.csv", "--json").json
    assert result["drill"].keys() == {"before", "luck", "gains", "exploitability", "learned"}
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    drilled = skirmish.simulate(evolve(duel, rounds=3), 100, seed=2).drill.scenario
    for kind, line in result["watch_commands"].items():
        fought, battle = cli("run", *shlex.split(line)[2:], "--json").json, result["watch"][kind]
        events = next(chronicles(drilled, 2, range(battle, battle + 1)))
        assert json.dumps(fought["events"]) == json.dumps([each.to_json() for each in events])
        assert (fought["winner"] or "") == rows[battle]["winner"]
    assert "Before the drill" in cli(*command, "--report", "page.html").out
    assert "Before the drill" in Path("page.html").read_text()
    assert "drill" not in cli("batch", "duel.toml", "-n", 10, "--json", "--no-drill").json


def test_baselines_stay_as_they_are(cli, duel):
    rushed = changed(duel, {"*.commander": "rush"})
    assert skirmish.simulate(rushed, 50, seed=1).units == skirmish.simulate(rushed, 50, seed=1, drill=False).units
    assert "Blue was not drilled" in cli("batch", "duel.toml", "--set", "Blue.commander=rush", "-n", 20).out


def test_compare_and_balance_judge_drilled_play(cli, duel):
    result = skirmish.compare(duel, {"Red.A.attack_each": 3}, 300, seed=1)
    assert result.drill.original.scenario.training == result.drill.changed.scenario.training
    assert result.changed.wins == skirmish.simulate(result.drill.changed.scenario, 300, seed=1, drill=False).wins
    assert "One drill practised both" in cli("compare", "duel.toml", "--with", "rounds=3", "-n", 20).out
    found = skirmish.balance(duel, {"Blue.A.attack_each": [1, 9], "Blue.A.wounds": [1, 9]}, 0.3, tolerance=0.25, seed=1)
    assert found.reached and found.drill == skirmish.simulate(changed(duel, found.set), 1).drill


@pytest.mark.parametrize(
    "command",
    [
        "sweep duel.toml --vary rounds=2..4 -n 20",
        "tournament duel.toml --on duel.toml -n 20",
        "armies warband --budget 120 --on duel.toml -n 50",
        "price duel.toml --on duel.toml -n 2",
    ],
)
def test_a_study_of_many_scenarios_is_one_drill(cli, duel, kept, command):
    assert cli(*command.split(), "--json").json["drill"].keys() == {"luck", "exploitability"}
    assert len(list(kept.iterdir())) == 1


def test_expectations_are_for_drilled_play(cli, duel):
    Path("a.toml").write_text(as_toml(duel) + '\n[[expect]]\nmeasure = "wins"\nforce = "Red"\nbetween = [0, 0.01]\n')
    assert "--drill" in cli("test", "a.toml").out and "--drill" not in cli("test", "a.toml", "--no-drill").out
