"""Units taken out of their scenarios, and the bare table on which two of them brawl."""

import re
from collections.abc import Mapping, Sequence

import attrs

from skirmish.errors import SkirmishError
from skirmish.scenario.changes import change, unit_paths
from skirmish.scenario.checks.stat_lines import is_address, is_rule, read_stat_line, with_rules, with_stats
from skirmish.scenario.files.loading import changed, load
from skirmish.scenario.model import Force, Rules, Scenario, Table, Unit
from skirmish.words import suggestion


def read_units(typed: Sequence[str], changes: Mapping[str, object]) -> tuple[list[Unit], Rules, dict[str, object]]:
    """The units that stat lines or SCENARIO:Force.Unit mean, their house rules, and the changes that fitted neither."""
    house = {path: value for path, value in changes.items() if is_rule(path)}
    others = {path: value for path, value in changes.items() if path not in house}
    units, all_rules, left = [], set(), dict(others)
    for each in typed:
        if not is_address(each):
            units.append(read_stat_line(each))
            continue
        scenario, place = _find(each)
        for path, value in others.items():
            if path.count(".") > 1 and _names_a_unit(scenario, path):
                scenario = _set_stat(scenario, path, value)
                if not path.startswith("*.") or all(map(is_address, typed)):
                    left.pop(path, None)
        units.append(with_stats(scenario.fielded()[place].unit, {}))
        all_rules.add(with_rules(scenario.rules, house))
    if len(all_rules) > 1:
        first, second = map(attrs.asdict, all_rules)
        key = next(key for key in first if first[key] != second[key])
        raise SkirmishError(f"the two scenarios differ in the house rule `{key}`; choose with --set rules.{key}=VALUE")
    return units, all_rules.pop() if all_rules else with_rules(Rules(), house), left


def _names_a_unit(scenario: Scenario, path: str) -> bool:
    for name, _ in unit_paths(path):
        force, _, unit = name.partition(".")
        everyone = unit == "*" and (force == "*" or scenario.side_of(force) is not None)
        if everyone or scenario.named(unit if force == "*" else name):
            return True
    return False


def _set_stat(scenario: Scenario, path: str, value: object) -> Scenario:
    try:
        if len((after := change(scenario, path, value)).fielded()) != len(scenario.fielded()):
            raise SkirmishError("one unit is taken at a time; use `miniatures`, not `count`")
    except SkirmishError as error:
        raise SkirmishError(f"cannot set {path}: {error}") from None
    return after


def _find(typed: str) -> tuple[Scenario, int]:
    drive = 2 if re.match(r"[A-Za-z]:[\\/].*:", typed) else 0
    file, _, name = typed[drive:].partition(":")
    scenario = load(typed[:drive] + file)
    found = scenario.named(name)
    if not found or found[0].side != found[-1].side:
        known = [each.address for each in found or scenario.fielded()]
        raise SkirmishError(f"`{name}` does not name one unit of {file}; {suggestion(name, known)}")
    return scenario, scenario.fielded().index(found[0])


def brawl(first: str, second: str, changes: Mapping[str, object] | None = None) -> Scenario:
    """Two units in base contact, unable to withdraw, under the rules of the scenario that they come from."""
    (own, theirs), rules, left = read_units((first, second), changes or {})
    return changed(in_contact(own, theirs, rules), left)


def in_contact(first: Unit, second: Unit, rules: Rules) -> Scenario:
    forces = []
    for name, unit in (("Red", first), ("Blue", second)):
        if unit.count != 1:
            raise SkirmishError("a brawl is one unit against one; use `miniatures`, not `count`")
        fighter = attrs.evolve(unit, name=unit.name or "Fighters", move=0.0, at=None, arrives=1, arrives_on=None)
        forces.append(Force(name=name, units=(fighter,)))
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
