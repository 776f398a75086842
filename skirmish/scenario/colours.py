"""The colours of the two forces, on the tabletop and in plots."""

from PIL import ImageColor

from skirmish.scenario.model import Scenario

Colour = tuple[int, int, int]

_USUAL = {"red": (206, 66, 54), "blue": (62, 122, 212), "green": (52, 160, 96)}


def force_colours(scenario: Scenario) -> list[Colour]:
    """A force's own colour, or else the one that it is named after, or else red and blue."""
    colours: list[Colour | None] = []
    for force in scenario.forces:
        word = force.colour or force.name.casefold()
        known = word in ImageColor.colormap or force.colour
        colours.append(_USUAL.get(word) or (ImageColor.getrgb(word)[:3] if known else None))
    spare = [colour for colour in _USUAL.values() if colour not in colours]
    return [colour or spare.pop(0) for colour in colours]
