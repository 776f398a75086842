"""Setting or reading one key of one part of a scenario, from a value or from text that spells one."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any, TypeVar

import attrs

from skirmish.errors import SkirmishError
from skirmish.scenario import values as v
from skirmish.scenario.files.document import default_of, kinds, read_value
from skirmish.scenario.files.synonyms import key_hint
from skirmish.scenario.model import OPTION_STATS, Objective, Option, Terrain, Unit
from skirmish.scenario.specials.names import name_and_x, stem, with_x
from skirmish.words import same_name, suggestion

Model = TypeVar("Model")
EVERY = "*"
_SHAPES = ("rect", "circle", "polygon", "line")


class NotFound(SkirmishError):
    """A path names a unit or a weapon that is not there. Under a `*`, another may have it."""


class Probe:
    """Passed as a value, it reads the key instead of setting it: once for each part that the path means."""

    def __init__(self) -> None:
        self.written: list[object] = []
        self.in_force: list[object] = []


def value_in_force(thing: object, key: str) -> object:
    """The value that applies, where an absent key takes another's."""
    if isinstance(thing, Unit) and key in ("melee", "melee_each"):
        return thing.melee_dice[key == "melee_each"]
    if isinstance(thing, Terrain) and key in ("cover", "sight", "going"):
        return thing.effects[("cover", "sight", "going").index(key)]
    if isinstance(thing, Terrain) and key == "height":
        return thing.levels
    return getattr(thing, key)


def with_value(thing: Model, typed_key: str, value: object, also: Sequence[str] = ()) -> Model:
    """`thing` with one key set. A unit has `aura.KEY`, `weapons.NAME.KEY` and, for an X, `specials.NAME` too."""
    if (found := re.fullmatch(r"(?is)specials\.(.+?)(\.x)?", typed_key)) and isinstance(
        kinds(type(thing)).get("specials"), v.Listed
    ):
        return attrs.evolve(thing, specials=_with_x(thing, found[1], value))  # type: ignore[misc]
    if isinstance(thing, Unit) and (inner := _within_unit(thing, typed_key, value)):
        return attrs.evolve(thing, **inner)
    plain = {key: kind for key, kind in kinds(type(thing)).items() if not isinstance(kind, v.Section | v.Sections)}
    key = v.plain_key(typed_key)
    if key not in plain:
        raise SkirmishError(f"unknown key `{typed_key}`; {key_hint(typed_key, [*plain, *also])}")
    if isinstance(value, Probe):
        value.written.append(getattr(thing, key))
        value.in_force.append(value_in_force(thing, key))
        return thing
    fields: dict[str, Any] = {}
    if isinstance(thing, Terrain) and key in _SHAPES:
        fields = dict.fromkeys(_SHAPES) | ({} if key == "line" else {"thickness": default_of(thing, "thickness")})
    default = default_of(thing, key)
    try:
        cleared = value is None or (isinstance(value, str) and value.casefold() == "none")
        clears = cleared and (default is None or key == "ignores" or isinstance(plain[key], v.Listed))
        fields[key] = default if clears else read_value(type(thing), key, _spelled(value, key, plain[key]))
    except v.BadValue as bad:
        raise SkirmishError(f"`{key}` {bad}") from None
    if isinstance(thing, Objective) and key == "at":
        fields["zone"] = None
    if isinstance(thing, Objective) and key == "zone" and fields[key]:
        fields["radius"] = default_of(thing, "radius")
    if isinstance(thing, Objective) and key == "kind" and thing.radius == default_of(thing, "radius"):
        fields["radius"] = default_of(attrs.evolve(thing, **fields), "radius")
    return attrs.evolve(thing, **fields)  # type: ignore[misc]


def _with_x(thing: Any, name: str, value: object) -> tuple[str, ...]:
    given = [name_and_x(typed) for typed in thing.specials]
    if not any(hits := [stem(own) == stem(name) and x is not None for own, x in given]):
        advice = suggestion(name, [own for own, x in given if x is not None])
        raise NotFound(f"{thing.name or 'it'} has no special `{name}` with an X; {advice}")
    if isinstance(value, Probe):
        for x in (x or "" for (_, x), hit in zip(given, hits, strict=True) if hit):
            value.written.append(int(x) if x.isdecimal() else float(x) if re.fullmatch(r"\d*\.\d+", x) else x)
            value.in_force.append(value.written[-1])
        return tuple(thing.specials)
    new = value if isinstance(value, float) else v.read_as(v.Name(), "X", value)
    listed = zip(thing.specials, given, hits, strict=True)
    return tuple(with_x(own, new) if hit else typed for typed, (own, _), hit in listed)


def _within_unit(unit: Unit, path: str, value: object) -> dict[str, Any]:
    head, _, rest = path.partition(".")
    section = v.plain_key(head)
    if section == "aura" or section.startswith("aura_"):
        if not (key := rest or section[5:]):
            raise SkirmishError("name one of the aura's keys, as in aura.radius")
        return {"aura": with_value(unit.aura, key, value)}
    if section in ("options", "option"):
        return {"options": _with_option_changed(unit, rest, value)}
    if section not in ("weapons", "weapon"):
        return {}
    name, dot, key = rest.rpartition(".")
    if found := re.fullmatch(r"(?is)(.+?)\.(specials\..+)", rest):
        name, key = found.groups()
    if not dot:
        raise SkirmishError("name a weapon and a key, as in weapons.NAME.KEY")
    names = [weapon.name for weapon in unit.weapons]
    if not any(hits := chosen(name, names)):
        own = "its first weapon is its own stats, as in `attack`"
        advice = f"{suggestion(name, names).rstrip('?')} ({own})" if names else own
        raise NotFound(f"{unit.name or 'the unit'} has no weapon `{name}`; {advice}")
    pairs = zip(unit.weapons, hits, strict=True)
    return {"weapons": tuple(with_value(weapon, key, value) if hit else weapon for weapon, hit in pairs)}


def _with_option_changed(unit: Unit, path: str, value: object) -> tuple[Option, ...]:
    def changed(option: Option) -> Option:
        if (stat := v.plain_key(key)) not in OPTION_STATS:
            return with_value(option, key, value, also=list(OPTION_STATS))
        if isinstance(value, Probe):
            value.written.append(dict(option.stats).get(stat, 0))
            value.in_force.append(value.written[-1])
            return option
        stats = dict(option.stats) | {stat: v.read_as(OPTION_STATS[stat], f"`{stat}`", value)}
        return attrs.evolve(option, stats=tuple((each, stats[each]) for each in OPTION_STATS if each in stats))

    (name, dot, key), names = path.rpartition("."), [option.name for option in unit.options]
    if not dot:
        raise SkirmishError("name an option and a key, as in options.NAME.cost")
    if not any(hits := chosen(name, names)):
        raise NotFound(f"{unit.name or 'the unit'} has no option `{name}`; {suggestion(name, names)}")
    return tuple(changed(option) if hit else option for option, hit in zip(unit.options, hits, strict=True))


def chosen(name: str, *labels: Sequence[str]) -> list[bool]:
    """Which things `name` means, by the first of their lists of labels that has it. Failing that, `*` means all."""
    for each in labels:
        if any(hits := [same_name(label) == same_name(name) for label in each]):
            return hits
    return [name.strip() == EVERY] * len(labels[0])


def words_in(typed: str) -> list[str]:
    """A list of single words, however it is punctuated: "range; cover", "range and cover"."""
    return [word for word in re.split(r"[\s,;|/&+\[\]\"']+", typed) if word and word.casefold() != "and"]


def _spelled(value: object, key: str, kind: object) -> object:
    if not isinstance(value, str):
        return value
    if key == "ignores":
        return words_in(value)
    if value.startswith(("[", '"', "'")):
        try:
            parsed = tomllib.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):
            pass
        else:
            return value if isinstance(kind, v.Text) and not isinstance(parsed, str) else parsed
    if isinstance(kind, v.Listed):
        return value.strip("[]")
    if isinstance(kind, v.Row | v.Several | v.OneOrSeveral | v.Area) and ("," in value or value.startswith("[")):
        return value.strip("[]").split(",")
    return value
