"""Rosters as forces of their own, and putting any two of them on a scenario's table."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import evolve

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.lab.crews import log
from skirmish.scenario.loading import changed, load
from skirmish.scenario.model import Force, Objective, Scenario
from skirmish.scenario.rosters import SPREADSHEETS, is_roster, read_roster
from skirmish.scenario.source import refusal
from skirmish.words import printable, same_name, suggestion

PathLike = str | os.PathLike[str]
USUAL_TABLES = ("benchmark", "crossroads", "high-noon")


def muster(rosters: Sequence[PathLike]) -> list[Force]:
    """Each is a roster file, SCENARIO:Force, or a scenario for both its forces. Names are made distinct."""
    forces: list[Force] = []
    for force in (force for each in _several(rosters) for force in _forces(os.fspath(each))):
        taken, name, copy = {same_name(each.name) for each in forces}, force.name, 1
        while same_name(name) in taken:
            name = f"{force.name} ({(copy := copy + 1)})"
        forces.append(evolve(force, name=name, units=tuple(evolve(unit, at=None) for unit in force.units)))
    return forces


def _several(given: Sequence[object]) -> Sequence[PathLike]:
    return [given] if isinstance(given, str | os.PathLike | Scenario) else given  # type: ignore[return-value]


def _forces(typed: str) -> Sequence[Force]:
    path = Path(typed)
    if is_roster(path) or path.suffix.lower() in SPREADSHEETS:
        if not path.exists():
            raise refusal(typed, "there is no such roster file")
        force, problems, _ = read_roster(path)
        if force is None:
            raise ScenarioError(problem for problem in problems if problem.severity == "error")
        for problem in problems:
            log.warning("Warning: %s", printable(str(problem)))
        return [force]
    file, colon, name = typed.rpartition(":")
    if not colon or os.path.exists(typed):  # noqa: PTH110 - this never raises
        return load(typed).forces
    scenario = load(file)
    if (side := scenario.side_of(name)) is None:
        raise SkirmishError(f"{file} has no force `{name}`; {suggestion(name, [f.name for f in scenario.forces])}")
    return [scenario.forces[side]]


def tables(on: Sequence[PathLike | Scenario] | None, changes: Mapping[str, object] | None) -> list[Scenario]:
    return [
        changed(each if isinstance(each, Scenario) else load(each), changes or {})
        for each in _several(on or USUAL_TABLES)
    ]


def seated(table: Scenario, first: Force, second: Force) -> Scenario:
    """The two forces in the places of the table's own, whose edges, par, commanders and objectives they take over."""
    seats = zip(table.forces, (first, second), strict=True)
    forces = tuple(evolve(seat, units=force.units) for seat, force in seats)

    def opened(objective: Objective) -> Objective:
        sides = {each.side for each in table.may_score(objective)}
        owner = table.forces[sides.pop()].name if len(sides) == 1 else objective.force
        return evolve(objective, units=(), force=owner or (table.forces[0].name if objective.kind == "exit" else None))

    return changed(evolve(table, forces=forces, objectives=tuple(map(opened, table.objectives)), expect=()), {})
