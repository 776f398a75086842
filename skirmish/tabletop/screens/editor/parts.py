"""Finding, replacing, adding and removing the parts of a scenario. A part is named by its place in the document."""

import itertools
import re
from collections.abc import Iterable, Iterator
from statistics import median_low
from typing import Any

import attrs
from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_UNITS
from skirmish.scenario.changes import parse_settings, singled_out, with_force, with_value
from skirmish.scenario.files.document import Where, default_of, kinds
from skirmish.scenario.model import (
    Expectation,
    Fielded,
    Force,
    Objective,
    Point,
    Scenario,
    Special,
    Terrain,
    Trigger,
    Unit,
    Weapon,
)
from skirmish.tabletop.screens.editor.table import zones
from skirmish.words import same_name

_USUAL_SIZES = {"wall": (6.0, 0.5), "hedge": (6.0, 0.5), "road": (12.0, 3.0), "water": (12.0, 3.0), "hill": (10.0, 7.0)}
_USUAL_SIZES |= {"door": (2.0, 1.0), "window": (2.0, 0.5)}


def part_at(whole: Any, where: Where) -> Any:
    """None if there is no such part."""
    for step in where:
        if whole is None or (isinstance(step, int) and step >= len(whole)):
            return None
        whole = whole[step] if isinstance(step, int) else getattr(whole, step)
    return whole


def replaced(whole: Any, where: Where, part: object) -> Any:
    if not where:
        return part
    step, inner = where[0], replaced(part_at(whole, where[:1]), where[1:], part)
    return (*whole[:step], inner, *whole[step + 1 :]) if isinstance(step, int) else evolve(whole, **{step: inner})


def is_piece(where: Where) -> bool:
    """Whether the part is something on the table."""
    return zones.is_zone(where) or (len(where) > 1 and where[-2] in ("terrain", "objectives", "units"))


def pieces(scenario: Scenario) -> Iterator[Where]:
    for owner in (("forces", 0, "units"), ("forces", 1, "units"), ("objectives",), ("terrain",)):
        yield from ((*owner, place) for place in range(len(part_at(scenario, owner))))
    yield from (("forces", side, "zone") for side, force in enumerate(scenario.forces) if force.zone)


def with_typed(scenario: Scenario, where: Where, key: str, typed: object) -> Scenario:
    """`scenario` with one value as it was typed. Nothing typed means the default. Raises SkirmishError."""
    part = part_at(scenario, where)
    default = default_of(part, key)
    if typed == "" and default is not attrs.NOTHING and (key != "name" or default is None):
        part = evolve(part, **{key: default}) if default or key != "at" or isinstance(part, Unit) else part
    elif key == "set":
        part = with_value(part, key, parse_settings([each for each in str(typed).split(";") if each.strip()]))
    elif key == "between":
        bounds = re.sub(r"\s*(\bto\b|\band\b|\.\.|[-–])\s*", ", ", str(typed))
        unit = "%" * (part.measure != "rounds" and any(float(n) > 1 for n in re.findall(r"\d+(?:\.\d+)?", bounds)))
        part = with_value(part, key, re.sub(r"(?<=\d)(?=,|$)", unit, bounds))  # 45, 55 can only be percentages
    else:
        part = with_value(part, key, typed)
    if key == "measure":
        part = new_expectation(scenario, part.measure, part.set)
    if isinstance(part, Unit):
        if key == "wounds":
            part = evolve(part, miniatures=len(part.wounds_each))
        elif key == "miniatures" and isinstance(part.wounds, tuple):
            part = evolve(part, wounds=(part.wounds + part.wounds[-1:] * part.miniatures)[: part.miniatures])
        part = evolve(part, names=part.names[: part.miniatures]) if key == "miniatures" else part
    after: Scenario = replaced(scenario, where, part)
    if key == "name" and isinstance(part, Force | Unit):
        side = int(where[1])
        return with_force(scenario, side, after.forces[side])
    return after


def added(
    scenario: Scenario, owner: Where, part: Terrain | Objective | Unit | Weapon | Expectation | Special | Trigger
) -> tuple[Scenario, Where]:
    siblings = part_at(scenario, owner)
    most = MOST_UNITS if isinstance(part, Unit) else kinds(type(part_at(scenario, owner[:-1])))[str(owner[-1])].most
    if len(siblings) >= most:
        raise SkirmishError(f"there are already {most}, which is the limit")
    if not isinstance(part, Terrain | Expectation | Trigger):
        part = evolve(part, name=_unused(part.name, (each.name for each in siblings)))
    return replaced(scenario, owner, (*siblings, part)), (*owner, len(siblings))


def removed(scenario: Scenario, where: Where) -> Scenario:
    if zones.is_zone(where):
        return replaced(scenario, where, None)  # type: ignore[no-any-return]
    siblings, place = part_at(scenario, where[:-1]), int(where[-1])
    return replaced(scenario, where[:-1], siblings[:place] + siblings[place + 1 :])  # type: ignore[no-any-return]


def _unused(name: str, names: Iterable[str]) -> str:
    taken = set(map(same_name, names))
    spellings = itertools.chain([name], (f"{name} ({copy})" for copy in itertools.count(2)))
    return next(each for each in spellings if same_name(each) not in taken)


def new_terrain(kind: str, shape: str, at: Point) -> Terrain:
    x, y = at
    if shape == "circle":
        return Terrain(kind=kind, circle=(x, y, 2.5))
    width, depth = _USUAL_SIZES.get(kind, (5.0, 4.0))
    return Terrain(kind=kind, rect=(x - width / 2, y - depth / 2, width, depth))


def new_expectation(scenario: Scenario, measure: str = "wins", changes: Any = ()) -> Expectation:
    force = scenario.forces[0].name if measure == "wins" else None
    unit = next((each.address for each in scenario.mustered()), None) if measure == "survives" else None
    between = {"rounds": (1.0, float(scenario.round_limit)), "wins": (0.4, 0.6), "survives": (0.5, 1.0)}
    return Expectation(measure=measure, force=force, unit=unit, between=between.get(measure, (0.0, 0.1)), set=changes)


def with_copy_apart(scenario: Scenario, each: Fielded) -> tuple[Scenario, Where]:
    """The scenario with this unit's copies listed singly, and where this one now is."""
    force = singled_out(scenario, each.side, f"{each.unit.name}.at")
    return with_force(scenario, each.side, force), ("forces", each.side, "units", each.entry + each.copy)


def new_unit(scenario: Scenario, at: Point) -> Unit:
    """Where the others have costs, it begins with a middling one."""
    costs = [unit.cost for force in scenario.forces for unit in force.units if unit.cost is not None]
    cost = median_low(costs) if costs else None
    return Unit(name="Squad", miniatures=5, attack_each=1, melee=3, defence=2, range=18.0, at=at, cost=cost)


def new_weapon() -> Weapon:
    return Weapon(name="Weapon", attack=3, range=18.0)
