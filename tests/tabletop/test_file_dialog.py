"""The file dialog, and the window's size."""

import pygame
import pytest
from driver import Driver

from skirmish.tabletop.screens.home.screen import HomeScreen
from skirmish.tabletop.settings import remember
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.window import first_size


@pytest.fixture
def hand(home, tmp_path, monkeypatch):
    (folder := tmp_path / "mine").mkdir()
    for name in (".git", "sub"):
        (folder / name).mkdir()
    for name in ("b10.toml", "B2.toml", "notes.txt", "sub/deep.toml"):
        (folder / name).touch()
    monkeypatch.setattr(FileDialog, "folder", folder)
    home.chosen = []
    home.window.modal = FileDialog("Open", [".toml"], home.chosen.append)
    home.window.frame(0)
    return home


def test_it_lists_as_people_sort_and_the_arrows_choose(hand):
    assert [label.rstrip("/\\") for label in hand.window.modal.rows.labels] == ["sub", "B2.toml", "b10.toml"]
    for key in ("down", "down", "return"):
        hand.key(key)
    assert [path.name for path in hand.chosen] == ["B2.toml"]


def test_a_whole_path_can_be_typed_even_after_up(hand, tmp_path):
    hand.press("Up")
    hand.type(f'"{tmp_path / "mine/sub/deep.toml"}"')
    hand.key("return")
    assert hand.chosen == [tmp_path / "mine/sub/deep.toml"]


def test_a_wrong_name_is_explained_in_the_box(hand):
    hand.name_file("nothing.toml")
    assert not hand.chosen and hand.window.modal.trouble in hand.words() and "no such file" in hand.words()


def test_the_window_keeps_its_size_if_that_still_fits():
    assert first_size((3840, 2160)) == (3264, 1836)
    hand = Driver(HomeScreen)
    pygame.display.set_mode((1000, 640), pygame.RESIZABLE)
    pygame.event.post(pygame.Event(pygame.QUIT))
    hand.window.run()
    assert first_size((1920, 1080)) == (1000, 640) and first_size((960, 540)) == (960, 540)
    remember("size", ["wide", None])
    assert first_size((1280, 720)) == (1280, 720)
