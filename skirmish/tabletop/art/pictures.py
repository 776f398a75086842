"""The user's own pictures, for the table and for units. One that cannot be read is simply not there."""

import math
import os
import warnings
from functools import lru_cache
from pathlib import Path

import pygame
from attrs import evolve
from PIL import Image, ImageOps
from pygame import Rect, Surface

from skirmish.scenario.model import Scenario

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_LONGEST_SIDE = 3072


def located(scenario: Scenario, file: Path) -> Scenario:
    """`scenario` with its pictures' paths made whole, so that a game saved in another folder still finds them."""

    def whole(image: str | None) -> str | None:
        return image and str(file.absolute().parent / image.replace("\\", "/"))

    forces = tuple(
        evolve(force, units=tuple(evolve(unit, image=whole(unit.image)) for unit in force.units))
        for force in scenario.forces
    )
    return evolve(scenario, table=evolve(scenario.table, image=whole(scenario.table.image)), forces=forces)


def load(path: str | None) -> Surface | None:
    if not (path and os.path.isfile(path)):  # noqa: PTH113 - this never raises
        return None
    try:
        return _read(path, Path(path).stat().st_mtime_ns)
    except OSError:
        return None


@lru_cache(maxsize=32)
def _read(path: str, _version: int) -> Surface | None:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        return None
    return pygame.image.frombytes(upright.tobytes(), upright.size, "RGBA")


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
