"""What each unit is worth to its force, and what a force gains merely by having more units."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from attrs import evolve, frozen

from skirmish.errors import SkirmishError
from skirmish.lab.running.jobs import plain
from skirmish.lab.stats.intervals import Estimate
from skirmish.limits import MOST_MINIATURES
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario, Unit, Weapon

Arm = TypeVar("Arm", Unit, Weapon)


@frozen
class Activations:
    """`force` has more `units`. Both figures are parts of its own score, and None where they do not apply.

    `waiting` is what it loses once the enemy may pass. `splitting` is what it then loses if its like units are
    joined, which leaves it `joined` units.
    """

    force: str
    units: tuple[int, int]  # its own, and the enemy's
    waiting: Estimate | None
    splitting: Estimate | None
    joined: int | None


def _with_units(scenario: Scenario, side: int, units: list[Unit]) -> Scenario | None:
    forces = list(scenario.forces)
    forces[side] = evolve(forces[side], units=tuple(units), budget=None)
    with suppress(SkirmishError):
        return changed(evolve(scenario, forces=tuple(forces), expect=()), {})
    return None


def without_each(scenario: Scenario) -> Iterator[tuple[str, int, Scenario | None]]:
    """Each stat line's address and side, and the scenario with one copy fewer if the force can do without it."""
    for side, force in enumerate(scenario.forces):
        for entry, unit in enumerate(force.units):
            if unit.count:
                units = [*force.units[:entry], evolve(unit, count=unit.count - 1), *force.units[entry + 1 :]]
                yield f"{force.name}.{unit.name}", side, None if unit.vital else _with_units(scenario, side, units)


def unit_counts(scenario: Scenario) -> list[int]:
    return [sum(unit.count for unit in force.units) for force in scenario.forces]


def with_passes(scenario: Scenario) -> Scenario | None:
    return None if scenario.rules.passes else evolve(scenario, rules=evolve(scenario.rules, passes=True))


def with_like_units_joined(scenario: Scenario, side: int) -> Scenario | None:
    """The same miniatures in fewer units, but no fewer than the enemy has. None if none can be joined."""
    counts, units = unit_counts(scenario), list(scenario.forces[side].units)
    spare, groups = counts[side] - counts[1 - side], dict[Unit, list[int]]()
    for entry, unit in enumerate(units):
        if unit.count and not unit.vital:
            groups.setdefault(evolve(plain(unit), name="", names=(), count=1, at=None), []).append(entry)
    for stats, entries in sorted(groups.items(), key=lambda group: group[0].miniatures):
        copies = [entry for entry in entries for _ in range(units[entry].count)]
        taken = copies[: min(spare + 1, MOST_MINIATURES // stats.miniatures)]
        if len(taken) > 1:
            first, spare = units[taken[0]], spare - len(taken) + 1
            for entry in taken:
                units[entry] = evolve(units[entry], count=units[entry].count - 1)
            if units[taken[0]].count:
                units.append(_joined(evolve(first, name=f"Joined {len(units)}", at=None), len(taken)))
            else:
                units[taken[0]] = _joined(first, len(taken))
    if spare == counts[side] - counts[1 - side]:
        return None
    unplaced = [unit if unit in scenario.forces[side].units else evolve(unit, at=None) for unit in units]
    return _with_units(scenario, side, units) or _with_units(scenario, side, unplaced)


def _joined(unit: Unit, copies: int) -> Unit:
    def dice(flat: int, each: int) -> tuple[int, int]:
        return (0, flat + each) if unit.miniatures == 1 else (min(99, flat * copies), each)

    def armed(arm: Arm) -> Arm:
        attack, attack_each = dice(arm.attack, arm.attack_each)
        return evolve(arm, attack=attack, attack_each=attack_each)

    melee, melee_each = dice(*unit.melee_dice)
    return evolve(
        armed(unit),
        count=1,
        miniatures=unit.miniatures * copies,
        wounds=unit.wounds_each * copies,
        melee=melee,
        melee_each=melee_each,
        weapons=tuple(map(armed, unit.weapons)),
        cost=unit.cost and unit.cost * copies,
        bounty=unit.bounty * copies,
    )
