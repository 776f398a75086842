"""A campaign in the window, through posted mouse and key events."""

import pygame
import pytest
from driver import my_turn

from skirmish import load_replay
from skirmish.tabletop.screens.battle.screen import BattleScreen


def asked(hand):
    hand.until(lambda: not hand.screen.runner.busy, 0.01)
    hand.window.frame(0)
    return getattr(hand.screen.runner.prompt, "text", None)


def answer(hand, **given):
    """Take what is offered, except at the questions that begin with these words, until there are no more."""
    while (question := asked(hand)) and question != "Fight it":
        own = given.get(question.split()[0].strip(":"))
        if own and hand.screen.asking.has_text:
            hand.type(own)
            hand.key("return")
        else:
            hand.press(own) if own else hand.key("return")


def draw_up(hand, foes):
    hand.press("New scene")
    answer(hand, How="Trivial")
    hand.press("Battle")
    answer(hand, Who=foes, Activity="elimination")


def go_to_the_table(hand, way):
    hand.press(way) if way else hand.key("return")
    hand.until(lambda: isinstance(hand.screen, BattleScreen), 0.01)


def leave_and_return(hand):
    hand.press("Home", "Campaigns", "Continue")
    return asked(hand)


@pytest.fixture
def hand(home):
    home.press("Campaigns", "Begin a campaign")
    return home


def test_from_new_to_a_concluded_thread_by_two_battles(hand, tmp_path):
    campaign = hand.screen
    answer(hand, Setting="Fantasy", Progress="static")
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
    assert campaign.runner.state.tracks[1].ending and "ended in" in hand.words()
    hand.press("Save journal…")
    hand.name_file("saga.md")
    asked(hand)
    journal = (tmp_path / "saga.md").read_text()
    assert journal.count("![The battle") == 2 and "The enemy: Troll" in journal and "Is it over?" in journal
    leave_and_return(hand)
    assert hand.screen is not campaign and "Previously" in hand.words()


def test_answers_outlive_the_screen_in_the_founding_and_in_a_scene(hand):
    asked(hand)
    hand.key("return")
    asked(hand)
    hand.type("Wren")
    hand.key("return")
    third = asked(hand)
    hand.type("Half typed")
    assert leave_and_return(hand) == third and hand.screen.asking.typed == "Half typed"
    hand.key("a", pygame.KMOD_LCTRL)
    hand.type("Scout (3), Cook (2), Liar (2)")
    hand.key("return")
    answer(hand)
    assert hand.screen.runner.state.hero.name == "Wren"
    hand.press("New scene")
    asked(hand)
    hand.key("return")
    asked(hand)
    hand.type("Find the ferryman")
    hand.key("return")
    second = asked(hand)
    assert leave_and_return(hand) == second
    answer(hand)
    assert hand.screen.runner.state.scene.objective == "Find the ferryman"


def test_two_enters_in_a_frame_answer_one_question(hand):
    asked(hand)
    for kind in (pygame.KEYDOWN, pygame.KEYUP) * 2:
        pygame.event.post(pygame.Event(kind, key=pygame.K_RETURN, mod=0, unicode=""))
    hand.window.frame(0)
    asked(hand)
    assert len(hand.screen.runner.mark.answers) == 1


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
