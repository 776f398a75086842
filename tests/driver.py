"""A hand on the window: it posts mouse and key events, as SDL would."""

import time
from unittest import mock

import pygame

from skirmish.tabletop.widgets import fonts
from skirmish.tabletop.window import Window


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
        deadline = time.monotonic() + 120
        while not done():
            assert time.monotonic() < deadline, "the window never got there"
            self.window.frame(step)
            time.sleep(0.001)

    def pixel(self, at):
        return tuple(map(round, self.screen.view.camera.pixel(at)))

    def point(self, pixel, held=0):
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(held, 0, 0))

    def drag_pixels(self, start, end):
        self.point(start)
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        if end != start:
            self.point(end, held=1)
        self.post(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def drag(self, start, end):
        self.drag_pixels(self.pixel(start), self.pixel(end))

    def click(self, at):
        self.drag(at, at)

    def words(self):
        """All the text in a fresh frame, with wrapped lines joined again."""
        with mock.patch.object(fonts, "picture", wraps=fonts.picture) as picture:
            self.window.draw()
        return " ".join(call.args[0] for call in picture.call_args_list if call.args[0])

    def colour(self, at):
        return tuple(self.window.canvas.surface.get_at(self.pixel(at)))[:3]

    def area(self, label):
        return next(spot.area for spot in reversed(self.window.canvas.hotspots) if spot.name == label)

    def press(self, label):
        self.drag_pixels(self.area(label).center, self.area(label).center)

    def key(self, name, mod=0):
        code = pygame.key.key_code(name)
        self.post(pygame.KEYDOWN, key=code, mod=mod, unicode=name if len(name) == 1 else "")
        self.post(pygame.KEYUP, key=code, mod=mod)

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)
