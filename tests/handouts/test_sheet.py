"""The printed sheet says all that the scenario does, and keeps users' text as text."""

import html
import re

import pytest
import shapely
from attrs import fields
from helpers import scenario

from skirmish import load, sheet
from skirmish.handouts.briefing import how_to_win
from skirmish.handouts.cards import card_of
from skirmish.handouts.reference import house_rules, quick_reference
from skirmish.handouts.table_map import TableMap
from skirmish.scenario.files.loading import bundled_scenarios
from skirmish.scenario.ground import shape_of
from skirmish.scenario.keys import with_value
from skirmish.scenario.model import Force, Rules, Scenario, Unit


@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_sheet_names_everything_and_needs_no_other_file(tmp_path, name):
    sheet(table := load(name), tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    names = [each.unit.name for each in table.mustered()] + [each.label for each in table.terrain]
    assert all(words in html.unescape(page) for words in [*names, *how_to_win(table), *house_rules(table.rules)])
    summoned = {(each.side, each.entry) for each in table.rulebook.spares}
    assert page.count('class="card"') == len(table.mustered()) + len(summoned) and not re.search(
        "https?:|src=|<link", page
    )


def test_a_random_start_can_be_rolled_and_numbers_keep_to_their_own_pieces(tmp_path):
    for name, rolled in (("high-noon", True), ("bridge", False)):
        sheet(load(name), tmp_path / "a.html")
        assert ("which sixth" in (tmp_path / "a.html").read_text(encoding="utf-8")) == rolled
    table = load("high-noon")
    road, *others = (shape_of(piece).grown() for piece in table.terrain)
    spot = shapely.Point(TableMap(table).numbers[0][1])
    assert road.contains(spot) and not any(each.contains(spot) for each in others)


def test_users_text_stays_text(cli, tmp_path):
    nasty = "<img src=x>{{7*7}}"
    unit = f'name = "U{nasty}", names = ["{nasty}"], weapons = [{{ name = "{nasty}", attack = 1 }}]'
    (tmp_path / "a.toml").write_text(
        f'name = "</title>{nasty}"\ndescription = "{nasty}"\nobjectives = [{{ name = "{nasty}", at = [5, 5] }}]\n'
        f'terrain = [{{ kind = "wood", name = "{nasty}", circle = [9, 9, 2] }}]\n'
        f'[[forces]]\nname = "{nasty}"\nunits = [{{ {unit} }}]\n[[forces]]\nunits = [{{ melee = 1 }}]'
    )
    assert [cli("sheet", "a.toml", "a.html").code for _ in range(2)] == [0, 0]
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<img" not in page and page.count("&lt;img src=x&gt;{{7*7}}") > 9
    assert "would be lost" in cli("sheet", "bridge", "a.toml").err and "web page" in cli("sheet", "bridge", "a.pdf").err


def card_for(unit, **rules):
    table = Scenario(rules=Rules(**rules), forces=(Force(name="Red", units=(unit,)),))
    return card_of(table, table.fielded()[0])


def test_every_stat_that_is_a_rule_changes_the_card():
    def shown(unit):
        card = card_for(unit)
        return card.stats, card.arms, card.rules, card.wounds

    plain, values = Unit(attack=2, miniatures=2), {"order": "listed", "ignores": "cover", "names": "Al, Bo"}
    values |= {"specials": "Poison", "keywords": "Undead"}
    elsewhere = {
        "name",
        "count",
        "cost",
        "most",
        "least",
        "options",
        "takes",
        "at",
        "stance",
        "figure",
        "image",
        "aura",
        "weapons",
    }
    for key in {field.name for field in fields(Unit)} - elsewhere:
        value = values.get(key, True if getattr(plain, key) is False else 4)
        assert shown(with_value(plain, key, value)) != shown(plain), key
    assert "get 2 more dice of Defence" in str(shown(with_value(plain, "aura.defence", 2)))


def test_every_house_rule_is_told():
    others = {"cap": 7, "range_step": 9, "cover": "best", "melee_hits": "faces", "agility": "inverted"}
    others |= {"passes": True, "support": "none", "losses": "cost"}
    assert set(others) == {field.name for field in fields(Rules)} and not house_rules(Rules())
    assert all(len(house_rules(Rules(**{key: value}))) == 1 for key, value in others.items())
    shooting = quick_reference(scenario([{}], [{}], rules={"cap": 7, "range_step": 9}))["Shooting"]
    assert 'each complete 9"' in shooting[1] and "pass 7 dice" in shooting[2]
    assert card_for(Unit(agility=2), agility="inverted").stats["Agility"] == "5 dice"


def test_how_to_win():
    assert how_to_win(load("ambush")) == [
        'East road is an exit: a unit of Patrol that ends its move within 3" of it may leave the table, '
        "and scores 2 points.",
        "Partisans scores 2 points for Armoured car, if it is dead, fled or surrendered.",
        "Partisans starts with 1 point.",
        "A force loses at once if all its units are dead, fled or surrendered.",
        "Patrol breaks, and loses, at the end of a round in which its losses have reached 75% of its cost "
        "(277.5 of 370).",
        "The battle ends after round 7, or when a force that has used an exit has nobody left to fight. The force with "
        "more points then wins. On equal points, the force that has lost the smaller share of its cost wins; if the "
        "shares are equal, it is a draw.",
    ]
