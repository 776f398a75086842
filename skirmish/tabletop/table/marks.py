"""What is written on terrain: its name, its cover on a shield, and its height on a peak."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import pygame
import shapely
from pygame import Surface

from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Point, Scenario
from skirmish.tabletop.art.scenery import in_layers
from skirmish.tabletop.widgets import fonts, theme


class Mark(NamedTuple):
    """`places` are those on its piece where it may go, best first. `breadth` is in inches."""

    name: str
    cover: int
    height: int
    places: list[Point]
    breadth: float

    def picture(self, size: int, inch: float) -> Surface | None:
        """The name is left off a piece that looks too thin for it."""
        name = self.name if self.breadth * inch > size * 0.9 else ""
        return _picture(name, self.cover, self.height, size) if name or self.cover or self.height else None


def marks_of(scenario: Scenario) -> Iterator[Mark]:
    pieces = in_layers(scenario.terrain)
    for place, piece in enumerate(pieces):
        cover, _, going = piece.effects
        if scenario.table.image and piece.line and going == "impassable":  # shields would hide a map's walls
            cover = 0
        height = piece.levels if piece.kind == "hill" or piece.height else 0
        if not (cover or height or piece.name):
            continue
        bare = shape = shape_of(piece).grown()
        if not cover:  # a river's name must keep off its bridge
            covered = shapely.union_all([shape_of(each).grown(1.5) for each in pieces[place + 1 :]])
            bare = max(shapely.get_parts(shape.difference(covered)), key=lambda part: part.area, default=shape) or shape
        middle = bare.centroid if bare.contains(bare.centroid) else bare.point_on_surface()
        inner = bare.buffer(-0.6) or bare
        beyond = (shapely.Point(middle.x + dx, middle.y + dy) for dx, dy in ((0, 300), (0, -300), (-300, 0), (300, 0)))
        edges = [shapely.shortest_line(inner, each).coords[0] for each in beyond]
        places = [(middle.x, middle.y), *((x, y) for x, y in edges)]
        yield Mark(piece.name or "", cover, height, places[piece.kind == "hill" :], shape.area / shape.length)


@lru_cache(maxsize=512)
def _picture(name: str, cover: int, height: int, size: int) -> Surface:
    name, slot = fonts.shorten(name, size, 11 * size), round(2.4 * size)
    badges = [each for each in (("shield", f"+{cover}", cover), ("peak", str(height), height)) if each[2]]
    top = round(1.4 * size) if name else 0
    width = max(fonts.width_of(name, size) + 2, slot * len(badges))
    picture = Surface((width, top + (2 * size + 2 if badges else 0)), pygame.SRCALPHA)
    for dx, dy in ((1, 1), (-1, 1), (1, -1), (-1, -1), (0, 0)) if name else ():
        words = fonts.picture(name, size, theme.DARK if dx else theme.INK)
        picture.blit(words, words.get_rect(center=(width / 2 + dx, top / 2 + dy)))
    for place, (kind, text, _) in enumerate(badges):
        x, y = width / 2 + (place - (len(badges) - 1) / 2) * slot, top + size * (0.75 if kind == "shield" else 1.25)
        shield = (-0.85, -0.7), (0.85, -0.7), (0.85, 0.4), (0, 1), (-0.85, 0.4)
        shape = shield if kind == "shield" else ((-1.15, 0.7), (0, -1.25), (1.15, 0.7))
        corners = [(x + dx * size, y + dy * size) for dx, dy in shape]
        pygame.draw.polygon(picture, (44, 48, 54) if kind == "shield" else (72, 54, 32), corners)
        pygame.draw.aalines(picture, (220, 216, 200), True, corners)
        number = fonts.picture(text, size, theme.INK, True)
        picture.blit(number, number.get_rect(center=(x, y)))
    return picture
