"""Universal VTT maps for tests and timings."""

import base64
import io
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageDraw

Line = Sequence[tuple[float, float]]
PIXELS = 16  # in a square


def universal_vtt(
    size: tuple[int, int],
    walls: Sequence[Line] = (),
    doors: Sequence[Line] = (),
    objects: Sequence[Line] = (),
    origin: tuple[float, float] = (0, 0),
) -> dict[str, Any]:
    """As Dungeondraft writes one: places are in squares, and y runs down. Walls are drawn black on white."""
    picture = Image.new("L", (size[0] * PIXELS, size[1] * PIXELS), "white")
    for line in (*walls, *objects):
        ImageDraw.Draw(picture).line([((x - origin[0]) * PIXELS, (y - origin[1]) * PIXELS) for x, y in line], 0, 5)
    picture.save(saved := io.BytesIO(), "PNG")

    def points(line: Line) -> list[dict[str, float]]:
        return [{"x": x, "y": y} for x, y in line]

    map_origin, map_size = points([origin, size])
    return {
        "format": 0.3,
        "resolution": {"map_origin": map_origin, "map_size": map_size, "pixels_per_grid": PIXELS},
        "line_of_sight": [points(wall) for wall in walls],
        "objects_line_of_sight": [points(outline) for outline in objects],
        "portals": [{"bounds": points(door), "closed": True} for door in doors],
        "image": base64.b64encode(saved.getvalue()).decode(),
    }


def dungeon(seed: int, columns: int = 6, rows: int = 4, room: int = 6) -> dict[str, Any]:
    """Square rooms in a margin of rock. Doors one square wide join them all, and some have a pillar."""
    chance, cells = random.Random(seed), list(itertools.product(range(columns), range(rows)))
    sides = [((x, y), (x + dx, y + 1 - dx)) for x, y in cells for dx in (0, 1) if (x + dx, y + 1 - dx) in cells]
    east, south = columns * room + 2, rows * room + 2
    walls: list[Line] = [[(2, 2), (east, 2), (east, south), (2, south), (2, 2)]]
    doors, pillars, joined = [], [], {cell: {cell} for cell in cells}
    for here, there in chance.sample(sides, len(sides)):
        x, y, door = 2 + there[0] * room, 2 + there[1] * room, chance.randrange(1, room - 1)
        points = [(x, y + step) if here[1] == there[1] else (x + step, y) for step in (0, door, door + 1, room)]
        if there in joined[here] and chance.random() < 0.6:
            walls.append(points)
        else:
            joined |= dict.fromkeys(both := joined[here] | joined[there], both)
            walls += [points[:2], points[2:]]
            doors.append(points[1:3])
    for column, row in chance.sample(cells, len(cells) // 3):
        middle = complex(2 + (column + 0.5) * room, 2 + (row + 0.5) * room)
        rim = [middle + complex(math.cos(math.tau * n / 12), math.sin(math.tau * n / 12)) / 2 for n in range(13)]
        pillars.append([(round(each.real, 4), round(each.imag, 4)) for each in rim])
    return universal_vtt((east + 2, south + 2), walls, doors, pillars)
