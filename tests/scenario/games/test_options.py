"""Options, from TOML and from spreadsheets."""

import jsonschema
import pytest
from games import GUARD

from skirmish import Battle, check, load
from skirmish.lab.running.jobs import canonical_form
from skirmish.scenario.checks.options import ways_to_equip
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.files.schema import schema
from skirmish.scenario.files.writing import rewritten

FOE = "[[forces]]\nunits = [{ melee = 3, wounds = 3 }]\n"


def with_unit(tmp_path, keys):
    (tmp_path / "a.toml").write_text(f'[[forces]]\n[[forces.units]]\nname = "A"\n{keys}\n{FOE}')
    return tmp_path / "a.toml"


@pytest.mark.parametrize(
    ("own", "option", "equipped"),
    [
        ("cost = 9\ndefence = 2", "cost = 4, defence = 1, move = -1", "cost = 13\ndefence = 3\nmove = 5"),
        ("attack = 2\nattack_each = 1", "melee = 1", "attack = 2\nattack_each = 1\nmelee = 3\nmelee_each = 1"),
        ("attack = 2", "range = 6, fear = -1", "attack = 2"),
        ("melee = 2", "attack = 3, range = 12, ammo = 1", "melee = 2\nattack = 3\nrange = 12\nammo = 1"),
        ("miniatures = 2\nwounds = [3, 1]", "miniatures = 1, wounds = 1", "miniatures = 3\nwounds = [4, 2, 2]"),
        ("aura = { radius = 3, melee = 1 }", "aura = { radius = 3 }", "aura = { radius = 6, melee = 1 }"),
        (
            'specials = "Beast"',
            'specials = "Regenerate(1)", flies = true',
            'specials = "Beast, Regenerate(1)"\nflies = true',
        ),
        (
            'weapons = [{ name = "Bow", attack = 2 }]',
            'replaces = "bow", weapons = [{ name = "Gun", attack = 5 }]',
            'weapons = [{ name = "Gun", attack = 5 }]',
        ),
    ],
)
def test_a_unit_that_takes_an_option_fights_as_if_it_were_written_so(tmp_path, own, option, equipped):
    taking = load(
        with_unit(tmp_path, f'{own}\ntakes = "x"\noptions = [{{ name = "X", {option} }}, {{ name = "Y", armour = 5 }}]')
    )
    written = load(with_unit(tmp_path, equipped))
    assert taking.fielded() == written.fielded() and taking.costs == written.costs
    assert canonical_form(taking) == canonical_form(written)
    battles = [Battle(each, 1) for each in (taking, written)]
    assert battles[0].finish() == battles[1].finish() and battles[0].events == battles[1].events
    jsonschema.validate(unstructure(taking), schema())


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('takes = "Plat"\noptions = [{ name = "Plate" }]', "did you mean `Plate`"),
        ('options = [{ name = "X", move = -7 }]', "for A + X, `move` must be"),
        ('options = [{ name = "X", replaces = "Bow" }]', "no weapon `Bow`"),
        ('options = [{ name = "X" }, { name = "x" }]', "two options named"),
        ('options = [{ name = "X", count = 2 }]', "an option cannot have it"),
        ('options = [{ name = "X", defense_ = 2 }]', "did you mean `defence`"),
        ('takes = "X, Y"\noptions = [{ name = "X", slot = "hat" }, { name = "Y", slot = "Hat" }]', "share the slot"),
        ("least = 3\nmost = 2", "a `least` of 3"),
    ],
)
def test_mistakes_are_located(tmp_path, keys, words):
    (problem,) = (each for each in check(with_unit(tmp_path, keys)) if each.severity == "error")
    assert words in problem.message and problem.line == 4


def test_a_row_with_an_option_and_no_name_belongs_to_the_unit_above(tmp_path):
    (tmp_path / "a.csv").write_text(GUARD)
    force, warnings = load_roster(tmp_path / "a.csv")
    ways = {way.title: way.equipped for way in ways_to_equip(force.units[0])}
    assert not warnings and len(force.units) == 3 and len(ways) == 6 and "Captain + Rifle + Axe" not in ways
    best = ways["Captain + Plate + Rifle"]
    assert (best.cost, best.move, best.defence, best.attack) == (39, 5, 3, 0)
    assert [(each.name, each.attack, each.range) for each in best.weapons] == [("Rifle", 4, 24)]


def test_a_column_of_slots_on_units_is_only_notes(tmp_path):
    (tmp_path / "a.csv").write_text("name,melee,slot\nBoss,4,HQ\n")
    force, (warning,) = load_roster(tmp_path / "a.csv")
    assert force.units[0].melee == 4 and "`slot` is ignored" in warning.message


def test_an_option_can_be_set_and_survives_an_edit(tmp_path):
    path = with_unit(tmp_path, 'melee = 2\ntakes = "X"\noptions = [{ name = "X", melee = 1 }]  # mine')
    assert load(path, {"Red.A.options.X.melee": 3}).fielded()[0].unit.melee == 5
    edited = load(path, {"Red.A.melee": 4})
    path.write_text(rewritten(path.read_text(), path, edited, path))
    assert load(path) == edited and "# mine" in path.read_text() and edited.fielded()[0].unit.melee == 5
