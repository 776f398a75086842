"""What must hold of a line's options, and the ways in which it can be equipped."""

import itertools
import math
from collections.abc import Iterator

from attrs import evolve

from skirmish.limits import MOST_WEAPONS
from skirmish.scenario.files.document import Fault, Where, listed, read_value
from skirmish.scenario.model import Option, Unit
from skirmish.scenario.values import BadValue
from skirmish.words import listing, same_name, suggestion


def option_faults(unit: Unit, where: Where) -> Iterator[Fault]:
    names, weapons = [option.name for option in unit.options], [weapon.name for weapon in unit.weapons]
    for place, option in enumerate(unit.options):
        at = (*where, "options", place)
        if same_name(option.name) in map(same_name, names[:place]):
            yield Fault((*at, "name"), f"{unit.name} has two options named {option.name}; rename one")
        elif option.replaces and same_name(option.replaces) not in map(same_name, weapons):
            own = "a weapon on the unit's own row is given up by taking its dice away, as in attack = -3"
            advice = suggestion(option.replaces, weapons) if weapons else own
            yield Fault((*at, "replaces"), f"{unit.name} has no weapon `{option.replaces}` to replace; {advice}")
        elif reason := why_impossible(evolve(unit, takes=(option.name,))):
            yield Fault(at, reason)
    for name in unit.takes:
        if same_name(name) not in map(same_name, names):
            yield Fault((*where, "takes"), f"{unit.name} has no option `{name}`; {suggestion(name, names)}")
    if unit.takes[1:] and (reason := why_impossible(unit)):
        yield Fault((*where, "takes"), reason)


def why_impossible(unit: Unit) -> str | None:
    """Why it cannot have all that it `takes`."""
    for first, second in itertools.combinations(unit.taken, 2):
        both = f"{unit.name} cannot take both {listing((first.name, second.name), 'and')}"
        if first.slot and same_name(first.slot) == same_name(second.slot or ""):
            return f"{both}, as they share the slot `{first.slot}`"
        if first.replaces and same_name(first.replaces) == same_name(second.replaces or ""):
            return f"{both}, as each replaces its {first.replaces}"
    equipped = unit.equipped
    for key in dict.fromkeys(("cost", *(key for option in unit.taken for key, _ in option.stats))):
        try:
            if (value := getattr(equipped, key)) is not None:
                read_value(Unit, key, listed(value))
        except BadValue as bad:
            return f"an option's numbers are added to its unit's, and for {unit.title}, `{key}` {bad}"
    if len(equipped.arms) > MOST_WEAPONS:
        return f"{unit.title} would have over {MOST_WEAPONS} weapons"
    if len({same_name(weapon.name) for weapon in equipped.weapons}) < len(equipped.weapons):
        return f"{unit.title} would have two weapons with one name; rename one, or say which it `replaces`"
    return None


def _slots(unit: Unit) -> list[list[Option | None]]:
    slots: dict[object, list[Option | None]] = {}
    for option in unit.options:
        slots.setdefault(same_name(option.slot) if option.slot else option, [None]).append(option)
    return list(slots.values())


def ways_at_most(unit: Unit) -> int:
    return math.prod(map(len, _slots(unit)))


def ways_to_equip(unit: Unit) -> Iterator[Unit]:
    """The line with each set of options that it may take, and first with none."""
    for choice in itertools.product(*_slots(unit)):
        way = evolve(unit, takes=tuple(option.name for option in unit.options if option in choice))
        if not (way.takes[1:] and why_impossible(way)):
            yield way


def specials_of(holder: Unit | Option) -> tuple[str, ...]:
    return *holder.specials, *(name for weapon in holder.weapons for name in weapon.specials)
