"""Units taken out of their scenarios, and the bare table on which two of them brawl."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from skirmish.engine.data.specials import Verb, Whom
from skirmish.errors import SkirmishError
from skirmish.scenario.changes import change, unit_paths
from skirmish.scenario.checks.stat_lines import is_address, is_rule, read_stat_line, with_rules, with_stats
from skirmish.scenario.files.loading import changed, load
from skirmish.scenario.model import Force, Rules, Scenario, Special, Table, Unit
from skirmish.scenario.specials.definitions import library
from skirmish.scenario.specials.names import stem
from skirmish.words import suggestion

Definitions = tuple[Special, ...]
# These house rules play no part between two lone units, so their scenarios need not agree on them.
_FOR_ARMIES: dict[str, Any] = {key: getattr(Rules(), key) for key in ("passes", "support", "losses")}


def read_units(
    typed: Sequence[str], changes: Mapping[str, object]
) -> tuple[list[Unit], Rules, list[Definitions], dict[str, object]]:
    """The units that stat lines or SCENARIO:Force.Unit mean, their house rules and specials, and unused changes."""
    house = {path: value for path, value in changes.items() if is_rule(path)}
    others = {path: value for path, value in changes.items() if path not in house}
    units, all_rules, definitions, left = [], set(), list[Definitions](), dict(others)
    for each in typed:
        if not is_address(each):
            units.append(read_stat_line(each))
            definitions.append(())
            continue
        scenario, place = _find(each)
        for path, value in others.items():
            if path.count(".") > 1 and _names_a_unit(scenario, path):
                scenario = _set_stat(scenario, path, value)
                if not path.startswith("*.") or all(map(is_address, typed)):
                    left.pop(path, None)
        found = scenario.mustered()[place]
        specials = (*found.unit.specials, *scenario.forces[found.side].specials)
        units.append(with_stats(attrs.evolve(found.unit, specials=specials), {}))
        definitions.append(_for_one_unit(scenario))
        all_rules.add(with_rules(attrs.evolve(scenario.rules, **_FOR_ARMIES), house))
    if len(all_rules) > 1:
        first, second = map(attrs.asdict, all_rules)
        key = next(key for key in first if first[key] != second[key])
        raise SkirmishError(f"the two scenarios differ in the house rule `{key}`; choose with --set rules.{key}=VALUE")
    return units, all_rules.pop() if all_rules else with_rules(Rules(), house), definitions, left


def _for_one_unit(scenario: Scenario) -> Definitions:
    """A special that names a force or another unit is left as only a text."""
    book, tables = scenario.rulebook, dict[str, Definitions]()
    for key, definition in book.definitions.items():
        if definition is not library().get(key):
            tables[key] = tuple(table for table, _ in definition.tables)
    for rule, clause in book.clauses():
        names = any(each.verb in (Verb.SUMMON, Verb.SCORE, Verb.WIN, Verb.END, Verb.ARRIVE) for each in clause.dos)
        if rule.definition and (names or any(who.whom == Whom.LISTED for who in clause.groups)):
            tables[stem(rule.name)] = (Special(name=rule.name, text="It needs the rest of a battle."),)
    return tuple(table for own in tables.values() for table in own)


def _names_a_unit(scenario: Scenario, path: str) -> bool:
    for name, _ in unit_paths(path):
        force, _, unit = name.partition(".")
        everyone = unit == "*" and (force == "*" or scenario.side_of(force) is not None)
        if everyone or scenario.named(unit if force == "*" else name):
            return True
    return False


def _set_stat(scenario: Scenario, path: str, value: object) -> Scenario:
    try:
        if len((after := change(scenario, path, value)).mustered()) != len(scenario.mustered()):
            raise SkirmishError("one unit is taken at a time; use `miniatures`, not `count`")
    except SkirmishError as error:
        raise SkirmishError(f"cannot set {path}: {error}") from None
    return after


def _find(typed: str) -> tuple[Scenario, int]:
    drive = 2 if re.match(r"[A-Za-z]:[\\/].*:", typed) else 0
    file, _, name = typed[drive:].partition(":")
    scenario = load(typed[:drive] + file)
    found = [each for each in scenario.named(name) if not each.summoned]
    if not found or found[0].side != found[-1].side:
        known = [each.address for each in found or scenario.fielded()]
        raise SkirmishError(f"`{name}` does not name one unit of {file}; {suggestion(name, known)}")
    return scenario, scenario.mustered().index(found[0])


def brawl(first: str, second: str, changes: Mapping[str, object] | None = None) -> Scenario:
    """Two units in base contact, unable to withdraw, under the rules of the scenario that they come from."""
    units, rules, definitions, left = read_units((first, second), changes or {})
    return changed(in_contact(units, rules, definitions), left)


def in_contact(units: Sequence[Unit], rules: Rules, definitions: Sequence[Definitions] = ((), ())) -> Scenario:
    forces, (first, second) = [], units
    for name, unit, own in zip(("Red", "Blue"), units, definitions, strict=True):
        if unit.count != 1:
            raise SkirmishError("a brawl is one unit against one; use `miniatures`, not `count`")
        present = attrs.evolve(unit, at=None, arrives=1, arrives_on=None, hidden=False, bounty=0)
        forces.append(
            Force(name=name, units=(attrs.evolve(present, name=unit.name or "Fighters", move=0.0),), definitions=own)
        )
    if first.cost is None or second.cost is None:
        rules = attrs.evolve(rules, losses="wounds")
    span = float(round(2 * max(first.radius, second.radius) + 1) * 2)
    return Scenario(
        name="Brawl",
        deployment="contact",
        table=Table(width=span, depth=span),
        rules=rules,
        forces=tuple(forces),
    )


def hand_to_hand(units: Sequence[Unit], rules: Rules, definitions: Sequence[Definitions], charges: bool) -> Scenario:
    """Neither has a shot, and `rush` never withdraws. One that `charges` acts first, from a step away."""
    scenario = in_contact(units, rules, definitions)
    middle, forces = scenario.table.width / 2, []
    if not (charges or scenario.rulebook):
        return scenario
    for force, side in zip(scenario.forces, (-1, 1), strict=True):
        (unit,) = force.units
        melee, each = unit.melee_dice
        unit = attrs.evolve(unit, attack=0, attack_each=0, weapons=(), melee=melee, melee_each=each, stance="balanced")
        at = (round(middle + side * (unit.radius + 0.25), 2), middle) if charges else None
        forces.append(attrs.evolve(force, commander="rush", units=(attrs.evolve(unit, move=6.0, at=at),)))
    if not charges:
        return attrs.evolve(scenario, forces=tuple(forces))
    return attrs.evolve(scenario, deployment="edges", first=forces[0].name, forces=tuple(forces))
