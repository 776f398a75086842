"""Roster files: a force's units, as [[units]] in TOML or as the rows of a spreadsheet saved as CSV."""

import csv
import difflib
import io
import os
import re
from pathlib import Path
from typing import Any

from skirmish.errors import Problem, ScenarioError
from skirmish.scenario.checks.stat_lines import force_faults
from skirmish.scenario.files.document import Fault, Where, kinds, structure
from skirmish.scenario.files.source import Source, refusal, text_of, toml_source
from skirmish.scenario.model import Force, Unit
from skirmish.scenario.values import plain_key, shown

_Rows = list[tuple[int, list[str]]]  # each with the line on which it starts
SPREADSHEETS = (".csv", ".tsv", ".txt")
_TOTALS = ("total", "totals", "subtotal", "grand_total", "sum")
_OTHER_WORDS = {"models": "miniatures", "figures": "miniatures", "minis": "miniatures", "movement": "move"}
_WORDS = ("name", "names", "order", "stance", "vital")


def roster_source(path: Path, faults: list[Fault]) -> Source:
    """The roster as a document with a `units` list."""
    text = text_of(path)
    if path.suffix.lower() in SPREADSHEETS:
        return _csv_source(text, str(path), faults)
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
            return any(("name" in row and len(row) > 1) or len(row & kinds(Unit).keys()) > 1 for row in rows)
        if "unit" not in text.casefold() or re.search(r"(?im)^[ \t]*\[\[[ \t]*forces", text):
            return False  # without the cost of parsing a large scenario
        keys = set(map(plain_key, toml_source(text, str(path)).document))
    except ScenarioError:
        return False
    return bool(keys & {"units", "unit"}) and "forces" not in keys


def load_roster(path: Path) -> tuple[Force, list[Problem]]:
    """The force, and any warnings. Raises ScenarioError."""
    if not os.path.isfile(path):  # noqa: PTH113 - this never raises
        raise refusal(path, "there is no such roster file")
    force, problems, _ = read_roster(path)
    if force is None:
        raise ScenarioError(problem for problem in problems if problem.severity == "error")
    return force, problems


def _csv_source(text: str, file: str, faults: list[Fault]) -> Source:
    (heading_line, headings), *rows = _from_headings(text, file)
    lines: dict[Where, int] = {(): heading_line}
    measures = [re.fullmatch(r"(?i)(move|range|base)\s*[(\[](.+)[)\]]", heading) for heading in headings]
    columns = _columns(
        [found[1] if found else heading for found, heading in zip(measures, headings, strict=True)], faults
    )
    units: list[dict[str, Any]] = []
    for line, cells in rows:
        if [plain_key(cell) for cell in cells] == [plain_key(cell) for cell in headings]:
            continue
        filled = {place: cell for place, cell in enumerate(cells) if cell}
        where: Where = ("units", len(units))
        if any(place >= len(headings) for place in filled):
            message = "this row has more cells than there are headings; put a cell that holds a comma in quotes"
            faults.append(Fault(where, message))
        unit = {key: _cell(key, filled[place]) for place, key in columns.items() if place in filled}
        for found in filter(None, measures):  # a heading such as Base (mm) gives the unit of its bare numbers
            if str(unit.get(key := plain_key(found[1]), ""))[-1:].isdigit():
                unit[key] = f"{unit[key]}{found[2]}"
        lines["title", line] = line
        if plain_key(str(unit.get("name", "")).rstrip(":")) in _TOTALS:
            faults.append(Fault(("title", line), f"`{unit['name']}` is read as a row of totals, not a unit", "warning"))
        elif list(unit) == ["name"] and len(columns) > 1:
            faults.append(Fault(("title", line), f"`{unit['name']}` has no stats, so it is read as a title", "warning"))
        elif unit:
            lines[where] = line
            if "name" in columns.values() and "name" not in unit:
                faults.append(Fault(where, "this row has stats but no name; name the unit or remove the row"))
            units.append(unit)
    stray = {place for _, cells in rows for place, cell in enumerate(cells[: len(headings)]) if cell}
    for place in sorted(stray):
        if not headings[place]:
            faults.append(Fault((), f"column {place + 1} has no heading, and is ignored", "warning"))
    return Source(file, {"units": units}, lambda: lines)


def _from_headings(text: str, file: str) -> _Rows:
    """The filled rows from the headings on, split by whichever separator finds the most stats in a row."""
    best: _Rows = []
    most, known, trouble = 0, kinds(Unit), None
    for separator in ",;\t":
        try:
            rows = _rows(text, separator)
        except _BadQuotes as error:
            rows, trouble = [], trouble or error.args[0]
        for place, (_, cells) in enumerate(rows[:50]):
            if (found := sum(plain_key(cell) in known for cell in cells)) > most:
                best, most = rows[place:], found
    if trouble and most < 2:
        raise refusal(file, "a quotation mark opens a cell here and does not close it", trouble)
    if not best:
        raise refusal(file, "no row of headings found; one row must name the stats, as in `name,miniatures,attack`", 1)
    return best


class _BadQuotes(Exception):
    """Holds the line of the row that could not be split."""


def _rows(text: str, separator: str) -> _Rows:
    padded = re.sub(rf'" +(?={separator}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(padded), delimiter=separator, skipinitialspace=True, strict=True)
    rows: _Rows = []
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        raise _BadQuotes(line) from None
    return rows


def _columns(headings: list[str], faults: list[Fault]) -> dict[int, str]:
    columns: dict[int, str] = {}
    keys = [plain_key(heading) for heading in headings]
    absent = [key for key in kinds(Unit) if key not in keys]
    for place, (heading, key) in enumerate(zip(headings, keys, strict=True)):
        if key in columns.values():
            faults.append(Fault((), f"two columns are both `{key}`; keep one"))
        elif key in kinds(Unit):
            columns[place] = key
        elif close := difflib.get_close_matches(key[:40], absent, n=1, cutoff=0.8) or [
            stat for stat in absent if _OTHER_WORDS.get(key) == stat or (len(key) > 2 and stat.startswith(key))
        ]:
            # Ignoring a misspelt stat would field the units with its default instead.
            faults.append(Fault((), f"unknown column `{heading[:40]}`; did you mean `{close[0]}`?"))
        elif key:
            faults.append(Fault((), f"the column `{heading[:40]}` is not a stat, and is ignored", "warning"))
    return columns


def _cell(key: str, cell: str) -> object:
    if key == "names":
        return [name for name in re.split(r"[;,|]", cell.strip("[]")) if name.strip()]
    if key in _WORDS:
        return {"1": "true", "0": "false"}.get(cell, cell) if key == "vital" else cell
    if key == "at" or (key == "wounds" and not re.fullmatch(r"\d+,0+", cell)):
        parts = re.split(r"\s*[;|/]\s*|,?\s+", cell.strip("[]() "))
        parts = parts if len(parts) > 1 else parts[0].split(",")
        return [part.replace(",", ".") for part in parts] if len(parts) > 1 else parts[0]
    # 1,250 may be a thousand and more or one and a quarter, so a cost like that is left to be refused.
    if key == "cost" and re.fullmatch(r"[1-9]\d{0,2}[,.]\d{3}", cell):
        return f"{cell} (ambiguous)"
    return cell.replace(",", ".")
