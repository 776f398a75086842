"""Which units and objectives share what a drill learns about them.

Those that look alike from their own force's edge do, so that equal forces learn alike, whatever they are called. One
that has been changed since is known by its name.
"""

from collections.abc import Iterable, Mapping

from attrs import evolve

from skirmish.engine.data.specials import When
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.model import Objective, Point, Scenario, Unit, corners_of

Keys = tuple[str, str]  # what it is, and what it is called


def _from_edge(scenario: Scenario, side: int, at: Point) -> Point:
    (x, y), width, depth = at, scenario.table.width, scenario.table.depth
    ways = {"south": (x, y), "north": (width - x, depth - y), "west": (depth - y, x), "east": (y, width - x)}
    along, inward = ways[scenario.edge_of(side)]
    return round(along, 2) + 0.0, round(inward, 2) + 0.0


def likeness(scenario: Scenario, side: int, unit: Unit) -> str:
    """Keys at their defaults are left out, so that a new key changes no drill."""
    unit = evolve(unit.equipped, least=0)
    weapons = tuple(evolve(weapon, name="") for weapon in unit.weapons)
    at = unit.at and _from_edge(scenario, side, unit.at)
    unnamed = evolve(unit, name="", names=(), count=1, figure=None, image=None, most=None, at=at, weapons=weapons)
    return repr(unstructure(unnamed))


def objective_likeness(scenario: Scenario, side: int, objective: Objective) -> str:
    sides = sorted({each.side != side for each in scenario.may_score(objective)})
    zone = objective.zone and tuple(sorted(_from_edge(scenario, side, at) for at in corners_of(objective.zone)))
    unnamed = evolve(objective, name="", force=None, units=(), at=_from_edge(scenario, side, objective.at), zone=zone)
    return repr((unstructure(unnamed), sides))


def unit_keys(scenario: Scenario) -> list[Keys]:
    lines = [
        [(likeness(scenario, side, line), f"{force.name}.{line.name}") for line in force.units]
        for side, force in enumerate(scenario.forces)
    ]
    return [lines[each.side][each.entry] for each in scenario.fielded()]


def objective_keys(scenario: Scenario, side: int) -> list[Keys]:
    force = scenario.forces[side].name
    return [(objective_likeness(scenario, side, each), f"{force}:{each.name}") for each in scenario.objectives]


def special_keys(scenario: Scenario) -> list[Keys]:
    """Only one that can be chosen has anything to learn."""
    rules = scenario.rulebook.rules
    return [
        (f"({r.label})", f"({r.name})") if any(c.when == When.ACTION for c in r.clauses) else ("", "") for r in rules
    ]


def slot_of(slots: Mapping[str, int], keys: Keys) -> int:
    return slots.get(keys[0]) or slots.get(keys[1], 0)


def slots_for(scenarios: Iterable[Scenario], by_name: bool) -> dict[str, int]:
    slots, count = dict[str, int](), 0
    for scenario in scenarios:
        specials = [keys for keys in special_keys(scenario) if keys[0]]
        for keys in (*unit_keys(scenario), *objective_keys(scenario, 0), *objective_keys(scenario, 1), *specials):
            slot = slot_of(slots, keys) or (count := count + 1)
            slots = dict.fromkeys(keys[: 1 + by_name], slot) | slots
    return slots
