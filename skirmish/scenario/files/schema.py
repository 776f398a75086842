"""A JSON Schema for scenario files, made from the model, so that editors can complete and check keys."""

from typing import Any

import attrs

from skirmish.scenario import values as v
from skirmish.scenario.model import Force, Scenario, Unit, Weapon

Schema = dict[str, Any]

_ABOUT = {
    "format": "The version of the file format.",
    "name": "A name.",
    "description": "A few sentences for the scenario picker.",
    "rounds": "The round limit. Without it, the forces fight to the finish.",
    "deployment": "How units with no `at` are placed.",
    "first": "The force that goes first in round one. Without it, a fair roll decides.",
    "table": "The table's size, in inches, and its look.",
    "rules": "House rules.",
    "terrain": "Terrain pieces.",
    "objectives": "Places to hold or to leave the table by, and loot to carry off.",
    "forces": "The two forces.",
    "expect": "What `skirmish test` checks.",
    "width": "From west to east.",
    "depth": "From south to north.",
    "cap": "The most dice in any pool.",
    "range_step": "Each complete step of distance adds a defence die.",
    "Rules.cover": "Whether all pieces of cover count, or only the best.",
    "melee_hits": "With `faces`, each unblocked face gives one hit die, however many dice show it.",
    "Rules.agility": "With `inverted`, miniatures roll 7 - agility dice, so higher is better.",
    "Terrain.kind": "Sets the piece's look, cover, sight and going.",
    "rect": "[x, y, width, depth], from the south-west corner.",
    "angle": "Turns a rect anticlockwise about its centre, in degrees.",
    "circle": "[x, y, radius].",
    "polygon": "Corners in order round the outline.",
    "cover": "Defence dice for a shot through the piece.",
    "sight": "A piece that screens blocks sight, unless either unit is in it.",
    "going": "Difficult ground costs double. A tray may overhang deep going, but not impassable.",
    "at": "[x, y] of the centre, in inches from the south-west corner.",
    "kind": "Hold it for points, leave the table by it, or carry it off as loot.",
    "radius": "How near a tray must be: 3, or 1 for loot.",
    "points": "Points for holding or carrying it, or for each unit that leaves by it.",
    "scored": "Whether it scores each round, or only when the battle ends.",
    "force": "The force to which this applies.",
    "Objective.units": "The only units to which it is open.",
    "colour": 'A name such as "crimson", or "#b03a2e".',
    "edge": "The table edge on which the force deploys.",
    "Force.points": "Starting points: a par for the other force to beat.",
    "commander": "Who plays the force.",
    "units": "The force's stat lines.",
    "roster": "A TOML, CSV or workbook file (army.xlsx#Orcs), relative to this one. `units` change or add to it.",
    "count": "How many copies of the unit; 0 leaves it out.",
    "miniatures": "Miniatures in the unit.",
    "attack": "Shooting dice for the unit as a whole.",
    "attack_each": "Shooting dice for each living miniature.",
    "melee": "Melee dice for the unit as a whole. With no melee keys, the attack dice are used.",
    "melee_each": "Melee dice for each living miniature.",
    "defence": "Defence dice, once for the unit. Range and cover add more.",
    "agility": "Dice that each miniature rolls to be hit. Lower is better.",
    "wounds": "Wounds for each miniature: one number, or a list with one each.",
    "names": "The miniatures' names.",
    "move": "Inches in an advance. A run or a charge is twice this.",
    "range": "The longest shot. Without it, there is no limit.",
    "base": "The diameter of each miniature's base.",
    "order": "Which miniatures roll for hits first.",
    "fear": "The Fear rank; lower is braver. Without it, the unit never flees.",
    "vital": "Whether the force loses when this unit is lost.",
    "stance": "How boldly its commander uses it.",
    "cost": 'The price of each copy, for a `budget` and for `losses = "cost"`.',
    "most": "The most copies that an army may take.",
    "mat": "A bundled mat, by name. It changes no rule.",
    "image": "A picture file, relative to the scenario. It changes no rule.",
    "figure": "A bundled figure, by name. It changes no rule.",
    "passes": "Whether the force with fewer units may pass, once a round for each unit of the difference.",
    "support": "What each friend in contact adds to a bout: its `full` melee dice, `one` die, or `none`.",
    "losses": "Whether the tie-break and `breaks_at` count wounds, or weigh them by `cost`.",
    "line": "Points along a wall, a hedge or a stream. However it bends, it is one piece.",
    "thickness": "How wide a `line` is.",
    "height": "Above any hill under it. A unit sees over what is no higher. 2 for a building, house or wood; else 1.",
    "zone": "Where the force deploys: [x, y, width, depth], or a list of corners.",
    "budget": "The most that the force's units may cost.",
    "breaks_at": 'The force loses once it has lost this share of its strength, as in "50%".',
    "weapons": "More weapons to shoot with. The unit's own stats are its first.",
    "Weapon.attack": "Shooting dice for the unit as a whole, with this weapon.",
    "pierce": "Lowers the target's armour. In a shot, what is left over removes dice from its `defence`.",
    "damage": "Wounds that each hit costs.",
    "ignores": "The kinds of defence dice that the target does not get.",
    "min_range": "The shortest shot.",
    "indirect": "Whether it may shoot a target that only a friend can see.",
    "heavy": "Whether moving stops it from shooting in that activation.",
    "ammo": "Shots in a battle. Without it, there is no limit.",
    "armour": "Enemy dice that show this face or lower are cancelled.",
    "charge": "Extra melee dice in the bout that ends its own charge.",
    "flies": "Whether its path ignores terrain and enemies.",
    "hidden": 'Whether it is safe from shots and charges from over 6" away, until it runs, shoots or fights.',
    "arrives": "The round at whose start it is placed.",
    "arrives_on": "It comes in the first round, from `arrives` on, in which 2d6 reach this rank.",
    "bounty": "Points to the enemy when it is dead, fled or surrendered.",
    "aura": "What it gives to other friends nearby.",
    "Aura.radius": "How near a friend must be.",
    "Aura.attack": "Extra shooting dice.",
    "Aura.melee": "Extra melee dice.",
    "Aura.defence": "Extra defence dice.",
    "Aura.fear": "How much lower friends' Fear ranks are.",
    "replaces": "In a force with a `roster`: the line whose stats and place this takes, if its name is another.",
    "Weapon.count": "In a force with a `roster`: 0 removes the roster's weapon of this name.",
    "measure": "A share of battles, or the mean number of rounds.",
    "unit": "The unit that survives, as Force.Unit.",
    "between": "[low, high] for the measure.",
    "set": 'Changes for this expectation only, as in { "Red.commander" = "rush" }.',
}


def schema() -> Schema:
    whole = _object(Scenario)
    whole["properties"]["forces"]["minItems"] = 2
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Skirmish scenario"}
    return head | whole | {"required": ["forces"]}


def about(model: type, key: str) -> str:
    return _ABOUT.get(f"{model.__name__}.{key}") or _ABOUT[key]


def _object(model: type) -> Schema:
    fields, properties = [field for field in attrs.fields(model) if field.metadata], {}
    for field in fields:
        default = (
            {"default": field.default} if isinstance(field.default, int | float | str) and field.default != "" else {}
        )
        properties[field.name] = {"description": about(model, field.name), **_kind(field.metadata["kind"]), **default}
    if model is Force:
        properties["roster"] = {"description": about(model, "roster"), "type": "string"}
    if model in (Unit, Weapon):
        properties["replaces"] = {"description": about(model, "replaces"), "type": "string"}
    if model is Weapon:
        properties["count"] = {"description": about(model, "count"), "const": 0}
    if model is Unit:
        for field in (field for field in fields if field.default is None):  # which is how a roster's value is cleared
            word = "unlimited" if field.name == "ammo" else "none"
            described = {"description": properties[field.name].pop("description")}
            properties[field.name] = described | {"anyOf": [properties[field.name], {"const": word}]}
    required = [field.name for field in fields if field.default is attrs.NOTHING]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _kind(kind: object) -> Schema:
    match kind:
        case v.Section():
            return _object(kind.model)
        case v.Sections():
            return {"type": "array", "items": _object(kind.model), "maxItems": kind.most}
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
