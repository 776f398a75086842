"""The colours of the window."""

from functools import lru_cache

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
STEEL = (150, 190, 226)
AURA = (190, 120, 255)
FRAME = (72, 54, 38)


@lru_cache(maxsize=1024)
def blend(colour: Colour, towards: Colour, share: float) -> Colour:
    red, green, blue = (round(own + (other - own) * share) for own, other in zip(colour, towards, strict=True))
    return red, green, blue


def brightness(colour: Colour) -> float:
    return (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255


@lru_cache(maxsize=256)
def legible(colour: Colour) -> Colour:
    """The colour, lightened enough to read on a panel."""
    return blend(colour, (255, 255, 255), max(0.0, (0.66 - brightness(colour)) / max(0.01, 1 - brightness(colour))))


@lru_cache(maxsize=256)
def under_ink(colour: Colour) -> Colour:
    """The colour, darkened enough to write on in white."""
    return blend(colour, DARK, max(0.0, 1 - 0.3 / max(0.01, brightness(colour))))


WARBAND, ENEMY = (61, 120, 201), (200, 69, 47)  # in a campaign
