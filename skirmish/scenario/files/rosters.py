"""Roster files: a force's units, as [[units]] in TOML or as the rows of a spreadsheet saved as CSV."""

import os
import re
from pathlib import Path
from typing import Any

from skirmish.errors import Problem, ScenarioError
from skirmish.files import bundled
from skirmish.scenario.checks.stat_lines import force_faults
from skirmish.scenario.files.columns import CORE
from skirmish.scenario.files.document import Fault, structure
from skirmish.scenario.files.sheets import sheet_source
from skirmish.scenario.files.source import Source, refusal, text_of, toml_source
from skirmish.scenario.model import Force
from skirmish.scenario.values import plain_key, shown

SPREADSHEETS = (".csv", ".tsv", ".txt")


def roster_source(path: Path, faults: list[Fault]) -> Source:
    """The roster as a document with a `units` list."""
    text = text_of(path)
    if path.suffix.lower() in SPREADSHEETS:
        return sheet_source(text, str(path), faults)
    return toml_source(text, str(path))


def force_keys(source: Source, faults: list[Fault]) -> dict[str, Any]:
    """What a roster gives to its force."""
    given = {}
    for typed, value in source.document.items():
        key = plain_key(typed)
        if key in given:
            faults.append(Fault((key,), f"`{key}` is given twice; keep one"))
        elif key in ("units", "name", "colour"):
            given[key] = value
        elif key == "format" and (isinstance(value, bool) or value not in (1, "1")):
            faults.append(Fault((key,), f"roster format {shown(value)} needs a newer Skirmish"))
        elif key not in ("format", "description"):
            faults.append(Fault((key,), f"unknown key `{typed[:40]}`; a roster lists its [[units]]"))
    return given


def read_roster(path: Path) -> tuple[Force | None, list[Problem], Source]:
    """A roster on its own, named after its file if it has no name. The force is None if there is an error."""
    faults: list[Fault] = []
    source = roster_source(path, faults)
    document = {"name": path.stem.strip() or "Roster"} | force_keys(source, faults)
    if force := structure(Force, document, faults):
        refused = {fault.where[:2] for fault in faults if fault.severity == "error"}
        faults += (fault for fault in force_faults(force, ()) if fault.where[:2] not in refused)
    problems = sorted(map(source.problem, faults[:200]), key=lambda problem: problem.line or 0)
    return None if any(fault.severity == "error" for fault in faults) else force, problems, source


def is_roster(path: Path) -> bool:
    """Whether a file is meant as a list of units, even if it has mistakes."""
    try:
        text = text_of(path)
        if path.suffix.lower() in SPREADSHEETS:
            rows = [
                {plain_key(cell.strip('"')) for cell in re.split("[,;\t]", line)} for line in text.split("\n", 50)[:50]
            ]
            return any(("name" in row and len(row) > 1) or len(row & set(CORE)) > 1 for row in rows)
        if "unit" not in text.casefold() or re.search(r"(?im)^[ \t]*\[\[[ \t]*forces", text):
            return False  # without the cost of parsing a large scenario
        keys = set(map(plain_key, toml_source(text, str(path)).document))
    except ScenarioError:
        return False
    return bool(keys & {"units", "unit"}) and "forces" not in keys


def bundled_rosters() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("scenarios") / "rosters").glob("*.csv"))}


def find_roster(path: Path) -> Path:
    """The file that a path or a bundled name means. A file of the user's own comes first."""
    return path if os.path.isfile(path) else bundled_rosters().get(str(path).casefold(), path)  # noqa: PTH113


def load_roster(path: Path) -> tuple[Force, list[Problem]]:
    """The force, and any warnings. Raises ScenarioError."""
    path = find_roster(path)
    if not os.path.isfile(path):  # noqa: PTH113 - this never raises
        raise refusal(path, "there is no such roster file")
    force, problems, _ = read_roster(path)
    if force is None:
        raise ScenarioError(problem for problem in problems if problem.severity == "error")
    return force, problems
