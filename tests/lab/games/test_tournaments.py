"""A game's tournament, what moved, and its expectations."""

import json
import shlex
from random import Random

import pytest
from attrs import evolve
from distributed import LocalCluster
from games import ELVES, GUARD, ORCS, RAID, write_game

from skirmish import load, simulate, tournament, verify
from skirmish.lab.drilling import source
from skirmish.lab.games import judging
from skirmish.lab.rosters.since import read_earlier, with_moves
from skirmish.lab.rosters.standings import Tournament
from skirmish.lab.running import scheduler
from skirmish.lab.stats.intervals import opposite, score


@pytest.fixture
def played(monkeypatch):
    """The forces of each scenario that is played or practised."""
    seen, chunk, carry_out = set(), scheduler.play_chunk, scheduler.Scheduler.carry_out

    def play(runners, job, *rest):
        seen.add(frozenset(job.scenario.costs))
        return chunk(runners, job, *rest)

    def practise(self, tasks, partial):
        seen.update(("drill", *sorted(task.source.scenarios[0].costs)) for task in tasks)
        return carry_out(self, tasks, partial)

    monkeypatch.setattr(scheduler, "play_chunk", play)
    monkeypatch.setattr(scheduler.Scheduler, "carry_out", practise)
    return seen


@pytest.fixture
def short_drills(monkeypatch, tmp_path):
    monkeypatch.setattr(source, "BATTLES", 60)
    monkeypatch.setattr(source, "RECIPE", evolve(source.RECIPE, steps=6, warm_up=1))
    monkeypatch.setattr(judging, "_FIRST_STAGE", 4)
    monkeypatch.setattr("skirmish.lab.drilling.cache.cache_home", lambda: tmp_path / "cache")


def test_each_cell_agrees_with_a_batch_of_its_match_up(tmp_path):
    game = write_game(tmp_path)
    result = tournament([game], seed=1)
    for mission, rows in result.missions.items():
        ways = [simulate(load(f"{game}:{mission}:{pair}"), 1500, seed=2).score for pair in ("Guard:Orcs", "Orcs:Guard")]
        assert rows["Guard"]["Orcs"].value == pytest.approx((ways[0].value + 1 - ways[1].value) / 2, abs=0.04)
        assert rows["Orcs"]["Guard"] == opposite(rows["Guard"]["Orcs"])
    assert {(each.faction, each.role) for each in result.found_lists} == {("Guard", "Keeper"), ("Orcs", "Keeper")}


def test_the_worst_comes_first_and_costs_the_fewest_battles(cli, tmp_path):
    game = write_game(tmp_path)
    lines = (f'{{ name = "{name}", wounds = 1, melee = 0 }}' for name in ("Boss", "Grunt", "Brute"))
    crippled = f"units = [{', '.join(lines)}]"
    (tmp_path / "raid.toml").write_text(
        'name = "Raid"\nrounds = 4\ntable = { width = 16, depth = 14 }\n' + f"[[forces]]\n{crippled}\n" * 2
    )
    worst, other = tournament([game], seed=1).matchups
    assert (worst.mission, worst.battles) == ("Raid", 400) and worst.score.low > 0.95 and other.battles > 400
    said = cli("tournament", game, "-n", 40, "--report", "a.html", "--plot", "a.png").out
    assert said.index("On Raid, Guard scores") < said.index("On Field,") and "The fighting goes to Guard" in said


def test_the_battle_to_watch_is_the_tournaments_own(cli, tmp_path, short_drills):
    game = write_game(tmp_path)
    result = cli("tournament", game, "--drill", "-n", 2, "--seed", 3, "--json").json
    for way, (each, place) in ((e["ways"][n], (e, n)) for e in result["matchups"] for n in (0, 1)):
        ran = cli("run", way["address"], "--seed", 3, "--battle", way["battle"], "--tournament", "--json").json
        assert way["battle"] == place and way["score"]["value"] == {each["faction"]: 1, None: 0.5}.get(ran["winner"], 0)
    (line, *_) = (e for e in cli("tournament", game, "--drill", "-n", 2).out.splitlines() if "See it" in e)
    assert "--tournament" in line and cli("run", *shlex.split(line)[4:]).code == 0


@pytest.mark.parametrize("how", [("--since", "old.json"), ("--store", "a.db")])
def test_a_rerun_plays_only_what_a_change_touches(cli, tmp_path, played, short_drills, how):
    game = write_game(tmp_path, Elves=ELVES)
    command = ["tournament", game, "--drill", "-n", 8, "--json"]
    first = cli(*command, "--store", "a.db", "--save", "old.json").json
    played.clear()
    write_game(tmp_path, Guard=GUARD.replace(",Axe,,,,3,,,,2", ",Axe,,,,3,,,,3"))  # nobody takes it
    assert cli(*command, *how).json["missions"] == first["missions"] and not played
    write_game(tmp_path, Elves=ELVES.replace("3,12,2,2,2", "4,12,2,2,2"))
    again = cli(*command, *how).json
    assert {("drill", "Elves", "Guard"), frozenset(("Elves", "Orcs"))} <= played and all(
        "Elves" in each for each in played
    )
    assert again["missions"] == cli(*command, "--seed", first["seed"], "--workers", 1).json["missions"]


def test_since_finds_a_planted_change_and_nothing_else(cli, tmp_path):
    game = write_game(tmp_path)
    cli("tournament", game, "--seed", 1, "--save", "old.json")
    assert cli("tournament", game, "--seed", 2, "--since", "old.json", "--json").json["moved"] == []
    (tmp_path / "raid.toml").write_text(
        RAID.replace("count = 0 }", 'count = 0 }, { name = "Grunt", melee = 8, wounds = 5 }')
    )
    moved = cli("tournament", game, "--seed", 2, "--since", "old.json", "--json").json["moved"]
    assert [(e["mission"], e["faction"], e["difference"]["low"] > 0) for e in moved] == [
        ("Raid", "Orcs", True),
        ("Raid", "Guard", False),
    ]
    assert "What moved: 1 of 2" in cli("tournament", game, "--since", "old.json").out


def test_false_alarms_stay_rare_however_many_cells_there_are():
    random = Random(1)

    def result(planted=0.0):
        cells = [score(round(random.gauss(500 + 1000 * planted * (n == 0), 15.8)), 0, 1000) for n in range(60)]
        missions = {str(n): {"A": {"B": each}, "B": {"A": opposite(each)}} for n, each in enumerate(cells)}
        return evolve(Tournament(1, 1000, (), {}, {}), missions=missions)

    assert sum(bool(with_moves(result(), read_earlier(result())).moved) for _ in range(200)) <= 10
    assert all("0" in {e.mission for e in with_moves(result(0.15), read_earlier(result())).moved} for _ in range(20))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"missions": 3}',
        '{"scores": {}}',
        '{"format": 9}',
        '{"seed": 1, "missions": {"a": {"b": {"c": {}}}}}',
    ],
)
def test_a_file_that_is_no_result_is_refused_at_once(cli, tmp_path, played, text):
    (tmp_path / "old.json").write_text(text)
    ran = cli("tournament", write_game(tmp_path), "--since", "old.json")
    assert ran.code == 2 and "old.json" in ran.err and not played


def test_expectations_pass_and_fail(cli, tmp_path):
    wanted = '[[expect]]\nbetween = ["2%", "98%"]\n'
    wanted += '[[expect]]\nbetween = ["97%", "99%"]\nfaction = "orcs"\nmission = "field"\n'
    game = write_game(tmp_path, wanted)
    wide, narrow = verify(game, 200).findings
    assert (wide.verdict, narrow.verdict) == ("pass", "fail") and "Orcs against Guard on Field" in narrow.claim
    ran = cli("test", tmp_path, "-n", 200)
    assert ran.code == 1 and "1 passed, 1 failed" in ran.out and "game.toml:field:" in ran.out


def test_plain_rosters_get_a_missions_changes_budgets_and_warnings(cli, tmp_path, caplog):
    write_game(tmp_path)
    (tmp_path / "old.csv").write_text(ORCS)
    walls = "terrain = [{ kind = 'building', rect = [0, 6, 7.2, 1] }, { kind = 'building', rect = [8.8, 6, 7.2, 1] }]\n"
    text = walls + RAID.replace('"Raider"\n', '"Raider"\nroster = "old.csv"\n').replace(
        "budget = 70", 'budget = 70\nroster = "old.csv"'
    )
    (tmp_path / "raid.toml").write_text(
        text.replace("move = 1", "base = 2, cost = 20").replace(', { name = "Scout", count = 0 }', "")
    )
    rosters = ["book.xlsx#Guard", "book.xlsx#Orcs"]
    ran = cli("tournament", *rosters, "--on", "raid.toml", "field.toml", "-n", 40, "--json")
    found = {each["faction"]: each for each in ran.json["found_lists"]}
    assert list(ran.json["missions"]) == ["Raid", "Field"] and found["Guard"]["cost"] == found["Orcs"]["cost"] == 70
    assert "costs 90, over" in found["Orcs"]["fault"] and "Brute cannot reach" in ran.err + caplog.text


def test_a_saved_result_is_what_json_prints(cli, tmp_path):
    ran = cli("tournament", write_game(tmp_path), "-n", 4, "--json", "--save", "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == ran.json and "moved" not in ran.json


def test_a_cluster_gives_the_local_numbers(tmp_path, short_drills, monkeypatch):
    game = write_game(tmp_path)
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, dashboard_address=None) as cluster:
        remote = tournament([game], battles=8, seed=1, drill=True, scheduler=cluster)
    monkeypatch.setattr("skirmish.lab.drilling.cache.cache_home", lambda: tmp_path / "another")
    assert remote == tournament([game], battles=8, seed=1, drill=True, workers=1)
