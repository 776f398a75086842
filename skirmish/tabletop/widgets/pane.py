"""Paragraphs and tables in a box that scrolls."""

from collections.abc import Sequence

import pygame
from attrs import frozen
from pygame import FRect

from skirmish.lab.reports.summaries import Table
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

_ROW, _GUTTER = 22, 14


@frozen
class Line:
    text: str
    colour: theme.Colour = theme.INK
    size: float = 14


class Drawing:
    """Something in a pane that draws itself."""

    def height(self, canvas: Canvas, width: float) -> float:
        raise NotImplementedError

    def draw(self, canvas: Canvas, room: FRect) -> None:
        raise NotImplementedError


Item = str | Line | Table | Drawing


class Pane:
    """One that `follows` stays at its end as it grows."""

    def __init__(self, follows: bool = False) -> None:
        self._follows, self._top, self._height, self._box = follows, 0.0, 0.0, FRect()

    def handle(self, event: pygame.Event, canvas: Canvas) -> None:
        if event.type == pygame.MOUSEWHEEL and canvas.hovering(self._box):
            self._top -= 60 * event.y
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_PAGEUP, pygame.K_PAGEDOWN):
            self._top += self._box.height * (0.8 if event.key == pygame.K_PAGEDOWN else -0.8)

    def draw(self, canvas: Canvas, box: FRect, items: Sequence[Item]) -> None:
        width = box.width - _GUTTER
        heights = [_height(canvas, item, width) for item in items]
        if self._follows and (sum(heights), box) != (self._height, self._box):
            self._top = sum(heights)
        self._height, self._box = sum(heights), box
        self._top = max(0.0, min(self._top, self._height - box.height))
        canvas.surface.set_clip(canvas.pixels(box))
        y = box.top - self._top
        for item, height in zip(items, heights, strict=True):
            if y + height > box.top and y < box.bottom:
                _draw(canvas, item, FRect(box.left, y, width, height), box)
            y += height
        canvas.surface.set_clip(None)
        if self._height > box.height:
            share, track = box.height / self._height, FRect(box.right - 8, box.top, 8, box.height)
            canvas.panel(track, theme.BACKDROP, 4)
            canvas.panel(
                FRect(track.left, box.top + self._top * share, 8, max(12, box.height * share)), theme.HOVERED, 4
            )
            canvas.hotspot("Scroll", track.inflate(8, 0), lambda: self._jump(canvas.mouse[1] / canvas.scale), False)

    def _jump(self, y: float) -> None:
        self._top = (y - self._box.top) / self._box.height * self._height - self._box.height / 2


def height_of(canvas: Canvas, items: Sequence[Item], width: float) -> float:
    return sum(_height(canvas, item, width - _GUTTER) for item in items)


def _height(canvas: Canvas, item: Item, width: float) -> float:
    if isinstance(item, Drawing):
        return item.height(canvas, width)
    if isinstance(item, Table):
        return len(item.rows) * _ROW + 12
    line = Line(item) if isinstance(item, str) else item
    size = line.size * canvas.text_size
    return len(canvas.wrapped(line.text, size, width)) * size * 1.35 + 6


def _draw(canvas: Canvas, item: Item, room: FRect, seen: FRect) -> None:
    if isinstance(item, Drawing):
        item.draw(canvas, room)
        return
    if not isinstance(item, Table):
        line = Line(item) if isinstance(item, str) else item
        canvas.paragraph(line.text, room, line.size * canvas.text_size, line.colour)
        return
    widths = [max(canvas.width_of(cell, 13) for cell in column) + 22 for column in zip(*item.rows, strict=True)]
    while sum(widths) > room.width:
        widths[widths.index(max(widths))] -= 4
    for place, row in enumerate(item.rows):
        x, y = room.left, room.top + (place + 0.5) * _ROW
        if not seen.top - _ROW < y < seen.bottom + _ROW:
            continue
        if place % 2:
            canvas.panel(FRect(x, y - _ROW / 2, sum(widths), _ROW), theme.blend(theme.PANEL, theme.RAISED, 0.45))
        for cell, width, side in zip(row, widths, item.align, strict=True):
            at, anchor = (x + 6, "midleft") if side == "<" else (x + width - 10, "midright")
            canvas.text(cell, at, y, 13, theme.INK if place else theme.FAINT, width=width - 14, anchor=anchor)
            x += width
