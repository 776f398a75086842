"""Finding room for all the lettering on a crowded table, so that none of it covers any other."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Rect, Surface, Vector2

from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.table.marks import Mark
from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Pixel

_WAYS = [(math.sin(turn), math.cos(turn)) for turn in (n * math.pi / 4 for n in (0, 4, 2, 6, 1, 7, 3, 5))]
_RINGS = 5


class Label(NamedTuple):
    """For a thing at `pixel`, which reaches `radius` round it and `rise` above that."""

    picture: Surface
    colour: theme.Colour
    pixel: Pixel
    radius: float
    rise: float = 0


@lru_cache(maxsize=1024)
def plate(text: str, size: int, ink: theme.Colour, fill: theme.Colour = theme.BACKDROP, share: float = 1) -> Surface:
    """A `share` under 1 is drawn as a bar along its foot."""
    words, bar = fonts.picture(text, size, ink), max(2, size // 5)
    picture = Surface((words.width + round(0.6 * size), round(1.36 * size) + bar * (share < 1)), pygame.SRCALPHA)
    pygame.draw.rect(picture, (*fill, 235), picture.get_rect(), border_radius=round(0.3 * size))
    picture.blit(words, words.get_rect(center=(picture.width // 2, round(1.36 * size) // 2)))
    if share < 1:
        picture.fill(theme.DARK, (1, picture.height - bar, picture.width - 2, bar))
        picture.fill(
            theme.GOOD if share > 0.5 else theme.GOLD, (1, picture.height - bar, (picture.width - 2) * share, bar)
        )
    return picture


class Lettering:
    """Terrain's marks are placed first, then tags, such as a shot's distance, and then names, each with a pointer.

    A name keeps its place for as long as that is free. One with no room at all is left off until there is some.
    `tags` and `tapes` are gathered afresh for each frame, and `placed` has what was drawn.
    """

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.tags: list[tuple[Surface, Pixel]] = []
        self.tapes: list[tuple[Pixel, Pixel]] = []
        self.placed: list[tuple[Surface, Rect]] = []
        self.named: dict[str, Rect] = {}
        self._marks, self._chosen = marks, dict[str, int]()
        self._pointers: list[tuple[theme.Colour, list[Vector2]]] = []
        self._laid_out_for: object = None

    def draw(self, surface: Surface, labels: dict[str, Label], size: int, camera: Camera) -> None:
        if self._laid_out_for != (key := (labels, self.tags, self.tapes, size, camera)):
            self._laid_out_for = key
            self._lay_out(labels, size, camera)
        for colour, corners in self._pointers:
            pygame.draw.polygon(surface, colour, corners)
        surface.fblits(self.placed)
        self.tags, self.tapes = [], []

    def _lay_out(self, labels: dict[str, Label], size: int, camera: Camera) -> None:
        view = camera.view.inflate(-2 * camera.border + 4, -2 * camera.border + 4)
        seen = {key: label for key, label in labels.items() if view.collidepoint(label.pixel)}
        things = [
            Rect(x - 0.8 * radius, y - 0.8 * radius - rise, 1.6 * radius, 1.6 * radius + rise)
            for _, _, (x, y), radius, rise in seen.values()
        ]
        self.placed, self._pointers, self.named, taken = [], [], {}, list[Rect]()

        def put(
            picture: Surface, places: Iterator[Rect], minds_things: bool = True, minds_tapes: bool = True
        ) -> Rect | None:
            """Failing all else, it covers a tray."""
            found = None
            for place in places:
                if place.collidelist(taken) < 0 and not (
                    minds_tapes and self.tapes and any(map(place.clipline, self.tapes))
                ):
                    found = found or place
                    if not minds_things or place.collidelist(things) < 0:
                        found = place
                        break
            if found:
                taken.append(found)
                self.placed.append((picture, found))
            return found

        for mark in self._marks if camera.inch >= size * 0.45 else ():
            if picture := mark.picture(size, camera.inch):
                places = (picture.get_rect(center=camera.pixel(at)) for at in mark.places)
                put(picture, (each for each in places if view.contains(each)))
        for picture, pixel in self.tags:
            near = Label(picture, theme.INK, pixel, 0)
            places = (
                _place(near, view, n) if n >= 0 else picture.get_rect(center=pixel).clamp(view) for n in range(-1, 40)
            )
            put(picture, places, minds_things=False, minds_tapes=False)
        for key, label in seen.items():
            if box := put(label.picture, self._places(key, label, view)):
                self.named[key] = box
                self._pointers.append((label.colour, _pointer(label, box)))

    def _places(self, key: str, label: Label, view: Rect) -> Iterator[Rect]:
        for number in (self._chosen.get(key, 0) if label.radius else 0, *range(_RINGS * len(_WAYS))):
            self._chosen[key] = number if number < len(_WAYS) else 0  # one that had to go far comes back when it can
            yield _place(label, view, number)


def _place(label: Label, view: Rect, number: int) -> Rect:
    ring, (east, south), (width, height) = number // len(_WAYS), _WAYS[number % len(_WAYS)], label.picture.size
    gap = label.radius + (0.3 + ring * 1.1) * height
    x = label.pixel[0] + east * (gap + width / 2)
    y = label.pixel[1] + south * (gap + height / 2 + label.rise * (south < 0))
    return Rect(x - width / 2, y - height / 2, width, height).clamp(view)


def _pointer(label: Label, box: Rect) -> list[Vector2]:
    """A wedge from under the plate to just within its owner's rim."""
    (x, y), inset = label.pixel, box.height / 2
    root = Vector2(max(box.left + inset, min(box.right - inset, x)), box.centery)
    way = root - label.pixel or Vector2(0, 1)
    aside = way.normalize().rotate(90) * box.height * 0.3
    return [root + aside, root - aside, (x, y) + way * min(1.0, 0.85 * label.radius / way.length())]
