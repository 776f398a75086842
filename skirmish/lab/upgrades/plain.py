"""Which force, if either, a change can only help when it is played well."""

import math
from typing import Any

from attrs import evolve

from skirmish.scenario.deployment import starting_places
from skirmish.scenario.model import Aura, Rules, Scenario, Unit, Weapon
from skirmish.scenario.values import keys_of

# What a unit is called, where it starts and what it costs are each allowed for on their own.
_APART = ("name", "names", "count", "at", "cost", "aura", "weapons")


def favoured_side(before: Scenario, after: Scenario) -> int | None:
    """The side whose units only gain, or whose enemies only lose. None if anything else differs, or nothing does."""
    was, now = before.fielded(), after.fielded()
    if _setting(before) != _setting(after):
        return None
    sides = {
        old.side if gained > had else 1 - old.side
        for old, new in zip(was, now, strict=True)
        for had, gained in zip(_merits(old.unit, before.rules), _merits(new.unit, after.rules), strict=True)
        if had != gained
    }
    if len(sides) != 1:
        return None
    moved = any(old.unit.at != new.unit.at for old, new in zip(was, now, strict=True))
    if moved and starting_places(before) != starting_places(after):  # a copy that is singled out only seems to move
        return None
    return sides.pop()


def _setting(scenario: Scenario) -> object:
    """All that bears on a battle, but for the units' merits and places."""
    units = [
        (each.side, _two_edged(each.unit), list(map(_two_edged, each.unit.weapons))) for each in scenario.fielded()
    ]
    costs = [each.unit.cost for each in scenario.fielded() if scenario.rules.losses == "cost"]
    objectives = [
        (evolve(each, units=()), [unit.address for unit in scenario.may_score(each)]) for each in scenario.objectives
    ]
    forces = tuple(evolve(force, colour=None, budget=None, units=()) for force in scenario.forces)
    rest = evolve(scenario, name="", description="", expect=(), objectives=(), forces=forces, training=None)
    return units, costs, objectives, rest


def _two_edged(part: Unit | Weapon) -> list[object]:
    """More miniatures, for one, make a larger tray."""
    keys = keys_of(type(part)).items()
    return [getattr(part, name) for name, key in keys if key.plays and not key.better and name not in _APART]


def _merits(unit: Unit, rules: Rules) -> list[float]:
    """Figures of which more is always better."""
    (melee, each), agility = unit.melee_dice, rules.agility_dice(unit.agility)
    unit = evolve(unit, melee=melee, melee_each=each, agility=agility, wounds=unit.wounds_each, fear=unit.fear or 0)
    parts: tuple[Unit | Aura | Weapon, ...] = (unit, unit.aura, *unit.weapons)
    keys = [(part, name, key.better) for part in parts for name, key in keys_of(type(part)).items() if key.better]
    return [way * figure for part, name, way in keys for figure in _figures(name, getattr(part, name))]


def _figures(name: str, value: Any) -> list[float]:
    if name == "ignores":
        return ["range" in value, "cover" in value]
    return list(value) if isinstance(value, tuple) else [math.inf if value is None else value]
