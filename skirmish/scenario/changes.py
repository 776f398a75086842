"""Changing one value of a scenario by its path, as `--set Red.Rifles.defence=4` does."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import attrs

from skirmish.errors import SkirmishError
from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds, read_value
from skirmish.scenario.model import Expectation, Force, Scenario, Terrain, Unit, stem_of
from skirmish.words import same_name, suggestion

Model = TypeVar("Model")
_SHAPES = ("rect", "circle", "polygon")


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
                if v.plain_key(inside) == "roster":
                    return _with_roster(scenario, side, value)
                return with_force(scenario, side, change_force(_singled_out(scenario, side, inside), inside, value))
    if section in ("table", "rules"):
        with_value(getattr(scenario, section), rest, value)
    if section in ("terrain", "objectives"):
        things: Any = _change_named(getattr(scenario, section), rest, value, section)
        return attrs.evolve(scenario, **{section: things})
    known = [*(force.name for force in scenario.forces), "table", "rules", "terrain", "objectives"]
    raise SkirmishError(f"there is no force or section `{head}`; {suggestion(head, known)}")


class _Probe:
    """Passed as a value, it reads the key instead of setting it."""

    written: object = None
    in_force: object = None


def value_at(scenario: Scenario, path: str, as_written: bool = False) -> object:
    change(scenario, path, probe := _Probe())
    return probe.written if as_written else probe.in_force


def value_in_force(thing: object, key: str) -> object:
    """The value that applies, where an absent key takes another's."""
    if isinstance(thing, Unit) and key in ("melee", "melee_each"):
        return thing.melee_dice[key == "melee_each"]
    if isinstance(thing, Terrain) and key in ("cover", "sight", "going"):
        return thing.effects[("cover", "sight", "going").index(key)]
    return getattr(thing, key)


def with_value(thing: Model, typed_key: str, value: object, also: Sequence[str] = ()) -> Model:
    """`thing` with one key set to a value, or to text that spells one."""
    plain = {key: kind for key, kind in kinds(type(thing)).items() if not isinstance(kind, v.Section | v.Sections)}
    key = v.plain_key(typed_key)
    if key not in plain:
        raise SkirmishError(f"unknown key `{typed_key}`; {suggestion(typed_key, [*plain, *also])}")
    if isinstance(value, _Probe):
        value.written, value.in_force = getattr(thing, key), value_in_force(thing, key)
        return thing
    fields: dict[str, Any] = dict.fromkeys(_SHAPES) if isinstance(thing, Terrain) and key in _SHAPES else {}
    optional = attrs.fields_dict(type(thing))[key].default is None  # type: ignore[arg-type]
    try:
        cleared = optional and (value is None or (isinstance(value, str) and value.casefold() == "none"))
        fields[key] = None if cleared else read_value(type(thing), key, _spelled(value, plain[key]))
    except v.BadValue as bad:
        raise SkirmishError(f"`{key}` {bad}") from None
    return attrs.evolve(thing, **fields)  # type: ignore[misc]


def _spelled(value: object, kind: object) -> object:
    if not isinstance(value, str):
        return value
    if value.startswith(("[", '"', "'")):
        try:
            parsed = tomllib.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):
            pass
        else:
            return value if isinstance(kind, v.Text) and not isinstance(parsed, str) else parsed
    if isinstance(kind, v.Row | v.Several | v.OneOrSeveral) and ("," in value or value.startswith("[")):
        return value.strip("[]").split(",")
    return value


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
    addresses = {was: now.address for was, now in zip(scenario.fielded(), changed.fielded(), strict=False)}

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
    if isinstance(value, _Probe):
        return scenario
    from skirmish.scenario.files.rosters import load_roster

    force = attrs.evolve(scenario.forces[side], units=load_roster(Path(str(value)))[0].units)
    return attrs.evolve(scenario, forces=(force, scenario.forces[1]) if side == 0 else (scenario.forces[0], force))


def _singled_out(scenario: Scenario, side: int, path: str) -> Force:
    """If `path` names one copy of a unit, the force with those copies listed singly, each where it stood."""
    force, name = scenario.forces[side], same_name(path.rpartition(".")[0])
    for entry, line in enumerate(force.units):
        if line.count > 1 and name in (same_name(copy.name) for copy in line.copies()):
            from skirmish.scenario.deployment import starting_places  # this loads the geometry, which takes a while

            copies = line.copies()
            if line.at:
                placed = zip(scenario.fielded(), starting_places(scenario), strict=True)
                copies = tuple(attrs.evolve(e.unit, at=at) for e, at in placed if (e.side, e.entry) == (side, entry))
            return attrs.evolve(force, units=force.units[:entry] + copies + force.units[entry + 1 :])
    return force


def change_force(force: Force, path: str, value: object) -> Force:
    name, dot, key = path.rpartition(".")
    if not dot:
        return with_value(force, key, value, also=["roster", *(f"{unit.name}.KEY" for unit in force.units)])
    for names in ([unit.name for unit in force.units], [stem_of(unit.name) for unit in force.units]):
        if any(chosen := [same_name(each) == same_name(name) for each in names]):
            pairs = zip(force.units, chosen, strict=True)
            return attrs.evolve(
                force, units=tuple(with_value(unit, key, value) if hit else unit for unit, hit in pairs)
            )
    raise SkirmishError(f"{force.name} has no unit `{name}`; {suggestion(name, [unit.name for unit in force.units])}")


def _change_named(things: tuple[Any, ...], path: str, value: object, section: str) -> tuple[Any, ...]:
    """Change every piece or objective of that name, or else of that kind, or else at that place from 1."""
    name, dot, key = path.rpartition(".")
    if not dot:
        raise SkirmishError(f"name one of the {section} and a key, as in {section}.NAME.KEY")
    for labels in ([t.name or "" for t in things], [t.kind for t in things], map(str, range(1, len(things) + 1))):
        chosen = [same_name(label) == same_name(name) for label in labels]
        if any(chosen) and name:
            return tuple(with_value(t, key, value) if hit else t for t, hit in zip(things, chosen, strict=True))
    raise SkirmishError(f"no `{name}` among the {section}; {suggestion(name, [t.name or t.kind for t in things])}")
