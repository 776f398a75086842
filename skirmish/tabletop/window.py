"""The window itself, and the loop that feeds its screen."""

import os
from typing import Protocol

import pygame

from skirmish.tabletop.table.scenery import asset
from skirmish.tabletop.widgets.canvas import Canvas, Pixel

_SMALLEST = (960, 540)


class Screen(Protocol):
    def handle(self, event: pygame.Event) -> None: ...

    def update(self, seconds: float) -> None: ...

    def draw(self, canvas: Canvas) -> None: ...

    def may_close(self) -> bool: ...


def has_display() -> bool:
    """With no display SDL quietly picks a driver that shows nothing. That counts only if it was asked for."""
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return bool(os.environ.get("SDL_VIDEODRIVER")) or pygame.display.get_driver() not in ("dummy", "offscreen")


class Window:
    """`screen` must be set before the first frame. `farewell` holds lines to print once the window has closed."""

    screen: Screen

    def __init__(self, size: tuple[int, int] | None = None) -> None:
        pygame.display.init()
        pygame.display.set_caption("Skirmish")
        pygame.display.set_icon(asset("icon"))
        width, height = pygame.display.get_desktop_sizes()[0]
        scale = max(0.75, min(width / 1280, height / 720, max(1.0, 0.85 * min(width / 1280, height / 720))))
        surface = pygame.display.set_mode(size or (round(1280 * scale), round(720 * scale)), pygame.RESIZABLE)
        pygame.key.set_repeat(350, 60)
        self.mouse: Pixel = (-1, -1)
        self.shift = False
        self.canvas = Canvas(surface)
        self.farewell: dict[str, str] = {}
        self.open = True

    def run(self) -> None:
        clock = pygame.time.Clock()
        try:
            while self.open:
                self.frame(min(0.1, clock.tick(60) / 1000))
        finally:
            pygame.display.quit()

    def frame(self, seconds: float) -> None:
        for event in pygame.event.get():
            self._handle(event)
        self.screen.update(seconds)
        self.draw()

    def draw(self) -> None:
        surface = pygame.display.get_surface()
        assert surface
        if surface.width < _SMALLEST[0] // 3 or surface.height < _SMALLEST[1] // 3:
            return
        self.canvas = Canvas(surface, self.mouse)
        self.screen.draw(self.canvas)
        pygame.display.flip()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.mouse = event.pos
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in (pygame.K_LSHIFT, pygame.K_RSHIFT):
            self.shift = event.type == pygame.KEYDOWN
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.shift = False
        if event.type == pygame.QUIT:
            self.open = not self.screen.may_close()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.canvas.press(event.pos):
            self._settle()
        else:
            self.screen.handle(event)
            if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONUP):
                self._settle()

    def _settle(self) -> None:
        """Redraw at once, so that a second click in the same frame meets the buttons that the first one left."""
        self.screen.update(0.0)
        self.draw()
