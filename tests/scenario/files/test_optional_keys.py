"""The optional rules in TOML, in spreadsheets and in paths, and the mistakes that can be made with them."""

import re

import pytest
from helpers import CASES, scenario

from skirmish import ScenarioError, SkirmishError, check, load
from skirmish.scenario.brawls import brawl
from skirmish.scenario.changes import value_at
from skirmish.scenario.checks.stat_lines import read_stat_line
from skirmish.scenario.checks.warnings import warnings_in
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.rosters import read_roster
from skirmish.scenario.model import Aura, Weapon

ARMED = (CASES / "armed.toml").read_text()


@pytest.fixture
def armed(tmp_path):
    (path := tmp_path / "armed.toml").write_text(ARMED)
    return path


def roster(tmp_path, text):
    (path := tmp_path / "r.csv").write_text(text, encoding="utf-8")
    force, problems, _ = read_roster(path)
    return force and force.units, [(each.line, each.severity, each.message) for each in problems]


def test_a_spreadsheet_gives_weapons_auras_and_flags(tmp_path):
    units, problems = roster(
        tmp_path,
        "Name;Weapon;Attack;Range;Min. range (cm);Ignores;Heavy;Flies;Armor;Aura Radius;Aura Defense\n"
        "Tank;;3;24;;;0;X;3;4,5;1\n"
        ';Gun;6;48;25,4;"range; cover";1;no;-;;\n'
        ";Flamer;4;6;;Range and cover;yes;;;;\n"
        "Crew;;;;;;;;;;\n"
        ";Mortar;5;;;cover, range;x;;;;\n",
    )
    tank, crew = units
    assert not problems and (tank.flies, tank.heavy, tank.armour) == (True, False, 3)
    both = {"ignores": ("range", "cover"), "heavy": True}
    assert tank.aura == Aura(radius=4.5, defence=1)
    assert tank.weapons == (
        Weapon(name="Gun", attack=6, range=48, min_range=10, **both),
        Weapon(name="Flamer", attack=4, range=6, **both),
    )
    assert crew.weapons == (Weapon(name="Mortar", attack=5, ignores=("cover", "range"), heavy=True),)


@pytest.mark.parametrize(
    ("rows", "line", "words"),
    [
        ("A,,1,,\n,Gun,2,,\n,Bomb,2,lots,", 4, "`pierce` must be"),
        ("A,,1,,\n,Gun,2,,\n\n,gun,2,,", 5, "two weapons named"),
        ("A,,1,,\n,Gun,2,,3", 3, "a weapon has no `defence`"),
        (",Gun,2,,\nA,,1,,", 2, "no unit above"),
        ("A,,1,,\n,,2,,", 3, "name the unit or its `weapon`"),
        ("A,,1,1,\nB,,1,-1,", 3, "`pierce` must be"),
        ("A,,1,,\n" + "".join(f",W{n},1,,\n" for n in range(8)), 10, "over the limit of 7"),
    ],
)
def test_a_bad_row_is_named(tmp_path, rows, line, words):
    units, ((at, severity, message),) = roster(tmp_path, "name,weapon,attack,pierce,defence\n" + rows)
    assert (units, at, severity) == (None, line, "error") and words in message


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("weapon", ("Sword", "Bow")),
        ("Weapons", ("Sword, shield", "Bow")),
        ("armour", ("Chainmail", "")),
        ("charge", ("furious", "slow")),
        ("aura", ("holy", "")),
    ],
)
def test_a_column_of_notes_is_ignored_with_a_warning(tmp_path, heading, cells):
    units, problems = roster(tmp_path, f'name,melee,{heading}\nA,1,"{cells[0]}"\nB,2,"{cells[1]}"\n')
    assert [severity for _, severity, _ in problems] == ["warning"]
    assert units == roster(tmp_path, "name,melee\nA,1\nB,2\n")[0]


@pytest.mark.parametrize(
    ("path", "typed", "value"),
    [
        ("Platoon.Rifles.weapons.mk. 2.ammo", "3", 3),
        ("Platoon.Rifles 2.weapons.Mk. 2.ignores", "range and cover", ("range", "cover")),
        ("Platoon.Lt. Aura.aura.defense", "2", 2),
        ("Platoon.*.weapons.*.pierce", "2", 2),
        ("*.*.weapons.Mk. 2.heavy", "yes", True),
        ("*.Orcs.aura.radius", "5in", 5),
        ("*.commander", "rush", "rush"),
        ("Platoon.zone", "1,2,30,6", (1, 2, 30, 6)),
        ("Mob.zone", "[[0,30],[20,30],[0,36]]", ((0, 30), (20, 30), (0, 36))),
        ("Platoon.zone", "none", None),
        ("terrain.wall.line", "[[1,20],[9,20]]", ((1, 20), (9, 20))),
    ],
)
def test_a_path_sets_and_reads(armed, path, typed, value):
    assert value_at(load(armed), path) != value == value_at(load(armed, {path: typed}), path)


def test_a_star_means_every_unit(armed):
    def stances(path):
        return [each.unit.stance == "hold" for each in load(armed, {path: "hold"}).fielded()]

    assert stances("Platoon.*.stance") == [True] * 3 + [False] * 2 and all(stances("*.*.stance"))
    assert value_at(load(armed), "*.*.melee") == "mixed" and value_at(load(armed), "Platoon.*.melee") == 1


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("Platoon.Rifles.weapons.Mk 2.attack", "did you mean `Mk. 2`"),
        ("Platoon.Rifle.weapons.Mk. 2.attack", "did you mean `Rifles`"),
        ("*.*.weapons.Bazooka.attack", "no weapon `Bazooka`"),
        ("*.Orc.attack", "did you mean `Orcs`"),
        ("Platoon.Rifles.aura", "as in aura.radius"),
        ("Platoon.*.armour", "from 0 to 5"),
    ],
)
def test_a_bad_path_is_refused(armed, path, words):
    with pytest.raises(ScenarioError, match=re.escape(words)):
        load(armed, {path: 9})


def test_a_default_radius_follows_the_kind(armed):
    def radius(**keys):
        return load(armed, {f"objectives.Box.{key}": value for key, value in keys.items()}).objectives[0].radius

    assert (radius(kind="loot"), radius(radius=2, kind="loot"), radius(radius=3, kind="loot")) == (1, 2, 3)


def test_stat_lines_and_brawls_take_the_new_keys(armed):
    unit = read_stat_line("attack=3 pierce=1 ignores=range,cover aura.radius=2")
    assert (unit.pierce, unit.ignores, unit.aura.radius) == (1, ("range", "cover"), 2)
    with pytest.raises(SkirmishError, match="min_range"):
        read_stat_line("attack=3 range=6 min_range=9")
    changes = {"Platoon.Rifles.weapons.Mk. 2.pierce": 2, "Platoon.*.arrives": 3, "rules.losses": "cost"}
    own = brawl(f"{armed}:Platoon.Rifles 1", "melee=2", changes).forces[0].units[0]
    assert own.weapons[0].pierce == 2 and not own.in_reserve


ZIGZAG = str([[n % 2, n / 200] for n in range(4096)])
SCRIBBLE = str([[n * n % 47, 9 + n**3 % 19] for n in range(2000)])


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("zone = [0, 0, 20, 8]", "budget = 100", 10, "costs 120, which is 20 over"),
        ("cost = 20\n", "", 22, "Platoon.Lt. Aura needs a `cost`"),
        ("range = 8", "range = 8\nmin_range = 9", 22, "Mk. 2 of Rifles has a `min_range` of 9"),
        ("range = 8", "range = 8\ndefence = 2", 22, "it belongs to the unit"),
        ("radius = 6\n", "", 26, "needs a `radius`"),
        ("radius = 3, ", "", 31, "needs a `radius`"),
        ("[[10, 18], [20, 18], [20, 22]]", "[[1, 1], [1, 1]]", 4, "no length"),
        ("[[10, 18], [20, 18], [20, 22]]", SCRIBBLE, 4, "crosses itself over"),
        ("[[objectives]]", f"[[terrain]]\nkind = 'hedge'\nline = {ZIGZAG}\n[[objectives]]", 7, "4,097 segments"),
        ("line = [[10, 18], [20, 18], [20, 22]]", "circle = [9, 19, 1]\nthickness = 1", 5, "only for a `line`"),
        ("[0, 0, 20, 8]", "[48, 0, 20, 8]", 10, "is off the"),
        ("[0, 0, 20, 8]", "[[0, 0], [9, 9], [9, 0], [0, 9]]", 10, "crosses itself"),
        ("[0, 0, 20, 8]", "[0, 0, 20]", 10, "[x, y, width, depth]"),
        ("[0, 0, 20, 8]", "[0, 0, 1.2, 1.2]", 11, "larger `zone`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_has_its_line(armed, old, new, line, words):
    armed.write_text(ARMED.replace(old, new).replace("rounds = 4", "rules.losses = 'cost'"))
    (problem,) = check(armed)
    assert (problem.line, problem.severity) == (line, "error") and words in problem.message


def test_an_image_is_looked_for_beside_the_scenario(armed):
    assert check(armed) == []
    armed.write_text(ARMED.replace("cost = 20", 'image = "art/lt.png"'))
    assert [(each.line, "no image file" in each.message) for each in check(armed)] == [(25, True)]
    (armed.parent / "art").mkdir()
    (armed.parent / "art" / "lt.png").touch()
    assert check(armed) == []


SWORD = {"melee": 2}
GUN = {"attack": 2, "melee": 0, "move": 0, "at": [24, 3]}
POST = {"attack": 2, "melee": 0, "move": 0, "range": 30, "at": [24, 30]}
BOW = {"name": "Bow", "attack": 2}
RIVER = {"terrain": [{"kind": "water", "rect": [0, 16, 48, 4]}]}
CLIFF = {"kind": "rocks", "rect": [0, 16, 48, 1]}
ISLAND = {"terrain": [{"kind": "water", "circle": [9, 18, 4]}], "objectives": [{"kind": "loot", "at": [9, 18]}]}
EXIT = {"rounds": 4, "objectives": [{"kind": "exit", "at": [24, 36], "force": "Red"}]}


@pytest.mark.parametrize(
    ("red", "top", "words", "cure"),
    [
        ([SWORD, SWORD | {"arrives": 5}], {"rounds": 4}, "arrives in round 5", {"rounds": 5}),
        ([GUN | {"indirect": True}], {}, "no friend to spot", {"Red.A.count": 2}),
        ([SWORD | {"weapons": [{"name": "Bow"}]}], {}, "Bow of Red.A has no", {"Red.A.weapons.Bow.attack": 1}),
        ([{"weapons": [BOW | {"attack": 12}]}], {}, "2 are wasted", {"rules.cap": 12}),
        ([{"weapons": [BOW | {"ammo": 0}]}], {}, "Red cannot hurt", {"Red.A.weapons.Bow.ammo": 1}),
        ([SWORD | {"heavy": True}], {}, "`heavy` can never count", {"Red.A.attack": 1}),
        ([GUN | {"min_range": 28}], {}, "Red cannot hurt", {"Red.A.min_range": 26}),
        ([SWORD], RIVER, "Red cannot hurt", {"Red.A.flies": True}),
        ([SWORD | {"flies": True, "move": 1}], RIVER, "Red cannot hurt", {"Red.A.move": 3}),
        ([GUN, {"at": [9, 30]}], {"terrain": [CLIFF]}, "Red cannot hurt", {"Red.A.indirect": True}),
        (
            [GUN],
            {"terrain": [CLIFF | {"height": 2}, {"kind": "hill", "circle": [24, 3, 2]}]},
            "cannot hurt each other",
            {"terrain.hill.height": 2},
        ),
        ([SWORD], ISLAND, "cannot reach the objective", {"terrain.water.circle": [9, 18, 1]}),
        ([SWORD | {"arrives": 3}], EXIT, "what is left of 4 rounds", {"Red.A.arrives": 2}),
        ([SWORD | {"aura": {"radius": 3, "melee": 1}}], {}, "can help nobody", {"Red.A.count": 2}),
        ([SWORD | {"aura": {"radius": 3, "fear": 1}}, SWORD], {}, "has a Fear rank", {"Red.B.fear": 7}),
        ([SWORD | {"aura": {"radius": 3}}, SWORD], {}, "gives nothing", {"Red.A.aura.defence": 1}),
        ([SWORD | {"defence": 10}], {}, "can never count for it", {"Blue.A.pierce": 1}),
    ],
)
def test_a_warning_comes_and_goes(red, top, words, cure):
    before = scenario(red, [POST], **top)
    assert any(words in each.message for each in warnings_in(before))
    assert [each.message for each in warnings_in(changed(before, cure))] == []


@pytest.mark.parametrize(("cost", "losses"), [("5", "cost"), ("", "wounds")])
def test_the_starter_weighs_losses_by_cost_only_if_it_can(cli, tmp_path, cost, losses):
    (tmp_path / "r.csv").write_text(f"name,melee,cost\nA,2,5\nB,2,{cost}\n")
    assert cli("new", "a.toml", "--roster", "r.csv", "r.csv").code == 0
    rules = load(tmp_path / "a.toml").rules
    assert (rules.passes, rules.support, rules.losses) == (True, "one", losses)
