"""Scenarios among walls, for tests and timings."""

import itertools
from random import Random

from generated import Document

from skirmish.scenario.files.loading import from_document
from skirmish.scenario.model import Scenario


def rooms(random: Random, columns: int, rows: int, size: float, narrowest: float) -> list[Document]:
    """A grid of rooms that are all joined. A gap may be bare or have a door, and a wall may have a window."""
    cells = list(itertools.product(range(columns), range(rows)))
    sides = [((x, y), (x + dx, y + 1 - dx)) for x, y in cells for dx in (0, 1) if (x + dx, y + 1 - dx) in cells]
    joined, pieces = {cell: {cell} for cell in cells}, list[Document]()
    for here, there in random.sample(sides, len(sides)):
        width = narrowest + random.choice((0.04, 0.04, 0.5))
        start = round(random.uniform(0.3, size - width - 0.3), 2)
        x, y, steps = there[0] * size, there[1] * size, (0, start, start + width, size)
        points = [[x, y + step] if here[1] == there[1] else [x + step, y] for step in steps]
        wall = {"kind": "building", "thickness": 0.12}
        is_shut = there in joined[here] and random.random() < 0.6
        if is_shut and random.random() < 0.7:
            pieces.append(wall | {"line": points})
            continue
        pieces += [wall | {"line": points[:2]}, wall | {"line": points[2:]}]
        if is_shut:
            pieces.append({"kind": "window", "line": points[1:3]})
        else:
            joined |= dict.fromkeys(both := joined[here] | joined[there], both)
            if random.random() < 0.5:
                pieces.append(
                    {"kind": "door", "line": points[1:3], "thickness": random.choice((0.2, narrowest + 0.12))}
                )
    return pieces


def brawl_indoors(seed: int, commander: str) -> Scenario:
    """A fight to the finish between trays of mixed sizes, all of which can pass every door."""
    random = Random(seed)
    columns, rows, size, widest = (
        random.randint(2, 5),
        random.randint(2, 4),
        random.choice((7, 8)),
        random.choice((1, 1.6)),
    )

    def unit(name: str) -> Document:
        guns = {"attack": 3, "range": 12} if random.random() < 0.3 else {}
        stats = {
            "melee": random.randint(2, 5),
            "defence": 1,
            "wounds": random.randint(1, 3),
            "move": random.randint(3, 7),
        }
        return {"name": name, "base": random.choice((0.6, 0.8, 1, widest))} | stats | guns

    corners = [0, 0], [(columns - 1) * size, (rows - 1) * size]
    forces = [
        {"name": name, "commander": commander, "zone": [*corner, size, size]}
        | {"units": [unit(letter) for letter in "ABCDE"[: random.randint(1, 5)]]}
        for name, corner in zip(("Red", "Blue"), corners, strict=True)
    ]
    table = {"width": columns * size, "depth": rows * size}
    terrain = rooms(random, columns, rows, size, widest)
    return from_document({"deployment": "random", "table": table, "terrain": terrain, "forces": forces})


def across_a_river() -> Scenario:
    """The largest forces, with no way to reach each other."""
    forces = [{"name": name, "units": [{"name": "Mob", "melee": 3, "count": 64}]} for name in ("Red", "Blue")]
    terrain = [{"kind": "water", "rect": [0, 22, 72, 4]}]
    return from_document({"table": {"width": 72, "depth": 48}, "terrain": terrain, "forces": forces})
