"""Rosters as forces of their own, and putting any two of them on a scenario's table."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from skirmish.arguments import at_most, expect_number, file_name, read_changes
from skirmish.engine.data.specials import Verb, Whom
from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.running.executors import log
from skirmish.lab.running.store import kept_scenario
from skirmish.scenario.changes import after_name, change_force, wherever_found
from skirmish.scenario.checks.stat_lines import force_faults
from skirmish.scenario.files.loading import changed, load
from skirmish.scenario.files.rosters import SPREADSHEETS, find_roster, is_roster, load_roster
from skirmish.scenario.model import Force, Objective, Scenario, Unit
from skirmish.scenario.specials.definitions import Clause, grouped
from skirmish.scenario.specials.names import stem
from skirmish.scenario.values import BadValue, Number, plain_key
from skirmish.spreadsheets.reading import suffix_of
from skirmish.words import printable, same_name, suggestion

USUAL_TABLES = ("benchmark", "crossroads", "high-noon")
MOST_LISTED = 500

Item = TypeVar("Item")


def read_forces(rosters: Sequence[PathLike], quietly: bool = False, store: PathLike | None = None) -> list[Force]:
    """Each is a roster file, SCENARIO:Force, or a scenario for both its forces. Names are made distinct."""
    forces: list[Force] = []
    for force in (force for each in as_list("rosters", rosters) for force in forces_in(each, quietly, store)):
        taken, name, copy = {same_name(each.name) for each in forces}, force.name, 1
        while same_name(name) in taken:
            name = f"{force.name} ({(copy := copy + 1)})"
        # Its units go to other tables without it, so they take its specials along.
        units = tuple(evolve(unit, at=None, specials=(*unit.specials, *force.specials)) for unit in force.units)
        forces.append(evolve(force, name=name, units=units, specials=()))
    return forces


def as_list(name: str, given: Iterable[Item]) -> list[Item]:
    """One on its own stands for a list of one."""
    items = [given] if isinstance(given, str | os.PathLike | Scenario) else given
    return at_most(f"`{name}`", items, MOST_LISTED)  # type: ignore[arg-type]


def read_budget(budget: float) -> float:
    expect_number("the budget", budget)
    try:
        return Number(0.01, 100_000_000).read(budget)
    except BadValue as bad:
        raise SkirmishError(f"the budget {bad}") from None


def roster_file(typed: PathLike) -> Path | None:
    """None if this names a scenario, or one of its forces."""
    path = find_roster(Path(typed))
    return path if suffix_of(path) in SPREADSHEETS or is_roster(path) else None


def forces_in(roster: PathLike, quietly: bool, store: PathLike | None = None) -> Sequence[Force]:
    if path := roster_file(typed := file_name("each roster", roster)):
        force, problems = load_roster(path)
        for problem in () if quietly else problems:
            log.warning("Warning: %s", printable(str(problem)))
        return [force]
    file, colon, name = typed.rpartition(":")
    if not colon or os.path.exists(typed):  # noqa: PTH110 - this never raises
        return _self_contained(kept_scenario(load(typed), store))
    scenario = kept_scenario(load(file), store)
    if (side := scenario.side_of(name)) is None:
        raise SkirmishError(f"{file} has no force `{name}`; {suggestion(name, [f.name for f in scenario.forces])}")
    return [_self_contained(scenario)[side]]


def _self_contained(scenario: Scenario) -> list[Force]:
    own = {stem(table.name) for table in scenario.specials}
    lent = [[table for table in force.definitions if stem(table.name) not in own] for force in scenario.forces]
    return [
        evolve(force, definitions=(*scenario.specials, *tables))
        for force, tables in zip(scenario.forces, lent, strict=True)
    ]


def _with_definitions(table: Scenario, forces: Sequence[Force]) -> Scenario:
    """Any of the forces may sit anywhere, so the table holds what all of them define. Its own come first."""
    found = grouped(table.specials, ())
    own = set(found)
    for key, each in (pair for force in forces for pair in grouped(force.definitions, ()).items()):
        if found.setdefault(key, each).is_blank:
            found[key] = each
        elif not (each.is_blank or key in own or each == found[key]):
            raise SkirmishError(f"two of the forces define {each.name} differently; rename one")
    return evolve(table, specials=tuple(part for each in found.values() for part, _ in each.tables))


def forces_and_tables(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    changes: Mapping[str, object] | None,
    store: PathLike | None = None,
) -> tuple[list[Force], list[Scenario]]:
    """The forces and the tables. A change to Roster.Unit.KEY goes to that roster, and any other to every table."""
    forces, others = read_forces(rosters, store=store), {}
    for path, value in read_changes(changes).items():
        owners = [n for n, force in enumerate(forces) if "." in (after_name(force.name, path) or "")]
        if owners:
            forces = _with_change(forces, owners[:1], after_name(forces[owners[0]].name, path) or "", value)
        elif "." in (inside := after_name("*", path) or ""):
            forces = _with_change(forces, range(len(forces)), inside, value)
        elif path.count(".") > 1 and plain_key(path.partition(".")[0]) not in (
            "terrain",
            "objectives",
            "specials",
            "triggers",
        ):
            names = [force.name for force in forces]
            raise SkirmishError(f"cannot set {path}: it names no roster; {suggestion(path.partition('.')[0], names)}")
        else:
            others[path] = value
    given = [] if on is None or (isinstance(on, str) and not on) else as_list("on", on)
    tables = [changed(each, {}) if isinstance(each, Scenario) else load(each) for each in given or USUAL_TABLES]
    tables = [_as_template(_with_definitions(kept_scenario(table, store), forces), others) for table in tables]
    unpriced = [f"{f.name}.{unit.name}" for f in forces for unit in f.units if unit.count and unit.cost is None]
    if unpriced and any(table.rules.losses == "cost" for table in tables):
        log.warning("Warning: %s has no `cost`, so losses are counted in wounds.", printable(unpriced[0]))
        tables = list(map(by_wounds, tables))
    return forces, tables


def _with_change(forces: list[Force], owners: Iterable[int], path: str, value: object) -> list[Force]:
    def step(so_far: list[Force], owner: int) -> list[Force]:
        force = change_force(so_far[owner], path, value)
        for fault in force_faults(force, ()):
            raise SkirmishError(fault.message)
        return [*so_far[:owner], force, *so_far[owner + 1 :]]

    return wherever_found(forces, owners, step)


def _as_template(table: Scenario, changes: Mapping[str, object]) -> Scenario:
    """The table's own units will not fight, so a change of rule must not be refused for their having no cost."""
    if any(plain_key(path.rpartition(".")[2]) == "losses" for path in changes):
        table = changed(table, {"*.*.cost": 0})
    return changed(table, changes)


def by_wounds(table: Scenario) -> Scenario:
    return evolve(table, rules=evolve(table.rules, losses="wounds"))


def with_forces(table: Scenario, first: Force, second: Force) -> Scenario:
    """The two forces in the places of the table's own, of which they take over all but the units and the budget."""
    return changed(seated(open_to_all(table), first.units, second.units), {})


def open_to_all(table: Scenario) -> Scenario:
    """The table with nothing left that names its own units."""

    def opened(objective: Objective) -> Objective:
        sides = {each.side for each in table.may_score(objective)}
        owner = table.forces[sides.pop()].name if len(sides) == 1 else objective.force
        return evolve(objective, units=(), force=owner or (table.forces[0].name if objective.kind == "exit" else None))

    forces = tuple(evolve(force, units=(), budget=None, definitions=()) for force in table.forces)
    rules = zip(table.triggers, table.rulebook.triggers, strict=True)
    triggers = tuple(own for own, rule in rules if not any(map(_names_a_unit, rule.clauses)))
    return evolve(table, forces=forces, objectives=tuple(map(opened, table.objectives)), expect=(), triggers=triggers)


def _names_a_unit(clause: Clause) -> bool:
    return any(who.whom == Whom.LISTED for who in clause.groups) or any(each.verb == Verb.SUMMON for each in clause.dos)


def seated(table: Scenario, *armies: tuple[Unit, ...]) -> Scenario:
    """Unchecked, so the units may not fit."""
    seats = zip(table.forces, armies, strict=True)
    return evolve(table, forces=tuple(evolve(seat, units=units) for seat, units in seats))
