"""Reading a scenario file as a mission."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from skirmish.errors import Problem, ScenarioError
from skirmish.scenario.files.document import Fault, structure
from skirmish.scenario.files.loading import roster_path
from skirmish.scenario.files.overlays import get, has_dice, misspelt
from skirmish.scenario.files.pictures import located
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.files.source import Source
from skirmish.scenario.games.model import Mission, Role
from skirmish.scenario.games.mustering import changed_line
from skirmish.scenario.model import Scenario, Unit
from skirmish.scenario.values import plain_key
from skirmish.words import same_name, suggestion

_NOT_A_ROLES = ("roster", "units", "tactics")


def is_a_role(force: object) -> bool:
    """Rather than a force with units of its own."""
    units = get(force, "units") or []
    return get(force, "roster") is not None or (isinstance(units, list) and not any(map(has_dice, units)))


def read_mission(source: Source, lines: Collection[str], problems: list[Problem]) -> Mission | None:
    """`lines` are the names of the factions' lines. A role's own `roster` only says which of its units are changes."""
    path, faults = Path(source.file), list(source.warnings)
    forces = get(source.document, "forces")
    if not (isinstance(forces, list) and len(forces) == 2 and all(isinstance(each, dict) for each in forces)):
        problems.append(source.problem(Fault(("forces",), "a mission needs exactly two [[forces]], as its roles")))
        return None
    document = {key: value for key, value in source.document.items() if plain_key(key) not in ("forces", "expect")}
    document["forces"] = [
        {k: value for k, value in each.items() if plain_key(k) not in _NOT_A_ROLES} for each in forces
    ]
    table = structure(Scenario, document, faults)
    known = [*lines, *(name for force in forces for name in _lines_of(get(force, "roster"), path.parent))]
    first, second = (_role(force, side, known, faults) for side, force in enumerate(forces))
    problems += map(source.problem, faults)
    if table is None or any(fault.severity == "error" for fault in faults):
        return None
    table = evolve(located(table, path), name=table.name or " ".join(path.stem.split()) or "Mission")
    return Mission(table, (first, second), frozenset(map(same_name, known)), source)


def _lines_of(roster: object, folder: Path) -> list[str]:
    with suppress(ScenarioError):
        if isinstance(roster, str) and (file := roster_path(folder, roster)):
            return [line.name for line in load_roster(file)[0].units]
    return []


def _role(force: dict[str, Any], side: int, lines: list[str], faults: list[Fault]) -> Role:
    entries, changes, own = get(force, "units") or [], [], []
    if not isinstance(entries, list):
        faults.append(Fault(("forces", side, "units"), "write each of the units under its own [[forces.units]]"))
        return Role()
    known = set(map(same_name, lines))
    for place, entry in enumerate(entries):
        where, name = ("forces", side, "units", place), changed_line(entry)
        if same_name(name) in known:
            changes.append(entry)
        elif get(entry, "replaces") is not None:
            faults.append(
                Fault((*where, "replaces"), f"no faction has a `{name}` to replace; {suggestion(name, lines)}")
            )
        elif unit := structure(Unit, entry, faults, where):
            if unit.count or has_dice(entry):
                own.append(unit if unit.cost is not None else evolve(unit, cost=0))
            if advice := misspelt(entry, name, lines):
                faults.append(
                    Fault((*where, "name"), advice.replace("the roster has no", "no faction has a"), "warning")
                )
    return Role(tuple(changes), tuple(own))
