"""Units and house rules on their own: checking them, and reading them as typed. None of this needs a table."""

import re
from collections.abc import Iterator, Mapping

import attrs

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_UNITS
from skirmish.scenario.checks.options import option_faults
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.keys import with_value
from skirmish.scenario.model import Force, Rules, Unit, Weapon
from skirmish.scenario.values import plain_key
from skirmish.words import count, inches, same_name

_KEY = re.compile(r"(?:^|[\s,;]+)([^\W\d][\w.-]*)\s*=\s*")


def unit_faults(unit: Unit, where: Where) -> Iterator[Fault]:
    size = count(unit.miniatures, "miniature")
    if len(unit.wounds_each) != unit.miniatures:
        message = f"{unit.name} has {size} but `wounds` lists {len(unit.wounds_each)}; give one number, or one each"
        yield Fault((*where, "wounds"), message)
    if unit.most is not None and unit.least > unit.most:
        yield Fault((*where, "least"), f"{unit.name} has a `least` of {unit.least}, but a `most` of {unit.most}")
    yield from option_faults(unit, where)
    if len(unit.names) > unit.miniatures:
        yield Fault((*where, "names"), f"{unit.name} has {size} but {len(unit.names)} `names`")
    if unit.aura.gives and not unit.aura.radius:
        yield Fault((*where, "aura"), f"the aura of {unit.name} needs a `radius` of more than 0")
    names = [same_name(weapon.name) for weapon in unit.weapons]
    for place, weapon in enumerate(unit.weapons):
        if names[place] in names[:place]:
            message = f"{unit.name} has two weapons named {weapon.name}; rename one"
            yield Fault((*where, "weapons", place, "name"), message)
    for arm, label, at in arms_of(unit, unit.name, where):
        if arm.range is not None and arm.min_range > arm.range:
            lengths = f"a `min_range` of {inches(arm.min_range)} but a `range` of {inches(arm.range)}"
            yield Fault((*at, "min_range"), f"{label} has {lengths}, so it could never shoot")


def arms_of(unit: Unit, name: str, where: Where) -> Iterator[tuple[Weapon | Unit, str, Where]]:
    """The unit, as its own first weapon, and then its others: each with what to call it and where it is written."""
    yield unit, name, where
    for place, weapon in enumerate(unit.weapons):
        yield weapon, f"the {weapon.name} of {name}", (*where, "weapons", place)


def force_faults(force: Force, where: Where) -> Iterator[Fault]:
    units = sum(unit.count for unit in force.units)
    if units == 0:
        cure = "; give it [[forces.units]] or a `roster`" if where else ""
        yield Fault(where, f"{force.name} has no units{cure}")
    elif units > MOST_UNITS:
        yield Fault(where, f"{force.name} has {units:,} units, over the limit of {MOST_UNITS} a force")
        return
    seen: set[str] = set()
    for entry, line in enumerate(force.units):
        yield from unit_faults(line, (*where, "units", entry))
        names = {unit.name for unit in (line, *line.copies())} if line.count else set()
        for name in sorted(name for name in names if same_name(name) in seen)[:1]:
            message = f"two units are named {force.name}.{name}; rename one, or use `count` for copies"
            yield Fault((*where, "units", entry, "name"), message)
        seen |= set(map(same_name, names))


def is_address(typed: str) -> bool:
    """Whether this is SCENARIO:Force.Unit, and not a list of stats."""
    return ":" in typed and not _KEY.match(typed.strip())


def read_stat_line(typed: str) -> Unit:
    before, *parts = _KEY.split(typed.strip())
    if before or not parts:
        raise SkirmishError(
            f'`{typed}` is not a unit; give stats, as in "melee_each=1 miniatures=5", or SCENARIO:Force.Unit'
        )
    keys = [plain_key(key) for key in parts[::2]]
    try:
        for key in keys:
            if keys.count(key) > 1:
                raise SkirmishError(f"`{key}` is given twice")
        return with_stats(Unit(), dict(zip(parts[::2], parts[1::2], strict=True)))
    except SkirmishError as error:
        raise SkirmishError(f'in "{typed}": {error}') from None


def with_stats(unit: Unit, stats: Mapping[str, object]) -> Unit:
    """`unit` with these values. A list of wounds with no `miniatures` says how many there are."""
    for key, value in stats.items():
        unit = with_value(unit, key, value)
    keys = set(map(plain_key, stats))
    if "wounds" in keys and "miniatures" not in keys:
        unit = attrs.evolve(unit, miniatures=len(unit.wounds_each))
    if "names" not in keys:
        unit = attrs.evolve(unit, names=unit.names[: unit.miniatures])
    for fault in unit_faults(attrs.evolve(unit, name=unit.name or "the unit"), ()):
        raise SkirmishError(fault.message)
    return unit


def is_rule(path: str) -> bool:
    return plain_key(path.partition(".")[0]) == "rules" and path.count(".") == 1


def with_rules(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """`rules` with changes such as {"rules.cap": 12}."""
    for path, value in changes.items():
        try:
            if not is_rule(path):
                raise SkirmishError("only house rules can be set here, as in rules.cap=12")
            rules = with_value(rules, path.partition(".")[2], value)
        except SkirmishError as error:
            raise SkirmishError(f"cannot set {path}: {error}") from None
    return rules
