"""Zones, reserves and pockets, and the lab's handling of scenarios that have them."""

import math

import pytest
import shapely
from helpers import CASES, scenario

from skirmish import Battle, IllegalAction, ScenarioError, load, simulate
from skirmish.lab.studies.explaining import swapped_edges
from skirmish.scenario.changes import change
from skirmish.scenario.deployment import cut_off, starting_places
from skirmish.scenario.files.loading import changed
from skirmish.scenario.zones import outline

ARMED = (CASES / "armed.toml").read_text()
SWORD = {"melee": 2}
YARD = {"kind": "building", "polygon": [[14, 0], [15, 0], [15, 8], [0, 8], [0, 7], [14, 7]]}


@pytest.mark.parametrize("deployment", ["edges", "random"])
@pytest.mark.parametrize(
    "zone", [[30, 10, 9, 7], [0, 8, 4, 26], [[5, 10], [25, 10], [25, 14], [9, 14], [9, 26], [5, 26]]]
)
def test_trays_lie_inside_their_zone(deployment, zone):
    table = scenario([{"count": 4, "miniatures": 4}], [SWORD], deployment=deployment)
    table = changed(table, {"Red.zone": zone})
    area, places = outline(table.forces[0].zone), starting_places(table)[:4]
    assert all(area.contains(shapely.Point(at).buffer(1.34)) for at in places)
    assert min(math.dist(a, b) for n, a in enumerate(places) for b in places[:n]) >= 2.7


@pytest.mark.parametrize("zone", [[60, 0, 5, 5], [[0, 0], [9, 9], [9, 0], [0, 9]], [[0, 0], [1, 1], [2, 2]]])
def test_a_faulty_zone_can_still_be_laid_out(zone):
    (x, y), _ = starting_places(change(scenario([SWORD], [SWORD]), "Red.zone", zone))
    assert 0 < x < 48 and 0 < y < 36


def test_reserves_take_room_only_from_their_own_wave():
    here = {"at": [9, 9]}
    table = scenario([here, here | {"arrives": 2}, here | {"arrives": 3}, here | {"arrives_on": 7}], [SWORD])
    assert starting_places(table)[:4] == ((9, 9),) * 4
    with pytest.raises(ScenarioError, match=r"overlaps Red\.B"):
        changed(table, {"Red.C.arrives": 2})
    assert starting_places(scenario([SWORD, {"arrives": 2}], [SWORD]))[:2] == ((24, 3), (24, 3))


def test_a_reserve_is_never_paired_off():
    reserve, first, enemy = starting_places(scenario([{"arrives": 2}, SWORD], [SWORD], deployment="contact"))
    assert reserve == (24, 3) and math.dist(first, enemy) < 1.1


def test_a_force_keeps_out_of_a_closed_yard_unless_it_flies():
    table = scenario([SWORD | {"count": 4}], [SWORD], terrain=[YARD])
    assert not any(x < 15 and y < 8 for x, y in starting_places(table))
    assert starting_places(changed(table, {"Red.A.flies": True}))[0] == (6, 3)
    assert starting_places(changed(table, {"Blue.A.at": [3, 5]}))[0] == (6, 3)
    assert starting_places(changed(table, {"Red.zone": [0, 0, 12, 6]}))[0][0] < 12


@pytest.mark.parametrize("south", [4, 16, 31])
def test_a_river_right_across_moves_nobody(south):
    table = scenario([SWORD], [SWORD], terrain=[{"kind": "water", "rect": [0, south, 48, 1]}])
    assert starting_places(table) == ((24, 3), (24, 33))


def test_a_gate_opens_the_yard_to_trays_that_fit_it():
    walls = [{"kind": "building", "rect": rect} for rect in ([14, 0, 1, 8], [0, 7, 13, 1])]
    table = scenario([SWORD, SWORD | {"base": 1.5}], [SWORD], terrain=walls)
    small, large, _ = (cut_off(table, each) for each in table.fielded())
    assert small.is_empty and large.contains(shapely.Point(5, 3))


def test_random_deployment_keeps_out_of_a_pocket():
    assert simulate(load(CASES / "pocket-corner.toml"), 300, seed=1).wins["Red"] == 300


@pytest.fixture
def armed(tmp_path):
    text = ARMED.replace("rounds = 4", "rounds = 4\nrules.losses = 'cost'").replace("zone =", "budget = 120\nzone =")
    (path := tmp_path / "armed.toml").write_text(text.replace('name = "Box"', 'name = "Box"\nkind = "loot"'))
    (tmp_path / "free.csv").write_text("name,melee,arrives,flies\nBats,3,2,x\nOgre,6,,\n")
    return path


def test_zones_swap_with_the_edges(armed):
    swapped = swapped_edges(load(armed, {"Mob.zone": [[0, 30], [20, 30], [0, 36]]}))
    assert [force.zone for force in swapped.forces] == [(28, 28, 20, 8), ((48, 6), (28, 6), (48, 0))]


def test_a_broken_force_is_counted(cli, armed):
    ran = cli("batch", armed, "-n", 200, "--set", "*.breaks_at=10%", "--csv", "b.csv", "--json", "--explain")
    assert 0 < ran.json["endings"]["broken"] == (armed.parent / "b.csv").read_text().count(",broken,")


def test_rosters_without_costs_can_use_a_table_that_has_them(cli, armed, caplog):
    ran = cli("tournament", armed, "free.csv", "--on", armed, "-n", 20, "--set", "*.*.armour=1", "--json")
    assert set(ran.json["ratings"]) == {"Platoon", "Mob", "free"} and "free.Bats has no `cost`" in caplog.text
    assert cli("tournament", armed, "--on", "benchmark", "-n", 4, "--set", "rules.losses=cost").code == 0
    assert len(cli("price", armed, "free.csv", "--on", armed, "-n", 2, "--json").json["costs"]) == 5


def test_a_sweep_takes_zones_weapons_and_stars(cli, armed):
    zones = "Mob.zone=[0,30,20,6],[[0,30],[20,30],[0,36]]"
    ran = cli("sweep", armed, "-n", 5, "--json", "--vary", zones, "*.*.weapons.Mk. 2.ignores=[],[range,cover]")
    assert list(ran.json["points"][3]["set"].values()) == [[[0, 30], [20, 30], [0, 36]], ["range", "cover"]]


MIXED = [{"melee": 5, "wounds": 3}, {"attack": 4, "range": 18, "count": 2}, {"miniatures": 6, "melee_each": 1}]


@pytest.mark.parametrize("zone", [None, [10, 2, 14, 8], [[0, 0], [30, 0], [0, 14]]])
def test_chosen_places_are_in_the_zone_and_vary(zone):
    table = scenario(MIXED, MIXED, rounds=5, objectives=[{"at": [8, 18]}])
    table = changed(table, {"Red.zone": zone}) if zone else table
    starts = [Battle(table, 1, number).position.units for number in range(20)]
    for each in table.fielded():
        ground = outline(table.forces[each.side].zone or (0, 30 * each.side, 48, 6)).buffer(0.01)
        assert all(ground.contains(shapely.Point(units[each.address].at).buffer(each.unit.radius)) for units in starts)
    assert len({units["Red.A"].at for units in starts}) > 10


def test_the_order_of_rows_cannot_matter():
    def score(units):
        return simulate(scenario(units, MIXED, rounds=4, objectives=[{"at": [6, 18]}]), 4000, seed=1).score

    assert score(MIXED).value == pytest.approx(score(MIXED[::-1]).value, abs=0.035)


def test_a_player_moves_a_unit_within_its_zone():
    battle = Battle(scenario([{}, {"at": [5, 5]}], [{}], rounds=2), 1)
    battle.deploy("Red.A", (30, 4))
    for unit, at, why in (
        ("A", (30, 9), "within the ground"),
        ("A", (5, 5), "not end on"),
        ("B", (9, 4), "says where"),
    ):
        with pytest.raises(IllegalAction, match=why):
            battle.deploy(f"Red.{unit}", at)
    assert battle.position.units["Red.A"].at == (30, 4)
    battle.step()
    Battle(battle.scenario, 1).resume(battle.events)
    with pytest.raises(IllegalAction, match="has begun"):
        battle.deploy("Red.A", (20, 4))
