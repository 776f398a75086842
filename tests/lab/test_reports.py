"""A figure says whose play it is for, and how far it can be trusted."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from distributed import LocalCluster
from helpers import CASES, FIXTURES, scenario

from skirmish import Battle, balance, compare, load, simulate, sweep
from skirmish.battle.running import Runner
from skirmish.engine import play
from skirmish.engine.data.totals import Outcome
from skirmish.engine.jit.structs import zeros
from skirmish.lab.running import jobs, store
from skirmish.lab.upgrades.plain import favoured_side
from skirmish.scenario.files.loading import changed

BRAWL = load(CASES / "brawl.toml")
TABLE = scenario([{"attack": 3, "range": 12, "fear": 7, "count": 2, "at": [20, 5]}], [{"attack": 3, "defence": 2}])
ONE = {"seed": 1, "workers": 1}


@pytest.fixture
def fake_battles(monkeypatch):
    """Let a function of the two forces' first units give the first force's chance of a win."""

    def install(chance):
        class Fake:
            def __init__(self, table):
                self.chance = chance(*(force.units[0] for force in table.forces))

            def play(self, seed, first, count):
                outcomes = zeros(Outcome, count)
                outcomes["winner"] = (
                    np.random.Generator(np.random.PCG64(seed).advance(first)).random(count) > self.chance
                )
                return outcomes

            def adopt(self, table):
                return False

            def take_illegal_proposals(self):
                return 0

        monkeypatch.setattr(jobs, "Runner", Fake)

    return install


def hasty(red, blue):
    """Each inch of move costs a force 5 points, and each defence die gains it 10."""
    return 0.5 - 0.05 * (red.move - blue.move) + 0.1 * (red.defence - blue.defence)


def test_a_batch_says_whose_play_it_is_for(cli, tmp_path):
    ran = cli("batch", CASES / "brawl.toml", "-n", 20, "--set", "Red.commander=rush", "--report", "r.html")
    for text in (ran.out, (tmp_path / "r.html").read_text()):
        assert "Red led by the rush commander, and Blue by the veteran one" in text and "with no drill" in text


@pytest.mark.parametrize(
    ("changes", "side"),
    [
        ({"Red.A.move": 8, "Red.A.range": 18, "Red.A.wounds": 2, "Blue.A.defence": 1}, 0),
        ({"Red.A 2.armour": 1}, 0),
        ({"Red.A.fear": 5}, 0),
        ({"Red.A.agility": 1}, 0),
        ({"Blue.A.range": 24}, 0),
        ({"Blue.A.fear": 3}, 0),
        ({"Red.A.melee": 2}, 1),  # it fought with its 3 attack dice
        ({"Red.A.heavy": True}, 1),
        ({"Red.A.move": 6}, None),
        ({"*.*.move": 8}, None),
        ({"Red.A.move": 8, "Red.A.attack": 2}, None),
        *(
            ({"Red.A.move": 8, path: value}, None)
            for path, value in {
                "Red.A.miniatures": 2,
                "Red.A.base": 2,
                "Red.A.count": 3,
                "Red.A.at": [10, 5],
                "Red.commander": "rush",
                "rules.cap": 5,
            }.items()
        ),
    ],
)
def test_which_changes_are_plain(changes, side):
    assert favoured_side(TABLE, changed(TABLE, changes)) == side


def test_inverted_agility_is_better_higher():
    inverted = changed(TABLE, {"rules.agility": "inverted"})
    assert favoured_side(inverted, changed(inverted, {"Red.A.agility": 3})) == 0


@pytest.mark.parametrize(
    ("change", "force"),
    [("Red.A.move=8", "Red"), ("Blue.A.move=8", "Blue"), ("Red.A.move=4", "Blue"), ("Red.A.defence=1", None)],
)
def test_compare_finds_a_harmful_upgrade(fake_battles, change, force):
    fake_battles(hasty)
    found = compare(TABLE, dict([change.split("=")]), 2000, **ONE).harmful_upgrades
    assert [(each.force, round(each.difference.value, 1)) for each in found] == [(force, -0.1)] * bool(force)


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "--with", "Red.Swords.move=8"],
        ["sweep", "--vary", "Red.Swords.move=8,6,7", "--vary", "Red.Swords.defence=1,2"],
        ["balance", "--tune", "Red.Swords.move=6..8", "--target", "40%"],
    ],
    ids=lambda command: command[0],
)
def test_commands_blame_the_commander(cli, fake_battles, command):
    fake_battles(hasty)
    words = command[0], CASES / "brawl.toml", *command[1:], "--set", "*.*.move=6", "--seed", 1, "--workers", 1
    assert "probably the commander" in cli(*words).out
    harm = cli(*words, "--json").json["harmful_upgrades"][0]
    assert (harm["force"], harm["set"]) == ("Red", {"Red.Swords.move": 8})


def test_a_sweeps_report_blames_the_commander(cli, fake_battles, tmp_path):
    fake_battles(hasty)
    cli("sweep", CASES / "brawl.toml", "--vary", "Red.Swords.move=6,8", "--report", "r.html")
    assert "probably the commander" in (tmp_path / "r.html").read_text()


def test_luck_in_a_long_sweep_is_not_blamed_on_the_commander(fake_battles):
    luck = np.random.default_rng(1).binomial(400, 0.5, 100) / 400
    fake_battles(lambda red, blue: luck[red.defence])
    assert not sweep(TABLE, {"Red.A.defence": "0..99"}, 400, **ONE).harmful_upgrades


def test_balance_passes_over_a_harmful_upgrade(fake_battles):
    fake_battles(hasty)
    result = balance(TABLE, {"Red.A.move": [6, 8], "Blue.A.defence": "2..5"}, 0.1, **ONE)
    assert result.reached and result.set == {"Red.A.move": 6, "Blue.A.defence": 4}
    hidden = balance(TABLE, {"Red.A.move": [6, 7], "Red.A.defence": "0..3"}, 0.45, **ONE)
    assert not hidden.reached and hidden.set["Red.A.move"] == 6 and hidden.harmful_upgrades
    only_harm = balance(TABLE, {"Red.A.move": [8, 9]}, 0.2, **ONE)
    assert not only_harm.reached and only_harm.set == only_harm.before and len(only_harm.harmful_upgrades) == 2


def test_balances_interval_covers_the_truth_at_the_edge_of_the_tolerance(fake_battles):
    fake_battles(lambda red, blue: 0.59)
    results = [balance(BRAWL, {"rules.cap": "3..10"}, tolerance=0.1, seed=seed, workers=1) for seed in range(200)]
    covered = [each.interval.low <= 0.59 <= each.interval.high for each in results]
    when_reached = [each for each, result in zip(covered, results, strict=True) if result.reached]
    assert np.mean(covered) > 0.91 and len(when_reached) > 30 and np.mean(when_reached) > 0.88


@pytest.fixture
def blundering(monkeypatch):
    """Every run of battles under a cap of 3 has an illegal proposal."""
    real = Runner.play

    def blunder(self, *battles):
        self.call.illegal_proposals += self.scenario.rules.cap == 3
        return real(self, *battles)

    monkeypatch.setattr(Runner, "play", blunder)


def test_a_study_warns_once_of_illegal_proposals(blundering, caplog, tmp_path):
    simulate(BRAWL, 50, **ONE)
    assert "illegal" not in caplog.text
    for runs in (1, 2):  # the second comes from the store
        compare(BRAWL, {"rules.cap": 3}, 50, store=tmp_path / "s.db", **ONE)
        assert caplog.text.count("illegal order") == runs


def test_a_cluster_warns_of_illegal_proposals(blundering, caplog):
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        simulate(changed(BRAWL, {"rules.cap": 3}), 20, scheduler=cluster.scheduler_address)
    assert caplog.text.count("illegal order") == 1


def test_a_battle_warns_once_of_illegal_proposals(monkeypatch, caplog):
    real = play.drive

    def blunder(call, steps):
        call.illegal_proposals += bool(steps & play.CHOOSE)
        return real(call, steps)

    monkeypatch.setattr(play, "drive", blunder)
    Battle(TABLE, seed=1).finish()
    assert caplog.text.count("illegal order") == 1


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        return set(database.execute("SELECT * FROM jobs"))


def test_a_released_store_says_who_played_it(tmp_path, caplog):
    sweep(BRAWL, {"rules.cap": "4,10"}, 1000, store=shutil.copy(FIXTURES / "store-1.db", tmp_path))
    assert "played by Skirmish 0.1.0 (engine c741c290)" in caplog.text and "mixes" not in caplog.text


def test_a_released_store_goes_on_with_a_bundled_scenario_as_it_was(cli, tmp_path, caplog):
    path = shutil.copy(FIXTURES / "store-1-bridge.db", tmp_path)
    stored = json.loads((FIXTURES / "store-1-bridge.json").read_text())
    wins = [each["wins"] for each in stored["points"]]
    assert [each.wins for each in sweep(load("bridge"), {"rounds": "4..5"}, 100, store=path).points] == wins
    again = cli("sweep", "bridge", "--vary", "rounds=4..5", "-n", 100, "--store", path, "--json").json
    assert [each["wins"] for each in again["points"]] == wins and "retuned" in caplog.text
    caplog.clear()
    for _ in range(2):
        sweep(load("bridge"), {"rounds": "4..5"}, 5, store=tmp_path / "new.db")
    assert "retuned" not in caplog.text


def test_another_versions_points_are_kept_if_finished_and_never_topped_up(fake_battles, monkeypatch, tmp_path, caplog):
    def stop(done, planned):
        if done > 60_000:
            raise KeyboardInterrupt

    question, path = (BRAWL, {"rules.cap": "4,10"}, 60_000), tmp_path / "s.db"
    with monkeypatch.context() as older, pytest.raises(KeyboardInterrupt):
        older.setattr(store, "engine_version", lambda: "0.0.1")
        fake_battles(lambda red, blue: 1)
        sweep(*question, store=path, progress=stop, **ONE)
    before = rows(path)
    fake_battles(lambda red, blue: 0)
    for runs in (1, 2):
        assert [each.score.value for each in sweep(*question, store=path).points] == [1, 0]
        assert caplog.text.count("mixes battles played by Skirmish 0.0.1 and") == runs
    assert caplog.text.count("half done") == 1
    assert len(before) == 2 and before < rows(path)


def test_a_search_stored_without_a_final_run_is_not_finished_by_other_commanders(fake_battles, tmp_path, caplog):
    question, path = (BRAWL, {"rules.cap": "4,10"}), tmp_path / "s.db"
    fake_battles(lambda red, blue: 0.5)
    balance(*question, store=path, **ONE)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM jobs WHERE rowid = (SELECT max(rowid) FROM jobs)")
        database.execute("UPDATE run SET engine = '0.0.1'")
    fake_battles(lambda red, blue: 0)
    assert balance(*question, store=path).score == pytest.approx(0.5, abs=0.02)
    assert "may flatter" in caplog.text and "mixes" not in caplog.text
