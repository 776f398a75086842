"""The battle rules, one ruling at a time, with the dice supplied."""

import pytest
from helpers import battle, only, scenario
from moves import FIGHT, SHOOT, across, pass_round, stand

from skirmish import Action, Battle, IllegalAction, RollNeeded, ScenarioError


def duel(terrain=(), gap=19, **top):
    return battle([{"attack": 3, "at": [10, 5]}], [{"wounds": 9, "at": [10, 6 + gap]}], terrain=list(terrain), **top)


@pytest.mark.parametrize(("gap", "dice"), [(5.99, 0), (5.996, 1), (6, 1), (11.99, 1), (12, 2), (19, 3)])
def test_each_complete_six_inches_adds_a_die(gap, dice):
    assert only("shot", duel(gap=gap).push(SHOOT)).defence.range == dice


@pytest.mark.parametrize(
    ("terrain", "rules", "cover"),
    [
        ([across("wall", 12), across("hedge", 15)], {}, 3),
        ([across("wall", 12), across("hedge", 15)], {"cover": "best"}, 2),
        ([across("wall", 6.5)], {}, 0),
        ([across("wall", 6.51)], {}, 2),
        ([across("ruin", 3, 21)], {}, 2),
        ([across("wood", 23, 4)], {}, 1),
        ([across("wood", 3, 4)], {}, 0),
        ([across("marsh", 12, cover=4)], {}, 4),
        ([{"kind": "wall", "rect": [10.2, 12, 5, 1]}], {}, 0),
        ([{"kind": "building", "rect": [10.2, 12, 5, 1]}], {}, 2),
    ],
)
def test_cover(terrain, rules, cover):
    assert only("shot", duel(terrain, rules=rules).push(SHOOT)).defence.cover == cover


@pytest.mark.parametrize("piece", [across("wood", 12), across("building", 12), across("hedge", 12, sight="blocks")])
def test_what_stops_sight(piece):
    assert duel([piece]).why_not(SHOOT) == "the target is out of sight"


def test_range_is_inclusive():
    def reason(reach):
        return battle([{"attack": 1, "range": reach, "at": [1.2, 5]}], [{"at": [8.2, 5]}]).why_not(SHOOT)

    assert (reason(6), reason(5.99)) == (None, 'the target is beyond the range of 5.99"')


def test_hits_past_the_last_wound_are_wasted_and_rolling_stops_on_an_empty_pool():
    table = battle([{"attack": 3, "at": [5, 5]}], [{"miniatures": 3, "defence": 1, "at": [5, 9]}])
    shot = only("shot", table.push(SHOOT, [4, 4, 6, 6, 4, 4]))
    assert (shot.hit_pool, [(roll.miniature, roll.hits) for roll in shot.allocation]) == ((4, 4), [(0, 2)])
    assert table.position.units["Blue.A"].wounds == (0, 1, 1)


def test_running_out_of_dice_changes_nothing():
    table = duel()
    before = table.position
    with pytest.raises(RollNeeded) as needed:
        table.push(SHOOT, [1, 2, 3])
    assert (needed.value.count, needed.value.purpose, table.position) == (3, "defence", before)
    assert table.push(SHOOT) == duel().push(SHOOT)


@pytest.mark.parametrize(
    ("terrain", "kind", "to", "reason"),
    [
        ([], "advance", (10, 11), None),
        ([], "advance", (10, 11.01), 'that takes 6.01" of movement'),
        ([], "run", (10, 17), None),
        ([], "advance", (10, 0.4), "stay on the table"),
        ([across("marsh", 7, 2)], "advance", (10, 9), None),
        ([across("marsh", 7, 2)], "advance", (10, 9.1), "of movement"),
        ([across("marsh", 7, 2), across("wood", 7, 2)], "advance", (10, 9), None),
        ([across("marsh", 7, 2), {"kind": "road", "rect": [9, 0, 2, 20]}], "advance", (10, 11), None),
        ([across("water", 7, 2)], "advance", (10, 6.9), None),
        ([across("water", 7, 2)], "advance", (10, 10), "deep water"),
        ([across("water", 7, 2), {"kind": "bridge", "rect": [9.9, 6, 0.2, 4]}], "advance", (10, 10), None),
        ([across("building", 7)], "advance", (10, 6.5), None),
        ([across("building", 7)], "advance", (10, 6.6), "impassable"),
    ],
)
def test_movement(terrain, kind, to, reason):
    refusal = duel(terrain).why_not(Action("Red.A", kind, (to,)))
    assert refusal is None if reason is None else reason in refusal


def test_friends_may_be_passed_and_only_a_charge_ends_in_contact():
    table = battle([{"melee": 1, "at": [10, 5]}, {"at": [10, 8]}], [{"at": [10, 14]}])
    assert table.why_not(Action("Red.A", "advance", ((10, 10),))) is None
    assert "not end on one" in table.why_not(Action("Red.A", "advance", ((10, 8.5),)))
    assert "only a charge" in table.why_not(Action("Red.A", "run", ((10, 12.9),)))
    assert "overlap an enemy" in table.why_not(Action("Red.A", "run", ((10, 16),)))
    assert "not be in contact" in table.why_not(Action("Red.A", "charge", ((10, 12.89),), "Blue.A"))
    assert only("bout", table.push(Action("Red.A", "charge", ((10, 12.9),), "Blue.A"))).melee == (1, 0)


def test_friends_support_and_nobody_shoots_into_melee():
    red = [{"melee": 2, "at": [10, 9]}, {"melee": 3, "at": [10, 11]}, {"attack": 5, "at": [20, 10]}]
    table = battle(red, [{"melee": 4, "wounds": 30, "at": [10, 10]}])
    assert table.why_not(Action("Red.C", "advance", target="Blue.A")) == "a unit in melee cannot be shot"
    assert only("bout", table.push(FIGHT)).melee == (5, 4)


def test_only_the_fiercest_enemy_strikes_a_unit_that_withdraws():
    blue = [{"melee": 1, "at": [11, 10]}, {"melee": 2, "at": [9, 10]}]
    table = battle([{"melee": 1, "wounds": 3, "at": [10, 10]}], blue)
    assert "only a charge" in table.why_not(Action("Red.A", "withdraw"))
    events = table.push(Action("Red.A", "withdraw", ((10, 5),)), [6, 1, 2, 3, 1, 5])
    bout = only("bout", events)
    assert (bout.target, bout.parting, bout.hit_pools) == ("Blue.B", True, ((), (1, 2, 3)))
    assert (table.position.units["Red.A"].wounds, table.position.units["Red.A"].at) == ((2,), (10, 5))


def test_both_can_fall_together():
    table = battle([{"melee": 1, "agility": 1}], [{"melee": 1, "agility": 1}], deployment="contact")
    table.push(FIGHT, [1, 2, 1, 2])
    assert (table.result.winner, table.result.ending) == (None, "draw")


@pytest.mark.parametrize(("roll", "status"), [([3, 3], "on-table"), ([2, 3], "fled")])
def test_fear(roll, status):
    table = battle([{"attack": 1, "fear": 3, "at": [5, 5]}], [{"wounds": 2, "agility": 1, "fear": 5, "at": [5, 9]}])
    table.push(SHOOT, [4, 4])
    assert [unit.fear for unit in table.position.units.values()] == [3, 6]
    table.push(Action("Blue.A", "advance"), roll)
    assert table.position.units["Blue.A"].status == status


def test_losing_a_vital_unit_loses_the_battle():
    table = battle([{"attack": 1, "at": [5, 5]}], [{"vital": True, "agility": 1, "at": [5, 9]}, {}])
    table.push(SHOOT, [4, 4])
    assert (table.result.winner, table.result.ending) == ("Red", "vital")


@pytest.mark.parametrize(
    ("objective", "points"),
    [
        ({"at": [10, 8.5]}, 2),
        ({"at": [10, 8.51]}, 0),
        ({"at": [10, 8], "scored": "end", "points": 3}, 3),
        ({"at": [10, 8], "force": "Blue"}, 0),
        ({"at": [10, 15], "radius": 10}, 0),
    ],
)
def test_holding(objective, points):
    table = duel(objectives=[objective], rounds=2)
    pass_round(table), pass_round(table)
    assert (table.position.points, table.result.ending) == ({"Red": points, "Blue": 0}, "points" if points else "draw")
    assert table.result.timed_out


def test_a_force_that_has_all_left_by_its_exit_ends_the_battle():
    table = duel(objectives=[{"name": "Gate", "kind": "exit", "force": "Red", "at": [10, 0], "radius": 1}])
    assert "its own exit" in table.why_not(Action("Red.A", "advance", exit="Gate"))
    table.push(Action("Red.A", "advance", ((10, 1),), exit="Gate"))
    assert (table.result.winner, table.result.ending, table.result.timed_out) == ("Red", "points", False)


def test_level_points_go_to_the_smaller_share_of_wounds_lost():
    table = battle([{"attack": 1, "at": [5, 5]}], [{"wounds": 9, "agility": 1, "at": [5, 9]}], rounds=1)
    table.push(SHOOT, [4, 4])
    stand(table, "Blue.A")
    assert (table.result.winner, table.result.ending) == ("Red", "losses")


def test_sides_alternate_and_then_the_larger_finishes():
    table = battle([{}, {}, {}], [{}])
    assert [event.unit for event in pass_round(table) if event.type == "activation"] == [
        "Red.A",
        "Blue.A",
        "Red.B",
        "Red.C",
    ]


def test_a_unit_acts_once_a_round():
    table = battle([{}, {}], [{}, {}])
    stand(table, "Red.A", "Blue.A")
    with pytest.raises(IllegalAction, match="not the turn"):
        stand(table, "Red.A")


def test_equal_forces_deploy_half_a_turn_apart():
    units = [{"miniatures": 5}, {"miniatures": 12}, {}]
    rocks = [{"kind": "rocks", "circle": at} for at in ([8, 3, 2], [40, 33, 2])]
    places = [unit.at for unit in battle(units, units, terrain=rocks, deployment="edges").position.units.values()]
    for (x, y), there in zip(places[:3], places[3:], strict=True):
        assert y < 9 and there == pytest.approx((48 - x, 36 - y), abs=0.001)


def test_random_deployment_is_drawn_anew_near_the_edge():
    table = scenario([{}], [{}], deployment="random")
    starts = [[unit.at for unit in Battle(table, 1, number).position.units.values()] for number in range(20)]
    assert len(set(map(tuple, starts))) == 20
    assert all(red[1] <= 6 and blue[1] >= 30 for red, blue in starts)


def test_forces_that_cannot_fit_are_refused():
    with pytest.raises(ScenarioError, match="no room"):
        scenario([{"miniatures": 30, "count": 9}], [{}], table={"width": 12, "depth": 12})
