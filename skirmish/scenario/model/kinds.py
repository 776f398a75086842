"""Kinds of value that several keys share."""

from skirmish.limits import MOST_CORNERS
from skirmish.scenario import values as v

Point = tuple[float, float]
Zone = tuple[float, float, float, float] | tuple[Point, ...]

DICE = v.Whole(0, 99)
PLACE = v.Length(-1000, 1000)
SIZE = v.Length(0.01, 1000)
REACH = v.Length(0, 10_000)
POINT = v.Row(("x", "y"), (PLACE, PLACE))
POINTS = v.Number(0, 1_000_000, hundredths=True)
RECT = v.Row(("x", "y", "width", "depth"), (PLACE, PLACE, SIZE, SIZE))
POLYGON = v.Several(POINT, "corners", 3, MOST_CORNERS)
ZONE = v.Area(RECT, POLYGON)
SPECIALS = v.Listed(v.Name(), "specials", 0, 64)
