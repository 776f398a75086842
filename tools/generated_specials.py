"""Scenarios with special rules made up at random from every phrase of the language."""

from random import Random
from typing import Any

from attrs import evolve
from generated import Document, first_valid
from generated_optional import everything

from skirmish import Scenario
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import MOMENTS

_NAMES = ("Ash", "Bane", "Chill", "Dread", "Ember", "Frost", "Gale", "Hex")
_TAGS = (*_NAMES[:4], "Undead", "Monster")
_ALONE = ("always", "moved", "activating", "round start", "round end")
_STATS = ("attack", "melee", "defence", "armour", "pierce", "damage", "agility", "move", "range", "fear")


def _group(random: Random, has_other: bool) -> str:
    tag, reach = random.choice(("", "", "", "Undead ", "Ash ")), random.choice((1, 3, 6, 12))
    near = " of other" if has_other and random.random() < 0.4 else ""
    return f"{tag}{random.choice(('friends', 'enemies', 'units'))} within {reach}{near}"


def _condition(random: Random, has_other: bool) -> str:
    who = "other" if has_other and random.random() < 0.5 else "self"
    phrases = [f"{who} is {random.choice(_TAGS)}", "charging", "moved", "wounded", "engaged", "in wood"]
    phrases += [f"{random.randint(1, 2)}+ {_group(random, has_other)}", f"round {random.randint(1, 3)}+", "Alarm 2+"]
    phrases += [f"other within {random.choice((3, 8))}", "other is wounded"] if has_other else []
    return ("not " if random.random() < 0.45 else "") + random.choice(phrases)


def _change(random: Random, who: str) -> str:
    bans = [f"cannot {ban}" for ban in ("shoot", "move", "run", "charge", "score", "carry")]
    others = [f"reroll {random.randint(1, 3)}", f"hits {random.choice((-2, -1, 1, 2)):+}", "strikes first"] * 2
    if random.random() < 0.55:
        return f"{who} {random.choice(_STATS)} {random.choice((-2, -1, 1, 1, 2, 3)):+}"
    return f"{who} {random.choice([*bans, *others, 'sees 7', 'ignores wood', 'ignores water'])}"


def _effect(random: Random, when: str, has_other: bool) -> str:
    others = ["other", "other", _group(random, True)] if has_other else [_group(random, False)]
    who, other, amount = random.choice(["self", *others]), random.choice(others), random.randint(1, 2)
    if when == "always" or random.random() < (0.7 if when in ("shooting", "shot at", "fighting") else 0.2):
        return _change(random, who)
    gains = f"{who} gains {random.choice(_TAGS[:4])}"
    phrases = [f"{who} loses {amount} wounds", f"{who} heals {amount} wounds", f"{who} revives {amount}", gains]
    phrases += [f"{gains} for {amount} rounds", f"{who} loses {random.choice(_NAMES)}", f"shoot {other}"]
    phrases += [
        f"push {other} {amount}",
        f"{who} moves 3",
        "summon Thrall",
        "score 1",
        f"Alarm {random.choice('++-')}1",
    ]
    return random.choice(phrases)


def _table(random: Random, name: str) -> Document:
    when = random.choice([*MOMENTS, "always", "always", "shooting", "fighting", "action"])
    table: Document = {"name": name, "when": when}
    if when == "action" and random.random() < 0.7:
        table["target"] = f"{random.choice(('friend', 'enemy'))} within {random.choice((3, 12))}"
    has_other = "target" in table or when not in (*_ALONE, "action")
    table["if"] = [_condition(random, has_other) for _ in range(random.choice((0, 0, 1, 1, 2)))]
    table["do"] = [_effect(random, when, has_other) for _ in range(random.choice((1, 1, 2, 3)))]
    if when != "always":
        table["if"] += [f"roll {random.randint(2, 6)}+"] if random.random() < 0.3 else []
        table |= {"uses": random.randint(1, 3)} if random.random() < 0.25 else {}
    return table


def _trigger(random: Random) -> Document:
    force = random.choice(("Red", "Blue"))
    deeds = [f"{force} scores 2", f"{force} units gain Bane for 1 round", f"{force} units lose 1 wound", "Alarm +1"]
    deeds += [f"summon {force}.Thrall", f"{force} units defence +1"]
    ifs = [random.choice(("round 2+", "Alarm 2+", "not Alarm 3+", "roll 3+"))]
    if random.random() < 0.25:
        deeds, ifs = [f"{force} wins", "battle ends"], ["round 3+", "roll 5+"]
    uses = {"uses": 1} if random.random() < 0.3 else {}
    return {"when": random.choice(("round start", "round end")), "if": ifs, "do": [random.choice(deeds)], **uses}


def with_specials(seed: int, commanders: tuple[str, str] = ("random", "random")) -> Scenario:
    """On top of every optional rule."""

    def make(random: Random) -> Document:
        def give(thing: Any, chance: float) -> None:
            thing["specials"] = [name for name in _NAMES if random.random() < chance]

        document = unstructure(everything(seed, commanders))
        document["specials"] = [_table(random, name) for name in _NAMES]
        extra = (_table(random, name) for name in random.sample(_NAMES, 3))
        document["specials"] += [table for table in extra if table["when"] != "action"]
        document["triggers"] = [_trigger(random) for _ in range(random.choice((0, 1, 2)))]
        document["rounds"] = min(document.get("rounds", 8), 8)
        for thing in (*document.get("terrain", ()), *document.get("objectives", ()), *document["forces"]):
            give(thing, 0.04)
        for name, force in zip(("Red", "Blue"), document["forces"], strict=True):
            assert force["name"] == name
            for unit in force["units"]:
                give(unit, 0.25)
                unit["keywords"] = [word for word in _TAGS[4:] if random.random() < 0.4]
                for weapon in unit.get("weapons", ()):
                    give(weapon, 0.1)
            force["units"].append({"name": "Thrall", "count": 0, "melee": 2, "attack": 1, "range": 6, "cost": 1})
            give(force["units"][-1], 0.1)
        return document

    return first_valid(seed, make)


def two_on_every_unit(scenario: Scenario) -> Scenario:
    """Common ones, from the library, in turn."""
    common = (
        "Aim(1)",
        "Shield wall(1)",
        "Poison",
        "Reroll(1)",
        "Strikes first",
        "Camouflage(1)",
        "Regenerate(1)",
        "Parry(1)",
    )
    forces = []
    for force in scenario.forces:
        pairs = ((common[2 * n % 8], common[(2 * n + 1) % 8]) for n in range(len(force.units)))
        forces.append(
            evolve(force, units=tuple(evolve(unit, specials=own) for unit, own in zip(force.units, pairs, strict=True)))
        )
    return changed(evolve(scenario, forces=tuple(forces)), {})
