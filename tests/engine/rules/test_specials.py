"""Special rules in small scenes, with dice given by hand."""

import pytest
from helpers import battle, only, scenario
from positions import puzzles

from skirmish import Action, Battle, IllegalAction, RollNeeded, simulate
from skirmish.scenario.files.loading import changed

POST = {"move": 0, "at": [40, 30]}
GUN = {"attack": 1, "at": [10, 10]}


def rule(name="Rule", **keys):
    return {"name": name, **{key.rstrip("_"): value for key, value in keys.items()}}


def end_round(played):
    this = played.position.round
    while played.position.round == this and not played.result:
        force, units = played.position.to_act, played.position.units
        name = next(n for n, unit in units.items() if n.startswith(force) and unit.on_table and not unit.acted)
        played.push(Action(name, "advance"))


def wounds(played, name):
    return played.position.units[name].wounds


def test_regenerate_heals_the_living_and_never_past_their_wounds():
    troll = {"miniatures": 2, "wounds": [1, 3], "agility": 1, "specials": ["Regenerate(5)"], "at": [10, 14]}
    played = battle([GUN | {"attack": 2}], [troll])
    played.push(Action("Red.A", "advance", target="Blue.A"), [6, 6, 6, 6])
    assert wounds(played, "Blue.A") == (0, 2)
    end_round(played)
    assert wounds(played, "Blue.A") == (0, 3)


def test_heal_is_an_action_on_a_friend_within_three_inches():
    bleed = {"when": "round start", "do": ["Red.B loses 2 wounds"], "uses": 1}
    played = battle(
        [{"specials": ["Heal(1)"], "at": [10, 10]}, {"wounds": 3, "at": [16, 10]}], [POST], triggers=[bleed]
    )
    assert "cannot pick" in played.why_not(Action("Red.A", "advance", target="Red.B", special="Heal"))
    assert "cannot pick" in played.why_not(Action("Red.A", "advance", target="Red.A", special="Heal"))
    acted = only("special", played.push(Action("Red.A", "advance", ((12, 10),), "Red.B", special="Heal")))
    assert (acted.unit, acted.name, acted.target, wounds(played, "Red.B")) == ("Red.A", "Heal", "Red.B", (2,))


@pytest.mark.parametrize("weapon", [None, "Musket"])
def test_reload_skips_one_round_and_on_a_weapon_spares_the_others(weapon):
    musket = {"weapons": [{"name": "Musket", "attack": 1, "specials": ["Reload"]}]}
    played = battle([GUN | (musket if weapon else {"specials": ["Reload"]})], [POST | {"wounds": 9}])
    shot, allowed = Action("Red.A", "advance", target="Blue.A", weapon=weapon), []
    for _ in range(4):
        if played.position.to_act == "Blue":
            played.push(Action("Blue.A", "advance"))
        allowed.append(played.why_not(shot) is None)
        assert not weapon or played.why_not(Action("Red.A", "advance", target="Blue.A")) is None
        this = played.position.round
        played.push(shot if allowed[-1] else Action("Red.A", "advance"))
        if played.position.round == this:
            end_round(played)
    assert allowed == [True, False, True, False]


def test_a_blast_shoots_every_other_unit_near_the_target_once_for_one_round_of_ammo():
    red = [GUN | {"ammo": 1, "specials": ["Blast(2)"]}, {"wounds": 9, "at": [22.5, 20]}]
    played = battle(red, [{"at": [20, 20]}, {"wounds": 9, "at": [17, 20]}, {"at": [14.5, 20]}])
    shots = [event for event in played.push(Action("Red.A", "advance", target="Blue.A")) if event.type == "shot"]
    assert [shot.target for shot in shots] == ["Blue.A", "Red.B", "Blue.B"]
    assert played.position.units["Red.A"].ammo == ((None, 0),)


def test_one_that_strikes_first_is_not_struck_by_those_that_it_fells():
    played = battle([{"melee": 1, "specials": ["Strikes first"]}], [{"melee": 1, "agility": 1}], deployment="contact")
    bout = only("bout", played.push(Action("Red.A", "fight", target="Blue.A"), [6, 5, 6]))
    assert (bout.hit_pools, played.result.winner) == (((6,), ()), "Red")


def test_real_dice_are_asked_for_by_the_specials_name():
    played = battle([GUN], [{"agility": 1, "specials": ["Rise again(5)"], "at": [10, 14]}])
    with pytest.raises(RollNeeded, match=r"Blue.A needs 1 more dice, for Rise again\(5\)"):
        played.push(Action("Red.A", "advance", target="Blue.A"), [6, 6])
    played.push(Action("Red.A", "advance", target="Blue.A"), [6, 6, 5])
    assert wounds(played, "Blue.A") == (1,) and not played.result


def test_a_free_move_comes_before_anything_else():
    dash = rule(when="after shooting", do=["self moves 3"])
    played = battle([GUN | {"specials": ["Rule"]}], [POST | {"wounds": 9}], specials=[dash])
    played.push(Action("Red.A", "advance", target="Blue.A"))
    assert played.position.mover == "Red.A" and "free move" in played.why_not(Action("Blue.A", "advance"))
    assert 'can move 3"' in played.why_not(Action("Red.A", "move", ((14, 10),)))
    played.push(Action("Red.A", "move", ((13, 10),)))
    assert (played.position.to_act, played.position.mover) == ("Blue", None)


def test_darkness_ground_and_bans():
    water = {"kind": "water", "rect": [0, 12, 48, 2]}
    red = [GUN | {"specials": ["Darkness(12)", "Strider(water)"]}, {"at": [20, 10], "specials": ["Beast"]}]
    played = battle(red, [{"at": [10, 26]}], terrain=[water], objectives=[{"at": [20, 10]}], rounds=1)
    assert 'see only 12"' in played.why_not(Action("Red.A", "advance", target="Blue.A"))
    assert "deep" in played.why_not(Action("Red.B", "advance", ((20, 15),)))
    played.push(Action("Red.A", "advance", ((10, 15),), "Blue.A"), [1, 1])
    end_round(played)
    assert played.position.points["Red"] == 0


def test_a_whole_edge_is_an_exit_from_its_round_on():
    edge = {"name": "Home", "kind": "exit", "force": "Red", "zone": [0, 0, 48, 1], "from_round": 2}
    played = battle([{"at": [45, 1.5]}, {"at": [3, 1.6]}], [POST], objectives=[edge])
    assert played.why_not(Action("Red.A", "advance", exit="Home"))
    end_round(played)
    if played.position.to_act == "Blue":
        played.step()
    assert [played.why_not(Action(name, "advance", exit="Home")) is None for name in ("Red.A", "Red.B")] == [
        True,
        False,
    ]


def test_triggers_call_reserves_count_and_decide():
    triggers = [
        {"when": "round end", "do": ["Alarm +1"]},
        {"when": "round start", "if": ["Alarm 2+"], "do": ["Blue.B arrives", "Red scores 2"], "uses": 1},
        {"when": "round end", "if": ["Alarm 4+"], "do": ["Blue wins"]},
    ]
    played = battle([{"move": 0, "at": [5, 5]}], [POST, {"move": 0, "arrives": "called"}], triggers=triggers)
    end = played.finish()
    assert (only("arrival", played.events).round, played.position.points["Red"]) == (3, 2)
    assert (end.winner, end.ending, end.round) == ("Blue", "mission", 4)


@pytest.mark.parametrize(
    "tables",
    [
        [rule(when="wounded", do=["shoot other", "self heals 99 wounds"])],
        [rule(when="destroyed", do=["self revives 1", "units lose 99 wounds"])],
        [rule(when="after shooting", do=["shoot enemies"]), rule(when="shot at", do=["shoot other"])],
        [rule(when="moved", do=["self moves 3"]), rule(when="enemy moved", do=["self moves 3"])],
        [rule(when="round start", do=["summon A"] * 8), rule(when="destroyed", do=["summon A"])],
    ],
)
def test_specials_that_set_each_other_off_stop(tables):
    mob = [{"count": 6, "attack": 9, "wounds": 20, "agility": 6, "specials": ["Rule"]}]
    played = Battle(changed(scenario(mob, mob, specials=tables, rounds=3), {"*.commander": "random"}), 1)
    assert played.finish().round <= 3
    assert sum(event.type == "arrival" for event in played.events) <= 2 * 16


def test_what_happens_as_round_one_opens_follows_a_players_deployment():
    mire = {"kind": "marsh", "rect": [0, 0, 10, 6], "specials": ["Rule"]}
    played = battle(
        [{"wounds": 3}], [POST], terrain=[mire], specials=[rule(when="round start", do=["self loses 1 wound"])]
    )
    for x, left in ((5, 2), (30, 3), (6, 2)):
        played.deploy("Red.A", (x, 3))
        assert wounds(played, "Red.A") == (left,)
    with pytest.raises(IllegalAction):
        played.deploy("Red.A", (30, 30))
    assert wounds(played, "Red.A") == (2,)


def test_the_stock_veteran_uses_and_avoids_specials_that_it_was_never_taught():
    found = puzzles("special_positions.toml")
    scores = {name: simulate(each.scenario, 60, seed=1, workers=1).score.value for name, each in found.items()}
    assert len(scores) >= 30 and sum(score >= 0.75 for score in scores.values()) >= 0.8 * len(scores)
