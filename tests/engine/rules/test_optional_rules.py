"""The optional rules for reserves, passes, loot and victory, one ruling at a time, with the dice supplied."""

import math

import pytest
from helpers import CASES, battle, only, scenario
from moves import SHOOT, pass_round, stand
from referee import Referee

from skirmish import Action, Battle, RollNeeded, load
from skirmish.battle.story.lines import tell
from skirmish.scenario.files.loading import changed

GUN = {"attack": 1, "at": [5, 5]}
FRAIL = {"agility": 1, "at": [5, 9]}
HIT = [4, 4]  # GUN's die and FRAIL's


def types(events):
    return [event.type for event in events]


def with_changes(changes, red, blue, **top):
    return Battle(changed(scenario(red, blue, **top), changes), seed=1)


def loot(name="Gold", **keys):
    return {"name": name, "kind": "loot", "at": [5, 6.5]} | keys


def test_a_reserve_is_out_of_play_until_its_round():
    table = battle([GUN], [{"arrives": 2, "at": [5, 9]}], objectives=[{"at": [5, 11]}])
    assert types(table.events).count("deploy") == 1
    assert "enemy on the table" in table.why_not(SHOOT) and table.why_not(Action("Blue.A", "advance"))
    events = stand(table, "Red.A")
    assert types(events) == ["activation", "round", "arrival", "turn"] and events[1].pending
    assert (events[2].at, table.position.units["Blue.A"].status) == ((5, 9), "on-table")


def test_a_round_with_nobody_on_the_table_just_passes():
    table = battle([{"arrives": 4}], [{"arrives": 3}])
    assert (table.position.round, table.position.to_act) == (3, "Blue")


@pytest.mark.parametrize(("y", "moved"), [(7.01, False), (7, True), (5, True)])
def test_a_reserve_keeps_more_than_an_inch_from_enemies(y, moved):
    at = only("arrival", stand(battle([GUN], [{"arrives": 2, "at": [5, y]}]), "Red.A")).at
    assert (at != (5, y)) == moved and 2.005 <= math.dist(at, (5, 5)) < 2.6


def test_real_dice_do_not_change_where_a_reserve_is_scattered():
    tables = [battle([GUN], [{"arrives": 2, "arrives_on": 3}], deployment="random") for _ in range(2)]
    rolled = stand(tables[0], "Red.A")
    by_hand = tables[1].push(Action("Red.A", "advance"), [6, 6])
    assert only("arrival", rolled) == only("arrival", by_hand)


def test_a_reserve_with_no_room_says_so_and_need_not_roll_again():
    table = battle([{"at": [2, 1]}], [{"arrives": 2, "arrives_on": 7}], table={"width": 4, "depth": 2})
    assert types(table.push(Action("Red.A", "advance"), [4, 4]))[2:] == ["arrival-roll", "held-up", "turn"]
    assert "no room" in str(tell(table.scenario, table.events))
    resumed = Battle(table.scenario, seed=1)
    resumed.resume(table.events)
    assert types(resumed.push(Action("Red.A", "advance", ((0.5, 1),)), []))[-3:] == ["round", "arrival", "turn"]


@pytest.mark.parametrize("angle", [0, 17, 45])
@pytest.mark.parametrize("slack", [0.002, 0.05])
def test_a_reserve_takes_the_narrowest_slot(angle, slack):
    """The enemy has taken its place. The only other ground is a cell in the rock, barely larger than its tray."""
    reach, turns = (1 + slack) / 2**0.5, [math.radians(angle + 90 * n) for n in range(4)]
    cell = [[9.3 + reach * math.cos(turn), 3.1 + reach * math.sin(turn)] for turn in turns]
    rock = [{"kind": "rocks", "polygon": [[2, 0], [12, 0], [12, 3.1], cell[0], cell[3], cell[2], [2, 2]]}]
    rock += [{"kind": "rocks", "polygon": [[12, 3.1], [12, 6], [0, 6], [0, 2], [2, 2], cell[2], cell[1], cell[0]]}]
    table = battle([{"at": [1, 1]}], [{"arrives": 2, "at": [1, 1]}], table={"width": 12, "depth": 6}, terrain=rock)
    assert math.dist(only("arrival", stand(table, "Red.A")).at, (9.3, 3.1)) < slack


def test_a_reserve_that_passes_its_roll_on_a_crowded_table_arrives():
    for seed in range(8):
        table = Battle(load(CASES / "no-room.toml"), seed)
        table.finish()
        Referee(table.scenario).follow(table.events)


def test_a_reserve_rolls_each_round_from_its_first():
    table, wait = battle([GUN], [{"arrives": 3, "arrives_on": 8}]), Action("Red.A", "advance")
    table.push(wait, [])
    with pytest.raises(RollNeeded) as needed:
        table.push(wait, [])
    assert (needed.value.count, needed.value.unit) == (2, "Blue.A")
    assert types(table.push(wait, [3, 4]))[-2:] == ["arrival-roll", "turn"]
    assert types(table.push(wait, [4, 4]))[-3:] == ["arrival-roll", "arrival", "turn"]


def test_a_reserve_keeps_its_force_in_the_battle_and_counts_as_unhurt():
    table = with_changes({"Blue.breaks_at": 0.6}, [GUN], [FRAIL, {"arrives": 9}], rounds=2)
    table.push(SHOOT, HIT)
    assert not table.result
    stand(table, "Red.A")
    assert (table.result.winner, table.result.ending, table.result.timed_out) == ("Red", "losses", True)


def test_a_force_deploys_in_its_zone():
    for deployment in ("edges", "random"):
        table = with_changes({"Red.zone": [20, 14, 8, 6]}, [{}, {}, {"arrives": 2}], [{}], deployment=deployment)
        pass_round(table)
        places = [table.position.units[f"Red.{name}"].at for name in "ABC"]
        assert all(20 <= x <= 28 and 14 <= y <= 20 for x, y in places)


def test_the_smaller_force_may_pass_once_for_each_unit_that_it_lacks():
    table, spend = battle([{}], [{}, {}, {}, {"arrives": 2}], rules={"passes": True}), Action("Red", "pass")
    assert table.position.passes == {"Red": 2}
    assert types(table.push(spend)) == ["pass", "turn"]
    assert (table.position.to_act, table.position.activations) == ("Blue", 0)
    assert table.why_not(Action("Blue", "pass")) and table.why_not(spend)
    stand(table, "Blue.A"), table.push(spend), stand(table, "Blue.B")
    assert table.position.to_act == "Red" and table.why_not(spend)


def test_passes_lapse_and_are_counted_after_arrivals():
    table = battle([{}], [{}, {}, {"arrives": 2}], rules={"passes": True})
    assert types(pass_round(table))[-4:] == ["round", "arrival", "passes", "turn"]
    assert table.position.passes == {"Red": 2}
    assert battle([{}], [{}, {}]).why_not(Action("Red", "pass"))


def test_a_bounty_goes_to_the_enemy_after_the_loot_falls():
    table = battle([GUN, {}], [FRAIL | {"bounty": 2.5}, {}], objectives=[loot(at=[5, 10])])
    stand(table, "Red.B", "Blue.A")
    events = table.push(SHOOT, HIT)
    assert types(events)[2:5] == ["departure", "drop", "score"]
    assert (events[4].unit, table.position.points) == ("Blue.A", {"Red": 2.5, "Blue": 0})
    assert table.position.loot == {"Gold": (5, 9)}


@pytest.mark.parametrize(
    ("objectives", "taken"),
    [
        ([loot()], "Gold"),
        ([loot(at=[5, 6.51])], None),
        ([loot(force="Blue")], None),
        ([loot(units=["Red.B"])], None),
        ([loot(), loot("Gems", points=2), loot("Silk", points=2)], "Gems"),
    ],
)
def test_which_loot_is_picked_up(objectives, taken):
    table = battle([GUN, {}], [{}], objectives=objectives)
    stand(table, "Red.A")
    assert table.position.units["Red.A"].carrying == taken


@pytest.mark.parametrize(("dice", "taken"), [([4, 4], "Gold"), ([4, 5], None)])
def test_loot_is_picked_up_after_a_bout_only_if_it_leaves_the_unit_free(dice, taken):
    table = battle([GUN], [FRAIL | {"at": [5, 6]}, {}], objectives=[loot()])
    table.push(Action("Red.A", "fight", target="Blue.A"), dice)
    assert table.position.units["Red.A"].carrying == taken


def carrier(**top):
    """Red, to act in round two, with the gold in hand and more within reach."""
    gate = {"name": "Gate", "kind": "exit", "force": "Red", "at": [5, 0]}
    table = battle([GUN], [FRAIL], objectives=[loot(points=3), loot("Tin"), gate], **top)
    pass_round(table)
    if table.position.to_act == "Blue":
        stand(table, "Blue.A")
    return table


def test_a_carrier_may_charge_but_not_run():
    table = carrier()
    assert table.why_not(Action("Red.A", "run", ((5, 4),)))
    assert table.why_not(Action("Red.A", "charge", ((5, 8),), "Blue.A")) is None


def test_a_carrier_takes_no_more_and_scores_at_the_end():
    table = carrier(rounds=2)
    assert table.position.points["Red"] == 0
    pass_round(table)
    assert (table.position.points["Red"], list(table.position.loot), table.result.ending) == (3, ["Tin"], "points")


def test_loot_carried_off_scores_at_once_and_only_once():
    events = carrier().push(Action("Red.A", "advance", ((5, 2),), exit="Gate"))
    assert [(event.objective, event.total) for event in events if event.type == "score"] == [("Gate", 1), ("Gold", 4)]


@pytest.mark.parametrize(("share", "rounds", "ending"), [(0.3, 5, "broken"), (0.3, 1, "broken"), (0.31, 1, "points")])
def test_a_force_breaks_at_the_end_of_the_round(share, rounds, ending):
    changes = {"Blue.breaks_at": share, "Blue.points": 1}
    table = with_changes(changes, [GUN | {"damage": 3}], [FRAIL | {"wounds": 10}], rounds=rounds)
    table.push(SHOOT, HIT)
    assert not table.result
    stand(table, "Blue.A")
    broken = ending == "broken"
    assert (table.result.winner == "Red", table.result.ending, table.result.timed_out) == (broken, ending, not broken)


@pytest.mark.parametrize("rounds", [1, 2])
def test_when_both_break_the_battle_is_judged(rounds):
    red, blue = GUN | {"agility": 1, "wounds": 2}, FRAIL | {"attack": 1, "wounds": 4}
    table = with_changes({"Red.breaks_at": 0.25, "Blue.breaks_at": 0.25}, [red], [blue], rounds=rounds)
    table.push(SHOOT, HIT)
    table.push(Action("Blue.A", "advance", target="Red.A"), HIT)
    assert (table.result.winner, table.result.ending, table.result.timed_out) == ("Blue", "losses", rounds == 1)


@pytest.mark.parametrize(("losses", "winner"), [("wounds", "Blue"), ("cost", "Red")])
def test_cheap_bodies_pad_the_tie_break_only_when_wounds_are_counted(losses, winner):
    red = [GUN | {"agility": 1, "wounds": 4, "cost": 40}]
    blue = [FRAIL | {"attack": 1, "wounds": 2, "cost": 40}, {"miniatures": 10, "cost": 5}]
    table = battle(red, blue, rounds=1, rules={"losses": losses})
    table.push(SHOOT, HIT)
    table.push(Action("Blue.A", "advance", target="Red.A"), HIT)
    stand(table, "Blue.B")
    assert (table.result.winner, table.result.ending) == (winner, "losses")
