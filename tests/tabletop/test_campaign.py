"""A campaign in the window, through posted mouse and key events."""

import pygame
import pytest
from driver import my_turn

from skirmish import load_replay
from skirmish.campaign.jobs import cards
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.campaign.dice import RolledDice


def asked(hand):
    """The title of the form that waits, once any dice have landed."""
    hand.until(lambda: not hand.screen.runner.busy, 0.01)
    hand.window.frame(1)
    hand.window.frame(1)
    return getattr(hand.screen.runner.form, "title", None)


def fill(hand, **given):
    for name, text in given.items():
        asked(hand)
        hand.enter(name, text)
    asked(hand)


def answer(hand, **given):
    """Give these answers on the first form, and take what is offered on all of them."""
    fill(hand, **given)
    while asked(hand) not in (None, "Fight it"):
        hand.key("return")


def draw_up(hand, foes):
    hand.press("My own scene")
    asked(hand)
    hand.press("Trivial")
    answer(hand)
    hand.press("Battle")
    answer(hand, foes=foes, activity="elimination")


def go_to_the_table(hand, way):
    hand.press(way) if way else hand.key("return")
    hand.until(lambda: isinstance(hand.screen, BattleScreen), 0.01)


def leave_and_return(hand):
    hand.press("Home", "Campaigns", "Continue")
    return asked(hand)


@pytest.fixture
def hand(home, monkeypatch):
    monkeypatch.setattr("skirmish.tabletop.screens.campaign.runner.settle_seed", lambda seed: seed or 11)
    home.press("Campaigns", "Begin a campaign")
    asked(home)
    return home


@pytest.mark.parametrize("fights", [False, True])
def test_five_clicks_from_home_reach_a_roll_or_a_battle(hand, fights):
    hand.press("Begin")
    asked(hand)
    runner, words = hand.screen.runner, hand.words()
    assert all(cards.if_left(runner.state, job) in words for job in runner.jobs)
    hand.press(f"Take job {[job.way == 'battle' for job in runner.jobs].index(fights) + 1}")
    asked(hand)
    if fights:
        go_to_the_table(hand, "Play")
        assert hand.screen.game.players == ("Warband",)
    else:
        hand.press("Roll")
        asked(hand)
        assert runner.state.scene.rolls == 1 and any(isinstance(each, RolledDice) for each in runner.lines)


def test_the_warband_screen_renames_and_leaves_behind(hand):
    answer(hand)
    runner = hand.screen.runner
    hand.press("Warband", "Soldier 2")
    hand.enter("Name", "Wren")
    hand.until(lambda: not runner.busy, 0.01)
    hand.press("Leave behind")
    hand.until(lambda: not runner.busy, 0.01)
    troop = runner.state.warband[1]
    assert troop.unit.names[0] == "Wren" and 0 not in troop.going and "Wren stays behind" in hand.words()
    hand.press("Undo")
    hand.until(lambda: not runner.busy, 0.01)
    assert 0 in runner.state.warband[1].going


def test_from_new_to_a_concluded_thread_by_two_battles(hand, tmp_path):
    campaign = hand.screen
    answer(hand, setting="Fantasy")
    draw_up(hand, "two drunk gaolers")
    go_to_the_table(hand, "Play")
    assert "Drunk gaoler 2" in hand.words()
    hand.press("Begin")
    my_turn(hand).press("Menu", "Concede", "Concede")
    hand.until(lambda: "Enemy wins" in hand.words())
    hand.press("Campaign")
    answer(hand)
    assert hand.screen is campaign and "The scene ends: failure" in hand.words()
    draw_up(hand, "a troll")
    go_to_the_table(hand, "Watch")
    hand.key("end")
    hand.press("Campaign")
    answer(hand)
    hand.enter("Oracle", "Is it over?")
    answer(hand)
    hand.press("Track 2", "Roll its outcome now")
    answer(hand)
    assert campaign.runner.state.tracks[1].ending and "is concluded" in hand.words()
    hand.press("Save journal…")
    hand.name_file("saga.md")
    asked(hand)
    journal = (tmp_path / "saga.md").read_text()
    assert journal.count("![The battle") == 2 and "The enemy: Troll" in journal and "Is it over?" in journal
    leave_and_return(hand)
    assert hand.screen is not campaign and "Previously" in hand.words()


def test_answers_outlive_the_screen_in_the_founding_and_in_a_scene(hand):
    fill(hand, hero="Wren")
    assert leave_and_return(hand) == "A new campaign"
    answer(hand)
    assert hand.screen.runner.state.hero.name == "Wren"
    hand.press("My own scene")
    fill(hand, objective="Find the ferryman", conflict="Fog")
    hand.press("Back")
    assert asked(hand) == leave_and_return(hand) == "A scene of your own"
    answer(hand)
    scene = hand.screen.runner.state.scene
    assert scene.objective == "Find the ferryman" and scene.conflict != "Fog"


def test_two_enters_in_a_frame_send_one_form(hand):
    answer(hand)
    hand.press("My own scene")
    answer(hand)
    hand.press("Check")
    asked(hand)
    for kind in (pygame.KEYDOWN, pygame.KEYUP) * 2:
        pygame.event.post(pygame.Event(kind, key=pygame.K_RETURN, mod=0, unicode=""))
    hand.window.frame(0)
    assert asked(hand) and hand.screen.runner.state.scene.rolls == 1


def test_watching_shows_the_rest_of_a_half_played_game_and_undo_brings_it_back(hand):
    answer(hand)
    draw_up(hand, "a troll")
    go_to_the_table(hand, None)
    assert hand.screen.game.players, "one Enter too many must not skip the battle"
    hand.press("Begin")
    for _ in range(2):
        my_turn(hand).key("tab")
        hand.key("return")
    half, file = my_turn(hand).screen.game.events, hand.screen.game.autosave.path
    hand.press("Campaign")
    assert asked(hand) == "Fight it"
    go_to_the_table(hand, "Watch")
    screen = hand.screen
    hand.until(lambda: screen.game.position.result, 0)
    assert screen.game.events[: len(half)] == half and 0 < screen.playback.time < screen.timeline.length
    hand.press("Campaign")
    answer(hand)
    assert load_replay(file).events == half and "autosave" not in hand.window.farewell
    while not hand.screen.runner.state.scene:
        hand.press("Undo")
        asked(hand)
    hand.press("Battle")
    asked(hand)
    go_to_the_table(hand, "Play")
    assert hand.screen.game.events == half
