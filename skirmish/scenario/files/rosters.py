"""Roster files: a force's units, as [[units]] in TOML or as the rows of a spreadsheet."""

import re
from pathlib import Path
from typing import Any

from attrs import evolve

from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import bundled
from skirmish.scenario.checks.stat_lines import force_faults
from skirmish.scenario.files.document import Fault, structure
from skirmish.scenario.files.sheets import roster_fit, sheet_source
from skirmish.scenario.files.source import Source, blaming, refusal, text_of, toml_file, toml_source
from skirmish.scenario.files.specials_sheet import with_definitions
from skirmish.scenario.model import Force
from skirmish.scenario.specials.definitions import grouped, spelling_faults
from skirmish.scenario.values import plain_key, shown
from skirmish.spreadsheets.delimited import split
from skirmish.spreadsheets.reading import DELIMITED, WORKBOOKS, is_file, only_sheet, read_sheets, suffix_of, title_of
from skirmish.spreadsheets.sheet import BadLine

SPREADSHEETS = (*DELIMITED, *WORKBOOKS, ".txt")


def roster_source(path: Path, faults: list[Fault]) -> Source:
    """The roster as a document with a `units` list."""
    if suffix_of(path) in SPREADSHEETS:
        with blaming(path):
            source = sheet_source(only_sheet(path, read_sheets(path, roster_fit)), str(path), faults)
            source = with_definitions(source, path, faults)
    else:
        source = toml_file(path)
    faults += source.warnings
    return source


def force_keys(source: Source, faults: list[Fault]) -> dict[str, Any]:
    """What a roster gives to its force."""
    given = {}
    for typed, value in source.document.items():
        key = plain_key(typed)
        if key in given:
            faults.append(Fault((key,), f"`{key}` is given twice; keep one"))
        elif key == "specials" and isinstance(value, list) and any(isinstance(each, dict) for each in value):
            given["definitions"] = value
        elif key in ("units", "name", "colour", "specials", "definitions"):
            given[key] = value
        elif key == "format" and (isinstance(value, bool) or value not in (1, "1")):
            faults.append(Fault((key,), f"roster format {shown(value)} needs a newer Skirmish"))
        elif key not in ("format", "description"):
            faults.append(Fault((key,), f"unknown key `{typed[:40]}`; a roster lists its [[units]]"))
    return given


def read_roster(path: Path, may_field_none: bool = False) -> tuple[Force | None, list[Problem], Source]:
    """A roster on its own, named after its file if it has no name. The force is None if there is an error."""
    faults: list[Fault] = []
    source = roster_source(path, faults)
    document = {"name": title_of(path).strip() or "Roster"} | force_keys(source, faults)
    if force := structure(Force, document, faults):
        refused = {fault.where[:2] for fault in faults if fault.severity == "error"}
        is_only_a_menu = may_field_none and force.units and not any(unit.count for unit in force.units)
        found = list(force_faults(force, ()))[1 if is_only_a_menu else 0 :]
        faults += (fault for fault in found if fault.where[:2] not in refused)
        if not any(fault.severity == "error" for fault in faults):
            faults += _special_faults(force)
    problems = sorted(
        (source.problem(in_roster_terms(source, fault)) for fault in faults[:200]),
        key=lambda problem: problem.line or 0,
    )
    return None if any(fault.severity == "error" for fault in faults) else force, problems, source


def in_roster_terms(source: Source, fault: Fault) -> Fault:
    """A roster's own name for a force's `definitions` is `specials`."""
    is_renamed = fault.where[:1] == ("definitions",) and "definitions" not in source.document
    return evolve(fault, where=("specials", *fault.where[1:])) if is_renamed else fault


def _special_faults(force: Force) -> list[Fault]:
    """Only those of its own definitions. A name that it leaves undefined may be the scenario's."""
    return list(spelling_faults(grouped(force.definitions, ("definitions",)).values()))


def is_roster(path: Path) -> bool:
    """Whether a file is meant as a list of units, even if it has mistakes."""
    try:
        if suffix_of(path) in SPREADSHEETS:
            return bool(roster_sheets(path))
        text = text_of(path)
        if "unit" not in text.casefold() or re.search(r"(?im)^[ \t]*\[\[[ \t]*forces", text):
            return False  # without the cost of parsing a large scenario
        keys = set(map(plain_key, toml_source(text, str(path)).document))
    except ScenarioError:
        return False
    return bool(keys & {"units", "unit"}) and "forces" not in keys


def roster_sheets(path: Path) -> list[str]:
    """The names of the sheets that are meant as rosters. A CSV file's is blank."""
    try:
        return [sheet.name for sheet in read_sheets(path, roster_fit) if roster_fit(sheet.rows) > 1]
    except BadLine:  # a stray quotation mark makes it no less a roster
        return [""] if roster_fit(split(text_of(path).replace('"', ""), roster_fit).rows) > 1 else []
    except SkirmishError:
        return []


def rosters_in(workbook: Path, named: bool = False) -> list[Path]:
    """A lone roster needs no sheet's name, unless it is to be `named` after it."""
    sheets = roster_sheets(workbook)
    return [workbook.with_name(f"{workbook.name}#{sheet}") if sheets[1:] or named else workbook for sheet in sheets]


def bundled_rosters() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("scenarios") / "rosters").glob("*.csv"))}


def find_roster(path: Path) -> Path:
    """The file that a path or a bundled name means. A file of the user's own comes first."""
    return path if is_file(path) else bundled_rosters().get(str(path).casefold(), path)


def load_roster(path: Path) -> tuple[Force, list[Problem]]:
    """The force, and any warnings. Raises ScenarioError."""
    path = find_roster(path)
    if not is_file(path):
        raise refusal(path, "there is no such roster file")
    force, problems, _ = read_roster(path)
    if force is None:
        raise ScenarioError(problem for problem in problems if problem.severity == "error")
    return force, problems
