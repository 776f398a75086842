"""A copy of a roster with one stat changed, and its other columns and comments kept."""

import re
from collections.abc import Sequence
from pathlib import Path

import tomlkit
from attrs import evolve

from skirmish.files import write_csv, write_text
from skirmish.scenario.files.columns import KNOWN, is_number, key_of
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.rosters import SPREADSHEETS
from skirmish.scenario.files.sheets import roster_fit, sheet_source
from skirmish.scenario.files.source import text_of
from skirmish.scenario.files.toml_edits import filled, plain, put, spelt
from skirmish.scenario.model import Force
from skirmish.spreadsheets.reading import only_sheet, read_sheets, suffix_of
from skirmish.spreadsheets.sheet import is_total


def suffix_of_copy(source: Path | None) -> str:
    """A workbook's sheet is copied as CSV. With no `source`, the force came from a scenario."""
    return ".csv" if source and suffix_of(source) in SPREADSHEETS else ".toml"


def write_copy(target: Path, force: Force, source: Path | None, key: str, values: Sequence[float]) -> None:
    """`values` has one for each of the force's lines. Without a `source` of the target's kind, `force` is written."""
    if source and suffix_of_copy(source) == target.suffix.lower() == ".csv":
        return _write_sheet(target, force, source, key, values)
    if source and suffix_of_copy(source) == ".toml":
        document = tomlkit.parse(text_of(source))
        for table, value in zip(document[spelt(document, "units")], values, strict=True):
            put(table, key, value)
    else:
        lines = zip(force.units, values, strict=True)
        units = [unstructure(evolve(unit, at=None, **{key: value})) for unit, value in lines]  # type: ignore[arg-type]
        document = filled(tomlkit.document(), {"format": 1, "name": force.name, "units": units})
    return write_text(target, tomlkit.dumps(document))


def _is_sum(heading: str) -> bool:
    """Such a column is worked out again if it was count times cost, and otherwise emptied."""
    return key_of(heading) not in KNOWN and re.search(r"(?i)\b(sub)?totals?\b", heading) is not None


def _write_sheet(target: Path, force: Force, source: Path, key: str, values: Sequence[float]) -> None:
    def cell_of(number: float) -> str:
        return str(plain(round(number, 6))).replace(".", "," if sheet.separator == ";" else ".")

    sheet = only_sheet(source, read_sheets(source, roster_fit))
    lines, rows = sheet_source(sheet, str(source), []).lines(), dict(sheet.rows)
    headings = rows[lines[()]]
    columns = [place for place, heading in enumerate(headings) if key_of(heading) == key] or [len(headings)]
    sums = [place for place, heading in enumerate(headings) if _is_sum(heading)]
    width = max(columns[-1] + 1, *map(len, rows.values()))
    grid = {line: [*cells, *[""] * (width - len(cells))] for line, cells in rows.items()}
    stat_lines = {line for where, line in lines.items() if where[:1] == ("units",)}
    for line, cells in grid.items():
        if rows[line] == headings:
            for column in columns:
                cells[column] = cells[column] or key
        elif any(map(is_total, cells)) and line not in stat_lines:  # new counts put all its figures out of date
            stale = [*columns, *sums]
            grid[line] = ["" if n in stale or (key == "count" and is_number(c)) else c for n, c in enumerate(cells)]
    for place, (unit, value) in enumerate(zip(force.units, values, strict=True)):
        line = lines["units", place]
        grid[line] = [cell or sheet.merged.get((line, column), "") for column, cell in enumerate(grid[line])]
        for column in columns:
            grid[line][column] = cell_of(value)
        for column in sums:
            grid[line][column] = ""
            if unit.cost is not None and rows[line][column : column + 1] == [cell_of(unit.count * unit.cost)]:
                grid[line][column] = cell_of(value * (unit.count if key == "cost" else unit.cost))
    write_csv(target, grid.values(), ";" if sheet.separator == ";" else ",")
