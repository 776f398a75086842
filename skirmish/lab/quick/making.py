"""A table and a mission to suit two forces. Both are the same from either edge."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.lab.quick.library import Contender
from skirmish.lab.quick.pairing import paired
from skirmish.scenario.files.loading import changed
from skirmish.scenario.looks import figure_of, mat_of
from skirmish.scenario.model import Objective, Point, Scenario, Table, Terrain, Unit
from skirmish.scenario.model.table import LONGEST_SIDE
from skirmish.scenario.scatter import has_room, usual_piece
from skirmish.words import same_name, suggestion

MISSIONS = {
    "ground": "Hold the ground. Each of three places scores every round.",
    "hill": "King of the hill. Whoever holds it alone scores each round.",
    "plunder": "Plunder. Each chest scores for whoever carries it at the end.",
    "raid": "Raid. The middle scores, and the enemy's camp scores double.",
    "battle": "A straight fight. Whoever loses the smaller share wins.",
}
_SCENERY = {
    "grass": "wood ruin hedge house wood rocks wall hill",
    "desert": "rocks ruin wall building wood hill",
    "snow": "wood rocks ruin hill wood wall",
    "street": "building house wall ruin house wall",
    "deck": "building wall ruin wood building wall",
    "dungeon": "building ruin wall marsh rocks",
    "moor": "wood ruin marsh wall rocks hill",
    "alien": "rocks wood ruin marsh hill rocks",
}
_MATS_BY_FIGURE = {"marine robot mech alien alien-queen": "alien", "zombie skeleton ghost": "moor", "cowboy": "desert"}
_CLEAR_EDGE = 8.0  # inches with no terrain's middle in them


def quick_battle(
    first: Contender, second: Contender, seed: int, mission: str | None = None
) -> tuple[Scenario, tuple[str, ...]]:
    """The scenario, and notes of what had to change. Raises SkirmishError."""
    chance, pairing = Random(f"quick {seed}"), paired(first, second)
    armies = [[each for unit in force.units for each in unit.copies() if unit.count] for force in pairing.forces]
    if mission is not None and same_name(mission) not in MISSIONS:
        raise SkirmishError(f"there is no mission `{mission}`; {suggestion(mission, MISSIONS)}")
    rolled = chance.choice(_missions_for(armies))
    mission, table = same_name(mission or rolled), _table(armies, _mat(first, second, chance))
    objectives = _objectives(mission, table, [force.name for force in pairing.forces], chance)
    scenario = Scenario(
        name=" against ".join(force.name for force in pairing.forces),
        description=MISSIONS[mission],
        rounds=8 if mission == "battle" else 6,
        table=table,
        rules=pairing.rules,
        terrain=_terrain(table, armies, [each.at for each in objectives], mission == "hill", chance),
        objectives=objectives,
        forces=pairing.forces,
    )
    return changed(scenario, {}), pairing.notes


def _missions_for(armies: Sequence[Sequence[Unit]]) -> list[str]:
    """A spread of places needs several units. With no ground to fight over, the weaker force would only hide."""
    mobile = min(sum(unit.move >= 3 for unit in army) for army in armies)
    return ["ground", "hill", "plunder", "raid"] if mobile >= 3 else ["hill"] if mobile else ["battle"]


def _mat(first: Contender, second: Contender, chance: Random) -> str:
    homes = [mat_of(each.home.table) for each in (first, second) if each.home.table.mat]
    figures = Counter(figure_of(unit) for each in (first, second) for unit in each.units)
    suited = [mat for names, mat in _MATS_BY_FIGURE.items() if figures.keys() & set(names.split())]
    return chance.choice(homes + suited or ["grass", "grass", "snow", "desert"])


def _table(armies: Sequence[Sequence[Unit]], mat: str) -> Table:
    """Wide enough for either to stand in two ranks, with room for some more."""
    front = max(sum(2 * unit.radius + 1 for unit in army) for army in armies)
    widest = max(2 * unit.radius for army in armies for unit in army)
    width = max(36.0 if front > 14 else 30.0, 6 * math.ceil(max(front / 5, widest)))
    return Table(
        width=min(LONGEST_SIDE, width), depth=min(LONGEST_SIDE, max(30.0, 6 * math.ceil(widest * 0.8))), mat=mat
    )


def _objectives(mission: str, table: Table, forces: Sequence[str], chance: Random) -> tuple[Objective, ...]:
    x, y, aside, ahead = table.width / 2, table.depth / 2, round(min(table.width / 3, 16)), chance.randint(-3, 3)
    places = (x - aside, y + ahead), (x, y), (x + aside, y - ahead)
    if mission == "ground":
        return tuple(
            Objective(name=n, at=at) for n, at in zip(("West flank", "Centre", "East flank"), places, strict=True)
        )
    if mission == "plunder":
        names = zip(("Silver", "Gold", "Jade"), places, strict=True)
        return tuple(Objective(name=name, kind="loot", at=at, scored="end") for name, at in names)
    if mission == "raid":
        camps = zip(("North camp", "South camp"), (table.depth - 5, 5.0), (ahead, -ahead), forces, strict=True)
        raided = (
            Objective(name=name, at=(x + 2 * east, north), points=2, force=force) for name, north, east, force in camps
        )
        return Objective(name="Centre", at=(x, y)), *raided
    return (Objective(name="Hilltop", at=(x, y), radius=4.0),) if mission == "hill" else ()


def _firepower(army: Sequence[Unit]) -> float:
    """The share of its units that shoot from afar."""
    shoots = (any((arm.attack or arm.attack_each) and (arm.range or 99) > 12 for arm in unit.arms) for unit in army)
    return sum(shoots) / len(army)


def _terrain(
    table: Table, armies: Sequence[Sequence[Unit]], keep_clear: Sequence[Point], hill: bool, chance: Random
) -> tuple[Terrain, ...]:
    """The more that one force outguns the other, the more cover there is."""
    x, y = table.width / 2, table.depth / 2
    pieces = [Terrain(kind="hill", circle=(x, y, 4.5))] if hill else []
    lane = max(4.5, 1 + max(2 * unit.radius for army in armies for unit in army))
    density = 1 + 0.7 * abs(_firepower(armies[0]) - _firepower(armies[1]))
    kinds = _SCENERY[mat_of(table)].split()
    chance.shuffle(kinds)
    for place in range(min(40, round(table.width * table.depth / 270 * density))):
        for _ in range(30):
            at = chance.uniform(3, table.width - 3), chance.uniform(_CLEAR_EDGE, y)
            piece = usual_piece(kinds[place % len(kinds)], *at, chance)
            twin = _turned_about(piece, x, y)
            if has_room(piece, [*pieces, twin], keep_clear, lane):
                pieces += piece, twin
                break
    road = [Terrain(kind="road", rect=(0.0, y - 1.5, table.width, 3.0))] if not hill and chance.random() < 0.4 else []
    return *road, *pieces


def _turned_about(piece: Terrain, x: float, y: float) -> Terrain:
    if piece.circle:
        return evolve(piece, circle=(2 * x - piece.circle[0], 2 * y - piece.circle[1], piece.circle[2]))
    assert piece.rect
    west, south, width, depth = piece.rect
    return evolve(piece, rect=(2 * x - west - width, 2 * y - south - depth, width, depth))
