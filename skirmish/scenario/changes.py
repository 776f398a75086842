"""Changing one value of a scenario by its path, as `--set Red.Rifles.defence=4` does."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import attrs

from skirmish.errors import SkirmishError
from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds
from skirmish.scenario.keys import EVERY, NotFound, Probe, chosen, value_in_force, with_value
from skirmish.scenario.model import Expectation, Force, Scenario, stem_of
from skirmish.scenario.specials.names import name_and_x, stem
from skirmish.words import listing, same_name, suggestion

__all__ = [
    "after_name",
    "change",
    "change_force",
    "parse_settings",
    "unit_paths",
    "value_at",
    "value_in_force",
    "wherever_found",
    "with_force",
    "with_value",
]

Whole = TypeVar("Whole")


def parse_settings(settings: Sequence[str]) -> dict[str, object]:
    """PATH=VALUE texts as a mapping."""
    changes: dict[str, object] = {}
    for setting in settings:
        path, equals, value = setting.partition("=")
        if not (equals and path.strip()):
            raise SkirmishError(f"`{setting}` must be PATH=VALUE, as in Red.Rifles.defence=4")
        changes.pop(path.strip(), None)
        changes[path.strip()] = value.strip()
    return changes


def change(scenario: Scenario, path: str, value: object) -> Scenario:
    """`scenario` with one value replaced. The value is checked, but not how it fits with the rest."""
    head, _, rest = path.partition(".")
    section = v.plain_key(head)
    if not rest:
        return with_value(scenario, path, value, also=[f"{force.name}.KEY" for force in scenario.forces])
    if section in ("table", "rules") and v.plain_key(rest) in kinds(type(getattr(scenario, section))):
        return attrs.evolve(scenario, **{section: with_value(getattr(scenario, section), rest, value)})
    for prefix in ("", "forces."):
        for side, force in sorted(enumerate(scenario.forces), key=lambda each: -len(each[1].name)):
            if (inside := after_name(prefix + force.name, path)) is not None:
                return _change_side(scenario, side, inside, value)
        if (both := after_name(prefix + EVERY, path)) is not None:
            return _change_both(scenario, both, value)
    if section in ("table", "rules"):
        with_value(getattr(scenario, section), rest, value)
    if section in ("terrain", "objectives"):
        things: Any = _change_named(getattr(scenario, section), rest, value, section)
        return attrs.evolve(scenario, **{section: things})
    if section in ("specials", "triggers"):
        return _change_rule(scenario, section, rest, value)
    known = [
        *(force.name for force in scenario.forces),
        "table",
        "rules",
        "terrain",
        "objectives",
        "specials",
        "triggers",
    ]
    raise SkirmishError(f"there is no force or section `{head}`; {suggestion(head, known)}")


def _change_rule(scenario: Scenario, section: str, path: str, value: object) -> Scenario:
    """A special's X is changed wherever it is given. A library special that is changed becomes the scenario's own."""
    from skirmish.scenario.specials.definitions import definitions_in

    name, dot, key = path.rpartition(".")
    if section == "specials" and (not dot or key.casefold() == "x"):
        return _with_x_everywhere(scenario, name or key, value)
    if not dot:
        raise SkirmishError("name one of the triggers and a key, as in triggers.NAME.KEY")
    things, known = getattr(scenario, section), definitions_in(scenario, [])
    if section == "specials" and stem(name) in known and not any(stem(each.name) == stem(name) for each in things):
        things += tuple(table for table, _ in known[stem(name)].tables)
    names = [name_and_x(each.name or "")[0] for each in things]
    if not any(hits := chosen(name, names, [str(place + 1) for place in range(len(things))])):
        raise SkirmishError(f"no `{name}` among the {section}; {suggestion(name, filter(None, names))}")
    if sum(hits) > 1 and v.plain_key(key) in ("when", "if_", "do", "target"):
        places = listing(f"`{section}.{place + 1}.{key}`" for place, hit in enumerate(hits) if hit)
        raise SkirmishError(f"{name} has several parts; write it in the scenario, and name one as {places}")
    changed: Any = tuple(with_value(each, key, value) if hit else each for each, hit in zip(things, hits, strict=True))
    return attrs.evolve(scenario, **{section: changed})


def _with_x_everywhere(scenario: Scenario, name: str, value: object) -> Scenario:
    found = []

    def changed(thing: Any) -> Any:
        if any(
            stem(name_and_x(typed)[0]) == stem(name)
            for typed in getattr(thing, "specials", ())
            if isinstance(typed, str)
        ):
            found.append(thing := with_value(thing, f"specials.{name}", value))
        parts = (key for key in ("forces", "units", "weapons", "terrain", "objectives") if key in kinds(type(thing)))
        inner = {
            key: tuple(map(changed, getattr(thing, key)))
            for key in parts
            if isinstance(kinds(type(thing))[key], v.Sections)
        }
        return attrs.evolve(thing, **inner)

    after: Scenario = changed(scenario)
    if not found:
        raise SkirmishError(
            f"nothing has the special `{name}`; {suggestion(name, [r.name for r in scenario.rulebook.rules])}"
        )
    return after


def _change_side(scenario: Scenario, side: int, path: str, value: object) -> Scenario:
    if v.plain_key(path) == "roster":
        return _with_roster(scenario, side, value)
    return with_force(scenario, side, change_force(singled_out(scenario, side, path), path, value))


def _change_both(scenario: Scenario, path: str, value: object) -> Scenario:
    sides = range(len(scenario.forces))
    return wherever_found(scenario, sides, lambda so_far, side: _change_side(so_far, side, path, value))


def wherever_found(whole: Whole, places: Iterable[int], step: Callable[[Whole, int], Whole]) -> Whole:
    """Make a change at each place that has the unit or the weapon named. It is an error only if none has."""
    missed: list[NotFound] = []
    tried = list(places)
    for place in tried:
        try:
            whole = step(whole, place)
        except NotFound as error:
            missed.append(error)
    if missed and len(missed) == len(tried):
        raise next((error for error in missed if "did you mean" in str(error)), missed[0])
    return whole


def value_at(scenario: Scenario, path: str, as_written: bool = False) -> object:
    """Where a `*` stands for things that differ, the value is the word "mixed"."""
    change(scenario, path, probe := Probe())
    found = probe.written if as_written else probe.in_force
    if (EVERY in path.split(".") or path.casefold().startswith("specials.")) and len(set(found)) > 1:
        return "mixed"
    return found[-1] if found else None


def after_name(name: str, path: str) -> str | None:
    """What follows `name.` in `path`. Names may hold dots themselves."""
    parts = path.split(".")
    size = name.count(".") + 1
    return (
        ".".join(parts[size:]) if len(parts) > size and same_name(".".join(parts[:size])) == same_name(name) else None
    )


def with_force(scenario: Scenario, side: int, force: Force) -> Scenario:
    """Put the force back, keeping true whatever refers to it or to its units by name."""
    old = scenario.forces[side]
    forces = tuple(force if place == side else other for place, other in enumerate(scenario.forces))
    if force.name == old.name and [unit.name for unit in force.units] == [unit.name for unit in old.units]:
        return attrs.evolve(scenario, forces=forces)
    changed = attrs.evolve(scenario, forces=forces)
    addresses = {was: now.address for was, now in zip(scenario.mustered(), changed.mustered(), strict=False)}

    def owner(name: str | None) -> str | None:
        return force.name if scenario.side_of(name) == side else name

    def units(name: str, of: str | None) -> list[str]:
        return [addresses[each] for each in scenario.named(name, of) if each in addresses] or [name]

    objectives = tuple(
        attrs.evolve(o, force=owner(o.force), units=tuple(new for name in o.units for new in units(name, o.force)))
        for o in scenario.objectives
    )
    names = {old.name: force.name}
    if len(old.units) == len(force.units):
        lines = zip(old.units, force.units, strict=True)
        names |= {f"{old.name}.{was.name}": f"{force.name}.{now.name}" for was, now in lines}
    names = {was.address: now for was, now in addresses.items()} | names

    def renamed(path: str) -> str:
        for was in sorted(names, key=len, reverse=True):
            if (rest := after_name(was, path)) is not None:
                return f"{names[was]}.{rest}"
        return path

    def expected(each: Expectation) -> Expectation:
        unit = each.unit
        if unit and (found := scenario.named(unit, each.force)) and found[0].side == side:
            line = f"{old.name}.{old.units[found[0].entry].name}"
            unit = names.get(found[0].address if len(found) == 1 else line, unit)
        sets = tuple((renamed(path), owner(value) if path == "first" else value) for path, value in each.set)
        return attrs.evolve(each, force=owner(each.force), unit=unit, set=sets)

    expect = tuple(map(expected, scenario.expect))
    return attrs.evolve(changed, first=owner(scenario.first), objectives=objectives, expect=expect)


def _with_roster(scenario: Scenario, side: int, value: object) -> Scenario:
    if isinstance(value, Probe):
        return scenario
    from skirmish.scenario.files.rosters import load_roster

    roster, force = load_roster(Path(str(value)))[0], scenario.forces[side]
    force = attrs.evolve(
        force, units=roster.units, specials=force.specials or roster.specials, definitions=roster.definitions
    )
    return attrs.evolve(scenario, forces=(force, scenario.forces[1]) if side == 0 else (scenario.forces[0], force))


def singled_out(scenario: Scenario, side: int, path: str) -> Force:
    """If `path` names one copy of a unit, the force with those copies listed singly, each where it stood."""
    force = scenario.forces[side]
    name = same_name(_unit_and_key(force, path)[0])
    for entry, line in enumerate(force.units):
        if line.count > 1 and name in (same_name(copy.name) for copy in line.copies()):
            from skirmish.scenario.deployment import starting_places  # this loads the geometry, which takes a while

            copies = line.copies()
            if line.at:
                placed = zip(scenario.fielded(), starting_places(scenario), strict=True)
                copies = tuple(
                    attrs.evolve(e.unit, at=at)
                    for e, at in placed
                    if (e.side, e.entry, e.summoned) == (side, entry, False)
                )
            return attrs.evolve(force, units=force.units[:entry] + copies + force.units[entry + 1 :])
    return force


def unit_paths(path: str) -> list[tuple[str, str]]:
    """Each way to read `path` as a unit and one of its keys. There may be several, as names may hold dots."""
    parts = path.split(".")
    sections = ("aura", "weapons", "weapon", "specials", "options", "option")
    nested = [n for n in range(len(parts) - 2, 0, -1) if v.plain_key(parts[n]) in sections]
    return [(".".join(parts[:n]), ".".join(parts[n:])) for n in (len(parts) - 1, *nested)]


def _unit_and_key(force: Force, path: str) -> tuple[str, str]:
    ways = unit_paths(path)
    if len(ways) == 1:
        return ways[0]
    known = {same_name(name) for unit in force.units for name in (unit.name, stem_of(unit.name))}
    return next((way for way in ways if {same_name(way[0]), same_name(stem_of(way[0]))} & known), ways[-1])


def change_force(force: Force, path: str, value: object) -> Force:
    is_its_own = v.plain_key(path.partition(".")[0]) == "specials" and all(
        same_name(u.name) != "specials" for u in force.units
    )
    if "." not in path or is_its_own:
        return with_value(force, path, value, also=["roster", *(f"{unit.name}.KEY" for unit in force.units)])
    (name, key), names = _unit_and_key(force, path), [unit.name for unit in force.units]
    if not any(hits := chosen(name, names, list(map(stem_of, names)))):
        raise NotFound(f"{force.name} has no unit `{name}`; {suggestion(name, names)}")
    if name == EVERY and any(unit.count for unit in force.units):  # a line that is left out stays as it is
        hits = [hit and unit.count > 0 for unit, hit in zip(force.units, hits, strict=True)]

    def step(units: tuple[Any, ...], entry: int) -> tuple[Any, ...]:
        return (*units[:entry], with_value(units[entry], key, value), *units[entry + 1 :])

    return attrs.evolve(force, units=wherever_found(force.units, (n for n, hit in enumerate(hits) if hit), step))


def _change_named(things: tuple[Any, ...], path: str, value: object, section: str) -> tuple[Any, ...]:
    """Change every piece or objective of that name, or else of that kind, or else at that place from 1."""
    name, dot, key = path.rpartition(".")
    if found := re.fullmatch(r"(?is)(.+?)\.(specials\..+)", path):
        name, key = found.groups()
    if not dot:
        raise SkirmishError(f"name one of the {section} and a key, as in {section}.NAME.KEY")
    places = [str(place + 1) for place in range(len(things))]
    if name and any(hits := chosen(name, [t.name or "" for t in things], [t.kind for t in things], places)):
        return tuple(with_value(t, key, value) if hit else t for t, hit in zip(things, hits, strict=True))
    raise SkirmishError(f"no `{name}` among the {section}; {suggestion(name, [t.name or t.kind for t in things])}")
