"""`armies` and `price` of a game."""

import zipfile

import openpyxl
import pytest
from games import GUARD, write_game
from openpyxl.comments import Comment

from skirmish import armies, check, price
from skirmish.lab.rosters import pricing
from skirmish.lab.running import scheduler
from skirmish.scenario.files.rosters import load_roster


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    for name, value in {"_RANDOM_ROUNDS": 2, "_SEARCHES": 1, "_RESAMPLES": 5, "_IN_A_GAME": 3}.items():
        monkeypatch.setattr(pricing, name, value)


def test_only_legal_lists_are_ever_played(tmp_path, monkeypatch):
    forces, chunk = set(), scheduler.play_chunk

    def play(runners, job, *rest):
        forces.update(job.scenario.forces)
        return chunk(runners, job, *rest)

    monkeypatch.setattr(scheduler, "play_chunk", play)
    armies(game := write_game(tmp_path), battles=150, seed=1)
    assert all(force.cost <= (70 if force.name == "Keeper" else 100) for force in forces) and len(forces) > 30
    price([game], battles=2, seed=1)
    assert all(sum(unit.count for unit in force.units if unit.keywords) == 1 for force in forces)


def test_a_planted_option_is_always_taken_and_a_useless_one_never(cli, tmp_path):
    planted = "Pike,,,3,,20,6,,,3,2,2,,,,\n,Charm,,,,1,,,,3,,2,,,,\n,Lead boots,,,,9,-3,,,-2,,,,,,"
    game = write_game(tmp_path, Guard=GUARD.replace("Pike,,,3,,20,6,,,3,2,2,,,,", planted))
    found = cli("armies", game, "-n", 2500, "--seed", 1, "--json", "--write", "lists", "--report", "a.html").json
    guard = found["factions"]["Guard"]
    assert (
        "Pike + Charm" in guard["always"]
        and "Pike + Charm" in guard["bargains"]
        and "Pike + Lead boots" in guard["duds"]
    )
    assert "Captain" not in guard["always"] + guard["bargains"] and list(found["factions"]) == ["Guard", "Orcs"]
    assert load_roster(tmp_path / "lists/Guard-1.toml")[0].cost == guard["lists"][0]["cost"]
    costs = price([game], battles=6, seed=1).costs
    assert costs["Guard.Pike + Charm"].value > 6 > costs["Guard.Pike + Lead boots"].value
    leaders = sum(costs[name].value for name in ("Guard.Captain", "Orcs.Boss", "Orcs.Shaman"))
    assert leaders == pytest.approx(30 + 30 + 25, abs=1.5)


def test_a_plain_roster_keeps_to_its_least(cli, tmp_path):
    write_game(tmp_path)
    (tmp_path / "a.csv").write_text("name,melee,cost,least,most\nFop,1,50,1,1\nThug,5,10,,\n")
    command = ["armies", "a.csv", "--on", "field.toml", "-n", 20, "--budget"]
    assert [each["units"] for each in cli(*command, 80, "--json").json["lists"]] == [{"Fop": 1, "Thug": 3}]
    assert "exactly 1 Fop and a budget of 40" in cli(*command, 40).err


def test_a_priced_workbook_differs_only_in_its_costs(cli, tmp_path):
    game = write_game(tmp_path)
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    book["Guard"]["F2"].comment, book["Guard"]["F2"].number_format, book["Guard"]["F4"] = (
        Comment("Hm", "Me"),
        "0.0",
        None,
    )
    book.create_sheet("Notes")["A1"] = "=Guard!F2*2"
    book.save(tmp_path / "book.xlsx")
    costs = cli("price", game, "-n", 2, "--round", 5, "--write", "new.xlsx", "--json").json["costs"]
    assert all(each["value"] % 5 == 0 for each in costs.values()) and "Guard.Captain + Plate" in costs
    captain = load_roster(tmp_path / "new.xlsx#Guard")[0].units[0]
    assert (captain.cost, captain.options[0].cost) == (
        costs["Guard.Captain"]["value"],
        costs["Guard.Captain + Plate"]["value"],
    )
    new = openpyxl.load_workbook(tmp_path / "new.xlsx")
    changed = {
        (s.title, c.column_letter)
        for s in new
        for row in s
        for c in row
        if c.value != book[s.title][c.coordinate].value
    }
    assert changed == {("Guard", "F"), ("Orcs", "D")} and new["Guard"]["F2"].number_format == "0.0"
    with zipfile.ZipFile(tmp_path / "book.xlsx") as was, zipfile.ZipFile(tmp_path / "new.xlsx") as now:
        assert sum(was.read(part) != now.read(part) for part in was.namelist()) <= 3
    assert "would be lost" in cli("price", game, "--write", "book.xlsx").err


def test_a_game_with_no_costs_is_given_some(cli, tmp_path):
    sheets = {
        name: f"name,count,melee,keywords\nChief,1,{dice},Leader\nMob,2,2,\n"
        for name, dice in (("Guard", 5), ("Orcs", 6))
    }
    game = write_game(tmp_path, **sheets)
    assert any("needs a `cost`" in each.message for each in check(game))
    assert cli("price", game, "-n", 2, "--write", "new").code == 0
    assert all(unit.cost for unit in load_roster(tmp_path / "new/book.xlsx#Orcs")[0].units)
