"""Miniatures: a figure in its force's colours, standing on a base that points the way it faces."""

import io
import math
from functools import cache, lru_cache

import pygame
from pygame import Surface

from skirmish.files import bundled
from skirmish.tabletop.art import sprites
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.theme import Colour

_FEET = 0.86  # how far down its picture a figure stands
_LARGEST = 700  # pixels


@cache
def _drawing(name: str) -> str:
    return (bundled("assets") / "figures" / f"{name}.svg").read_text(encoding="utf-8")


@lru_cache(maxsize=1024)
def figure(name: str, colour: Colour, size: int, leftward: bool = False) -> Surface:
    drawing, size = _drawing(name), max(4, min(_LARGEST, size))
    paints = colour, theme.blend(colour, theme.DARK, 0.4), theme.blend(colour, theme.INK, 0.5)
    for blank, paint in zip(("#ff00ff", "#800080", "#ff80ff"), paints, strict=True):
        drawing = drawing.replace(f'"{blank}"', '"#{:02x}{:02x}{:02x}" '.format(*paint))
    large = pygame.image.load_sized_svg(io.BytesIO(drawing.encode()), (2 * size, 2 * size))
    picture = Surface((size, size), pygame.SRCALPHA)
    picture.blit(pygame.transform.smoothscale(large, picture.size), (0, 0))
    return pygame.transform.flip(picture, leftward, False)


def height_on(base: float) -> float:
    """In inches. Small figures are drawn larger than life, so that they can be told apart."""
    return 0.95 * base + 0.95 * min(1.0, base)


def faces_left(facing: int) -> bool:
    """`facing` is in sixteenths of a turn from east."""
    return 4 < facing < 12


@lru_cache(maxsize=2048)
def miniature(side: int, colour: Colour, base: int, height: int, name: str, facing: int) -> tuple[Surface, int, int]:
    """The picture, and where in it the middle of the base is. `base` and `height` are in pixels."""
    standing, reach = figure(name, colour, height, faces_left(facing)), math.ceil(0.7 * base) + 1
    x, y = max(reach, standing.width // 2), max(reach, round(_FEET * standing.height - 0.15 * base))
    picture = Surface((2 * x + 1, y + max(reach, standing.height // 3)), pygame.SRCALPHA)
    ahead = pygame.Vector2(1, 0).rotate(-facing * 22.5) * base
    pointer = [(x, y) + ahead * 0.7, (x, y) + ahead.rotate(38) * 0.42, (x, y) + ahead.rotate(-38) * 0.42]
    pygame.draw.polygon(picture, theme.INK, pointer)
    pygame.draw.aalines(picture, theme.DARK, True, pointer)
    stand = sprites.stand(side, colour, base)
    picture.blit(stand, stand.get_rect(center=(x, y)))
    picture.blit(standing, (x - standing.width // 2, y + round(0.15 * base - _FEET * standing.height)))
    used = picture.get_bounding_rect()
    return picture.subsurface(used).copy(), x - used.left, y - used.top
