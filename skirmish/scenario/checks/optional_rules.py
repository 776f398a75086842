"""Warnings about optional rules that are written down but can never act."""

import os
from collections.abc import Iterator
from pathlib import Path

from skirmish.scenario.checks.stat_lines import arms_of
from skirmish.scenario.files.document import Fault, Where, default_of
from skirmish.scenario.looks import FIGURES, MATS, plain_look
from skirmish.scenario.model import Scenario, Unit, Weapon
from skirmish.scenario.zones import outline, top_of
from skirmish.words import listing, suggestion

Warnings = Iterator[tuple[Where, str]]


def usable(unit: Unit) -> list[Weapon]:
    """The weapons that it can shoot with."""
    return [weapon for weapon in unit.arms if (weapon.attack or weapon.attack_each) and weapon.ammo != 0]


def idle_keys(unit: Unit, name: str, where: Where) -> Warnings:
    """What can be told from the stat line alone."""
    for arm, label, at in arms_of(unit, name, where):
        if arm.attack or arm.attack_each:
            if arm.ammo == 0:
                yield (*at, "ammo"), f"{label} has an `ammo` of 0, so it can never shoot; leave it out for no limit"
        elif arm is not unit:
            yield at, f"{label} has no `attack` or `attack_each` dice, so it can never shoot"
        else:
            keys = ["ignores", "min_range", "indirect", "heavy", "ammo"]
            keys += [] if any(unit.melee_dice) else ["pierce", "damage"]
            if idle := [key for key in keys if getattr(unit, key) != default_of(unit, key)]:
                named = listing((f"`{key}`" for key in idle), "and")
                apart = "; each weapon has keys of its own" if unit.weapons else ""
                yield (*at, idle[0]), f"{name} has no attack dice of its own, so its {named} can never count{apart}"
    yield from _unknown_look("figure", unit.figure, FIGURES, where)
    if unit.most is not None and unit.count > unit.most:
        yield (*where, "count"), f"{name} has a `count` of {unit.count}, but its `most` is {unit.most}"
    for key in ("charge", "flies"):
        if getattr(unit, key) and not unit.move:
            yield (*where, key), f"{name} has a `move` of 0, so `{key}` can never count"
    if unit.aura.radius and not unit.aura.gives:
        yield (*where, "aura"), f"the aura of {name} gives nothing; add `attack`, `melee`, `defence` or `fear`"


def _unknown_look(noun: str, name: str | None, known: tuple[str, ...], where: Where) -> Warnings:
    if name and plain_look(name) not in known:
        yield (*where, noun), f"there is no {noun} `{name}`, so another is drawn; {suggestion(name, known)}"


def rule_warnings(scenario: Scenario) -> Warnings:
    yield from _unknown_look("mat", scenario.table.mat, MATS, ("table",))
    for side, force in enumerate(scenario.forces):
        coming = [
            (n, unit) for n, unit in enumerate(force.lines) if unit.count and unit.first_round <= scenario.round_limit
        ]
        for entry, unit in enumerate(force.lines):
            name, where = f"{force.name}.{unit.name}", ("forces", side, "units", entry)
            if unit.count and unit.first_round > scenario.round_limit:
                last = f"the battle ends after round {scenario.round_limit}"
                yield (*where, "arrives"), f"{name} arrives in round {unit.arrives}, but {last}"
            elif unit.count:
                yield from _friends(unit, [other for n, other in coming if n != entry or unit.count > 1], name, where)
        if scenario.rules.losses == "cost" and not any(unit.cost for unit in force.lines if unit.count):
            yield ("forces", side), f'{force.name} costs nothing, so with `losses = "cost"` its losses never count'
        yield from _zone(scenario, side)


def _friends(unit: Unit, friends: list[Unit], name: str, where: Where) -> Warnings:
    for arm, label, at in arms_of(unit, name, where):
        if arm.indirect and not friends:
            yield (*at, "indirect"), f"{label} is `indirect`, but has no friend to spot for it"
    if unit.aura.gives and not friends:
        yield (*where, "aura"), f"the aura of {name} can help nobody: it is only for other friends, and there are none"
        return
    needs = {
        "attack": ("attack dice", any(map(usable, friends))),
        "melee": ("melee dice", any(any(friend.melee_dice) for friend in friends)),
        "fear": ("a Fear rank", any(friend.fear for friend in friends)),
    }
    for key, (need, met) in needs.items():
        if getattr(unit.aura, key) and not met:
            yield (*where, "aura", key), f"the `{key}` aura of {name} can help nobody: no other friend has {need}"


def _zone(scenario: Scenario, side: int) -> Warnings:
    force, where = scenario.forces[side], ("forces", side, "zone")
    if force.zone is None:
        return
    unplaced = [unit for unit in force.lines if unit.count and unit.at is None]
    if not unplaced:
        yield where, f"the zone of {force.name} is not used, as every unit has an `at`"
    elif scenario.deployment == "contact" and not any(unit.in_reserve for unit in unplaced):
        yield where, f"the zone of {force.name} is not used, as the forces deploy in contact"
    elif outline(force.zone).difference(top_of(scenario.table)).area > 1e-6:
        hint = "" if isinstance(force.zone[0], tuple) else "; a rect is [x, y, width, depth]"
        yield where, f"part of the zone of {force.name} is off the table{hint}"


def missing_images(scenario: Scenario, folder: Path) -> Iterator[Fault]:
    """`folder` is the scenario file's."""
    images: dict[Where, str | None] = {("table", "image"): scenario.table.image}
    for side, force in enumerate(scenario.forces):
        images |= {
            ("forces", side, "units", n, "image"): unit.image for n, unit in enumerate(force.lines) if unit.count
        }
    for where, image in images.items():
        if image and not os.path.isfile(folder / image.replace("\\", "/")):  # noqa: PTH113 - this never raises
            yield Fault(where, f"there is no image file `{image[:80]}`; its path starts from {folder}/", "warning")
