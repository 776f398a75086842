"""Finding and opening the pictures that a scenario names."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from skirmish.scenario.model import Scenario

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")


def located(scenario: Scenario, file: Path) -> Scenario:
    """`scenario` with its pictures' paths made whole, so that a game saved in another folder still finds them."""

    def whole(image: str | None) -> str | None:
        return image and str(file.absolute().parent / image.replace("\\", "/"))

    forces = tuple(
        evolve(force, units=tuple(evolve(unit, image=whole(unit.image)) for unit in force.units))
        for force in scenario.forces
    )
    return evolve(scenario, table=evolve(scenario.table, image=whole(scenario.table.image)), forces=forces)


def open_picture(path: str, longest_side: int) -> "Image | None":
    """Upright and in RGBA, or None if it cannot be read."""
    from PIL import Image, ImageOps

    if not os.path.isfile(path):  # noqa: PTH113 - this never raises
        return None
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            image.thumbnail((longest_side, longest_side))
            return ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        return None
