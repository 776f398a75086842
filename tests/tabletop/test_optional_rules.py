"""The optional rules in the window and in the narration."""

import random

import pygame
import pytest
from driver import at, my_turn, opened
from helpers import CASES, battle, only, scenario
from PIL import Image

from skirmish import Action, Battle, Replay, load, load_replay
from skirmish.battle.losses import count_losses
from skirmish.battle.story.dice import DiceTeller
from skirmish.battle.story.lines import tell
from skirmish.engine.data import events as e
from skirmish.odds.shots import expected_landed
from skirmish.scenario.files.pictures import located
from skirmish.tabletop.art import sprites

SHOW = CASES / "on-show.toml"


def hot_seat(save=None, **changes):
    return my_turn(opened(Replay(load(SHOW, changes), 1, 0, (), ("Red", "Blue")), save))


def pointing(hand, unit):
    hand.point(hand.pixel(at(hand, unit)))
    return hand.words()


def roll(hand, *rolls):
    for faces in rolls:
        for key in (*faces, "return"):
            hand.key(key)
    if not hand.screen.game.awaited:
        my_turn(hand)


def stand_still(hand):
    hand.key("tab")
    hand.key("return")
    if not hand.screen.game.awaited:
        my_turn(hand)


def told(played):
    dice = [line for event in played.events for line in DiceTeller(played.scenario).tell(event)]
    return "\n".join([*(line.text for line in tell(played.scenario, played.events)), *dice])


def test_pointing_picks_the_best_legal_weapon_and_the_player_can_pick_another():
    hand = hot_seat(**{"Blue.Scouts.hidden": False, "Red.Rifles.attack": 4})
    hand.click(at(hand, "Red.Rifles"))
    assert "Attack: 9 dice + 1 aura against" in pointing(hand, "Blue.Scouts")
    assert "1 high ground" in hand.words()
    assert "Rocket: 4 dice + 1 aura" in pointing(hand, "Blue.Tank")
    assert "Their armour cancels 1s. Each hit costs them 3 wounds." in hand.words()
    hand.key("w")
    assert "Their armour cancels 3s and lower." in hand.words()
    hand.press("Mortar")
    hand.click((19, 8.5))
    assert "Cannot attack Tank" in pointing(hand, "Blue.Tank")
    hand.press("Rocket (2)")
    hand.click(at(hand, "Blue.Tank"))
    assert only("shot", my_turn(hand).screen.game.events).weapon == "Rocket"
    assert "1 of 2 shots left" in pointing(hand, "Red.Rifles")


def test_a_unit_whose_only_gun_is_an_extra_weapon_shoots():
    bow = {"melee": 3, "weapons": [{"name": "Bow", "attack": 2}], "at": [10, 5]}
    hand = my_turn(opened(Replay(scenario([bow], [{"melee": 1, "at": [10, 12]}]), 1, 0, (), ("Red", "Blue"))))
    hand.click((10, 5))
    hand.click((10, 12))
    assert only("shot", hand.screen.game.events).weapon == "Bow"


def test_the_tray_shows_armour_and_the_sums(monkeypatch):
    hand, shields = hot_seat(), []
    monkeypatch.setattr(sprites, "armoured_die", lambda face, size: shields.append(face) or pygame.Surface((1, 1)))
    hand.key("d")
    hand.click(at(hand, "Red.Rifles"))
    hand.click(at(hand, "Blue.Tank"))
    roll(hand, "11256", "5555", "63")
    assert set(shields) == {1} and hand.screen.game.position.units["Blue.Tank"].wounds == (3,)
    for words in ("Rocket: 4 dice + 1 aura", "3 armour - 2 pierce cancels 1s", "Each hit costs 3 wounds"):
        assert words in hand.words()
    assert "[1] [1] 2 (5) 6   from 4 dice + 1 aura" in told(hand.screen.game)
    expected = count_losses(hand.screen.game.scenario, hand.screen.game.events)[0].expected_hits
    assert expected == pytest.approx(expected_landed(5, 4, 2) * 5 / 6)


def test_a_pass_is_offered_only_when_in_hand_and_can_be_undone(tmp_path):
    hand = hot_seat(tmp_path / "game.json")
    before = hand.screen.game.events
    assert "1 pass" in hand.words()
    hand.press("Pass (1)")
    assert my_turn(hand).screen.game.position.to_act == "Blue" and "Pass (" not in hand.words()
    passed = hand.screen.game.events
    hand.key("p")
    assert hand.screen.game.events == passed == load_replay(tmp_path / "game.json").events and hand.screen.notice[0]
    hand.key("z")
    assert my_turn(hand).screen.game.events == before
    hand.key("p")
    assert my_turn(hand).screen.game.events == passed
    hand.key("left")
    assert hand.screen.moment.position.passes == {"Red": 1}


def test_reserves_wait_on_the_shelf_and_arrive_on_real_dice():
    hand = hot_seat()
    assert "round 2 on 7+ 2 × Militia" in hand.words() and "round 2 Lancers" in hand.words()
    hand.point((150, 630))
    assert "+2 on a charge" in hand.words()
    assert [force.wounds_lost for force in count_losses(hand.screen.game.scenario, hand.screen.game.events)] == [0, 0]
    hand.key("d")
    for _ in range(5):
        stand_still(hand)
    assert "Roll 2 dice for arrival" in hand.words()
    roll(hand, "34", "33")
    assert "round 2 on 7+ Militia 2" in hand.words() and "6: not this round" in hand.words()
    story = told(hand.screen.game)
    assert "Arrival roll: 3 + 4 = 7, needing 7" in story and "Militia 1 arrives" in story and "Lancers arrive" in story


def test_loot_and_hiding_show_on_the_table():
    hand = hot_seat()
    assert "Gold (3 pts)" in hand.words() and "Scouts, hidden" in hand.words()
    hand.click(at(hand, "Red.Rifles"))
    hand.click((20, 8))
    hand.key("return")
    assert "Rifles, with Gold" in my_turn(hand).words() and "Gold (3 pts)" not in hand.words()
    hand.click(at(hand, "Blue.Scouts"))
    hand.click(at(hand, "Red.Captain"))
    assert "Scouts, hidden" not in my_turn(hand).words() and "Scouts come out of hiding" in told(hand.screen.game)
    hand.key("home")
    assert "Gold (3 pts)" in hand.words()


def test_a_charge_is_previewed_and_told_with_every_bonus():
    knight = {"melee": 2, "charge": 2, "armour": 2, "damage": 2, "at": [10, 5]}
    banner = {"aura": {"radius": 12, "melee": 1}, "at": [14, 5]}
    played = battle([knight, banner], [{"melee": 2, "wounds": 3, "at": [10, 10]}])
    hand = my_turn(opened(Replay(played.scenario, 1, 0, (), ("Red",))))
    hand.click((10, 5))
    assert "You roll 2 dice + 2 charge + 1 aura against 2 dice" in pointing(hand, "Blue.A")
    played.push(Action("Red.A", "charge", ((10, 8.95),), "Blue.A"), [2, 4, 4, 5, 6, 1, 2, 6, 3])
    for words in ("(2) 4 4 5 6   from 2 dice + 2 charge + 1 aura", "[1] [2]", "costs 2 wounds", "1 hit, 1 wound left"):
        assert words in told(played)


def test_support_by_the_usual_rule_is_not_spelled_out_in_text():
    bout = e.Bout(1, "Red.A", "Blue.A", False, (3, 0), ((1, 1, 1), ()), ((), ()), ((), ()), support=(1, 0))
    for support, ending in (("full", "1 1 1"), ("one", "from 2 dice + 1 support")):
        assert DiceTeller(scenario([{}], [{}], rules={"support": support})).tell(bout)[1].endswith(ending)


def test_bounties_drops_pierce_and_breaking_are_told():
    table = scenario([{"attack": 1}], [{"defence": 3}])
    shot = e.Shot(1, "Red.A", "Blue.A", 7, 1, e.Defence(2, 1, 3), (), (), (), (), (), None, 0, 1, 2, (0, 1), 1)
    events = {
        shot: "from 3 defence - 2 pierce + 1 aura + 1 range + 2 cover + 1 high ground",
        e.Score(1, "Red", None, 2, 2, "Blue.A"): "Red scores 2 for the bounty",
        e.Drop(1, "Blue.A", "Gold"): "Blue's A drops the Gold",
        e.FearTest(1, "Blue.A", (2, 3), 5, True, 2): "needing 5 (7 - 2 aura)",
        e.End(1, "Red", "broken", False): "Red wins as the other force has broken",
    }
    for event, words in events.items():
        assert words in "".join([tell(table, [event])[0].text, *DiceTeller(table).tell(event)])


@pytest.mark.parametrize("seed", range(3))
def test_every_event_of_a_battle_can_be_drawn(seed):
    played = Battle(load(SHOW), seed)
    played.finish()
    hand = opened(Replay(played.scenario, seed, 0, played.events))
    for beat in hand.screen.timeline.beats:
        hand.screen.playback.seek(beat.end - 0.01)
        hand.window.frame(0)
    hand.key("end")
    assert hand.screen.moment.position == played.position and "Wounds lost" in hand.words()


def test_a_battle_that_is_over_before_anyone_acts(cli, tmp_path):
    late = {"attack": 1, "arrives": 2, "arrives_on": 12}
    played = battle([late], [late], rounds=2)
    assert played.result and not played.position.activations
    hand = my_turn(opened(Replay(played.scenario, 1, 0, (), ("Red",))))
    assert "A draw" in hand.words()
    Replay(played.scenario, 1, 0, played.events).save(tmp_path / "over.json")
    for name in ("a.png", "a.gif"):
        assert cli("watch", "over.json", "--export", name, "--moment", "best").code == 0


def test_mats_figures_and_pictures(tmp_path):
    Image.new("RGB", (40, 30), (200, 0, 200)).save(tmp_path / "pink.png")
    (tmp_path / "bad.png").write_bytes((tmp_path / "pink.png").read_bytes()[:50])

    def looks(table, unit):
        plain = scenario([{"attack": 1, "base": 4, "at": [10, 10]} | unit], [{}], table=table)
        hand = opened(Replay(located(plain, tmp_path / "a.toml"), 1, 0, (), ("Red",)))
        figure = hand.window.canvas.surface.subsurface(pygame.Rect(0, 0, 36, 36).move_to(center=hand.pixel((10, 10))))
        return hand.colour((33, 15)), hand.colour((10, 10)), pygame.image.tobytes(figure, "RGB")

    usual = looks({}, {})
    assert looks({"mat": "lava", "image": "bad.png"}, {"figure": "unicorn", "image": "gone.png"}) == usual
    chosen = looks({"mat": "Snow"}, {"figure": "swordsman"})
    assert min(chosen[0]) > 150 and chosen[2] != looks({"mat": "snow"}, {})[2]
    for colour in looks({"image": "pink.png"}, {"image": "pink.png"})[:2]:
        assert colour == pytest.approx((200, 0, 200), abs=6)


def test_export_finds_pictures_from_the_scenario_s_folder(cli, tmp_path):
    (tmp_path / "own").mkdir()
    Image.new("RGB", (8, 8), (200, 0, 200)).save(tmp_path / "own" / "pink.png")
    (tmp_path / "own" / "a.toml").write_text(SHOW.read_text().replace("[table]", '[table]\nimage = "pink.png"'))
    assert cli("watch", "own/a.toml", "--seed", 1, "--export", "a.png", "--moment", "start").code == 0
    assert Image.open(tmp_path / "a.png").getpixel((1000, 620)) == pytest.approx((200, 0, 200), abs=6)


@pytest.mark.parametrize("seed", range(2))
def test_any_clicks_leave_a_game_that_reloads(tmp_path, seed):
    hand, chance = hot_seat(tmp_path / "game.json"), random.Random(seed)
    for _ in range(200):
        units = [state.at for state in hand.screen.game.position.units.values() if state.on_table]
        if hand.screen.game.position.result:
            break
        if (deed := chance.randrange(6)) < 2:
            hand.click(chance.choice(units))
        elif deed == 2:
            hand.click(tuple(part + chance.uniform(-5, 5) for part in chance.choice(units)))
        else:
            hand.key(chance.choice(("tab", "tab", "tab", "return", "return", "w", "w", "p", "c", "v", "z", "y")))
        my_turn(hand)
    game = hand.screen.game
    assert game.position.activations > 3 and load_replay(tmp_path / "game.json").position == game.position
