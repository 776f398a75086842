"""How terrain looks on each mat, and the forces' colours, kept apart from the mat's."""

import colorsys
import math
from functools import cache
from typing import NamedTuple

import pygame
from pygame import Surface

from skirmish.files import bundled
from skirmish.scenario.colours import force_colours
from skirmish.scenario.looks import mat_of
from skirmish.scenario.model import Scenario
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.theme import Colour


class Look(NamedTuple):
    texture: str
    rim: Colour | None
    height: float  # of its shadow, in inches


LOOKS = {  # lowest first
    "marsh": Look("marsh", (66, 90, 70), 0.0),
    "water": Look("water", (150, 170, 140), 0.0),
    "road": Look("road", None, 0.0),
    "bridge": Look("planks", (70, 50, 32), 0.12),
    "wood": Look("undergrowth", (40, 62, 34), 0.0),
    "ruin": Look("rubble", (84, 80, 72), 0.06),
    "house": Look("planks", (222, 212, 190), 0.16),
    "hedge": Look("leaves", (24, 52, 26), 0.12),
    "door": Look("planks", (226, 170, 70), 0.0),
    "window": Look("water", (214, 236, 250), 0.06),
    "wall": Look("stone", (70, 68, 62), 0.14),
    "rocks": Look("rock", (62, 60, 58), 0.22),
    "building": Look("roof", (38, 30, 28), 0.3),
}
_TEXTURES = {  # where a mat differs from grass; `tree` is what stands in a wood
    "desert": "marsh:dune road:track wood:scrub hedge:planks wall:sandstone rocks:sandstone building:adobe tree:palm",
    "snow": "marsh:drift water:ice road:slush wood:drift building:drift tree:fir",
    "street": "marsh:mud road:asphalt bridge:concrete wall:concrete building:concrete",
    "deck": "marsh:slime water:slime road:grating bridge:grating wood:grating ruin:scrap house:grating hedge:scrap "
    "wall:grating rocks:scrap building:bulkhead tree:crate",
    "dungeon": "marsh:slime road:stone wood:growth hedge:planks building:masonry tree:spore",
    "moor": "road:mud wood:mud tree:thorn",
    "alien": "marsh:slime water:slime road:track bridge:grating wood:growth ruin:scrap house:grating hedge:growth "
    "wall:grating rocks:sandstone building:bulkhead tree:spore",
}
_APART = 70  # as `distance` has it


def texture_on(mat: str, kind: str) -> str | None:
    return dict(pair.split(":") for pair in _TEXTURES.get(mat, "").split()).get(kind)


def look_on(mat: str, kind: str) -> Look:
    if not (texture := texture_on(mat, kind)):
        return LOOKS[kind]
    rim = theme.STEEL if texture == "bulkhead" else theme.blend(shade_of(texture), theme.DARK, 0.5)
    return Look(texture, LOOKS[kind].rim and rim, LOOKS[kind].height)


@cache
def asset(name: str) -> Surface:
    loaded = pygame.image.load(bundled("assets") / "textures" / f"{name}.png")
    picture = Surface(loaded.size, pygame.SRCALPHA)
    picture.blit(loaded, (0, 0))
    return picture


@cache
def shade_of(texture: str) -> Colour:
    red, green, blue, _ = pygame.transform.average_color(asset(texture))
    return red, green, blue


def distance(first: Colour, second: Colour) -> float:
    """The eye minds green most."""
    return math.hypot(*(weight * (a - b) for weight, a, b in zip((0.8, 1.1, 0.8), first, second, strict=True)))


def table_colours(scenario: Scenario) -> list[Colour]:
    """Each force's colour, or the nearest that stands out from the mat, the gold of a hit, and the other force."""
    taken = [shade_of(mat_of(scenario.table)), theme.GOLD]
    for wanted in force_colours(scenario):
        hue, light, strength = colorsys.rgb_to_hls(*(part / 255 for part in wanted))
        variants = [
            colorsys.hls_to_rgb((hue + turn / 24) % 1, lightness, saturation)
            for turn in range(24)
            for lightness in (0.2, 0.35, light, 0.5, 0.65, 0.85)
            for saturation in (strength, 0.8)
        ]
        options = [wanted, *((round(255 * r), round(255 * g), round(255 * b)) for r, g, b in variants)]
        clear = [each for each in options if all(distance(each, other) >= _APART for other in taken)]
        taken.append(min(clear, key=lambda each: distance(each, wanted)))
    return taken[2:]
