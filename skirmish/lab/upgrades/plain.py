"""Which force, if either, a change can only help when it is played well."""

import math

from attrs import astuple, evolve

from skirmish.scenario.deployment import starting_places
from skirmish.scenario.model import Rules, Scenario, Unit, Weapon

# These cut both ways, or depend on the table. More miniatures, for one, make a larger tray.
_TWO_EDGED = (
    *("miniatures", "base", "order", "vital", "stance"),
    *("flies", "hidden", "arrives", "arrives_on", "bounty"),
)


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
        (each.side, len(each.unit.weapons), [getattr(each.unit, key) for key in _TWO_EDGED])
        for each in scenario.fielded()
    ]
    costs = [each.unit.cost for each in scenario.fielded() if scenario.rules.losses == "cost"]
    objectives = [
        (evolve(each, units=()), [unit.address for unit in scenario.may_score(each)]) for each in scenario.objectives
    ]
    forces = tuple(evolve(force, colour=None, budget=None, units=()) for force in scenario.forces)
    rest = evolve(scenario, name="", description="", expect=(), objectives=(), forces=forces, training=None)
    return units, costs, objectives, rest


def _merits(unit: Unit, rules: Rules) -> list[float]:
    """Figures of which more is always better."""
    return [
        *(unit.move, unit.defence, unit.armour, unit.charge, -rules.agility_dice(unit.agility), -(unit.fear or 0)),
        *unit.melee_dice,
        *unit.wounds_each,
        *astuple(unit.aura),
        *(merit for weapon in unit.arms for merit in _weapon_merits(weapon)),
    ]


def _weapon_merits(weapon: Weapon) -> list[float]:
    return [
        *(weapon.attack, weapon.attack_each, weapon.pierce, weapon.damage),
        *(math.inf if limit is None else limit for limit in (weapon.range, weapon.ammo)),
        *(-weapon.min_range, weapon.indirect, not weapon.heavy, "range" in weapon.ignores, "cover" in weapon.ignores),
    ]
