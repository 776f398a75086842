"""The veteran makes sensible use of the optional rules, and the house rules mend what could be gamed."""

import pytest
from helpers import CASES, scenario

from skirmish import Battle, check, load, simulate
from skirmish.battle.running import Runner
from skirmish.scenario.files.rosters import bundled_rosters, load_roster

POST = {"move": 0, "wounds": 9, "at": [24, 22]}


def battles(table, count=20):
    for number in range(count):
        fought = Battle(table, 1, number)
        fought.finish()
        yield fought


@pytest.mark.parametrize(
    ("target", "weapon"),
    [
        (POST | {"armour": 5}, "Rocket"),
        (POST | {"miniatures": 8, "wounds": 1}, None),
        (POST | {"at": [24, 34]}, "Rifle"),
    ],
)
def test_it_picks_the_weapon_for_the_target(target, weapon):
    arms = [{"name": "Rocket", "attack": 3, "range": 12, "pierce": 5}, {"name": "Rifle", "attack": 2}]
    gunner = {"attack": 8, "range": 12, "move": 0, "weapons": arms, "at": [24, 14]}
    assert Battle(scenario([gunner], [target]), 1).suggest().weapon == weapon


def test_it_keeps_a_heavy_gun_still_but_moves_it_into_range():
    def first_action(at):
        return Battle(scenario([{"attack": 6, "range": 18, "heavy": True, "at": at}], [POST]), 1).suggest()

    assert (first_action([24, 6]).path, first_action([24, 6]).target) == ((), "Blue.A")
    assert first_action([2, 2]).path


def test_a_mortar_shoots_what_its_spotter_sees():
    red = [{"attack": 6, "indirect": True, "heavy": True, "at": [24, 4]}, {"move": 0, "at": [4, 22]}]
    fought = Battle(scenario(red, [POST], terrain=[{"kind": "building", "rect": [18, 10, 12, 4]}], rounds=1), 1)
    assert fought.suggest().target == "Blue.A"


def test_an_aura_draws_it_to_stay():
    def share_with_bonus(dice):
        banner = {"move": 0, "aura": {"radius": 6, "attack": dice, "fear": 1}, "at": [24, 4]}
        table = scenario([{"attack": 3, "at": [24, 8]}, banner], [POST | {"wounds": 60}], rounds=4)
        ends = [fought.position.units["Red.A"].at[1] for fought in battles(table)]
        return sum(y <= 11.01 for y in ends) / len(ends)

    assert share_with_bonus(0) < 0.1 and share_with_bonus(3) > 0.4


@pytest.mark.parametrize("exits", [[], [{"kind": "exit", "force": "Red", "at": [24, 0], "points": 0}]])
def test_it_fetches_loot(exits):
    loot = {"kind": "loot", "at": [40, 8], "points": 3}
    red = [{"melee": 1, "at": [24, 4]}, {"move": 0, "at": [2, 2]}]
    for fought in battles(scenario(red, [POST], rounds=6, objectives=[loot, *exits])):
        assert fought.position.points["Red"] == 3


def test_a_carrier_is_not_told_to_run_when_rough_ground_rounds_its_walk_up():
    runner = Runner(load(CASES / "barrow.toml"))
    runner.call.planner.policy.temperature = 3
    assert runner.play(7, 0, 1000)["ending"].all() and not runner.take_illegal_proposals()


def test_it_shoots_the_carrier_first():
    blue = [{"move": 0, "wounds": 3, "at": at} for at in ([20, 20], [34, 20])]
    table = scenario(
        [{"attack": 6, "move": 0, "at": [22, 8]}], blue, rounds=2, objectives=[{"kind": "loot", "at": [34, 20]}]
    )
    last_shots = [[event for event in fought.events if event.type == "shot"][-1] for fought in battles(table)]
    assert sum(shot.target == "Blue.B" for shot in last_shots if shot.round == 2) > 10


def share(case, force, changes):
    batch = simulate(load(CASES / f"{case}.toml", changes), 6000, seed=1)
    return (batch.wins[force] + batch.draws / 2) / batch.battles


def test_with_passes_idlers_buy_nothing():
    assert share("padding", "Many", {"rules.passes": True}) == pytest.approx(0.5, abs=0.03)


def test_house_rules_take_away_the_squires_gains():
    costs = {"A.Paladin.cost": 100, "A.Squire.cost": 0, "B.Troll.cost": 100}
    alone = share("squires", "A", {"A.Squire.count": 0})
    assert share("squires", "A", {}) > alone + 0.15
    idle = {"A.Squire.move": 0, "A.Squire.at": [2, 2]}  # squires that can move are of real use, in the troll's way
    assert share("squires", "A", idle | costs | {"rules.losses": "cost"}) < share("squires", "A", idle) - 0.1
    armed = {"A.Squire.melee": 1}
    assert share("squires", "A", armed | {"rules.support": "one"}) < share("squires", "A", armed) - 0.05


@pytest.mark.parametrize("name", bundled_rosters())
def test_a_bundled_roster_is_clean_and_costed(name):
    assert check(bundled_rosters()[name]) == []
    assert all(unit.cost for unit in load_roster(bundled_rosters()[name])[0].units)


def test_bundled_rosters_go_by_name(cli):
    assert cli("new", "a.toml", "--roster", "platoon", "horde").code == 0
    assert load("a.toml").rules.losses == "cost" and load("a.toml").forces[1].units[0].name == "Orc mob"
    assert cli("tournament", "platoon", "warband", "-n", 4).code == 0


def test_the_safe_side_of_an_objective_is_never_off_the_table():
    """The engine's bounds checks raise if a place beyond the edge is looked up."""
    runner = Runner(load(CASES / "watched-exit.toml"))
    runner.play(816366537, 0, 500)
    assert runner.take_illegal_proposals() == 0
