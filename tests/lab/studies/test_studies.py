"""Batches, comparisons, sweeps, balancing, tournaments and prices."""

import base64
import csv
import re
import shlex
import tracemalloc
from collections import Counter
from xml.etree import ElementTree

import pytest
from helpers import CASES, scenario

from skirmish import Battle, balance, compare, explain, load, price, simulate, sweep, tournament
from skirmish.engine.data.events import strikes
from skirmish.lab.studies import balancing
from skirmish.lab.studies.batch import maps_of
from skirmish.lab.studies.explaining import swapped_edges
from skirmish.scenario.files.loading import changed

BRAWL = load(CASES / "brawl.toml")
RED, BLUE = (each.address for each in BRAWL.fielded())


def covers(estimate, value):
    return estimate.low <= value <= estimate.high


def test_intervals_cover_the_exact_answer_95_times_in_100():
    batches = [simulate(BRAWL, 300, seed=seed, workers=1) for seed in range(600)]
    for covered in (
        sum(covers(batch.win_share("Red"), 0.479473) for batch in batches),
        sum(covers(batch.draw_share(), 0.041054) for batch in batches),
        sum(covers(batch.score, 0.5) for batch in batches),
    ):
        assert 0.925 <= covered / 600 <= 0.975


def test_a_batch_counts_what_the_battles_events_show():
    table = load("crossroads")
    dealt, taken, survived, shots = Counter(), Counter(), Counter(), 0
    for number in range(30):
        battle = Battle(table, 3, number)
        battle.finish()
        wounds = {each.address: list(each.unit.wounds_each) for each in table.fielded()}
        for striker, struck, rolls in (strike for event in battle.events for strike in strikes(event)):
            for roll in rolls:
                dealt[striker] += (lost := wounds[struck][roll.miniature] - roll.wounds_left)
                taken[struck] += lost
                wounds[struck][roll.miniature] = roll.wounds_left
        survived.update(name for name, unit in battle.position.units.items() if unit.on_table)
        shots += sum(event.type == "shot" for event in battle.events)
    batch = simulate(table, 30, seed=3)
    assert batch == simulate(table, 30, seed=3, workers=1) and maps_of(batch)["shots"].sum() == shots
    for name, unit in batch.units.items():
        assert (unit.dealt, unit.taken, unit.survives.value) == (
            dealt[name] / 30,
            taken[name] / 30,
            survived[name] / 30,
        )


def test_the_cap_is_counted():
    gun = {"attack": 13, "move": 0, "at": [5, 5]}
    batch = simulate(scenario([gun], [{"wounds": 99, "move": 0, "at": [7, 5]}], rounds=2), 10, seed=1)
    assert (batch.capped, batch.units["Red.A"].wasted) == (1, 6)


def test_the_battles_to_watch_are_what_they_claim(cli):
    batch = cli("batch", "benchmark", "-n", 500, "--set", "Red.Rifles.wounds=2", "--seed", 1, "--json").json
    winners = {
        kind: cli("run", *shlex.split(command)[2:], "--json").json["winner"]
        for kind, command in batch["watch_commands"].items()
    }
    assert (winners["typical"], winners["upset"]) == ("Red", "Blue") and "Red is" in batch["verdict"]


def test_precision(cli):
    batch = cli("batch", CASES / "brawl.toml", "--precision", "0.5%", "--seed", 1, "--json").json
    assert 37_000 < batch["battles"] < 40_000
    assert all(each["high"] - each["low"] <= 0.01 for each in batch["win_shares"].values())
    assert batch["wins"] == simulate(BRAWL, batch["battles"], seed=1).wins


def test_memory_does_not_grow_with_the_battles():
    def peak(battles):
        tracemalloc.start()
        simulate(BRAWL, battles, seed=1, workers=1)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(400_000)[0] < peak(100_000)[0] + 8_000_000


@pytest.mark.parametrize("cause", ["force", "edge", "first_move"])
def test_explain_finds_a_planted_cause(cause):
    gun = {"attack": 6, "agility": 6, "move": 0}
    red, blue = gun | {"at": [24, 12], "defence": 3 * (cause == "force")}, gun | {"at": [24, 24]}
    top = {"terrain": [{"kind": "wall", "rect": [20, 13, 8, 0.3], "cover": 4}] * (cause == "edge")}
    table = changed(scenario([red], [blue], **top), {"first": "Red" if cause == "first_move" else None})
    why = explain(table, 3000, seed=1)
    parts = {part: getattr(why, part).value for part in ("force", "edge", "first_move")}
    assert sum(parts.values()) == pytest.approx(why.score.value - 0.5) and why.survives
    assert parts.pop(cause) > 0.05 and all(abs(part) < 0.02 for part in parts.values())


@pytest.mark.parametrize("name", ["convoy", "bridge", "high-noon"])
def test_edges_swap(name):
    before = load(name)
    after = swapped_edges(before)
    assert [after.edge_of(side) for side in (1, 0)] == [before.edge_of(side) for side in (0, 1)]
    assert [each.at for each in after.objectives] == (
        [(0, 13)] if name == "convoy" else [each.at for each in before.objectives]
    )


def test_compare_is_two_batches_on_the_same_seeds(cli):
    result = cli(
        "compare", "benchmark", "--with", "Red.Rifles.defence=4", "rules.cap=9", "-n", 400, "--seed", 2, "--json"
    ).json
    plain, other = (simulate(load("benchmark", each), 400, seed=2) for each in ({}, result["changed"]["set"]))
    assert (result["original"]["wins"], result["changed"]["wins"]) == (plain.wins, other.wins)
    assert result["difference"]["value"] == pytest.approx(other.score.value - plain.score.value)
    same = compare(BRAWL, {"rules.range_step": 5}, 1000)
    assert same.difference.value == same.other_results == 0 and 0 < same.difference.high < 0.003


def test_paired_intervals_cover_the_true_difference():
    from skirmish import fight_odds

    exact = fight_odds("melee_each=1 miniatures=5 melee=1", "melee_each=1 miniatures=5")
    results = [compare(BRAWL, {f"{RED}.melee": 1}, 200, seed=seed, workers=1) for seed in range(300)]
    assert 0.91 <= sum(covers(each.difference, exact.first + exact.both / 2 - 0.5) for each in results) / 300 <= 0.985


def test_a_sweep_point_is_a_batch(cli, tmp_path):
    varied = "--vary", "Red.Rifles.range=12..13:0.5", "--vary", "Blue.commander=RUSH,veteran"
    points = cli("sweep", "benchmark", *varied, "-n", 60, "--seed", 4, "--json", "--csv", "a.csv").json["points"]
    assert [tuple(each["set"].values()) for each in points] == [
        (r, c) for r in (12, 12.5, 13) for c in ("rush", "veteran")
    ]
    for point, row in zip(points, csv.DictReader((tmp_path / "a.csv").read_text().splitlines()), strict=True):
        batch = simulate(load("benchmark", point["set"]), 60, seed=4)
        assert (point["wins"], point["draws"], int(row["Red wins"])) == (batch.wins, batch.draws, batch.wins["Red"])


def test_balance_mends_the_benchmark_cheaply(cli, tmp_path):
    tune = [f"--tune=Red.Rifles.{each}" for each in ("attack=0..8", "defence=1..8", "wounds=1..3")]
    result = cli(
        "balance", "benchmark", "--set", "Red.Rifles.miniatures=2", *tune, "--seed", 1, "--write", "b.toml", "--json"
    ).json
    assert result["reached"] and result["battles"] < result["settings"] * result["confirmed_on"] / 5
    assert abs(simulate(load(tmp_path / "b.toml"), 30_000, seed=99).score.value - 0.5) < 0.02
    assert (tmp_path / "b.toml").read_text().startswith("# The scenario that speed")


def test_balance_takes_the_smallest_change():
    uneven = changed(BRAWL, {f"{RED}.melee": 2, f"{BLUE}.melee": 3})
    result = balance(uneven, {f"{RED}.melee": "0..9", f"{BLUE}.melee": [0, 3, 9]}, seed=1)
    assert result.reached and result.set == {f"{RED}.melee": 3, f"{BLUE}.melee": 3}
    assert balance(BRAWL, {f"{RED}.agility": "1..6"}, seed=1).set == {f"{RED}.agility": 2}


def test_balance_follows_the_best_lead_when_there_are_too_many_settings(monkeypatch):
    monkeypatch.setattr(balancing, "IN_ORDER", 3)
    result = balance(changed(BRAWL, {f"{BLUE}.wounds": 4}), {f"{RED}.wounds": "1..9", f"{RED}.defence": "0..9"}, seed=1)
    assert result.reached and result.set[f"{RED}.wounds"] == 4 and not result.exhaustive


def test_a_target_out_of_reach_shows_the_nearest_and_writes_nothing(cli, tmp_path):
    ran = cli(
        "balance", CASES / "brawl.toml", "--tune", f"{RED}.melee=0..2", "--target", "99%", "--write", "b.toml", "--json"
    )
    assert (ran.json["reached"], ran.json["set"]) == (False, {f"{RED}.melee": 2}) and not (tmp_path / "b.toml").exists()


@pytest.fixture
def rosters(tmp_path):
    for name, wounds in (("weak", 1), ("twin", 1), ("strong", 3)):
        (tmp_path / f"{name}.csv").write_text(f"name,count,miniatures,melee_each,wounds,cost\nMob,2,4,1,{wounds},10\n")
    return [tmp_path / f"{name}.csv" for name in ("weak", "twin", "strong")]


def test_a_tournament_is_fair_to_both_seats(rosters):
    result = tournament(rosters, ["convoy", "last-stand"], 2000, seed=1)
    assert next(iter(result.ratings)) == "strong" and result.scores["strong"]["weak"].low > 0.55
    assert result.scores["weak"]["twin"].value == pytest.approx(0.5, abs=0.04)
    assert result.scores["weak"]["strong"].value + result.scores["strong"]["weak"].value == pytest.approx(1)


def test_prices_beat_wrong_costs_on_unseen_matchups(rosters):
    result = price(rosters, ["high-noon"], 30, round_to=0.001, seed=1)
    weak, twin, strong = result.costs.values()
    assert weak == twin and weak.high < strong.low and weak.value * 2 + strong.value == pytest.approx(30, abs=0.01)
    assert result.error < result.listed_error / 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["batch", "a.toml", "--explain"],
        ["sweep", "a.toml", "--vary", "rounds=1..2"],
        ["sweep", "a.toml", "--vary", "rounds=1..2", "first=<script>,=SUM(A1) $x^$", "rules.cap=5,9"],
        ["tournament", "a.toml", "--on", "a.toml"],
    ],
)
def test_a_report_stands_alone_keeps_names_as_text_and_can_be_repeated(cli, tmp_path, arguments):
    text = (CASES / "brawl.toml").read_text().replace('"Red"', '"<script>"').replace('"Blue"', '"=SUM(A1) $x^$"')
    (tmp_path / "a.toml").write_text(text)
    ran = cli(*arguments, "-n", 50, "--report", "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "<script>" in ran.out and "&lt;script&gt;" in page and "<script" not in page and "http:" not in page
    pictures = [ElementTree.fromstring(base64.b64decode(each)) for each in re.findall(r'base64,([^"]+)', page)]
    assert any("<script>" in "".join(picture.itertext()) for picture in pictures)
    command = "".join(ElementTree.fromstring(re.search("<pre>.*</pre>", page)[0]).itertext())
    assert cli(*shlex.split(command)[1:]).out == ran.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["batch", "benchmark", "--precision", "0.5"], "per cent sign"),
        (["batch", "benchmark", "--report", "no/where.html"], "cannot write"),
        (["batch", "benchmark", "--csv", "a", "--store", "a"], "one file"),
        (["compare", "benchmark", "--with", "rules.cpa=3"], "did you mean `cap`?"),
        (["sweep", "benchmark", "--vary", "rounds"], "PATH=VALUES"),
        (["sweep", "benchmark", "--vary", "rounds=6..1"], "upwards"),
        (["sweep", "benchmark", "--vary", "rounds=1..x"], "not a range"),
        (["sweep", "benchmark", "--vary", "rounds=1..999999999999"], "1,000 values"),
        (["sweep", "benchmark", "--vary", "Red.Rifles.agility=0..2"], "lower is better"),
        (["sweep", "benchmark", "--vary", "rounds=1..2", "ROUNDS=3"], "twice"),
        (["sweep", "benchmark", "--vary", "table.width=48,10"], "with table.width=10"),
        (["balance", "benchmark", "--tune", "rounds=1..3", "--target", "50"], "per cent sign"),
        (["balance", "benchmark", "--tune", "table.width=1..3"], "none of the settings"),
        (["tournament", "benchmark:Red"], "two or more"),
        (["price", "nothing.csv"], "no such roster"),
    ],
)
def test_bad_input_is_explained(cli, arguments, words):
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (2, "") and words in ran.err


def test_a_result_never_replaces_a_roster(cli, rosters):
    assert cli("batch", "benchmark", "--csv", rosters[0]).code == 2 and "Mob" in rosters[0].read_text()


def test_sweeps_take_lists_from_python():
    assert [each.set for each in sweep(BRAWL, {"rules.cap": range(1, 3)}, 5).points] == [
        {"rules.cap": 1},
        {"rules.cap": 2},
    ]


def test_a_worthless_unit_still_gets_a_price(tmp_path):
    (tmp_path / "a.csv").write_text("name,miniatures,melee_each,defence\nSpear,5,1,2\nGuard,5,1,4\nWagon,1,0,0\n")
    spear, _, wagon = price([tmp_path / "a.csv"], None, 10, seed=1).costs.values()
    assert 0 <= wagon.low <= wagon.high < spear.low


def test_rosters_can_be_compared_and_changed(cli, rosters):
    result = cli("compare", CASES / "brawl.toml", "--with", "Red.roster=strong.csv", "-n", 200, "--json").json
    assert result["difference"]["low"] > 0.2 and "is a roster" in cli("batch", "strong.csv").err
    boosted = tournament(rosters[:2], ["benchmark"], 200, changes={"twin.Mob.wounds": 4}, seed=1)
    assert next(iter(boosted.ratings)) == "twin"
    assert "names no roster" in cli("tournament", *rosters, "--set", "Red.Rifles.defence=9").err


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        ("a.toml", (CASES / "brawl.toml").read_bytes(), ["balance", "bridge", "--tune", "rounds=5", "--write"]),
        ("a.csv", b'name,melee\n"A,3', ["batch", "bridge", "--csv"]),
        ("a.db", b"SQLite format 3\0", ["batch", "bridge", "--report"]),
    ],
    ids=range(3),
)
def test_a_result_never_replaces_other_work(cli, tmp_path, name, content, arguments):
    (tmp_path / name).write_bytes(content)
    assert cli(*arguments, name).code == 2 and (tmp_path / name).read_bytes() == content


def test_balance_says_which_settings_it_could_not_try(cli):
    ran = cli(
        "balance", "crossroads", "--tune", "Guard.Captain.miniatures=2..4", "--tolerance", "10%", "--target", "90%"
    )
    assert "2 of them could not be fought" in ran.out and "`wounds` lists 3" in ran.out
