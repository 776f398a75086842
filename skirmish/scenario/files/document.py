"""Between the model and a document: the nested dicts and lists that TOML and JSON hold."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import attrs

from skirmish.scenario import values as v
from skirmish.scenario.files.synonyms import PLAIN, key_hint
from skirmish.scenario.model import OPTION_STATS, Aura, Force, Objective, Option, Rules, Scenario, Table, Unit, Weapon

Model = TypeVar("Model")
Where = tuple[str | int, ...]  # the keys and list places that lead to a value

_DEFAULT_NAMES: dict[type, str] = {Objective: "Objective", Unit: "Unit"}
_NO_VALUE = {"range": ("unlimited", "none"), "fear": ("none",), "rounds": ("unlimited", "none"), "ammo": ("unlimited",)}
_WHEN_DASHED = {
    **dict.fromkeys(("move", "range", "attack", "attack_each", "melee", "melee_each", "defence"), 0),
    "fear": None,
}


@attrs.frozen
class Fault:
    """A problem that knows its place in the document, but not yet its file or line."""

    where: Where
    message: str
    severity: str = "error"


def kinds(model: type) -> dict[str, Any]:
    return _kinds(model)


@cache  # apart, as mypy does not know that a class can be hashed
def _kinds(model: Any) -> dict[str, Any]:
    return {name: key.kind for name, key in v.keys_of(model).items()}


def read_value(model: type, key: str, typed: object) -> Any:
    if isinstance(typed, str) and v.plain_key(typed) in _NO_VALUE.get(key, ()):
        return None
    if model in (Unit, Weapon) and key in _WHEN_DASHED and v.is_dash(typed):
        return _WHEN_DASHED[key]
    return kinds(model)[key].read(typed)


def structure(model: type[Model], document: object, faults: list[Fault], where: Where = ()) -> Model | None:
    """Build `model`, adding to `faults` all that is wrong. A bad value takes its default so that checks can go on."""
    if not isinstance(document, Mapping):
        faults.append(Fault(where, f"expected a table of keys, not {v.shown(document)}"))
        return None
    known = kinds(model) | OPTION_STATS if model is Option else kinds(model)
    spelled: dict[str, str] = {}
    fields: dict[str, Any] = {}
    for typed, value in document.items():
        key = v.plain_key(typed)
        if key not in known:
            faults.append(Fault((*where, key), f"unknown key `{typed[:40]}`; {_advice(typed, model)}"))
        elif key in spelled:
            faults.append(Fault((*where, key), f"`{spelled[key]}` and `{typed}` are the same key; keep one"))
        else:
            spelled[key] = typed
            try:
                fields[key] = _field(model, key, value, faults, (*where, key))
            except v.BadValue as bad:
                faults.append(Fault((*where, key), f"`{v.as_written(key)}` {bad}"))
    required = [field.name for field in attrs.fields(model) if field.default is attrs.NOTHING]  # type: ignore[arg-type]
    faults.extend(Fault(where, f"`{key}` is missing") for key in required if key not in spelled)
    if any(fields.get(key) is None for key in required) or any(value is _BROKEN for value in fields.values()):
        return None
    if model is Objective and not fields.keys() & {"at", "zone"}:
        if not spelled.keys() & {"at", "zone"}:
            faults.append(Fault(where, "`at` is missing"))
        return None
    if model is Objective and "zone" in fields:
        faults.extend(
            Fault((*where, key), f"a `zone` takes the place of `{key}`; keep one")
            for key in ("at", "radius")
            if key in fields
        )
    if model is Option:
        fields["stats"] = tuple((key, fields.pop(key)) for key in OPTION_STATS if key in fields)
    if "name" not in fields and (name := _default_name(model, where)):
        fields["name"] = name
    return model(**fields)


_BROKEN = object()


def _field(model: type, key: str, value: object, faults: list[Fault], where: Where) -> Any:
    if model is Option and key in OPTION_STATS:
        return OPTION_STATS[key].read(value.replace("−", "-") if isinstance(value, str) else value)
    kind = kinds(model)[key]
    if isinstance(kind, v.Section):
        if not isinstance(value, Mapping):
            if key == "aura":
                raise v.BadValue("must be one table, as in aura = { radius = 6, attack = 1 }")
            raise v.BadValue(f"must be written once, as [{key}] with its keys below")
        return structure(kind.model, value, faults, where) or _BROKEN
    if not isinstance(kind, v.Sections):
        return read_value(model, key, value)
    if not isinstance(value, list | tuple):
        heading = ".".join(step for step in where if isinstance(step, str))
        faults.append(Fault(where, f"write each of the {kind.noun} under its own [[{heading}]], in double brackets"))
        return _BROKEN
    if len(value) > kind.most:
        limit = f"{kind.most} besides the unit's own" if kind.model is Weapon else f"{kind.most:,}"
        faults.append(Fault((*where, kind.most), f"{len(value):,} {kind.noun} is over the limit of {limit}"))
        return _BROKEN
    items = tuple(structure(kind.model, item, faults, (*where, place)) for place, item in enumerate(value))
    return _BROKEN if None in items else items


def _default_name(model: type, where: Where) -> str | None:
    place = where[-1] if where and isinstance(where[-1], int) else 0
    if model is Force:
        return ("Red", "Blue")[place]
    return f"{_DEFAULT_NAMES[model]} {place + 1}" if model in _DEFAULT_NAMES else None


def _advice(typed: str, model: type) -> str:
    key, known = v.plain_key(typed), [*map(v.as_written, kinds(model)), *(["roster"] if model is Force else [])]
    if model is Option and key in kinds(Unit):
        return "an option cannot have it; a unit's `takes` says which options it has"
    known += OPTION_STATS if model is Option else ()
    if PLAIN.get(key) in known:
        return key_hint(typed, known)
    if model is not Scenario and key in ("rounds", "deployment", "first", "description", "format"):
        return "if it is for the whole scenario, move it to the top of the file, above the first heading in brackets"
    if model in (Weapon, Aura) and key in kinds(Unit):
        return f"it belongs to the unit, so move it above the {'weapons' if model is Weapon else 'aura'}"
    if model in (Unit, Weapon) and key == "replaces":
        return "it is only for changing a line of the force's `roster`"
    if model is Unit and key in kinds(Force):
        return "move it up, directly under its [[forces]] heading"
    for section, heading in ((Table, "[table]"), (Rules, "[rules]")):
        if model is Scenario and key in kinds(section):
            return f"move it under a {heading} heading"
    return key_hint(typed, known)


def default_of(thing: Any, key: str) -> Any:
    """A default may depend on the other keys, as an objective's radius does on its kind."""
    default: Any = getattr(attrs.fields(type(thing)), key).default
    return default.factory(thing) if hasattr(default, "factory") else default


def unstructure(thing: Any) -> dict[str, Any]:
    """The document that `structure` turns back into `thing`, without the keys that hold their defaults."""
    document: dict[str, Any] = {}
    for key, kind in kinds(type(thing)).items():
        value = getattr(thing, key)
        if value == default_of(thing, key) and key != "format":
            continue
        if isinstance(kind, v.Section):
            document[key] = unstructure(value)
        elif isinstance(kind, v.Sections):
            document[key] = [unstructure(item) for item in value]
        elif isinstance(kind, v.Changes):
            document[key] = {path: listed(item) for path, item in value}
        else:
            document[v.as_written(key)] = listed(value)
    if isinstance(thing, Option):
        document |= {key: listed(value) for key, value in thing.stats}
    return document


def listed(value: object) -> object:
    return [listed(item) for item in value] if isinstance(value, tuple) else value
