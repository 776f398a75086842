"""Finding room for every name on a crowded table."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Pixel

_WAYS = [(math.sin(turn), math.cos(turn)) for turn in (n * math.pi / 4 for n in (0, 4, 2, 6, 1, 7, 3, 5))]
_RINGS = 5


class Label(NamedTuple):
    """For a thing at `pixel`, which reaches `radius` round it and `rise` above that."""

    text: str
    colour: theme.Colour
    pixel: Pixel
    radius: float
    rise: float = 0


@lru_cache(maxsize=1024)
def plate(text: str, size: int, colour: theme.Colour) -> Surface:
    words = fonts.picture(text, size, colour)
    picture = Surface((words.width + round(0.6 * size), round(1.36 * size)), pygame.SRCALPHA)
    pygame.draw.rect(picture, (*theme.BACKDROP, 225), picture.get_rect(), border_radius=round(0.35 * size))
    picture.blit(words, words.get_rect(center=picture.get_rect().center))
    return picture


class Labels:
    """A name keeps its place for as long as that is free. One that had to go far has a line to its owner."""

    def __init__(self) -> None:
        self._chosen: dict[str, int] = {}
        self._laid_out: tuple[object, list[tuple[Label, Rect, bool]]] = None, []

    def draw(self, surface: Surface, labels: dict[str, Label], size: int, view: Rect) -> None:
        if self._laid_out[0] != (key := (labels, size, view)):
            self._laid_out = key, self._lay_out(labels, size, view)
        for label, box, far in self._laid_out[1]:
            if far:
                way = pygame.Vector2(box.center) - label.pixel
                rim = label.pixel + way * min(1.0, label.radius / max(1.0, way.length()))
                pygame.draw.aaline(surface, label.colour, rim, box.center)
        surface.fblits([(plate(label.text, size, label.colour), box) for label, box, _ in self._laid_out[1]])

    def _lay_out(self, labels: dict[str, Label], size: int, view: Rect) -> list[tuple[Label, Rect, bool]]:
        seen = {key: label for key, label in labels.items() if view.collidepoint(label.pixel)}
        things = [
            Rect(x - 0.8 * radius, y - 0.8 * radius - rise, 1.6 * radius, 1.6 * radius + rise)
            for _, _, (x, y), radius, rise in seen.values()
        ]
        plates: list[Rect] = []
        placed = []
        for key, label in seen.items():
            box = plate(label.text, size, label.colour).get_rect()
            number = self._chosen[key] = self._find(label, box, view, self._chosen.get(key, 0), things, plates)
            plates.append(_place(label, box, view, number))
            placed.append((label, plates[-1], number >= 4))
        return placed

    @staticmethod
    def _find(label: Label, box: Rect, view: Rect, last: int, things: Sequence[Rect], plates: Sequence[Rect]) -> int:
        """Failing all else it covers a tray, and at the very worst another name."""
        fallback = None
        for number in (0, last, *range(1, _RINGS * len(_WAYS))):
            place = _place(label, box, view, number)
            if place.collidelist(plates) < 0:
                if place.collidelist(things) < 0:
                    return number
                fallback = number if fallback is None else fallback
        return fallback or 0


def _place(label: Label, box: Rect, view: Rect, number: int) -> Rect:
    ring, (east, south) = number // len(_WAYS), _WAYS[number % len(_WAYS)]
    gap = label.radius + 2 + ring * 1.1 * box.height
    x = label.pixel[0] + east * (gap + box.width / 2)
    y = label.pixel[1] + south * (gap + box.height / 2 + label.rise * (south < 0))
    return box.move_to(center=(x, y)).clamp(view)
