"""The editor, and reloading, through posted mouse and key events."""

import random

import pygame
import pytest
from driver import Driver

from skirmish import Replay, ScenarioError, load, simulate
from skirmish.scenario.files.starter import starter_text
from skirmish.tabletop.file_watcher import ScenarioReloader
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.editor import handles, live_estimate
from skirmish.tabletop.screens.editor.draft import open_draft
from skirmish.tabletop.screens.editor.screen import Editor


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(live_estimate, "BATTLES", 300)
    (tmp_path / "a.toml").write_text(starter_text())
    return tmp_path / "a.toml"


@pytest.fixture
def hand(path):
    return Driver(lambda window: Editor(window, open_draft(str(path))))


def enter(hand, key, text):
    hand.press(key)
    hand.type(text)
    hand.key("return")


def problems(hand):
    hand.until(lambda: hand.screen.estimate.faults is not None, 0)
    return " ".join(fault.message for fault in hand.screen.estimate.faults)


def on_disk(hand, path, old, new):
    path.write_text(path.read_text().replace(old, new) + "\n")
    hand.window.frame(1)


def test_drag_resize_turn_undo_and_save(hand, path):
    hand.drag((26, 11), (27.1, 13.4))
    assert hand.screen.draft.scenario.terrain[1].rect == (25, 12.5, 5, 4)
    hand.drag((30, 16.5), (32.1, 17.4))
    grip = handles.handles(hand.screen.draft.scenario.terrain[1], hand.screen.layout.stalk)["turn"]
    hand.drag(grip, (20, 15))
    hand.click((9, 12))
    hand.key("delete")
    hand.key("z")
    hand.key("s")
    assert path.read_text() == starter_text().replace(
        "[24, 10, 5, 4]  # x, y, width, depth", "[25, 12.5, 7, 5]  # x, y, width, depth\nangle = 90"
    )


def test_adding_and_changing_stats_moves_the_win_shares(hand, path):
    def live():
        hand.until(lambda: hand.screen.estimate.study.complete, 0)
        return hand.screen.estimate.study.result.wins

    before = live()
    hand.press("Add unit to Red")
    enter(hand, "name", "Snipers")
    hand.press("defence +")
    enter(hand, "agility", "0")
    assert "lower is better" in hand.screen.notice[0]
    hand.key("escape")
    hand.press("Add objective")
    hand.press("Add terrain")
    hand.press("Hedge")
    hand.press("Save")
    saved = load(path)
    assert (saved.forces[0].units[1].name, saved.forces[0].units[1].defence, len(saved.objectives)) == ("Snipers", 3, 2)
    assert before["Red"] < live()["Red"] == simulate(saved, 300, seed=live_estimate.SEED).wins["Red"]


def test_problems_show_as_they_arise(hand, path):
    assert problems(hand) == ""
    hand.key("tab")
    enter(hand, "at", "90, 5")
    assert "off the" in problems(hand)
    hand.key("s")
    assert open_draft(str(path)).scenario == hand.screen.draft.scenario


def test_a_change_on_disk_is_joined_to_unsaved_work(hand, path):
    enter(hand, "rounds", "9")
    on_disk(hand, path, "range = 18", "range = 30  # longer")
    assert (hand.screen.draft.scenario.rounds, hand.screen.draft.scenario.forces[0].units[0].range) == (9, 30)
    on_disk(hand, path, "rounds = 6", "rounds = 2")
    hand.press("Keep mine")
    hand.key("s")
    assert load(path).rounds == 9 and "range = 30  # longer" in path.read_text()


def test_a_broken_file_is_not_saved_over(hand, path):
    enter(hand, "rounds", "9")
    on_disk(hand, path, "[table]", "[table")
    hand.key("s")
    assert "[table\n" in path.read_text() and load(path.with_name("a-edited.toml")).rounds == 9
    with pytest.raises(ScenarioError):
        open_draft(str(path))


def test_closing_asks_about_unsaved_work(hand, path):
    hand.press("rounds +")
    hand.post(pygame.QUIT)
    assert hand.window.open
    hand.press("Save and close")
    assert not hand.window.open and load(path).rounds == 7


@pytest.mark.parametrize("seed", range(3))
def test_any_clicks_can_be_saved_and_undone(hand, path, seed):
    chance, start = random.Random(seed), hand.screen.draft.scenario
    for _ in range(150):
        spots = [spot.name for spot in hand.window.canvas.hotspots if spot.name not in ("", "Watch", "Save")]
        deed = chance.randrange(5)
        if deed < 2:
            hand.press(chance.choice(spots))
        elif deed == 2:
            hand.drag(*((chance.uniform(0, 36), chance.uniform(0, 24)) for _ in range(2)))
        elif deed == 3:
            hand.type(chance.choice(("3", "0", "x", "1, 2", "[[0,0],[1,1],[2,2]]", "Red")))
            hand.key("return")
        else:
            hand.key(chance.choice(("tab", "tab", "c", "r", "delete", "up", "escape")))
    hand.screen.stop()
    draft = hand.screen.draft
    assert draft.save() and open_draft(str(path)).scenario == draft.scenario != start
    while draft.can_undo:
        draft.undo()
    assert draft.scenario == start


def test_watch_reloads_but_never_drops_a_game_in_play(path):
    hand = Driver(lambda window: BattleScreen(window, Game(Replay(load(path), 1, 0, ()))))
    hand.screen.reloader = ScenarioReloader(path, {}, load(path))
    on_disk(hand, path, "rounds = 6", "rounds = x")
    assert "cannot be read" in hand.screen.notice[0]
    on_disk(hand, path, "rounds = x", "rounds = 3")
    assert hand.screen.game.scenario.rounds == 3
    hand.until(lambda: hand.screen.game.events, 0)
    hand.key("t")
    hand.press("Play Red")
    on_disk(hand, path, "rounds = 3", "rounds = 4")
    assert hand.screen.game.scenario.rounds == 3
    hand.key("n")
    assert (hand.screen.game.scenario.rounds, hand.screen.game.players) == (4, ("Red",))
