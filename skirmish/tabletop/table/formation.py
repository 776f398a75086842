"""Where each miniature stands on its tray. This is for the eye only; the rules measure trays."""

import math
from functools import lru_cache

from skirmish.scenario.model import Point, Unit


def rings(unit: Unit) -> tuple[Point, ...]:
    """Each miniature's offset from the tray's centre. The first listed stand innermost."""
    return _rings(unit.miniatures, unit.radius, unit.base)


@lru_cache(maxsize=512)
def _rings(miniatures: int, radius: float, base: float) -> tuple[Point, ...]:
    places: list[Point] = []
    ring = radius - base / 2
    while (left := miniatures - len(places)) > 0:
        if left == 1:
            places.append((0.0, 0.0))
            break
        ring = max(ring, base / 2)
        count = min(left, int(math.pi / math.asin(base / 2 / ring) + 1e-6))
        count -= left == count > 5  # a full ring looks better with someone in the middle
        turns = (math.pi / 2 + place * math.tau / count for place in range(count))
        places += [(ring * math.cos(turn), ring * math.sin(turn)) for turn in turns]
        ring -= base
    return tuple(reversed(places))


def closed_up(unit: Unit, living: int, towards: float) -> list[Point]:
    """The places on the tray that are nearest to an enemy at this angle."""
    east, north = math.cos(towards), math.sin(towards)
    return sorted(rings(unit), key=lambda place: -place[0] * east - place[1] * north)[:living]
