"""Seeded scenario generators, shared by the tests, the ladder and the benchmark."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

from skirmish import Scenario, ScenarioError, load
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import from_document
from skirmish.scenario.model import ORDERS, STANCES, TERRAIN_KINDS

Document = dict[str, Any]

_KINDS = [
    kind for kind in TERRAIN_KINDS if kind not in ("hill", "door", "window")
]  # more would change what every seed gives


def first_valid(seed: int, make: Callable[[Random], Document]) -> Scenario:
    random = Random(seed)
    for _ in range(200):
        try:
            return from_document(make(random))
        except ScenarioError:
            continue
    raise AssertionError(f"seed {seed} made no valid scenario")


def _star(random: Random, x: float, y: float, size: float, corners: int) -> list[list[float]]:
    spokes = [(math.tau * (n + random.random() * 0.8) / corners, size * random.uniform(0.4, 1)) for n in range(corners)]
    return [[round(x + reach * math.cos(turn), 2), round(y + reach * math.sin(turn), 2)] for turn, reach in spokes]


def any_piece(random: Random, width: float, depth: float, margin: float = 0, corners: int = 0) -> Document:
    x, y = random.randint(0, int(width)), random.randint(int(margin), int(depth - margin))
    piece: Document = {"kind": random.choice(_KINDS)}
    shape = "polygon" if corners else random.choice(("rect", "rect", "circle", "polygon"))
    if shape == "circle":
        return piece | {"circle": [x, y, random.choice((1, 2, 3.5))]}
    if shape == "polygon":
        return piece | {"polygon": _star(random, x, y, 4, corners or random.randint(4, 9))}
    across, up = random.randint(2, 8), 0.5 if piece["kind"] in ("wall", "hedge") else random.randint(2, 5)
    return piece | {"rect": [x - across / 2, y - up / 2, across, up], "angle": random.choice((0, 0, 90, 30, 127))}


def any_unit(random: Random, name: str) -> Document:
    size = random.choice((1, 1, 3, 5, 5, 8))
    unit: Document = {
        "name": name,
        "miniatures": size,
        "defence": random.randint(0, 4),
        "agility": random.randint(1, 4),
    }
    unit |= {"move": random.choice((4, 6, 6, 8)), "wounds": random.choice((3, 6) if size == 1 else (1, 1, 2))}
    dice = {"": random.randint(4, 7), "_each": 0} if size == 1 else {"": random.randint(0, 2), "_each": 1}
    if random.random() < 0.65:
        unit |= {f"attack{each}": count for each, count in dice.items()}
        unit |= {"range": random.choice((12, 18, 24, 36)), "melee": random.randint(1, 4)}
    else:
        unit |= {f"melee{each}": count + 1 for each, count in dice.items()}
    return unit | ({"fear": random.randint(3, 9)} if random.random() < 0.3 else {})


def anything(seed: int, commanders: tuple[str, str] = ("random", "random")) -> Scenario:
    """A small scenario that may use any of the core rules. `generated_optional.everything` adds the rest."""

    def make(random: Random) -> Document:
        width, depth = random.choice((16, 24, 31.5)), random.choice((14, 20, 27))
        terrain = [any_piece(random, width, depth) for _ in range(random.randint(0, 9))]
        for piece in terrain[:2]:
            piece |= random.choice(({}, {"cover": 3}, {"sight": "screens"}, {"going": "impassable"}, {"going": "deep"}))
        forces = []
        for name, commander in zip(("Red", "Blue"), commanders, strict=True):
            units = [any_unit(random, f"Unit {letter}") for letter in "ABCD"[: random.randint(1, 4)]]
            for unit in units:
                unit |= {"order": random.choice(ORDERS), "stance": random.choice((*STANCES, "balanced", "balanced"))}
                unit |= {"vital": random.random() < 0.08, "base": random.choice((0.8, 1, 1, 1.6))}
                mixed = [random.randint(1, 3) for _ in range(unit["miniatures"])]
                unit |= random.choice(({}, {}, {"move": 0}, {"wounds": mixed}, {"attack": 12}, {"move": 1.5}))
            forces.append({"name": name, "commander": commander, "units": units, "points": random.choice((0, 0, 1.5))})
        forces[0] |= random.choice(({}, {"edge": "west"}))
        roles: tuple[Document, ...] = ({}, {"scored": "end"}, {"force": "Red"}, {"kind": "exit", "force": "Blue"})
        objectives = [
            {"at": [random.randint(0, int(width)), random.randint(0, depth)], "points": random.randint(1, 3)} | role
            for role in random.sample([*roles, {"kind": "exit", "units": ["Red.Unit A"]}], random.randint(0, 3))
        ]
        rules: Document = {"cap": random.choice((4, 10, 10, 15)), "range_step": random.choice((6, 6, 2.5))}
        rules |= {"cover": random.choice(("sum", "best")), "melee_hits": random.choice(("dice", "faces"))}
        rules |= {"agility": random.choice(("as-written", "inverted"))}
        top = {"rounds": random.randint(1, 9), "deployment": random.choice(("edges", "random", "contact"))}
        table = {"width": width, "depth": depth}
        return top | {"table": table, "rules": rules, "terrain": terrain, "objectives": objectives, "forces": forces}

    return first_valid(seed, make)


def moved(piece: Document, place: Callable[[float, float], list[float]], reflects: bool) -> Document:
    """A piece after a half turn or a reflection of the table."""
    if "circle" in piece:
        return piece | {"circle": [*place(*piece["circle"][:2]), piece["circle"][2]]}
    if "polygon" in piece:
        return piece | {"polygon": [place(x, y) for x, y in piece["polygon"]]}
    x, y, across, up = piece["rect"]
    x, y = place(x + across / 2, y + up / 2)
    angle = piece.get("angle", 0) * (-1 if reflects else 1)
    return piece | {"rect": [x - across / 2, y - up / 2, across, up], "angle": angle}


def mirror(seed: int) -> Scenario:
    """Two equal forces on a table that is the same after half a turn."""

    def make(random: Random) -> Document:
        width, depth = random.choice(((48, 36), (36, 36), (40, 30), (45, 33)))

        def turned(x: float, y: float) -> list[float]:
            return [round(width - x, 4), round(depth - y, 4)]

        half = [any_piece(random, width, depth, margin=9) for _ in range(random.randint(2, 6))]
        flank = [random.randint(4, width // 3), random.randint(depth // 2 - 4, depth // 2 + 4)]
        places = random.choice(([], [[width / 2, depth / 2]], [flank, [width / 2, depth / 2], turned(*flank)]))
        units = [any_unit(random, f"Unit {letter}") for letter in "ABCDE"[: random.randint(3, 5)]]
        return {
            "rounds": random.randint(5, 8),
            "table": {"width": width, "depth": depth},
            "terrain": half + [moved(piece, turned, reflects=False) for piece in half],
            "objectives": [{"at": at} for at in places],
            "forces": [{"name": name, "units": units} for name in ("Red", "Blue")],
        }

    return first_valid(seed, make)


def to_the_finish(seed: int) -> Scenario:
    """The benchmark's forces on other ground, with no round limit, and on odd seeds no objectives."""

    def make(random: Random) -> Document:
        document = unstructure(load("benchmark"))
        del document["rounds"]
        document["terrain"] = [any_piece(random, 48, 36, margin=9) for _ in range(random.randint(4, 14))]
        return document | ({"objectives": []} if seed % 2 else {})

    return first_valid(seed, make)


def _maze_walls(random: Random, cells: int, lane: float) -> list[Document]:
    """The walls left when a way is cut to every cell."""
    pitch, cut, trail, seen = lane + 0.5, set(), [(0, 0)], {(0, 0)}
    while trail:
        x, y = trail[-1]
        steps = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        fresh = [step for step in steps if step not in seen and 0 <= min(step) <= max(step) < cells]
        if fresh:
            trail.append(step := random.choice(fresh))
            seen.add(step)
            cut.add((min(step, (x, y)), max(step, (x, y))))
        else:
            trail.pop()
    walls = []
    for x, y in sorted(seen):
        if x + 1 < cells and ((x, y), (x + 1, y)) not in cut:
            walls.append([x * pitch + lane, y * pitch - 0.5, 0.5, lane + 1])
        if y + 1 < cells and ((x, y), (x, y + 1)) not in cut:
            walls.append([x * pitch - 0.5, y * pitch + lane, lane + 1, 0.5])
    return [{"kind": "building", "rect": wall} for wall in walls]


OBSTACLE_COURSES = ("maze", "horseshoe", "slot", "pinch", "boulders", "bridge", "friends", "crowd")


def obstacle_course(kind: str, seed: int, commander: str = "veteran") -> Scenario:
    """A melee unit that can reach a harmless, rooted enemy, but only by a hard way."""

    def make(random: Random) -> Document:
        brutes: Document = {"name": "Brutes", "miniatures": random.choice((1, 3, 5)), "melee": 8}
        brutes["move"] = random.choice((2, 4, 6))
        radius = {1: 0.5, 3: 1.2, 5: 1.48}[brutes["miniatures"]]
        gap, side, x = 2 * radius + random.choice((0.03, 0.1, 0.3)), 30.0, random.uniform(8, 20)
        start, dummy = [random.uniform(3, 27), 3.0], [random.uniform(3, 27), 27.0]
        terrain: list[Document] = []
        friends: list[Document] = []
        rects: list[list[float]] = []
        if kind == "maze":
            cells = random.randint(4, 7)
            side, terrain = cells * (gap + 0.5) - 0.5, _maze_walls(random, cells, gap)
            start, dummy = [gap / 2] * 2, [side - gap / 2] * 2
        elif kind == "horseshoe":
            rects, start = [[x - 4, 20, 9, 1], [x - 4, 6, 1, 14], [x + 4, 6, 1, 14]], [x + 0.5, 17]
        elif kind == "slot":
            rects = [[0, 13, x, 3], [x + gap, 13, 30, 3]]
        elif kind == "pinch":  # corner to corner, on a slant
            turn = random.uniform(0.1, 1.4)
            rects = [[0, 12, x, 2], [x + gap * math.cos(turn), 14 + gap * math.sin(turn), 30, 2]]
        elif kind == "boulders":
            dx, dy = (6 + gap) * math.cos(turn := random.uniform(-0.5, 0.5)), (6 + gap) * math.sin(turn)
            terrain = [{"kind": "rocks", "circle": at} for at in ([x, 15, 3], [x + dx, 15 + dy, 3])]
            rects = [[0, 14.5, x, 1], [x + dx, 14.5 + dy, 30, 1]]
        elif kind == "bridge":
            deck = {"kind": "bridge", "rect": [x, 11, 0.8, 8], "angle": random.uniform(-30, 30)}
            terrain = [{"kind": "water", "rect": [0, 13, 30, 4]}, deck]
        elif kind == "friends":  # a block too deep to step over
            start, dummy = [15, 3], [15, 27]
            friends = [{"name": f"Wall {n}", "miniatures": 30, "move": 0, "at": [15, 9 + 6.6 * n]} for n in range(3)]
        else:  # only the far side of the enemy is free
            turns = (math.pi * (1 + n / 3) for n in range(4))
            dummy = [15, 22]
            friends = [{"move": 0, "at": [15 + 1.2 * math.cos(turn), 22 + 1.2 * math.sin(turn)]} for turn in turns]
        return {
            "table": {"width": side, "depth": side},
            "terrain": terrain + [{"kind": "building", "rect": rect} for rect in rects],
            "forces": [
                {"name": "Red", "commander": commander, "units": [brutes | {"at": start}, *friends]},
                {"name": "Blue", "units": [{"name": "Dummy", "move": 0, "at": dummy}]},
            ],
        }

    return first_valid(seed, make)


def largest(seed: int, corners: int = 0) -> Scenario:
    """Every limit at once: 64 units a side and 256 terrain pieces on the largest table, for ten rounds."""

    def make(random: Random) -> Document:
        forces = [{"units": [any_unit(random, f"Unit {n}") | {"move": 12} for n in range(64)]} for _ in range(2)]
        terrain = [any_piece(random, 240, 240, margin=12, corners=corners) for _ in range(256)]
        objectives = [{"at": [random.randint(0, 240), random.randint(60, 180)]} for _ in range(64)]
        table = {"width": 240, "depth": 240}
        return {"rounds": 10, "table": table, "terrain": terrain, "objectives": objectives, "forces": forces}

    return first_valid(seed, make)


def scaled(units: int, terrain: int, area: int) -> Scenario:
    """The benchmark with this many times its units and its terrain, on a table this many times as wide."""
    document = unstructure(load("benchmark"))
    if area == 1:  # smaller pieces, so that there is still room to fight
        shrink, across, up = 1 / math.sqrt(terrain), math.ceil(math.sqrt(terrain)), math.ceil(math.sqrt(terrain))
    else:
        shrink, across, up = 1.0, min(5, area), -(-area // 5)
        document["table"] = {"width": 48 * across, "depth": 36 * up}
        document["objectives"] = [o | {"at": [o["at"][0] * across, o["at"][1] * up]} for o in document["objectives"]]
    tile = (48 / across, 36 / up) if area == 1 else (48, 36)
    pieces = []
    for copy in range(terrain):
        place = copy * across * up // terrain
        for piece in document["terrain"]:
            key = "rect" if "rect" in piece else "circle"
            x, y, *size = piece[key]
            x, y = (place % across + x / 48) * tile[0], (place // across + y / 36) * tile[1]
            pieces.append(piece | {key: [x, y, *(part * shrink for part in size)]})
    for force in document["forces"] if (units, terrain, area) != (1, 1, 1) else ():
        force["units"] = [{key: unit[key] for key in unit if key != "at"} | {"count": units} for unit in force["units"]]
    return from_document(document | {"terrain": pieces if terrain > 1 else document["terrain"]})
