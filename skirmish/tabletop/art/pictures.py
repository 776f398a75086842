"""The user's own pictures, for the table and for units. One that cannot be read is simply not there."""

import math
import os
from functools import lru_cache
from pathlib import Path

import pygame
from pygame import Rect, Surface

from skirmish.scenario.files.pictures import open_picture

_LONGEST_SIDE = 3072


def load(path: str | None) -> Surface | None:
    if not (path and os.path.isfile(path)):  # noqa: PTH113 - this never raises
        return None
    try:
        return _read(path, Path(path).stat().st_mtime_ns)
    except OSError:
        return None


@lru_cache(maxsize=32)
def _read(path: str, _version: int) -> Surface | None:
    upright = open_picture(path, _LONGEST_SIDE)
    return pygame.image.frombytes(upright.tobytes(), upright.size, "RGBA") if upright else None


def filling(picture: Surface, size: tuple[int, int]) -> Surface:
    """As much of the picture's middle as fills `size` without stretching."""
    middle = Rect((0, 0), size).fit(picture.get_rect())
    return pygame.transform.smoothscale(picture.subsurface(middle), size)


def stretch(surface: Surface, picture: Surface, over: Rect) -> None:
    """Only the part in view is scaled, as a table seen from close up is many screens wide."""
    seen = over.clip(surface.get_rect()).move(-over.left, -over.top)
    if not seen:
        return
    across, down = picture.width / over.width, picture.height / over.height
    left, top = int(seen.left * across), int(seen.top * down)
    part = Rect(left, top, math.ceil(seen.right * across) - left, math.ceil(seen.bottom * down) - top)
    part = part.clip(picture.get_rect())
    size = math.ceil(part.width / across), math.ceil(part.height / down)
    if max(size) > 4 * max(surface.size):  # a few huge pixels, whose exact edges do not matter
        surface.blit(pygame.transform.scale(picture.subsurface(part), seen.size), seen.move(over.topleft))
    else:
        scaled = pygame.transform.smoothscale(picture.subsurface(part), size)
        surface.blit(scaled, (over.left + round(left / across), over.top + round(top / down)))
