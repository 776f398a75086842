"""Small pictures that are drawn once, large, then shrunk and kept: bases, trays, markers and dice."""

import math
from functools import lru_cache

import pygame
from pygame import Surface

from skirmish.tabletop.art import pictures
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.theme import Colour

_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # places in a grid of nine


def _sheet(colour: Colour = theme.DARK) -> Surface:
    sheet = Surface((200, 200), pygame.SRCALPHA)
    sheet.fill((*colour, 0))
    return sheet


def _shrunk(sheet: Surface, size: int) -> Surface:
    return pygame.transform.smoothscale(sheet, (max(2, size), max(2, size)))


def _base(sheet: Surface, side: int, colour: Colour, radius: float) -> None:
    """The first force stands on round bases and the second on square ones, so colour is never the only clue."""
    if side == 0:
        pygame.draw.circle(sheet, colour, (100, 100), radius)
    else:
        half = radius * 0.88
        pygame.draw.rect(sheet, colour, (100 - half, 100 - half, 2 * half, 2 * half), border_radius=14)


@lru_cache(maxsize=256)
def badge(side: int, colour: Colour, size: int, hollow: bool = False) -> Surface:
    sheet = _sheet(colour)
    _base(sheet, side, colour, 98)
    if hollow:
        _base(sheet, side, theme.PANEL, 70)
    return _shrunk(sheet, size)


@lru_cache(maxsize=16)
def _stand(side: int, colour: Colour) -> Surface:
    sheet = _sheet()
    _base(sheet, side, theme.DARK, 99)
    _base(sheet, side, colour, 86)
    return sheet


@lru_cache(maxsize=256)
def stand(side: int, colour: Colour, size: int) -> Surface:
    return _shrunk(_stand(side, theme.blend(colour, theme.DARK, 0.25)), size)


@lru_cache(maxsize=256)
def token(side: int, colour: Colour, size: int, picture: Surface) -> Surface:
    """The middle of the user's picture, on a base whose rim still shows the force."""
    face, mask = _sheet(), _sheet()
    face.blit(pictures.filling(picture, (156, 156)), (22, 22))
    _base(mask, side, (255, 255, 255), 74)
    face.blit(mask, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    sheet = _stand(side, colour).copy()
    sheet.blit(face, (0, 0))
    return _shrunk(sheet, size)


@lru_cache(maxsize=256)
def faded(sprite: Surface) -> Surface:
    ghost = sprite.copy()
    ghost.set_alpha(140)
    return ghost


@lru_cache(maxsize=16)
def chest(size: int) -> Surface:
    sheet = _sheet()
    pygame.draw.rect(sheet, theme.DARK, (6, 30, 188, 144), border_radius=30)
    pygame.draw.rect(sheet, theme.GOLD, (18, 42, 164, 120), border_radius=20)
    pygame.draw.rect(sheet, (140, 84, 36), (44, 42, 112, 120))
    pygame.draw.line(sheet, theme.DARK, (10, 90), (190, 90), 12)
    pygame.draw.rect(sheet, theme.GOLD, (82, 72, 36, 46), border_radius=8)
    return _shrunk(sheet, size)


@lru_cache(maxsize=16)
def crossed_swords(size: int) -> Surface:
    sheet = _sheet()
    pygame.draw.circle(sheet, theme.INK, (100, 100), 98)
    pygame.draw.circle(sheet, theme.DARK, (100, 100), 86)
    for way in (-1, 1):
        pygame.draw.line(sheet, theme.INK, (100 - 52 * way, 152), (100 + 52 * way, 48), 24)
        pygame.draw.line(sheet, theme.GOLD, (100 - 56 * way, 112), (100 - 12 * way, 156), 20)
    return _shrunk(sheet, size)


@lru_cache(maxsize=256)
def disc(radius: int, fill: tuple[int, int, int, int], rim: Colour, thick: int, dashed: bool = False) -> Surface:
    sheet = Surface((2 * radius + 4, 2 * radius + 4), pygame.SRCALPHA)
    middle = radius + 2
    pygame.draw.circle(sheet, fill, (middle, middle), radius)
    if not dashed:
        pygame.draw.aacircle(sheet, rim, (middle, middle), radius, thick)
        return sheet
    ends = 2 * max(6, min(60, radius // 3))
    turns = [end * math.tau / ends for end in range(ends)]
    points = [(middle + radius * math.cos(turn), middle + radius * math.sin(turn)) for turn in turns]
    for start, end in zip(points[::2], points[1::2], strict=True):
        pygame.draw.aaline(sheet, rim, start, end, thick)
    return sheet


@lru_cache(maxsize=64)
def flag(colour: Colour, size: int, is_exit: bool) -> Surface:
    sheet = _sheet()
    arrow = [(20, 75), (100, 75), (100, 30), (185, 100), (100, 170), (100, 125), (20, 125)]
    shape = arrow if is_exit else [(96, 6), (190, 38), (96, 72)]
    if not is_exit:
        pygame.draw.circle(sheet, theme.DARK, (94, 104), 16)
        pygame.draw.line(sheet, theme.DARK, (94, 4), (94, 104), 12)
    pygame.draw.polygon(sheet, colour, shape)
    pygame.draw.polygon(sheet, theme.DARK, shape, 7)
    return _shrunk(sheet, size)


@lru_cache(maxsize=1024)
def die(face: int, colour: Colour, size: int, struck: bool = False) -> Surface:
    sheet = _sheet(theme.PANEL)
    body = theme.blend(colour, theme.PANEL, 0.62) if struck else colour
    pygame.draw.rect(sheet, theme.blend(body, theme.INK, 0.3), (2, 2, 196, 196), border_radius=38)
    pygame.draw.rect(sheet, body, (9, 9, 182, 182), border_radius=32)
    pip = theme.DARK if theme.brightness(colour) > 0.6 else theme.FAINT if struck else (255, 255, 255)
    for place in map(int, _PIPS[face]):
        pygame.draw.circle(sheet, pip, (52 + 48 * (place % 3), 52 + 48 * (place // 3)), 19)
    if struck:
        pygame.draw.line(sheet, theme.BAD, (14, 14), (186, 186), 20)
    return _shrunk(sheet, size)


@lru_cache(maxsize=128)
def armoured_die(face: int, size: int) -> Surface:
    """A die that armour has stopped: its face on a steel shield."""
    sheet = _sheet(theme.PANEL)
    shield = [(8, 6), (192, 6), (192, 140), (100, 198), (8, 140)]
    pygame.draw.polygon(sheet, theme.blend(theme.STEEL, theme.PANEL, 0.65), shield)
    pygame.draw.polygon(sheet, theme.STEEL, shield, 14)
    for place in map(int, _PIPS[face]):
        pygame.draw.circle(sheet, theme.STEEL, (60 + 40 * (place % 3), 48 + 40 * (place // 3)), 17)
    return _shrunk(sheet, size)
