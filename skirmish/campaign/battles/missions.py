"""A scene as a scenario: the activity sets the mission, and the enemy is sized by simulation."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from attrs import evolve

from skirmish.campaign.activities import MISSIONS, TARGETS, mission_for
from skirmish.campaign.battles.battlefields import events_at, lay_out
from skirmish.campaign.battles.enemies import Enemy
from skirmish.campaign.battles.foes import Foes
from skirmish.campaign.battles.sizing import Sizing
from skirmish.campaign.consequences import WARBAND
from skirmish.campaign.model import Place
from skirmish.lab.running.scheduler import open_scheduler
from skirmish.scenario.model import Force, Objective, Scenario, Table, Unit
from skirmish.words import same_name


def draw_up(
    warband: Sequence[Unit],
    place: Place,
    activity: str,
    rank: str,
    seed: int,
    name: str = "A scene",
    foes: Sequence[Foes] = (),
    leader: str | None = None,
    kits: Mapping[str, Sequence[str]] | None = None,
) -> Scenario:
    """A scenario that the whole `warband` wins about as often as its rank says. `kits` go to foes by their names."""
    chance = Random(seed)
    activity = mission_for(activity, chance.choice(list(MISSIONS)))
    field = _mission(warband, place, activity, sum(each.number or 0 for each in foes), chance)
    enemy = Enemy(
        foes, leader, activity == "elimination", min(40, max(7, len(field.forces[0].units) + 2)), chance, kits or {}
    )
    with open_scheduler({"seed": seed, "drill": False}, {}) as scheduler:
        scenario = Sizing(scheduler, field, enemy, partial(_handicapped, activity), TARGETS[rank]).search()
    return evolve(scenario, name=name)


def _handicapped(activity: str, scenario: Scenario, steps: int) -> Scenario:
    """More steps make it harder, by the par, the time or the enemy's start. Fewer than none make the enemy late."""
    own, enemy = scenario.forces
    if steps < 0:
        late = [
            evolve(
                unit, arrives=max(1, min(scenario.round_limit, 1 - steps - (len(enemy.units) - 1 - n) // 2)) if n else 1
            )
            for n, unit in enumerate(enemy.units)
        ]
        return evolve(scenario, forces=(own, evolve(enemy, units=tuple(late))))
    if activity == "investigation":
        enemy = evolve(enemy, points=2 * steps)
    elif activity == "captivity" and steps:
        enemy = evolve(enemy, points=min(enemy.points + steps, sum(unit.move > 0 for unit in own.units) - 0.5))
    elif steps:
        fierce = (
            evolve(
                unit,
                move=unit.move + steps,
                damage=unit.damage + steps // 2,
                range=unit.range and unit.range + 3 * steps,
            )
            for unit in enemy.units
        )
        enemy = evolve(enemy, units=tuple(fierce))
    return evolve(scenario, forces=(own, enemy))


def _mission(warband: Sequence[Unit], place: Place, activity: str, foes: int, chance: Random) -> Scenario:
    widest = max(2 * unit.radius for unit in warband)
    width = float(
        min(
            240,
            max(
                36,
                6 * (foes // 12),
                6 * math.ceil(sum(2 * unit.radius + 1 for unit in warband) / 12),
                6 * math.ceil(widest),
            ),
        )
    )
    depth = float(min(240, max(30, 6 * math.ceil(widest * 0.7))))
    x, y, units, objectives, points = width / 2, depth / 2, list(warband), [], [0.0, 0.0]
    taken = {same_name(unit.name) for unit in warband}

    def extra(name: str) -> str:
        return name if same_name(name) not in taken else extra(f"{name}+")

    way_out = Objective(name="Way out", kind="exit", at=(x + chance.choice((-9, 0, 9)), depth), force=WARBAND)
    rounds = 6
    if activity == "investigation":
        places = (x - width / 3, y + chance.randint(-3, 3)), (x, y), (x + width / 3, y + chance.randint(-3, 3))
        objectives = [Objective(name=f"Clue {n}", at=at) for n, at in enumerate(places, 1)]
    elif activity == "acquisition":
        objectives, points[1] = [Objective(name="Prize", kind="loot", at=(x, y), points=3)], 0.5
    elif activity == "transportation":
        cargo = Unit(name=extra("Cargo"), defence=3, agility=3, wounds=6, move=4.0, base=2.0, vital=True)
        units.insert(len(units) // 2, cargo)
        objectives, points[1], rounds = [evolve(way_out, units=(cargo.name,))], 0.5, math.ceil(depth / 8) + 3
    elif activity == "captivity":
        slowest = max(2.0, min(unit.move for unit in warband))
        objectives, points[1] = [way_out], math.ceil(sum(unit.move > 0 for unit in warband) / 2) - 0.5
        points[1], rounds = max(0.5, points[1]), math.ceil(depth / 2 / slowest) + 3
    elif activity == "protection":
        units.insert(
            len(units) // 2,
            Unit(name=extra("Ward"), melee=1, defence=2, wounds=4, move=5.0, vital=True, stance="cautious"),
        )
        points[0] = 1
    else:
        points[1], rounds = 1, 8
    terrain = lay_out(
        place, Table(width=width, depth=depth), [each.at for each in objectives], max(4.5, widest + 1), chance
    )
    return Scenario(
        description=MISSIONS[activity],
        rounds=rounds,
        table=Table(width=width, depth=depth),
        terrain=terrain,
        objectives=tuple(objectives),
        triggers=events_at(place),
        forces=(
            Force(name=WARBAND, colour="#3d78c9", points=points[0], units=tuple(units)),
            Force(name="Enemy", colour="#c8452f", points=points[1]),
        ),
    )
