"""A force with both a roster and units: reading it, and saving only what differs from the roster."""

import random
import tomllib

import pytest
from attrs import evolve
from helpers import CASES

from skirmish import check, load
from skirmish.scenario.files import writing
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.source import comments_in
from skirmish.scenario.merging import merged
from skirmish.scenario.model import Aura, Unit, Weapon

ARMED = (CASES / "armed.toml").read_text()
SHEET = """\
name,weapon,count,attack,melee,range,fear,ammo,aura radius,aura attack
Rifles,,2,3,1,24,7,,,
,Grenade,,4,,8,,1,,
,Rocket,,6,,18,,2,,
Officer,,,1,2,12,,,6,1
Sniper,,,3,1,36,6,,,
"""
LINKED = """\
# The raid
[[forces]]
roster = "r.csv"  # the army list
{}
# The enemy
[[forces]]
units = [{{ name = "Orcs", melee = 4 }}]
"""
HEADED = '[[forces.units]]\nname = "sniper"  # ours\nmove = 4\n'
INLINE = 'units = [{ name = "Sniper", move = 4 }]  # ours'


def linked(folder, units=""):
    (folder / "r.csv").write_text(SHEET)
    (path := folder / "a.toml").write_text(LINKED.format(units))
    return path


def with_units(scenario, units):
    return evolve(scenario, forces=(evolve(scenario.forces[0], units=tuple(units)), scenario.forces[1]))


def saved(path, wanted):
    """The first force as the file then has it."""
    comments = set(comments_in(path.read_text()))
    writing.save(wanted, path, path)
    read = load(path)
    assert with_units(read, (unit for unit in read.forces[0].units if unit.count)) == wanted
    assert set(comments_in(path.read_text())) == comments
    return tomllib.loads(path.read_text())["forces"][0]


def test_units_change_only_their_keys_and_the_rest_are_added(tmp_path):
    rifles, officer, sniper = load(linked(tmp_path)).forces[0].units
    units = """units = [
        { name = "Dog", melee = 1 },
        { name = "Officer", aura = { attack = 2 }, melee = "none" },
        { name = "Rifles", weapons = [
            { name = "Rocket", count = 0 }, { name = "Grenade", ammo = 3 }, { name = "Flare" }
        ] },
    ]"""
    assert load(linked(tmp_path, units)).forces[0].units == (
        evolve(rifles, weapons=(evolve(rifles.weapons[0], ammo=3), Weapon(name="Flare"))),
        evolve(officer, aura=Aura(radius=6, attack=2), melee=None),
        sniper,
        Unit(name="Dog", melee=1),
    )


def test_a_mistake_is_placed_in_the_file_that_has_it(tmp_path):
    path = linked(
        tmp_path,
        '[[forces.units]]\nname = "Dog"\nmelee = -1\n[[forces.units]]\nname = "Rifles"\nfear = 1\n'
        '[[forces.units.weapons]]\nname = "Rocket"\npierce = "x"\n[[forces.units]]\nreplaces = "Snipper"\n'
        '[[forces.units]]\nname = "Oficer"\nmove = 3\n',
    )
    (tmp_path / "r.csv").write_text(SHEET.replace(",6,,18", ",6,,far").replace("2,3,1", "2,3,-1"))
    found = [(each.file.rpartition(".")[2], each.line) for each in check(path)]
    assert found == [*(("toml", line) for line in (6, 9, 12, 14, 16)), ("csv", 2), ("csv", 4)]


@pytest.mark.parametrize(
    ("changes", "units"),
    [
        ({"Red.Rifles.defence": 2}, [{"name": "Rifles", "defence": 2}]),
        ({"Red.Rifles.fear": None}, [{"name": "Rifles", "fear": "none"}]),
        ({"Red.Rifles.count": 1}, [{"name": "Rifles", "count": 1}]),
        ({"Red.Officer.aura.attack": 2}, [{"name": "Officer", "aura": {"attack": 2}}]),
        ({"Red.Officer.name": "Major"}, [{"name": "Major", "replaces": "Officer"}]),
        (
            {"Red.Rifles.weapons.Rocket.ammo": None},
            [{"name": "Rifles", "weapons": [{"name": "Rocket", "ammo": "unlimited"}]}],
        ),
        (
            {"Red.Rifles 2.at": [5, 5]},
            [
                {"name": "Rifles 1", "replaces": "Rifles", "count": 1},
                {"name": "Rifles 2", "replaces": "Rifles", "count": 1, "at": [5, 5]},
            ],
        ),
    ],
)
def test_only_what_differs_is_saved(tmp_path, changes, units):
    original = load(path := linked(tmp_path))
    assert saved(path, changed(original, changes)) == {"roster": "r.csv", "units": units}
    assert saved(path, original) == {"roster": "r.csv"}


def test_a_removed_unit_gets_a_count_of_nought(tmp_path):
    scenario = load(path := linked(tmp_path))
    assert saved(path, with_units(scenario, scenario.forces[0].units[::2]))["units"] == [
        {"name": "Officer", "count": 0}
    ]


def edited(scenario, chance, step):
    units = list(scenario.forces[0].units)
    unit = units[place := chance.randrange(len(units))]
    ways = [
        [evolve(unit, name=f"Renamed{step}")],
        [evolve(unit, fear=chance.choice([None, 5]), ignores=chance.choice([(), ("cover",)]))],
        [evolve(unit, aura=chance.choice([Aura(), Aura(radius=step + 1, fear=1)]))],
        [evolve(unit, weapons=unit.weapons[1:])],
        [evolve(unit, weapons=(*unit.weapons[:5], Weapon(name=f"W{step}", attack=2)))],
        [evolve(unit, weapons=tuple(evolve(w, name=w.name + "x", pierce=step) for w in unit.weapons))],
        [unit, Unit(name=f"New{step}", melee=step, aura=Aura(radius=2, melee=1))],
        [] if len(units) > 1 else [unit],
    ]
    units[place : place + 1] = chance.choice(ways)
    return with_units(scenario, units)


@pytest.mark.parametrize("seed", range(45))
def test_any_edits_keep_the_roster_linked(tmp_path, seed):
    chance, scenario = random.Random(seed), load(path := linked(tmp_path, ("", HEADED, INLINE)[seed % 3]))
    for step in range(6):
        scenario = edited(scenario, chance, step)
        if chance.random() < 0.7:
            assert saved(path, scenario)["roster"] == "r.csv"
    assert "# The enemy\n[[forces]]" in path.read_text()


@pytest.mark.parametrize("seed", range(20))
def test_weapons_and_auras_are_edited_in_place(tmp_path, seed):
    (path := tmp_path / "a.toml").write_text(ARMED.replace("rounds = 4", "ROUNDS = 4 # short"))
    chance, scenario = random.Random(seed), load(path)
    for step in range(5):
        saved(path, scenario := edited(scenario, chance, step))
    saved(path, changed(scenario, {"Mob.Orcs.aura.fear": 2, "Mob.zone": [[0, 30], [20, 30], [0, 36]]}))
    assert path.read_text().startswith("ROUNDS = 4 # short")  # which writing it afresh would lose


@pytest.mark.parametrize(("radius", "written"), [(1, None), (3, 3)])
def test_loot_is_saved_with_the_radius_that_it_has(tmp_path, radius, written):
    (path := tmp_path / "a.toml").write_text(ARMED.replace("rounds", "ROUNDS"))
    saved(path, load(path, {"objectives.Box.kind": "loot", "objectives.Box.radius": radius}))
    document = tomllib.loads(path.read_text())
    assert document["objectives"][0].get("radius") == written and "ROUNDS" in document


def test_an_image_is_still_found_from_another_folder(tmp_path):
    (tmp_path / "out").mkdir()
    path = linked(tmp_path, 'units = [{ name = "Sniper", image = "s.png" }]')
    writing.save(load(path), path, tmp_path / "out" / "a.toml")
    assert load(tmp_path / "out" / "a.toml").forces[0].units[2].image == "../s.png"


def test_changes_to_weapons_and_auras_are_joined(tmp_path):
    base = load(linked(tmp_path))
    mine = {"Red.Rifles.weapons.Rocket.pierce": 2, "Red.Officer.aura.radius": 9}
    theirs = {"Red.Rifles.weapons.Rocket.ammo": 1, "Red.Officer.aura.fear": 1}
    assert merged(base, changed(base, mine), changed(base, theirs)) == changed(base, mine | theirs)


def test_balance_keeps_the_roster(cli, tmp_path):
    path = linked(tmp_path)
    tune = ("--tune", "Red.Rifles.weapons.Rocket.damage=2", "--target", "80%", "--tolerance", "25%")
    assert cli("balance", path, *tune, "--write", path, "--json").json["reached"]
    units = [{"name": "Rifles", "weapons": [{"name": "Rocket", "damage": 2}]}]
    assert tomllib.loads(path.read_text())["forces"][0] == {"roster": "r.csv", "units": units}
