"""A list of rows that scrolls, with one of them marked."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import FRect

from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

ROW = 26


class Rows:
    """`press` is given the place of a row that is clicked."""

    def __init__(self, labels: Sequence[str], press: Callable[[int], object], marked: int | None = None) -> None:
        self.labels, self._press, self.marked = labels, press, marked
        self._top, self._fitting = 0, 1

    def handle(self, event: pygame.Event) -> bool:
        """Says whether the mark has been moved."""
        steps = {pygame.K_UP: -1, pygame.K_DOWN: 1, pygame.K_PAGEUP: -self._fitting, pygame.K_PAGEDOWN: self._fitting}
        if event.type == pygame.MOUSEWHEEL:
            self._top -= 3 * event.y
        elif event.type == pygame.KEYDOWN and event.key in steps and self.labels:
            self.mark(0 if self.marked is None else self.marked + steps[event.key])
            return True
        return False

    def mark(self, place: int) -> None:
        self.marked = max(0, min(len(self.labels) - 1, place))
        self._top = max(self.marked - self._fitting + 1, min(self._top, self.marked))

    def draw(self, canvas: Canvas, box: FRect, ink: Callable[[int], theme.Colour] = lambda _: theme.INK) -> None:
        canvas.panel(box, theme.BACKDROP, 4)
        self._fitting, total = max(1, int(box.height / ROW)), len(self.labels)
        self._top = max(0, min(self._top, total - self._fitting))
        for place in range(self._top, min(total, self._top + self._fitting)):
            row = FRect(box.left, box.top + (place - self._top) * ROW, box.width - 14, ROW)
            if place == self.marked or canvas.hovering(row):
                canvas.panel(row, theme.GOLD if place == self.marked else theme.RAISED, 4)
            colour = theme.DARK if place == self.marked else ink(place)
            canvas.text(self.labels[place], row.left + 8, row.centery, 13, colour, width=row.width - 16)
            canvas.hotspot(self.labels[place], row, partial(self._press, place), stops_focus=False)
        if total > self._fitting:
            track, share = FRect(box.right - 10, box.top, 8, box.height), box.height / total
            canvas.panel(
                FRect(track.left, box.top + self._top * share, 8, max(12, self._fitting * share)), theme.HOVERED, 4
            )

            def jump() -> None:
                self._top = round((canvas.mouse[1] / canvas.scale - box.top) / share - self._fitting / 2)

            canvas.hotspot("Scroll", track.inflate(6, 0), jump, stops_focus=False)
