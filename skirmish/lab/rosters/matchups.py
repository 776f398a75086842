"""What a study of rosters is given: a game, or rosters and tables that are made into one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from skirmish.arguments import at_most, expect_number, file_name, read_changes
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import PathLike
from skirmish.lab.running.executors import log
from skirmish.lab.running.jobs import canonical_form
from skirmish.lab.running.store import is_format_1, kept_scenario
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import changed, find, load
from skirmish.scenario.files.overlays import get
from skirmish.scenario.files.rosters import SPREADSHEETS, find_roster, is_roster, load_roster
from skirmish.scenario.files.source import Source, toml_file
from skirmish.scenario.games.changes import missions_with, shared_out
from skirmish.scenario.games.checks import problems_of
from skirmish.scenario.games.finding import find_game, is_game
from skirmish.scenario.games.missions import is_a_role, read_mission
from skirmish.scenario.games.model import Mission, Role, Wargame
from skirmish.scenario.games.reading import load_game
from skirmish.scenario.games.seating import opened, units_named_by
from skirmish.scenario.model import Force, Scenario
from skirmish.scenario.specials.definitions import grouped
from skirmish.scenario.specials.names import stem
from skirmish.scenario.values import BadValue, Number, plain_key
from skirmish.spreadsheets.reading import suffix_of
from skirmish.words import printable, same_name, suggestion

USUAL_TABLES = ("benchmark", "crossroads", "high-noon")
MOST_LISTED = 500
_MOST_CHECKED = 400  # factions times missions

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


def game_in(rosters: Sequence[PathLike], on: object, changes: Mapping[str, object] | None) -> Wargame | None:
    """The game, if that is what was named in place of rosters."""
    names = [file_name("each roster", each) for each in rosters]
    if not any(map(find_game, names)):
        return None
    if names[1:] or on:
        raise SkirmishError("a game has its own factions and missions, so name it alone, with no --on")
    return load_game(names[0], read_changes(changes))


def loose_game(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    changes: Mapping[str, object] | None,
    store: PathLike | None = None,
) -> Wargame:
    """Some rosters on some tables. A change to Roster.Unit.KEY goes to that roster, and any other to every table."""
    forces, others = shared_out(read_forces(rosters, store=store), read_changes(changes))
    given = [] if on is None or (isinstance(on, str) and not on) else as_list("on", on)
    missions = [_mission(each, forces, others, store) for each in given or USUAL_TABLES]
    unpriced = [f"{f.name}.{unit.name}" for f in forces for unit in f.units if unit.count and unit.cost is None]
    if unpriced and any(each.table.rules.losses == "cost" for each in missions):
        log.warning("Warning: %s has no `cost`, so losses are counted in wounds.", printable(unpriced[0]))
        missions = list(map(by_wounds, missions))
    if unpriced and any(role.budget is not None for each in missions for role in each.table.forces):
        log.warning("Warning: %s has no `cost`, so no budget can apply to its roster.", printable(unpriced[0]))
    names = [each.name for each in missions]
    for place, each in enumerate(missions):
        if copy := names[:place].count(each.name):
            missions[place] = evolve(each, table=evolve(each.table, name=f"{each.name} ({copy + 1})"))
    return Wargame(tuple(evolve(force, definitions=()) for force in forces), tuple(missions))


def _mission(
    table: PathLike | Scenario, forces: list[Force], changes: Mapping[str, object], store: PathLike | None
) -> Mission:
    """A force with units of its own gives way. One with a `roster`, or with no units, is a role, as in a game."""
    source = None if isinstance(table, Scenario) or is_game(find(table)) else toml_file(find(table))
    listed = get(source.document, "forces") if source else None
    are_roles = [is_a_role(each) for each in listed] if isinstance(listed, list) and not is_format_1(store) else []
    problems: list[Problem] = []
    lines = [line.name for force in forces for line in force.units]
    mission = read_mission(source, lines, problems) if source and any(are_roles) else None
    if mission and all(are_roles):
        with suppress(SkirmishError):  # a store may keep it as it was; but it need not be a scenario by itself
            mission = evolve(mission, table=kept_scenario(load(mission.source.file), store))
        mission = evolve(mission, table=_with_definitions(mission.table, forces))
        for path, value in changes.items():
            (mission,) = missions_with([mission], path, value)
        return mission
    if are_roles and all(are_roles):
        raise ScenarioError(each for each in problems if each.severity == "error")
    whole = changed(table, {}) if isinstance(table, Scenario) else load(table)
    whole = _as_template(_with_definitions(kept_scenario(whole, store), forces), changes)
    if is_format_1(store):  # it was begun when no budget applied
        whole = evolve(whole, forces=tuple(evolve(force, budget=None) for force in whole.forces))
    first, second = (mission.roles[side] if mission and are_roles[side] else Role() for side in (0, 1))
    return Mission(_open_to_all(whole), (first, second), source=source or Source("", {}), original=whole)


def _as_template(table: Scenario, changes: Mapping[str, object]) -> Scenario:
    """The table's own units will not fight, so a change of rule must not be refused for their having no cost."""
    if any(plain_key(path.rpartition(".")[2]) == "losses" for path in changes):
        table = changed(table, {"*.*.cost": 0})
    return changed(table, changes)


def by_wounds(mission: Mission) -> Mission:
    def weighed(table: Scenario) -> Scenario:
        return evolve(table, rules=evolve(table.rules, losses="wounds"))

    return evolve(mission, table=weighed(mission.table), original=mission.original and weighed(mission.original))


def _open_to_all(table: Scenario) -> Scenario:
    """The table with nothing left that names its own units."""
    forces = tuple(evolve(force, units=(), definitions=()) for force in table.forces)
    rules = zip(table.triggers, table.rulebook.triggers, strict=True)
    triggers = tuple(own for own, rule in rules if not any(map(units_named_by, rule.clauses)))
    objectives = tuple(opened(table, each) for each in table.objectives)
    return evolve(table, forces=forces, objectives=objectives, triggers=triggers)


def tables_of(game: Wargame) -> list[object]:
    """All that a store needs to know of the missions."""
    return [
        [canonical_form(each.table), [(role.changes, list(map(unstructure, role.own))) for role in each.roles]]
        if each.original is None
        else canonical_form(each.original)
        for each in game.missions
    ]


def pass_on_warnings(game: Wargame) -> None:
    """What `check` would say of the factions in the missions' roles, short of errors."""
    for problem in problems_of(game) if len(game.factions) * len(game.missions) <= _MOST_CHECKED else ():
        if problem.severity == "warning":
            log.warning("Warning: %s", printable(str(problem)))
