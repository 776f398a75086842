"""A JSON Schema for scenario files, made from the model, so that editors can complete and check keys."""

from typing import Any

import attrs

from skirmish.scenario import values as v
from skirmish.scenario.model import OPTION_STATS, Force, Objective, Option, Scenario, Unit, Weapon

Schema = dict[str, Any]

# The keys by which a force takes a roster and changes it, which the model does not hold.
_ROSTER = "A TOML, CSV or workbook file (army.xlsx#Orcs), relative to this one. `units` change or add to it."
_REPLACES = "In a force with a `roster`: the line whose stats and place this takes, if its name is another."
_REMOVES = "In a force with a `roster`: 0 removes the roster's weapon of this name."


def schema() -> Schema:
    whole = _object(Scenario)
    whole["properties"]["forces"]["minItems"] = 2
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Skirmish scenario"}
    return head | whole | {"required": ["forces"]}


def _object(model: type) -> Schema:
    fields, properties = [field for field in attrs.fields(model) if field.metadata], {}
    for field in fields:
        default = (
            {"default": field.default} if isinstance(field.default, int | float | str) and field.default != "" else {}
        )
        key = field.metadata["key"]
        properties[v.as_written(field.name)] = {"description": key.about, **_kind(key.kind), **default}
    if model is Option:
        about = "As the unit's own key. A number is added to the unit's."
        properties |= {name: {"description": about, **_kind(kind)} for name, kind in OPTION_STATS.items()}
    if model is Force:
        properties["roster"] = {"description": _ROSTER, "type": "string"}
    if model in (Unit, Weapon):
        properties["replaces"] = {"description": _REPLACES, "type": "string"}
    if model is Weapon:
        properties["count"] = {"description": _REMOVES, "const": 0}
    if model is Unit:
        for field in (field for field in fields if field.default is None):  # which is how a roster's value is cleared
            word = "unlimited" if field.name == "ammo" else "none"
            described = {"description": properties[field.name].pop("description")}
            properties[field.name] = described | {"anyOf": [properties[field.name], {"const": word}]}
    if model is Objective:
        either = {"anyOf": [{"required": ["at"]}, {"required": ["zone"]}]}
        return {"type": "object", "properties": properties, "additionalProperties": False} | either
    required = [field.name for field in fields if field.default is attrs.NOTHING]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _kind(kind: object) -> Schema:
    match kind:
        case v.Section():
            return _object(kind.model)
        case v.Sections():
            return {"type": "array", "items": _object(kind.model), "maxItems": kind.most}
        case v.WholeOr():
            return {"anyOf": [_kind(v.Whole(kind.low, kind.high)), {"const": kind.word}]}
        case v.Listed():
            return {"type": ["array", "string"], "items": _kind(kind.kind), "maxItems": kind.most}
        case v.Whole():
            return {"type": "integer", "minimum": kind.low, "maximum": kind.high}
        case v.Length() | v.Share():
            return {"type": ["number", "string"], "minimum": kind.low, "maximum": kind.high}
        case v.Number():
            return {"type": "number", "minimum": kind.low, "maximum": kind.high}
        case v.Choice():
            return {"enum": list(kind.options)}
        case v.Flag():
            return {"type": "boolean"}
        case v.Row():
            size = len(kind.kinds)
            return {"type": "array", "items": list(map(_kind, kind.kinds)), "minItems": size, "maxItems": size}
        case v.Several():
            return {"type": "array", "items": _kind(kind.kind), "minItems": kind.fewest, "maxItems": kind.most}
        case v.Area():
            return {"anyOf": [_kind(kind.rect), _kind(kind.polygon)]}
        case v.OneOrSeveral():
            return {"anyOf": [_kind(kind.several.kind), _kind(kind.several)]}
    return {"type": "object" if isinstance(kind, v.Changes) else "string"}
