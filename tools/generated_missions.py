"""More kinds of seeded scenario, for fitting the commander: missions in which the forces differ, and land grabs."""

from random import Random

from generated import Document, any_piece, any_unit, first_valid, moved

from skirmish import Scenario

_AIMS = ("meeting", "meeting", "assault", "assault", "escape", "escape", "escort", "loot", "brawl", "finish", "survive")


def _unit(random: Random, name: str, style: str, optional: bool) -> Document:
    unit = any_unit(random, name)
    if style == "heroes":
        unit = {"name": name, "attack": random.randint(2, 5), "melee": random.randint(2, 6), "range": 18}
        unit |= {"wounds": random.randint(2, 4), "defence": random.randint(1, 3), "agility": random.randint(1, 3)}
    elif style == "horde" and random.random() < 0.8:
        unit = {"name": name, "miniatures": random.randint(3, 10), "melee_each": 1, "defence": random.randint(0, 2)}
        unit |= {"agility": random.randint(2, 3), "move": random.choice((3, 4, 5, 6, 8))}
    elif "range" in unit and random.random() < 0.4:
        del unit["melee"]
    unit |= random.choice(({}, {}, {"move": random.randint(4, 10)}, {"fear": random.randint(4, 8)}))
    unit |= {"stance": random.choice(("aggressive", "cautious", *["balanced"] * 8))}
    extras: list[Document] = [{"armour": 2}, {"pierce": 2}, {"charge": 2}, {"hidden": True}, {"heavy": True}, {}]
    extras += [{"aura": {"radius": 6, "attack": 1, "defence": 1}}, {"arrives": 2}, {"flies": True}]
    extras += [{"weapons": [{"name": "Bomb", "attack": 7, "range": 10, "ammo": 2}]}]
    return unit | (random.choice(extras) if optional else {})


def mission(seed: int) -> Scenario:
    def make(random: Random) -> Document:
        width, depth = random.choice(((48, 36), (36, 36), (42, 30), (36, 24), (30, 24), (30, 44)))
        optional, aim = random.random() < 0.45, random.choice(_AIMS)
        forces: list[Document] = []
        for name in ("Red", "Blue"):
            style = random.choice(("mixed", "mixed", "mixed", "heroes", "horde"))
            units = [_unit(random, f"Unit {n}", style, optional) for n in range(random.randint(3, 6))]
            forces.append({"name": name, "units": units})
        terrain = [any_piece(random, width, depth, margin=6) for _ in range(random.randint(3, 11))]
        if random.random() < (0.4 if aim == "assault" else 0.08):
            river = {"kind": "water", "rect": [0, depth / 2 - 2, width, 4]}
            terrain = [*terrain[:4], river, {"kind": "bridge", "rect": [width / 2 - 2, depth / 2 - 3, 4, 6]}]
        if random.random() < 0.12:  # an ambush, or a sentry post
            side = random.randrange(2)
            for unit in forces[side]["units"]:
                inward = random.uniform(0.15, 0.5)
                unit |= {
                    "at": [random.uniform(3, width - 3), depth * abs(side - inward)],
                    "hidden": random.random() < 0.6,
                }
        top: Document = {"rounds": random.randint(5, 8), "rules": {"passes": optional}}
        top |= {"table": {"width": width, "depth": depth}, "terrain": terrain, "forces": forces}
        top["objectives"] = _aim(random, aim, width, depth, forces)
        if aim == "finish":
            del top["rounds"]
        return top

    return first_valid(seed, make)


def _aim(random: Random, aim: str, width: float, depth: float, forces: list[Document]) -> list[Document]:
    """The objectives. Red starts in the south, and is given any par or precious unit."""
    red, blue = forces

    def places(low: float, high: float) -> list[list[float]]:
        count = random.randint(1, 3)
        return [
            [width * (n + random.uniform(0.3, 0.7)) / count, depth * random.uniform(low, high)] for n in range(count)
        ]

    way_out: Document = {"kind": "exit", "force": "Red", "at": [width * random.uniform(0.2, 0.8), depth - 1]}
    if aim == "meeting":
        return [{"at": at, "points": random.randint(1, 2)} for at in places(0.4, 0.6)]
    if aim == "loot":
        return [{"at": at, "kind": "loot"} for at in places(0.4, 0.6)]
    if aim == "assault":
        red["points"], scored = random.choice((1, 1.5)), random.choice(("end", "end", "each-round"))
        return [
            {"at": at, "points": 2, "scored": scored} | random.choice(({}, {"force": "Blue"}))
            for at in places(0.2, 0.4)
        ]
    if aim == "escape":
        blue["points"] = random.choice((0.5, 1.5, 2.5))
        return [way_out]
    if aim == "escort":
        cargo = {"name": "Cargo", "wounds": random.randint(3, 6), "defence": 3, "move": random.randint(3, 6)}
        red["units"].append(cargo | random.choice(({"vital": True}, {"count": 2, "base": 2})))
        blue["points"] = 0.5
        return [way_out | {"units": ["Red.Cargo"]}]
    if aim == "survive":
        red["points"], red["units"][0]["vital"] = 1, random.random() < 0.6
    return []


def _squad(random: Random, name: str) -> Document:
    unit: Document = {"name": name, "miniatures": random.randint(3, 7), "move": random.choice((4, 5, 6, 6, 7, 8))}
    unit |= {"defence": random.randint(2, 4), "agility": random.randint(1, 3), "wounds": random.choice((1, 1, 2))}
    if random.random() < 0.3:
        return unit | {"melee_each": random.randint(1, 2), "melee": random.randint(0, 1)}
    unit |= {"attack_each": 1, "attack": random.choice((0, 0, 1, 2)), "range": random.choice((12, 18, 24, 30))}
    return unit | random.choice(({}, {}, {"melee": 2}, {"melee_each": 1}, {"melee": 2, "fear": random.randint(4, 6)}))


def land_grab(seed: int) -> Scenario:
    """Hardy squads race for a row of objectives, so that points decide it more often than losses do."""

    def make(random: Random) -> Document:
        width, depth = random.choice((40, 44, 48)), random.choice((30, 32, 34, 36))

        def turned(x: float, y: float) -> list[float]:
            return [round(width - x, 4), round(depth - y, 4)]

        half = [any_piece(random, width, depth, margin=8) for _ in range(random.randint(2, 5))]
        flank = [random.randint(4, width // 3), depth / 2 + random.choice((0, 0, -2, 2))]
        places = [flank, turned(*flank), *[[width / 2, depth / 2]] * (random.random() < 0.8)]
        units = [_squad(random, f"Unit {n}") for n in range(random.randint(3, 5))]
        return {
            "rounds": random.randint(5, 7),
            "table": {"width": width, "depth": depth},
            "terrain": half + [moved(piece, turned, reflects=False) for piece in half],
            "objectives": [{"at": at} for at in places],
            "forces": [{"name": name, "units": units} for name in ("Red", "Blue")],
        }

    return first_valid(seed, make)
