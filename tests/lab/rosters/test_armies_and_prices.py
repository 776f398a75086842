"""The strongest lists, fair prices, and the rosters that they write."""

import csv
import itertools
import math
from random import Random

import numpy as np
import pytest
from helpers import CASES

from skirmish import armies, explain, load, price, tournament
from skirmish.lab.rosters.circles import circles
from skirmish.lab.running import jobs, scheduler
from skirmish.lab.running.tally import Tally
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.games.lists import Lists, Quota, army_of

OPEN = "[[forces]]\nunits = [{ melee = 1 }]\n" * 2


@pytest.fixture
def duel(tmp_path):
    (tmp_path / "duel.toml").write_text("rounds = 4\ntable = { width = 24, depth = 12 }\n" + OPEN)
    return str(tmp_path / "duel.toml")


@pytest.fixture
def known_odds(monkeypatch):
    """Battles as coin tosses, so that the truth is known. A unit's `defence` is its worth, and `charge` its kind."""

    def play(_, job, first, count, __):
        chance = odds(*([(unit.defence, unit.charge) for unit in force.units] for force in job.scenario.forces))
        wins = sum(Random(f"{job.seed} {battle}").random() < chance for battle in range(first, first + count))
        return jobs.Chunk(Tally({"winners": np.array([wins, count - wins, 0])}), None, 1e-6)

    monkeypatch.setattr(scheduler, "play_chunk", play)


def odds(own, theirs):
    """Kind 1 beats 2, 2 beats 3 and 3 beats 1."""
    suits = [{1: 1, 2: -1}.get((b - a) % 3, 0) * bool(a and b) for (_, a), (_, b) in itertools.product(own, theirs)]
    lead = 5 * math.log(sum(worth for worth, _ in own) / sum(worth for worth, _ in theirs))
    return 1 / (1 + math.exp(-lead - 2 * sum(suits) / len(suits)))


def roster(folder, name, *lines):
    (folder / f"{name}.csv").write_text("\n".join(["name,melee,defence,cost,most,charge", *lines]))
    return str(folder / f"{name}.csv")


@pytest.mark.parametrize("seed", [1, 2])
def test_the_search_finds_the_true_best_for_a_fraction_of_the_battles(known_odds, tmp_path, duel, seed):
    worths, costs = [10, 17, 21, 33, 40], [10, 15, 20, 30, 45]
    own = roster(tmp_path, "own", *(f"U{n},1,{worths[n]},{costs[n]},3," for n in range(5)))
    found = armies(own, 100, [roster(tmp_path, "foe", "A,1,50,,,", "B,1,55,,,")], [duel], seed=seed)
    every = Lists({n: n for n in range(5)}, costs, 100, [Quota(frozenset({n}), 0, 3, "") for n in range(5)]).every_full(
        500
    )
    truth = {army: odds([(worths[u] * n, 0) for u, n in army], [(105, 0)]) for army in every}
    best = found.lists[0]
    true_score = truth[army_of({int(name[1:]): copies for name, copies in best.units.items()})]
    assert true_score > max(truth.values()) - 0.02 and abs(best.score.value - true_score) < 2 * best.score.margin
    assert found.choices == len(every) and found.battles < len(every) * 9604 / 5  # 9,604 give ±1 point
    assert [each.score.value for each in found.lists] == sorted((e.score.value for e in found.lists), reverse=True)


def test_a_planted_bargain_and_dud_are_named_in_real_battles(tmp_path, duel):
    lines = ["Fair,4,1,40,", "Cheap,4,1,20,2", "Dear,4,1,80,"]
    (tmp_path / "a.csv").write_text("\n".join(["name,miniatures,melee_each,cost,most", *lines]))
    found = armies(tmp_path / "a.csv", 160, on=[duel], battles=1500, seed=1)
    assert found.lists[0].units == {"Fair": 3, "Cheap": 2} and found.lists[0].cost == 160
    assert "Cheap" in found.bargains and found.duds == ("Dear",)


def test_a_weak_enemy_does_not_decide_the_best_list(known_odds, tmp_path, duel):
    own = roster(tmp_path, "own", "Good,1,24,20,,", "Poor,1,16,20,,")
    found = armies(own, 100, [roster(tmp_path, "foe", "A,1,9,,,")], [duel], seed=1)
    assert found.against_share == 0.5 and found.lists[0].units == {"Good": 5}


def test_circles_are_told(known_odds, cli, tmp_path, duel):
    own = roster(tmp_path, "own", "Spears,1,20,20,,1", "Horse,1,20,20,,2", "Bows,1,20,20,,3")
    assert "beat each other in a circle" in cli("armies", own, "--budget", 20, "--on", duel, "--seed", 1).out
    (circle,) = price([own], [duel], 100, seed=1).unmendable
    beaten = {each.winner: each.loser for each in circle.beatings}
    assert beaten == {"own.Spears": "own.Horse", "own.Horse": "own.Bows", "own.Bows": "own.Spears"}
    assert circles({("a", "b"): 0.9, ("b", "c"): 0.8, ("a", "c"): 0.7}, 3) == []


def test_prices_are_the_units_true_worth(known_odds, tmp_path, duel):
    own = roster(tmp_path, "own", "A,1,10,25,,", "B,1,20,25,,", "C,1,30,25,,", "D,1,40,25,,")
    found = price([own], [duel], 40, seed=1)
    assert [each.value for each in found.costs.values()] == pytest.approx([10, 20, 30, 40], rel=0.06)
    assert found.totals == {"own": (pytest.approx(100, abs=0.01), 100)} and not found.unmendable


def test_priced_copies_keep_all_else(known_odds, cli, tmp_path, duel):
    sheet = "My orcs\nUnit;Weapon;Def;Attack;Move;#Notes;Pts\n"
    sheet += "Örk;;10;2;4,5;a;5\n;Axe;;3;;;\nBoss;;30;-;5;=b;5\nTotal;;;;;;10\n"
    (tmp_path / "orcs.csv").write_text(sheet, encoding="utf-8")
    (tmp_path / "elves.toml").write_text('# Tall.\n[[units]]\nname = "Elf"  # quick\ndefence = 20\n')
    for _ in range(2):  # its own copies may be replaced
        costs = cli("price", "orcs.csv", "elves.toml", "--on", duel, "-n", 10, "--write", "new", "--json").json["costs"]
    orcs, elves = (load_roster(tmp_path / "new" / name)[0] for name in ("orcs.csv", "elves.toml"))
    assert [unit.cost for unit in orcs.units + elves.units] == [each["value"] for each in costs.values()]
    rows = list(csv.reader((tmp_path / "new/orcs.csv").read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert [row[:6] for row in rows[2:5]] == [
        ["Örk", "", "10", "2", "4,5", "a"],
        ["", "Axe", "", "3", "", ""],
        ["Boss", "", "30", "-", "5", "'=b"],
    ]
    assert rows[5] == ["Total", *[""] * 6] and "# quick" in (tmp_path / "new/elves.toml").read_text()
    assert "would be lost" in cli("price", "orcs.csv", "--write", ".").err
    assert (tmp_path / "orcs.csv").read_text("utf-8") == sheet
    (noted := tmp_path / "new/elves.toml").write_text(noted.read_text() + "# My own note.\n")
    assert "would be lost" in cli("price", "elves.toml", "--write", "new").err


def test_a_price_budget_must_buy_an_army(cli, tmp_path):
    own = roster(tmp_path, "own", "A,1,1,10,,", "B,1,2,30,,")
    assert all("from 20 to 400" in cli("price", own, "--budget", budget).err for budget in (5, 3000))


def test_lists_keep_awkward_names_and_tell_what_was_never_tried(known_odds, cli, tmp_path, duel):
    own = roster(tmp_path, "own", "=A,1,22,20,,", "+1 B,1,30,30,,", "Dragon,1,9,500,,", "Total,,,550,,")
    command = ["armies", own, "--on", duel, "--seed", 1, "--write", "lists", "--budget"]
    found = cli(*command, 90, "--json").json
    assert found["too_dear"] == ["Dragon"] and "Dragon" not in found["duds"]
    assert [unit.name for unit in load_roster(tmp_path / "lists/own-1.csv")[0].units] == ["=A", "+1 B", "Dragon"]
    assert "550" not in (tmp_path / "lists/own-1.csv").read_text()
    ran = cli(*command, 20)
    assert ran.code == 0 and "earlier search" in ran.err and "own-2.csv" in ran.err and "0 fresh" not in ran.out


def test_a_workbook_and_a_scenario_are_priced_too(cli, tmp_path, duel):
    rosters = [f"{CASES}/files/armies.xlsx#Orcs", "high-noon"]
    costs = cli("price", *rosters, "--on", duel, "-n", 2, "--budget", 40, "--write", "new", "--json").json["costs"]
    written = [load_roster(path)[0] for path in (tmp_path / "new").iterdir()]
    assert {f"{force.name}.{unit.name}" for force in written for unit in force.units if unit.cost} == set(costs)


def test_any_list_is_written_as_a_roster(known_odds, cli, tmp_path, duel):
    command = ["armies", roster(tmp_path, "own", "<b>,1,22,20,,", "B,1,30,30,,"), "--budget", 90, "--on", duel]
    lists = cli(*command, "--seed", 1, "--write", "lists", "--json", "--report", "r.html").json["lists"]
    cli(*command, "--seed", 1, "--write", "second.toml", "--list", 2)
    for file, wanted in [("second.toml", lists[1]), *((f"lists/own-{n}.csv", e) for n, e in enumerate(lists, 1))]:
        force = load_roster(tmp_path / file)[0]
        assert ({u.name: u.count for u in force.units if u.count}, force.cost) == (wanted["units"], wanted["cost"])
    assert "&lt;b&gt;" in (page := (tmp_path / "r.html").read_text()) and "<b>" not in page


@pytest.mark.parametrize(
    ("lines", "arguments", "words"),
    [
        (["A,1,1,,,"], [50], "no `cost` for A"),
        (["A,1,1,0,,"], [50], "costs nothing"),
        (["A,1,1,60,,"], [50], "cheapest unit costs 60"),
        (["A,1,1,10,0,"], [50], "every `most` is 0"),
        (["A,1,1,10,,"], [-5], "the budget"),
        (["A,1,1,10,,"], ["nan"], "the budget"),
        (["A,1,1,10,,"], [50, "--write", "a.xlsx"], "must end in"),
        (["A,1,1,10,,"], [50, "--write", "own.csv"], "would be lost"),
        (["A,1,1,10,,"], [50, "--write", "a.csv", "--list", 9], "from 1 to 6"),
        (["A,1,1,10,,"], [50, "--list", 2], "needs --write"),
    ],
)
def test_bad_input_is_explained(cli, tmp_path, lines, arguments, words):
    ran = cli("armies", roster(tmp_path, "own", *lines), "--budget", *arguments)
    assert (ran.code, ran.out) == (2, "") and words in ran.err


def test_lists_with_no_room_are_left_out_or_refused(cli, tmp_path, duel):
    (tmp_path / "a.csv").write_text("name,melee,base,cost\nGiant,5,11,10\nMan,1,1,30\n")
    found = cli("armies", "a.csv", "--budget", 60, "--on", duel, "-n", 40, "--json").json
    assert found["too_large"] and found["lists"] and all(e["units"].get("Giant", 0) < 3 for e in found["lists"])
    assert "no room" in cli("armies", "a.csv", "--budget", 60, "--on", duel, "--set", "a.Man.most=0").err


def test_explain_names_the_extra_activations(cli):
    padding = explain(load(CASES / "padding.toml"), 600, seed=1, drill=True)
    split = explain(load(CASES / "split.toml"), 600, seed=1)
    assert padding.score.high < 0.3
    assert (padding.activations.force, padding.activations.units) == ("Many", (5, 1))
    assert padding.activations.waiting.low > 0.2 and padding.activations.splitting.low < 0.03
    assert padding.units["Few.Squad"] is None
    assert split.activations.waiting.high < split.activations.splitting.low and split.activations.joined == 1
    assert split.activations.splitting.value == pytest.approx(0.45, abs=0.11)
    assert "Passes do not change that" in cli("batch", CASES / "split.toml", "-n", 100, "--explain").out


def test_explain_gives_each_units_worth(tmp_path, duel):
    units = '[{ name = "Hero", melee = 8, wounds = 4 }, { name = "Cart", move = 0, at = [1, 1] }]'
    (tmp_path / "a.toml").write_text(f"[[forces]]\nunits = {units}\n[[forces]]\nunits = [{{ melee = 4, wounds = 3 }}]")
    worth = explain(load(tmp_path / "a.toml"), 400, seed=1).units
    assert worth["Red.Hero"].low > 0.5 and worth["Red.Cart"].low < 0.05 and worth["Blue.Unit 1"] is None


def test_a_tournament_says_when_the_role_decides(cli, tmp_path, duel):
    way_out = 'objectives = [{ kind = "exit", force = "Red", at = [24, 0], radius = 30 }]\nrounds = 2\n'
    (tmp_path / "escape.toml").write_text(way_out + OPEN)
    rosters = [roster(tmp_path, "a", "A,2,1,10,,"), roster(tmp_path, "b", "B,3,1,,,")]
    result = tournament(rosters, [tmp_path / "escape.toml", duel], 200, seed=1)
    assert [(each.table, each.role) for each in result.deciding_roles] == [("escape", "Red")]
    assert result.costs == {"a": 10, "b": None}
    assert "the role decided" in cli("tournament", *rosters, "--on", "escape.toml", "-n", 40).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["batch", "-n", 5], "Total cost: Delvers 300, Reavers 300."),
        (["compare", "-n", 5, "--with", "Reavers.Goblins.count=1"], "Delvers 300, Reavers 240 (was 300)."),
        (["sweep", "-n", 5, "--vary", "Reavers.Goblins.count=1..2"], "Reavers cost"),
        (["balance", "--tune", "Reavers.Goblins.count=2", "--tolerance", "20%"], "Total cost: Delvers 300"),
    ],
)
def test_reports_show_each_forces_cost(cli, arguments, words):
    assert words in cli(arguments[0], "plunder", *arguments[1:]).out
