"""Units typed on the command line, and the bare scenario in which two of them brawl."""

import re
from collections.abc import Mapping

import attrs

from skirmish.errors import SkirmishError
from skirmish.scenario.changes import with_value
from skirmish.scenario.loading import changed, load
from skirmish.scenario.model import Force, Rules, Scenario, Table, Unit
from skirmish.scenario.validation import unit_faults
from skirmish.scenario.values import plain_key
from skirmish.words import suggestion

_KEY = re.compile(r"(?:^|[\s,;]+)([^\W\d][\w-]*)\s*=\s*")


def read_unit(typed: str) -> tuple[Unit, Rules | None]:
    """The unit that "melee_each=1 miniatures=5" or SCENARIO:Force.Unit means, with its scenario's rules."""
    before, *parts = _KEY.split(typed.strip())
    if before and ":" in typed:
        return _from_scenario(typed)
    if before or not parts:
        raise SkirmishError(
            f'`{typed}` is not a unit; give stats, as in "melee_each=1 miniatures=5", or SCENARIO:Force.Unit'
        )
    unit, keys = Unit(), [plain_key(key) for key in parts[::2]]
    try:
        for key, value in zip(parts[::2], parts[1::2], strict=True):
            if keys.count(plain_key(key)) > 1:
                raise SkirmishError(f"`{key}` is given twice")
            unit = with_value(unit, key, value)
        for fault in unit_faults(attrs.evolve(unit, name=unit.name or "the unit"), ()):
            raise SkirmishError(fault.message)
    except SkirmishError as error:
        raise SkirmishError(f'in "{typed}": {error}') from None
    return unit, None


def _from_scenario(typed: str) -> tuple[Unit, Rules]:
    drive = 2 if re.match(r"[A-Za-z]:[\\/].*:", typed) else 0
    file, _, name = typed[drive:].partition(":")
    scenario = load(typed[:drive] + file)
    found = scenario.named(name)
    if not found or found[0].side != found[-1].side:
        known = [each.address for each in found or scenario.fielded()]
        raise SkirmishError(f"`{name}` does not name one unit of {file}; {suggestion(name, known)}")
    return found[0].unit, scenario.rules


def brawl(first: str, second: str, changes: Mapping[str, object] | None = None) -> Scenario:
    """Two units in base contact, unable to withdraw, under the rules of the scenario that they come from."""
    (own, own_rules), (theirs, their_rules) = read_unit(first), read_unit(second)
    return changed(in_contact(own, theirs, own_rules or their_rules or Rules()), changes or {})


def in_contact(first: Unit, second: Unit, rules: Rules) -> Scenario:
    forces = []
    for name, unit in (("Red", first), ("Blue", second)):
        if unit.count != 1:
            raise SkirmishError("a brawl is one unit against one; use `miniatures`, not `count`")
        forces.append(Force(name=name, units=(attrs.evolve(unit, name=unit.name or "Fighters", move=0.0, at=None),)))
    span = float(round(2 * max(first.radius, second.radius) + 1) * 2)
    return Scenario(
        name="Brawl",
        deployment="contact",
        table=Table(width=span, depth=span),
        rules=rules,
        forces=tuple(forces),
    )
