"""A copy of a roster with one stat changed, and its other columns and comments kept."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit
from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.files import read_bytes, replacing, write_csv, write_text
from skirmish.scenario.files.columns import KNOWN, is_number, key_of
from skirmish.scenario.files.document import Where, unstructure
from skirmish.scenario.files.rosters import SPREADSHEETS
from skirmish.scenario.files.sheets import roster_fit, sheet_source
from skirmish.scenario.files.source import text_of
from skirmish.scenario.files.toml_edits import filled, plain, put, spelt
from skirmish.scenario.model import Force
from skirmish.spreadsheets.reading import WORKBOOK_MB, file_and_sheet, only_sheet, read_sheets, suffix_of
from skirmish.spreadsheets.sheet import Place, is_total


def suffix_of_copy(source: Path | None) -> str:
    """A workbook's sheet is copied as CSV. With no `source`, the force came from a scenario."""
    return ".csv" if source and suffix_of(source) in SPREADSHEETS else ".toml"


def places_of(force: Force, key: str) -> list[Where]:
    """Where each of a copy's values goes: each line has one, and for `cost` so has each of its options."""
    return [
        ("units", place, *inside)
        for place, line in enumerate(force.units)
        for inside in ((), *(("options", n) for n in range(len(line.options) if key == "cost" else 0)))
    ]


def write_copy(target: Path, force: Force, source: Path | None, key: str, values: Sequence[float]) -> None:
    """`values` are in the order of `places_of`. Without a `source` of the target's kind, `force` is written."""
    if source and suffix_of_copy(source) == target.suffix.lower() == ".csv":
        return _write_sheet(target, force, source, key, values)
    is_toml = source and suffix_of_copy(source) == ".toml"
    document = tomlkit.parse(text_of(source)) if source and is_toml else _as_document(force)
    for where, value in zip(places_of(force, key), values, strict=True):
        table: Any = document
        for step in where:
            table = table[spelt(table, step) if isinstance(step, str) else step]
        put(table, key, value)
    return write_text(target, tomlkit.dumps(document))


def write_force(target: Path, force: Force) -> None:
    write_text(target, tomlkit.dumps(_as_document(force)))


def _as_document(force: Force) -> Any:
    keys = {"format": 1, "name": force.name, "units": [unstructure(evolve(unit, at=None)) for unit in force.units]}
    rules = {"specials": list(map(unstructure, force.definitions))} if force.definitions else {}
    return filled(tomlkit.document(), keys | rules)


def write_workbook(target: Path, key: str, rosters: Sequence[tuple[Force, Path, Sequence[float]]]) -> None:
    """A copy of the one workbook that holds these rosters, with nothing changed but their values."""
    from skirmish.spreadsheets.editing import with_cells

    cells: dict[str, dict[Place, float | str]] = {}
    for force, source, values in rosters:
        sheet = only_sheet(source, read_sheets(source, roster_fit))
        if sheet.separator != "," or not any(any(row[1:]) for _, row in sheet.rows):
            raise SkirmishError(f"each row of {source} is in one cell; split them into columns, and save it again")
        lines, rows = sheet_source(sheet, str(source), []).lines(), dict(sheet.rows)
        own, headings = cells.setdefault(sheet.name, {}), rows[lines[()]]
        if not (columns := [place for place, heading in enumerate(headings) if key_of(heading) == key]):
            columns = [max(map(len, rows.values()))]
            own[lines[()] - 1, columns[0]] = key
        for where, value in zip(places_of(force, key), values, strict=True):
            own |= {(lines[where] - 1, column): value for column in columns}
    content = with_cells(read_bytes(file_and_sheet(rosters[0][1])[0], WORKBOOK_MB), cells)
    with replacing(target) as draft:
        draft.write_bytes(content)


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
    for where, value in zip(places_of(force, key), values, strict=True):
        line, unit = lines[where], force.units[int(where[1])]
        if where[2:]:  # an option
            grid[line] = [cell_of(value) if n in columns else cell for n, cell in enumerate(grid[line])]
            continue
        grid[line] = [cell or sheet.merged.get((line, column), "") for column, cell in enumerate(grid[line])]
        for column in columns:
            grid[line][column] = cell_of(value)
        for column in sums:
            grid[line][column] = ""
            if unit.cost is not None and rows[line][column : column + 1] == [cell_of(unit.count * unit.cost)]:
                grid[line][column] = cell_of(value * (unit.count if key == "cost" else unit.cost))
    write_csv(target, grid.values(), ";" if sheet.separator == ";" else ",")
