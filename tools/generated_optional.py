"""Small seeded scenarios that are thick with the optional rules, so that they meet one another."""

from random import Random

from generated import Document, any_piece, any_unit, first_valid

from skirmish import Scenario
from skirmish.scenario.model import ORDERS, STANCES


def _some(random: Random, chance: float, keys: dict[str, tuple[object, ...]]) -> Document:
    """Each key with that chance, at one of its values."""
    return {key: random.choice(values) for key, values in keys.items() if random.random() < chance}


def _weapon_keys(random: Random) -> Document:
    keys = _some(random, 0.3, {"pierce": (1, 2, 3, 6), "damage": (2, 3), "indirect": (True,), "ammo": (0, 1, 1, 2, 3)})
    ignored = (["range"], ["cover"], ["range", "cover"])
    return keys | _some(random, 0.2, {"ignores": ignored, "min_range": (2, 4, 7.5), "heavy": (True,)})


def _weapon(random: Random, name: str) -> Document:
    dice = random.choice(({"attack": random.randint(2, 9)}, {"attack_each": 1}, {"attack": 2, "attack_each": 2}))
    return {"name": name} | dice | _some(random, 0.6, {"range": (6, 12, 24)}) | _weapon_keys(random)


def _unit(random: Random, name: str, width: int, depth: int) -> Document:
    unit = any_unit(random, name) | _weapon_keys(random)
    unit |= {"order": random.choice(ORDERS), "cost": random.choice((0, 3, 7.5, 10, 10, 25, 60))}
    unit |= {"weapons": [_weapon(random, f"Gun {n}") for n in range(random.choice((0, 0, 1, 1, 2, 7)))]}
    unit |= _some(random, 0.3, {"armour": (1, 2, 3, 5), "charge": (1, 3), "bounty": (1, 2.5), "fear": (3, 6, 9, 11)})
    unit |= _some(random, 0.2, {"flies": (True,), "hidden": (True,), "arrives": (2, 2, 3, 9), "stance": STANCES})
    unit |= _some(random, 0.12, {"arrives_on": (3, 7, 10), "move": (0, 1.5, 12), "base": (0.8, 1.6)})
    unit |= _some(random, 0.04, {"vital": (True,), "count": (2, 3), "melee": (0,)})
    if random.random() < 0.35:
        gifts = _some(random, 0.6, {"attack": (1, 2), "melee": (1, 3), "defence": (1, 2), "fear": (1, 3, 12)})
        unit["aura"] = {"radius": random.choice((2, 6, 12)), **(gifts or {"defence": 1})}
    if random.random() < (0.5 if "arrives" in unit or "arrives_on" in unit else 0.15):
        unit["at"] = [random.randint(3, width - 3), random.randint(3, depth - 3)]
    return unit


def _piece(random: Random, width: int, depth: int) -> Document:
    piece = any_piece(random, width, depth)
    if random.random() < 0.3:
        piece["kind"] = "hill"
    elif random.random() < 0.35:
        line = [[random.randint(0, width), random.randint(0, depth)]]
        for _ in range(random.randint(1, 5)):
            step = random.sample((-4, -3, 0, 2, 5), 2)
            line.append([line[-1][0] + step[0], line[-1][1] + step[1]])
        kind = random.choice(("wall", "wall", "hedge", "hedge", "building", "water", "road", "wood", "door", "window"))
        piece = {"kind": kind, "line": line} | _some(random, 0.5, {"thickness": (0.05, 1, 2)})
    piece |= _some(random, 0.4, {"height": (1, 2, 3, 9)})
    return piece | _some(random, 0.08, {"cover": (1, 3), "sight": ("blocks", "screens", "clear")})


def _objectives(random: Random, width: int, depth: int) -> list[Document]:
    loot: list[Document] = [{}, {"radius": 4}, {"radius": 4}, {"force": "Blue"}, {"units": ["Red.Unit A"], "radius": 5}]
    others: list[Document] = [{}, {"scored": "end"}, {"units": ["Blue.Unit A"]}]
    others += [{"kind": "exit", "force": force, "radius": 7} for force in ("Red", "Blue")]
    roles = [{"kind": "loot"} | role for role in random.sample(loot, random.choice((0, 1, 2, 4)))]
    roles += random.sample(others, random.randint(0, 4))
    random.shuffle(roles)
    return [
        {"at": [random.randint(2, width - 2), random.randint(2, depth - 2)], "points": random.randint(1, 3)} | role
        for role in roles
    ]


def everything(seed: int, commanders: tuple[str, str] = ("random", "random")) -> Scenario:
    """A small scenario that mixes the optional rules."""

    def make(random: Random) -> Document:
        width, depth = random.choice((16, 24, 30)), random.choice((14, 20, 27))
        forces: list[Document] = []
        for name, commander, y in zip(("Red", "Blue"), commanders, (0, depth - 7), strict=True):
            units = [_unit(random, f"Unit {letter}", width, depth) for letter in "ABCDE"[: random.randint(1, 5)]]
            zones = ([2, y, width - 4, 7], [[0, y], [width, y + 1], [width / 2, y + 7]])
            extras = _some(random, 0.3, {"zone": zones, "breaks_at": (0.1, 0.25, 0.3, 0.5, 1)})
            forces.append({"name": name, "commander": commander, "units": units} | extras)
        if random.random() < 0.2:  # so that both sometimes break at once
            forces = [force | {"breaks_at": 0.1} for force in forces]
        if random.random() < 0.04:  # and the table sometimes starts empty
            forces = [force | {"units": [unit | {"arrives_on": 8} for unit in force["units"]]} for force in forces]
        rules: Document = {"passes": random.random() < 0.5, "support": random.choice(("full", "one", "none"))}
        rules |= _some(random, 0.6, {"losses": ("cost",)})
        rules |= _some(random, 0.4, {"cover": ("best",), "cap": (4, 15)})
        rules |= _some(random, 0.2, {"melee_hits": ("faces",), "agility": ("inverted",), "range_step": (2.5,)})
        return {
            "rounds": random.randint(1, 8),
            "deployment": random.choice(("edges", "edges", "random", "random", "contact")),
            "table": {"width": width, "depth": depth},
            "rules": rules,
            "terrain": [_piece(random, width, depth) for _ in range(random.randint(1, 10))],
            "objectives": _objectives(random, width, depth),
            "forces": forces,
        }

    return first_valid(seed, make)
