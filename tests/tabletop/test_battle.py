"""Watching and playing, through posted mouse and key events."""

import math

import pygame
import pytest
from driver import Driver, at, duel, my_turn, opened
from PIL import Image

from skirmish import Battle, Replay, load, load_replay
from skirmish.tabletop.screens.home.screen import HomeScreen


def shoot(hand):
    hand.click(at(hand, "Red.A"))
    hand.click(at(hand, "Blue.A"))
    return my_turn(hand).screen.game.events


def test_move_move_undo_undo_shoot_save_and_reload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hand = duel(tmp_path / "auto.json")
    hand.click((10, 5))
    hand.click((12, 7))
    hand.click((14, 7))
    assert len(hand.screen.player.orders.draft.action.path) == 2
    hand.key("z")
    hand.press("Undo")
    hand.click((10, 25))
    game = my_turn(hand).screen.game
    assert game.events == shoot(duel()) and at(hand, "Red.A") == (10, 5)
    hand.key("s")
    for path in (tmp_path / "auto.json", next(tmp_path.glob("skirmish-7-0*.json"))):
        again = my_turn(opened(load_replay(path)))
        assert (again.screen.game.replay, again.screen.game.position) == (game.replay, game.position)
    resumed, straight_on = shoot(again), duel()
    assert shoot(straight_on) != resumed == shoot(straight_on)


def test_undoing_and_repeating_gives_the_same_dice():
    hand = duel()
    before, after = hand.screen.game.events, shoot(hand)
    hand.key("z")
    assert my_turn(hand).screen.game.events == before
    hand.key("y")
    assert my_turn(hand).screen.game.events == after
    hand.key("z")
    assert shoot(my_turn(hand)) == after


def test_previews_and_overlays_never_change_the_dice():
    hand = duel()
    hand.click((10, 5))
    for place in ((12, 9), (22, 7), (40, 30), (10, 25)):
        hand.point(hand.pixel(place))
    assert hand.screen.player.preview(hand.pixel((10, 25)), False).charts
    for key in ("v", "c", "c", "h", "escape", "page up", "0"):
        hand.key(key)
    hand.window.frame(1)
    hand.drag((2, 2), (30, 30))
    assert math.dist(*hand.screen.ruler) == pytest.approx(28 * math.sqrt(2), abs=0.1)
    assert shoot(hand) == shoot(duel())


def test_an_illegal_click_says_why():
    hand = duel()
    hand.click((10, 25))
    assert not hand.screen.notice[0] and "yet to act" in hand.words()  # looking at an enemy is no mistake
    hand.click((10, 5))
    hand.click((40, 30))
    assert hand.screen.notice[0] and not hand.screen.player.orders.draft.action.path


def test_a_whole_game_hot_seat(tmp_path):
    hand = duel(tmp_path / "game.json", ("Red", "Blue"))
    while not hand.screen.game.position.result:
        enemy = "Blue.A" if hand.screen.game.position.to_act == "Red" else "Red.A"
        hand.key("tab")
        hand.click(at(hand, enemy))
        my_turn(hand)
    assert hand.screen.dialog == "result" and load_replay(tmp_path / "game.json").position.result.ending == "wipe-out"
    hand.press("Rematch")
    assert my_turn(hand).screen.game.number == 1 and not hand.screen.game.position.result


def test_the_player_sets_who_rolls_first():
    hand = duel()
    hand.click((10, 5))
    hand.press("3rd: 2")
    hand.key("escape")
    hits = []
    while not hits:
        hits = [event for event in shoot(hand) if event.type == "shot" and event.target == "Red.A" and event.allocation]
    assert hits[0].allocation[0].miniature == 2


def test_real_dice_are_typed_in():
    hand = duel(players=("Red", "Blue"))
    hand.key("d")
    hand.click((10, 5))
    hand.click((10, 25))
    for roll in ("111116", "123", "66"):
        assert hand.screen.game.awaited.roll.count == len(roll)
        words = hand.words()
        assert ("Attack: 6 dice" in words, "is a hit: 6" in words) == (roll != "111116", roll == "66")
        assert "safe" not in words and "1 left" not in words
        for face in (*roll, "return"):
            hand.key(face)
    shot = next(event for event in hand.screen.game.events if event.type == "shot")
    assert (shot.hit_pool, hand.screen.game.position.units["Blue.A"].wounds) == ((6,), (1, 2, 2))


def test_typed_dice_stand_when_the_computer_rolls_the_rest():
    hand = duel(players=("Red", "Blue"))
    hand.key("d")
    hand.click((10, 5))
    hand.click((10, 25))
    for face in (*"111116", "return", *"123", "return"):
        hand.key(face)
    hand.press("Roll for me")
    game = hand.screen.game
    assert next(event for event in game.events if event.type == "shot").hit_pool == (6,)
    assert not game.real_dice and game.awaited is None


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (700, 900)])
def test_a_watched_battle_is_the_one_that_run_plays_and_can_be_taken_over(size):
    battle = Battle(load("crossroads"), 3, 2)
    battle.finish()
    hand = opened(Replay(battle.scenario, 3, 2, ()), size=size)
    hand.until(lambda: hand.screen.moment.position.result, 3)
    assert hand.screen.game.events == battle.events
    hand.press("Close")
    hand.press("Timeline")
    middle = hand.screen.moment.position
    assert 1 < middle.round < battle.position.round
    hand.key("t")
    hand.press("Play both, hot-seat")
    kept = my_turn(hand).screen.game.events
    assert kept == battle.events[: len(kept)] and hand.screen.game.position.round == middle.round


def test_the_picker_opens_a_battle_and_comes_back():
    hand = Driver(HomeScreen)
    for label in ("Battles", "Next", "Play", "Blue", "Marshal", "Start"):
        hand.press(label)
    assert (hand.screen.game.players, hand.screen.game.scenario.forces[0].commander) == (("Blue",), "marshal")
    hand.press("Begin")
    hand.press("Home")
    hand.post(pygame.DROPFILE, file="missing.toml")
    assert "no such file" in hand.words()


def test_export(cli, tmp_path):
    for name in ("a.png", "a.gif"):
        assert cli("watch", "benchmark", "--seed", 1, "--set", "rounds=1", "--export", name).code == 0
    assert Image.open(tmp_path / "a.png").size == (1600, 900) and Image.open(tmp_path / "a.gif").n_frames > 20


def test_a_player_places_their_own_units(tmp_path):
    replay = Replay(load("plunder", {"first": "Reavers"}), 1, 0, (), ("Delvers",))
    hand = opened(replay, tmp_path / "a.json", placing=True)
    suggested = at(hand, "Delvers.Knight")
    hand.drag(suggested, (18, 12))
    assert at(hand, "Delvers.Knight") == suggested and "within the ground" in hand.words()
    hand.drag(suggested, (7, 1))
    hand.drag(at(hand, "Reavers.Ogre"), (7, 35))
    assert at(hand, "Delvers.Knight") == pytest.approx((7, 1), abs=0.1) and not hand.screen.game.position.activations
    assert at(hand, "Reavers.Ogre") == Battle(replay.scenario, 1).position.units["Reavers.Ogre"].at
    hand.key("return")
    assert my_turn(hand).screen.game.position.activations == 1
    assert load_replay(tmp_path / "a.json").position.units["Delvers.Knight"].at == at(hand, "Delvers.Knight")
