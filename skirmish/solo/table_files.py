"""Randomiser tables as files: TOML for any table, and CSV or plain text for a simple one."""

import csv
import io
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from skirmish.errors import Problem, ScenarioError
from skirmish.scenario import values as v
from skirmish.scenario.files.document import Fault, Where, structure
from skirmish.scenario.files.source import Source, refusal, text_of, toml_source

SUFFIXES = (".toml", ".csv", ".txt")
_NAMES = v.Several(v.Name(), "names", 0, 100)


@frozen(kw_only=True)
class Row:
    """`weight` is how many faces of the die it takes. `then` names a table to roll on next."""

    text: str = v.key(v.Name())
    weight: int = v.key(v.Whole(1, 1000), 1)
    then: str | None = v.key(v.Name(), None)


@frozen(kw_only=True)
class Table:
    """Either `rows`, or `parts` that name other tables. Faces of the `die` past the last row are rolled again."""

    label: str | None = v.key(v.Name(), None)
    die: int | None = v.key(v.Whole(1, 1000), None)
    rows: tuple[Row, ...] = v.key(v.Sections(Row, "rows", 10_000), ())
    parts: tuple[str, ...] = v.key(_NAMES, ())
    optional: tuple[str, ...] = v.key(_NAMES, ())
    extend: bool = v.key(v.Flag(), False)

    @property
    def sides(self) -> int:
        return max(self.die or 0, sum(row.weight for row in self.rows))

    def extended(self, more: "Table") -> "Table":
        return evolve(
            self, rows=self.rows + more.rows, parts=self.parts + more.parts, optional=self.optional + more.optional
        )


def table_name(typed: str) -> str:
    return v.plain_key(typed).replace("_", "-")


def read_tables(path: Path) -> tuple[dict[str, Table], Source]:
    source = toml_source(text_of(path), str(path)) if path.suffix.lower() == ".toml" else _list_source(path)
    document = source.document
    faults: list[Fault] = []
    for key in [key for key in document if v.plain_key(key) == "format" and not isinstance(document[key], dict)]:
        if (version := document.pop(key)) not in (1, "1"):
            faults.append(Fault(("format",), f"table format {v.shown(version)} needs a newer Skirmish"))
    whole_file = any(
        v.plain_key(key) in ("rows", "parts") and isinstance(value, list) for key, value in document.items()
    )
    tables = {}
    for name, written in {path.stem: document}.items() if whole_file else document.items():
        where: Where = () if whole_file else (v.plain_key(name),)
        if table := structure(Table, _with_full_rows(written), faults, where):
            tables[table_name(name)] = table
            if bool(table.rows) == bool(table.parts):
                faults.append(Fault(where, f"the table `{name}` needs either `rows` or `parts`"))
            elif not table.extend and set(map(table_name, table.optional)) - set(map(table_name, table.parts)):
                faults.append(Fault((*where, "optional"), "`optional` names something that is not among the `parts`"))
            elif table.die and table.die < table.sides:
                faults.append(
                    Fault((*where, "die"), f"the rows take {table.sides} faces, more than a d{table.die} has")
                )
    if faults or not tables:
        raise ScenarioError(
            list(map(source.problem, faults[:50])) or [Problem(str(path), 1, "error", "it holds no table")]
        )
    return tables, source


def _with_full_rows(written: Any) -> Any:
    if not isinstance(written, dict):
        return written
    return {
        key: [row if isinstance(row, dict) else {"text": row} for row in value]
        if v.plain_key(key) == "rows" and isinstance(value, list)
        else value
        for key, value in written.items()
    }


def _list_source(path: Path) -> Source:
    """Text has a row on each line. CSV has the headings `text` and, if wanted, `weight` and `then`."""
    text = text_of(path)
    rows: list[tuple[int, dict[str, str]]] = []
    if path.suffix.lower() != ".csv":
        rows = [(line, {"text": row}) for line, row in enumerate(text.split("\n"), 1) if row.strip()]
    else:
        first = text.strip().partition("\n")[0]
        reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=first.count), strict=True)
        try:
            filled = [(reader.line_num, cells) for cells in reader if any(cell.strip() for cell in cells)]
        except csv.Error:
            raise refusal(path, "a quotation mark opens a cell and does not close it", reader.line_num) from None
        if not filled or "text" not in map(v.plain_key, headings := filled[0][1]):
            raise refusal(path, "the first row must be the headings: `text`, and `weight` if you want it", 1)
        for line, cells in filled[1:]:
            if any(cell.strip() for cell in cells[len(headings) :]):
                raise refusal(path, "this row has more cells than headings; put a cell with a comma in quotes", line)
            rows.append((line, {key: cell for key, cell in zip(headings, cells, strict=False) if cell.strip()}))
    lines: dict[Where, int] = {(): 1} | {("rows", place): line for place, (line, _) in enumerate(rows)}
    return Source(str(path), {"rows": [row for _, row in rows]}, lambda: lines)
