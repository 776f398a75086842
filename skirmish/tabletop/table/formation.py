"""Where each miniature stands on its tray. This is for the eye only; the rules measure trays."""

import math
from functools import lru_cache

from skirmish.scenario.model import Point, Unit


@lru_cache(maxsize=512)
def rings(unit: Unit) -> tuple[Point, ...]:
    """Each miniature's offset from the tray's centre. The first listed stand innermost."""
    places: list[Point] = []
    ring = unit.radius - unit.base / 2
    while (left := unit.miniatures - len(places)) > 0:
        if left == 1:
            places.append((0.0, 0.0))
            break
        ring = max(ring, unit.base / 2)
        count = min(left, int(math.pi / math.asin(unit.base / 2 / ring) + 1e-6))
        count -= left == count > 5  # a full ring looks better with someone in the middle
        turns = (math.pi / 2 + place * math.tau / count for place in range(count))
        places += [(ring * math.cos(turn), ring * math.sin(turn)) for turn in turns]
        ring -= unit.base
    return tuple(reversed(places))


def ranks(unit: Unit, living: int, towards: Point, front: float) -> list[Point]:
    """Offsets for the living, closed up against an enemy whose bases begin `front` inches along `towards`."""
    across = max(1, min(living, round(math.sqrt(living * 1.6))))
    places = []
    for miniature in range(living):
        rank, file = divmod(miniature, across)
        ahead = front - unit.base * (rank + 0.5)
        aside = unit.base * (file - (min(across, living - rank * across) - 1) / 2)
        places.append((towards[0] * ahead - towards[1] * aside, towards[1] * ahead + towards[0] * aside))
    return places
