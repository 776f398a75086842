"""A hand on the window: it posts mouse and key events, as SDL would."""

import time
from unittest import mock

import pygame
from helpers import scenario

from skirmish import Replay
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.table import labels
from skirmish.tabletop.widgets import fonts
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.window import Window

RIFLES = {"miniatures": 3, "attack": 6, "defence": 1, "wounds": 2}


class Driver:
    def __init__(self, make_screen, size=(1280, 720)):
        self.window = Window(size)
        pygame.event.clear()
        self.window.screen = make_screen(self.window)
        self.window.frame(0)

    @property
    def screen(self):
        return self.window.screen

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, **details))
        self.window.frame(0)

    def until(self, done, step=0.1):
        deadline = time.monotonic() + 60
        while not done():
            assert time.monotonic() < deadline, "the window never got there"
            self.window.frame(step)
            time.sleep(0.001 if step else 0.01)  # with no step, it is another thread that is awaited

    def pixel(self, at):
        return tuple(map(round, self.screen.view.camera.pixel(at)))

    def point(self, pixel, held=0):
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(held, 0, 0))

    def drag_pixels(self, start, end):
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=start, rel=(0, 0), buttons=(0, 0, 0)))
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1))
        if end != start:
            self.point(end, held=1)
        self.post(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def drag(self, start, end):
        self.drag_pixels(self.pixel(start), self.pixel(end))

    def click(self, at):
        self.drag(at, at)

    def words(self):
        """All the text in a fresh frame, with wrapped lines joined again."""
        labels.plate.cache_clear()
        if view := getattr(self.screen, "view", None):
            view._plates, view._named = {}, (None, {})
        with (
            mock.patch.object(fonts, "picture", wraps=fonts.picture) as picture,
            mock.patch.object(Canvas, "may_reuse", False),
        ):
            self.window.draw()
        return " ".join(call.args[0] for call in picture.call_args_list if call.args[0])

    def colour(self, at):
        return tuple(self.window.canvas.surface.get_at(self.pixel(at)))[:3]

    def area(self, label):
        return next(spot.area for spot in reversed(self.window.canvas.hotspots) if spot.name == label)

    def press(self, *labels):
        for label in labels:
            self.drag_pixels(self.area(label).center, self.area(label).center)

    def key(self, name, mod=0):
        code = pygame.key.key_code(name)
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=code, mod=mod, unicode=name if len(name) == 1 else ""))
        self.post(pygame.KEYUP, key=code, mod=mod)

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)

    def enter(self, field, text):
        self.press(field)
        self.type(text) if text else self.key("delete")
        self.key("return")

    def pick(self, label):
        """From the list that is open."""
        rows = self.window.modal.rows
        rows.mark(rows.labels.index(label))
        self.window.frame(0)
        self.press(label)

    def name_file(self, path):
        """In the file dialog that is open."""
        self.key("a", pygame.KMOD_LCTRL)
        self.type(str(path))
        self.key("return")


def opened(replay, save=None, size=(1280, 720), placing=False):
    hand = Driver(lambda window: BattleScreen(window, Game(replay, save)), size)
    hand.until(lambda: hand.screen.game.events and not hand.screen.game.busy, 0)
    if hand.screen.dialog == "briefing":
        hand.press("Begin")
    if hand.screen.game.to_place and not placing:
        hand.press("Begin the battle")
    return hand


def duel(save=None, players=("Red",)):
    wall = {"kind": "building", "rect": [20, 5, 4, 4]}
    table = scenario([RIFLES | {"at": [10, 5]}], [RIFLES | {"at": [10, 25]}], terrain=[wall])
    hand = opened(Replay(table, 7, 0, (), players), save)
    return my_turn(hand)


def my_turn(hand):
    if hand.screen.game.to_place:
        hand.screen.player.finish()
    hand.until(lambda: hand.screen.may_order or hand.screen.moment.position.result, 5)
    return hand


def at(hand, unit):
    return hand.screen.game.position.units[unit].at
