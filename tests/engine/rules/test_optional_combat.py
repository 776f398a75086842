"""The optional rules for weapons, units and hills, one ruling at a time, with the dice supplied."""

import pytest
from attrs import evolve
from helpers import battle, only
from moves import FIGHT, SHOOT, across, pass_round, stand

from skirmish import Action, IllegalAction

HILL = {"kind": "hill", "circle": [10, 5, 2]}  # under the shooter
FAR_HILL = {"kind": "hill", "circle": [10, 25, 2]}  # under the target


def duel(red=None, blue=None, terrain=(), gap=19, reds=(), blues=(), **top):
    shooter, target = {"attack": 3, "at": [10, 5]}, {"wounds": 9, "agility": 1, "at": [10, 6 + gap]}
    return battle([shooter | (red or {}), *reds], [target | (blue or {}), *blues], terrain=list(terrain), **top)


def shot(*units, dice=None, **setting):
    return only("shot", duel(*units, **setting).push(SHOOT, dice))


def charge(gap):
    return Action("Red.A", "charge", ((10, 5 + gap),), "Blue.A")


def test_a_second_weapon_has_its_own_dice_range_and_keys():
    weapons = [{"name": "Bombs", "attack": 1, "attack_each": 2, "range": 8, "damage": 2}]
    red, bombs = {"miniatures": 2, "pierce": 1, "weapons": weapons}, evolve(SHOOT, weapon="Bombs")
    assert 'range of 8"' in duel(red).why_not(bombs)
    thrown, own = only("shot", duel(red, {"armour": 2}, gap=5).push(bombs)), shot(red, {"armour": 2})
    assert (thrown.weapon, thrown.attack, thrown.damage, thrown.armour) == ("Bombs", 5, 2, 2)
    assert (own.weapon, own.attack, own.damage, own.armour) == (None, 3, 1, 1)
    with pytest.raises(IllegalAction, match="Bow"):
        duel(red).push(evolve(SHOOT, weapon="Bow"))


@pytest.mark.parametrize(("pierce", "pool"), [(0, (4,)), (1, (3, 4)), (2, (2, 3, 4))])
def test_armour_cancels_low_faces_and_pierce_lowers_it(pierce, pool):
    assert shot({"pierce": pierce}, {"armour": 3}, gap=3, dice=[2, 3, 4, 6]).hit_pool == pool


@pytest.mark.parametrize(("pierce", "base"), [(1, 3), (2, 2), (9, 1)])
def test_spare_pierce_takes_only_the_targets_own_defence(pierce, base):
    medic = {"aura": {"radius": 6, "defence": 1}, "at": [13, 25]}
    defence = shot({"pierce": pierce}, {"armour": 1, "defence": 2}, [across("wall", 12)], blues=[medic]).defence
    assert (defence.base, defence.range, defence.cover) == (base, 3, 2)


def test_damage_does_not_spill_to_the_next_miniature():
    table = duel({"damage": 3}, {"miniatures": 3, "wounds": [2, 4, 4]}, gap=4)
    table.push(SHOOT, [4, 4, 5, 4, 5, 1])
    assert table.position.units["Blue.A"].wounds == (0, 1, 4)


@pytest.mark.parametrize(
    ("ignores", "dice"), [([], (3, 3)), (["range"], (0, 3)), (["cover"], (3, 0)), (["range", "cover"], (0, 0))]
)
def test_ignoring_range_and_cover(ignores, dice):
    fired = shot({"ignores": ignores}, {}, [across("wall", 24), FAR_HILL])
    assert (fired.defence.range, fired.defence.cover) == dice
    assert bool(fired.cover_from) == ("cover" not in ignores)


def test_minimum_range_is_inclusive():
    assert duel({"min_range": 6}, gap=6).why_not(SHOOT) is None
    assert duel({"min_range": 6}, gap=5.99).why_not(SHOOT)


def test_an_indirect_shot_needs_a_friend_on_the_table_to_see():
    def refusal(**spotter):
        return duel({"indirect": True}, {}, [across("building", 12)], reds=[spotter]).why_not(SHOOT)

    assert refusal(at=[2, 20]) is None
    assert "sight" in refusal(at=[2, 5])
    assert "sight" in refusal(at=[2, 20], arrives=2)


def test_only_what_the_target_is_in_covers_it_from_an_indirect_shot():
    fired = shot({"indirect": True}, {}, [across("wall", 22), across("wood", 24, 3), FAR_HILL])
    assert (fired.cover_from, fired.high_ground, fired.defence.cover) == ((1,), 1, 2)


def test_a_heavy_weapon_cannot_move_and_shoot_but_a_sidearm_can():
    table = duel({"heavy": True, "weapons": [{"name": "Pistol", "attack": 1}]})
    assert table.why_not(SHOOT) is None
    assert table.why_not(Action("Red.A", "advance", ((10, 5.1),), "Blue.A"))
    assert table.why_not(Action("Red.A", "advance", ((10, 5.1),), "Blue.A", weapon="Pistol")) is None


def test_each_weapon_has_its_own_ammo():
    table = duel({"ammo": 1, "weapons": [{"name": "Pistol", "attack": 1, "ammo": 2}]})
    table.push(SHOOT)
    pass_round(table)
    if table.position.to_act == "Blue":
        stand(table, "Blue.A")
    assert table.position.units["Red.A"].ammo == ((None, 0), ("Pistol", 2))
    assert table.why_not(SHOOT) and table.why_not(evolve(SHOOT, weapon="Pistol")) is None


def test_in_a_bout_armoured_dice_still_cancel():
    table = duel({"melee": 3, "wounds": 9, "agility": 1}, {"melee": 2, "armour": 3}, gap=0)
    assert only("bout", table.push(FIGHT, [1, 2, 5, 2, 3, 6, 6])).hit_pools == ((5,), (3,))


def test_a_bout_uses_the_pierce_and_damage_of_the_two_that_fight_it():
    supporter = {"melee": 1, "pierce": 5, "damage": 5, "at": [11, 6]}
    table = duel({"pierce": 1, "damage": 2, "armour": 1}, {"armour": 3, "pierce": 4}, gap=0, reds=[supporter])
    bout = only("bout", table.push(FIGHT, [1, 2, 3, 3, 3]))
    assert (bout.armour, bout.damage, bout.hit_pools[0]) == ((2, 0), (2, 1), (3, 3))
    assert table.position.units["Blue.A"].wounds == (7,)


@pytest.mark.parametrize(("melee", "dice"), [(0, 2), (3, 5), (9, 10)])
def test_charge_dice_count_only_in_the_units_own_charge(melee, dice):
    red, blue = {"melee": melee, "charge": 2, "wounds": 9}, {"melee": 1, "charge": 4}
    assert [len(pool) for pool in only("bout", duel(red, blue, gap=5).push(charge(5))).dice] == [dice, 1]
    assert only("bout", duel(red, blue, gap=0).push(FIGHT)).melee == (melee, 1)


@pytest.mark.parametrize(("support", "dice"), [("full", 8), ("one", 4), ("none", 3)])
def test_support(support, dice):
    friends = [{"melee": 5, "at": [11, 6]}, {"at": [9, 6]}]
    assert only("bout", duel(gap=0, reds=friends, rules={"support": support}).push(FIGHT)).melee[0] == dice


@pytest.mark.parametrize(
    ("piece", "to", "reason"),
    [
        (across("building", 7, 2), (10, 11), None),
        (across("water", 7, 2), (10, 11), None),
        (across("marsh", 5, 9), (10, 11), None),
        (across("marsh", 5, 9), (10, 11.01), "of movement"),
        (across("building", 7, 2), (10, 9.4), "impassable"),
        (across("water", 7, 2), (10, 8), "deep water"),
    ],
)
def test_a_flyer_minds_only_where_it_lands(piece, to, reason):
    refusal = duel({"flies": True}, {}, [piece]).why_not(Action("Red.A", "advance", (to,)))
    assert refusal is None if reason is None else reason in refusal


def test_a_flyer_crosses_enemies_but_stays_over_the_table_and_charges_by_sight():
    table = duel({"flies": True}, gap=2)
    assert table.why_not(Action("Red.A", "advance", ((10, 11),))) is None
    assert "overlap an enemy" in table.why_not(Action("Red.A", "advance", ((10, 8.5),)))
    assert "stay on the table" in table.why_not(Action("Red.A", "run", ((10, 0), (10, 2))))
    assert "sight" in duel({"flies": True}, {}, [across("building", 7)], gap=5).why_not(charge(5))


@pytest.mark.parametrize(("x", "attack"), [(17, 5), (17.01, 4)])
def test_the_best_aura_of_another_friend_counts(x, attack):
    friends = [{"aura": {"radius": 6, "attack": 2}, "at": [x, 5]}, {"aura": {"radius": 6, "attack": 1}, "at": [8, 5]}]
    boast = {"aura": {"radius": 99, "attack": 5}}
    assert shot(boast, boast, reds=friends).attack == attack


def test_an_aura_arms_neither_the_unarmed_nor_supporters():
    banner = {"aura": {"radius": 9, "attack": 2, "melee": 2}}
    assert "no attack dice" in duel({"attack": 0}, reds=[banner | {"at": [5, 5]}]).why_not(SHOOT)
    table = duel(gap=0, reds=[banner | {"at": [5, 5]}, {"melee": 1, "at": [11, 6]}], blues=[banner | {"at": [5, 9]}])
    assert only("bout", table.push(FIGHT)).melee == (3 + 2 + 1, 0)


@pytest.mark.parametrize(("aura", "rank", "passed"), [(1, 5, False), (2, 4, True), (12, 0, True)])
def test_an_aura_steadies_a_fear_test(aura, rank, passed):
    table = duel({"attack": 1}, {"wounds": 2, "fear": 5}, gap=3, blues=[{"aura": {"radius": 99, "fear": aura}}])
    table.push(SHOOT, [4, 4])
    stand(table, "Blue.A")
    test = only("fear-test", table.push(Action("Blue.B", "advance"), [2, 2]))
    assert (test.rank, test.passed, table.position.units["Blue.A"].fear) == (rank, passed, 6)


@pytest.mark.parametrize(("gap", "allowed"), [(6, True), (6.01, False)])
def test_a_hidden_unit_is_safe_beyond_six_inches(gap, allowed):
    table = duel({}, {"hidden": True}, gap=gap)
    assert [table.why_not(action) is None for action in (SHOOT, charge(gap))] == [allowed] * 2
    assert table.why_not(Action("Red.A", "advance", ((10, 6),), "Blue.A")) is None


@pytest.mark.parametrize(
    ("action", "revealed"),
    [
        (Action("Red.A", "advance", ((10, 1),)), []),
        (Action("Red.A", "run", ((10, 4),)), ["Red.A"]),
        (SHOOT, ["Red.A"]),
        (charge(5), ["Blue.A", "Red.A"]),
    ],
)
def test_what_gives_a_hidden_unit_away(action, revealed):
    events = duel({"hidden": True}, {"hidden": True}, gap=5).push(action)
    assert sorted(event.unit for event in events if event.type == "reveal") == revealed


@pytest.mark.parametrize(
    ("terrain", "cover"),
    [
        ([across("hill", 12)], None),
        ([HILL, across("hill", 12)], 0),
        ([HILL, across("wood", 12)], None),
        ([HILL, HILL | {"height": 2}, across("wood", 12)], 0),
        ([HILL, across("building", 12, height=1)], 0),
        ([HILL, across("wall", 22.99)], 0),
        ([HILL, across("wall", 23)], 2),
        ([HILL, across("wall", 12, height=2)], 2),
        ([FAR_HILL, across("rocks", 12)], 1),
        ([FAR_HILL, across("wall", 23)], 3),
        ([HILL, FAR_HILL], 0),
        ([across("hill", 0, 30, height=2), across("building", 12)], None),  # it stands on the hill
        ([across("hill", 0, 30), across("wall", 12)], 2),
        ([across("hill", 0, 30), HILL | {"height": 3}, across("building", 12)], 0),
        ([across("hill", 0, 30), HILL | {"height": 2}, across("building", 12)], None),
        ([across("hill", 0, 12), across("rocks", 12)], 0),  # it only touches the hill
        ([across("hill", 0, 12.1), across("rocks", 12)], None),
        ([HILL, {"kind": "hill", "circle": [3, 12, 3]}, across("rocks", 12)], 0),  # its high part is off to one side
        ([HILL, {"kind": "hill", "circle": [3, 23, 3]}, across("wall", 23)], 2),
        (
            [HILL, *({"kind": "hill", "circle": [x, 12, 1]} for x in (3, 10)), across("wall", 12)],
            2,
        ),
        ([HILL, FAR_HILL | {"height": 4}], 1),
        ([{"kind": "wall", "line": [[5, 10], [15, 12], [5, 14], [15, 16]]}], 2),
        ([{"kind": "wall", "line": [[10.1, 12], [15, 12]], "thickness": 1}], 0),
        ([{"kind": "building", "line": [[5, 12], [15, 12]]}], None),
    ],
)
def test_heights_and_lines(terrain, cover):
    if cover is None:
        assert duel(terrain=terrain).why_not(SHOOT) == "the target is out of sight"
    else:
        assert shot(terrain=terrain).defence.cover == cover


@pytest.mark.parametrize(("terrain", "cover"), [([FAR_HILL], 1), ([FAR_HILL, across("wall", 23)], 2)])
def test_high_ground_is_one_more_cover_to_take_the_best_of(terrain, cover):
    assert shot(terrain=terrain, rules={"cover": "best"}).defence.cover == cover
