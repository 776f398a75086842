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


@lru_cache(maxsize=256)
def _painted(name: str, colour: Colour, size: int) -> Surface:
    drawing = _drawing(name)
    paints = colour, theme.blend(colour, theme.DARK, 0.4), theme.blend(colour, theme.INK, 0.5)
    for blank, paint in zip(("#ff00ff", "#800080", "#ff80ff"), paints, strict=True):
        drawing = drawing.replace(f'"{blank}"', '"#{:02x}{:02x}{:02x}" '.format(*paint))
    picture = Surface((size, size), pygame.SRCALPHA)
    picture.blit(pygame.image.load_sized_svg(io.BytesIO(drawing.encode()), (size, size)), (0, 0))
    return picture


@lru_cache(maxsize=2048)
def figure(name: str, colour: Colour, size: int, leftward: bool = False) -> Surface:
    """It is shrunk from one of a few sizes, as a camera that glides asks for them all."""
    size = max(4, min(_LARGEST, size))
    large = _painted(name, colour, max(64, 1 << (size * 3 // 2).bit_length()))
    return pygame.transform.flip(pygame.transform.smoothscale(large, (size, size)), leftward, False)


@lru_cache(maxsize=512)
def lying(name: str, colour: Colour, size: int, leftward: bool) -> Surface:
    """Where one has fallen."""
    body = pygame.transform.rotate(
        figure(name, theme.blend(colour, theme.DARK, 0.3), size, leftward), -90 if leftward else 90
    )
    picture = Surface(body.size, pygame.SRCALPHA)
    pygame.draw.ellipse(picture, (30, 16, 14, 150), picture.get_rect().scale_by(0.95, 0.55))
    picture.blit(body, (0, 0))
    picture.fill((190, 190, 190, 150), special_flags=pygame.BLEND_RGBA_MULT)
    return picture


def height_on(base: float, crowded: bool = False) -> float:
    """In inches. Small figures are larger than life, so that they can be told apart, but less so in a crowd."""
    return 0.95 * base + (0.35 if crowded else 0.85) * min(1.0, base)


def faces_left(facing: int) -> bool:
    """`facing` is in sixteenths of a turn from east."""
    return 4 < facing < 12


@lru_cache(maxsize=4096)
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
