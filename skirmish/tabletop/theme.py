"""The colours of the window, and of the two forces."""

from PIL import ImageColor

from skirmish.scenario.model import Scenario

Colour = tuple[int, int, int]

BACKDROP = (22, 24, 28)
PANEL = (34, 37, 43)
RAISED = (54, 59, 68)
HOVERED = (74, 81, 94)
INK = (236, 234, 226)
FAINT = (166, 170, 176)
DARK = (18, 18, 20)
GOLD = (244, 200, 84)
GOOD = (130, 214, 140)
BAD = (255, 128, 112)
FRAME = (72, 54, 38)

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


def blend(colour: Colour, towards: Colour, share: float) -> Colour:
    red, green, blue = (round(own + (other - own) * share) for own, other in zip(colour, towards, strict=True))
    return red, green, blue


def brightness(colour: Colour) -> float:
    return (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255


def legible(colour: Colour) -> Colour:
    """The colour, lightened enough to read on a panel."""
    return blend(colour, (255, 255, 255), max(0.0, (0.66 - brightness(colour)) / max(0.01, 1 - brightness(colour))))
