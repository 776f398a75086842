"""The source on which the stock veteran is fitted: as many kinds of scenario as a designer might write."""

from random import Random

import generated
import generated_indoors
import generated_missions
import generated_optional
from attrs import evolve
from generated import Document, any_piece, any_unit, first_valid

from skirmish import Scenario

_EXTRAS: dict[str, tuple[object, ...]] = {
    **{"armour": (1, 2, 4), "pierce": (1, 3), "damage": (2, 3), "charge": (1, 3), "fear": (4, 6, 8), "bounty": (1, 3)},
    **{"hidden": (True,), "heavy": (True,), "flies": (True,), "ammo": (1, 2), "min_range": (4, 8, 12)},
    **{
        "ignores": (["range"], ["cover"]),
        "aura": ({"radius": 6, "attack": 2}, {"radius": 4, "defence": 2, "melee": 1}),
    },
}


def _oddity(random: Random, name: str) -> Document:
    """A unit at some extreme: it may have no weapon, or no move."""
    dice, reach = random.randint(2, 9), random.choice((6, 8, 12, 12, 16, 18, 24, 30, 48))
    kinds: tuple[Document, ...] = (
        {"melee": dice},
        {"melee": dice, "move": random.randint(2, 4), "wounds": random.randint(4, 20)},
        {"attack": dice, "range": reach, "melee": random.randint(0, 2)},
        {"attack": dice, "range": reach, "melee": random.randint(0, 6)},
        {"attack": dice, "range": reach, "move": 0, "wounds": random.randint(3, 30)},
        {"attack": dice, "range": 48, "melee": 0, "indirect": True, "move": random.choice((0, 0, 3))},
        {"attack": dice, "range": 40, "melee": 0, "min_range": random.randint(6, 18), "heavy": random.random() < 0.5},
        {
            "attack": dice,
            "range": reach,
            "weapons": [
                {
                    "name": "Other",
                    "attack": random.randint(3, 10),
                    "range": random.choice((6, 12, 36)),
                    **_extras(random, 0.3, ("ammo", "pierce", "damage", "heavy")),
                }
            ],
        },
        {"melee": random.choice((0, 0, 1))},
        {"melee": random.choice((0, 0, 1))},
        {"melee": random.choice((0, 0, dice)), "move": 0},
        any_unit(random, name),
    )
    unit: Document = {
        "name": name,
        "wounds": random.choice((1, 1, 2, 3, 4, 6, 10)),
        "defence": random.choice((0, 0, 1, 2, 4)),
    }
    unit |= {"move": random.choice((3, 4, 5, 6, 6, 6, 8, 10, 12)), "vital": random.random() < 0.08}
    return unit | random.choice(kinds) | _extras(random, 0.04, tuple(_EXTRAS))


def _extras(random: Random, chance: float, keys: tuple[str, ...]) -> Document:
    return {key: random.choice(_EXTRAS[key]) for key in keys if random.random() < chance}


def _objectives(random: Random, places: list[list[float]], depth: float, most_points: int) -> list[Document]:
    objectives: list[Document] = []
    for at in places:
        owner = random.choice(("Red", "Blue"))
        kinds: tuple[Document, ...] = (
            {},
            {},
            {"scored": "end"},
            {"scored": "end"},
            {"force": owner},
            {"kind": "loot"},
            {"kind": "loot"},
        )
        way_out = {
            "kind": "exit",
            "force": owner,
            "points": random.choice((0, 1, 1, 2, 5)),
            "radius": random.choice((2, 3, 6)),
        }
        edge = {"at": [at[0], random.choice((1, depth - 1))]}
        objectives.append(
            {"at": at, "points": random.randint(1, most_points)} | random.choice((*kinds, way_out, way_out | edge))
        )
    return objectives


def position(seed: int) -> Scenario:
    """A few odd units, anywhere on the table, with a lead or a deficit and little time."""

    def make(random: Random) -> Document:
        width, depth = random.choice(((48, 36), (48, 36), (36, 36), (30, 24), (24, 24)))
        spread = random.choice((0.25, 0.35, 0.47))

        def place() -> list[float]:
            return [round(side * random.uniform(0.5 - spread, 0.5 + spread), 1) for side in (width, depth)]

        forces: list[Document] = []
        for name in ("Red", "Blue"):
            units = [
                _oddity(random, f"Unit {n}") | {"at": place()} for n in range(random.choice((1, 1, 1, 2, 2, 3, 4)))
            ]
            forces.append({"name": name, "units": units})
        random.choice(forces)["points"] = random.choice((0, 0, 0.5, 1, 1.5, 2, 2.5, 4, 6))
        return {
            "rounds": random.choice((1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 10)),
            "table": {"width": width, "depth": depth},
            "rules": {"passes": random.random() < 0.15},
            "terrain": [any_piece(random, width, depth, margin=6) for _ in range(random.choice((0, 0, 1, 2, 4, 7)))],
            "objectives": _objectives(random, [place() for _ in range(random.choice((0, 0, 1, 1, 2, 2, 3)))], depth, 5),
            "forces": forces,
        }

    return first_valid(seed, make)


def _hero(random: Random, name: str) -> Document:
    unit: Document = {
        "name": name,
        "melee": random.randint(1, 6),
        "wounds": random.choice((1, 2, 2, 3, 4)),
        "defence": random.randint(0, 3),
    }
    unit |= {"agility": random.randint(1, 3), "move": random.randint(4, 8), "count": random.choice((1, 1, 2, 3, 4))}
    unit |= {"attack": random.randint(2, 5), "range": random.choice((8, 12, 18, 24))} if random.random() < 0.55 else {}
    return unit | _extras(random, 0.05, tuple(_EXTRAS)) | {"cost": 5 * (unit["wounds"] + unit["melee"])}


def warbands(seed: int) -> Scenario:
    """Single miniatures, sometimes indoors, with anything to fight over."""

    def make(random: Random) -> Document:
        width, depth = random.choice(((36, 36), (32, 24), (24, 24), (40, 32)))
        units = [[_hero(random, f"Unit {n}") for n in range(random.randint(2, 4))] for _ in range(2)]
        forces: list[Document] = [{"name": "Red", "units": units[0]}, {"name": "Blue", "units": random.choice(units)}]
        places = [
            [width * random.uniform(0.1, 0.9), depth * random.uniform(0.35, 0.65)] for _ in range(random.randint(0, 5))
        ]
        objectives = _objectives(random, places, depth, 3)
        for force, y in zip(forces, (0, depth), strict=True) if random.random() < 0.3 else ():
            objectives.append({"kind": "exit", "force": force["name"], "at": [width / 2, y], "radius": 6, "points": 0})
        terrain = [any_piece(random, width, depth, margin=7) for _ in range(random.randint(0, 9))]
        if random.random() < 0.3:
            terrain = generated_indoors.rooms(random, width // 8, depth // 8, 8, 1.2)
        rules = {
            "passes": random.random() < 0.5,
            "support": random.choice(("full", "one")),
            "losses": random.choice(("wounds", "cost")),
        }
        breaking = random.choice(({}, {}, {"breaks_at": 0.5}, {"breaks_at": 0.75}))
        top = {"rounds": random.randint(4, 8), "table": {"width": width, "depth": depth}, "rules": rules}
        return top | {"terrain": terrain, "objectives": objectives, "forces": [force | breaking for force in forces]}

    return first_valid(seed, make)


def _everything(seed: int) -> Scenario:
    return generated_optional.everything(seed, ("veteran", "veteran"))


_KINDS = (
    *(position,) * 7,
    *(warbands,) * 3,
    *(generated_missions.mission,) * 7,
    *(generated.mirror, generated.mirror, *(generated_missions.land_grab,) * 3, _everything),
)


def any_scenario(seed: int) -> Scenario:
    """Now and then a force is led by `rush`, so that the veteran meets play unlike its own."""
    random = Random(-seed)
    scenario = random.choice(_KINDS)(seed)
    if random.random() < 0.06:
        scenario = evolve(scenario, forces=(scenario.forces[0], evolve(scenario.forces[1], commander="rush")))
    return evolve(scenario, deployment="edges") if random.random() < 0.45 else scenario
