"""Randomiser tables as files: TOML for any table, and plain text or a sheet for a printed one."""

from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from skirmish.decoding import decode
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import read_bytes
from skirmish.scenario import values as v
from skirmish.scenario.files.document import Fault, Where, structure
from skirmish.scenario.files.source import Source, blaming, file_warnings, toml_file
from skirmish.solo.notation import Throw, one_die, read_throw
from skirmish.solo.numbering import BadRow, is_roll, is_unusual, likely_die, rows_by_total
from skirmish.solo.printed import from_rows, numbered_texts, table_fit, text_rows
from skirmish.spreadsheets.reading import DELIMITED, WORKBOOKS, only_sheet, read_sheets, suffix_of, title_of
from skirmish.spreadsheets.sheet import Sheet

SUFFIXES = (".toml", ".txt", *DELIMITED, *WORKBOOKS)
_NAMES = v.Several(v.Name(), "names", 0, 100)


@frozen
class _Die:
    def read(self, typed: object) -> Throw:
        try:
            throw = read_throw(typed) if isinstance(typed, str) else None
        except SkirmishError as error:
            raise v.BadValue(str(error)) from None
        return throw or one_die(v.Whole(1, 1000, ', or dice such as "2d6"').read(typed))


@frozen
class _Roll:
    def read(self, typed: object) -> str:
        if not is_roll(roll := v.Name().read(typed)):
            raise v.BadValue(f'must be a number or a range such as "1-3", not {v.shown(typed)}')
        return roll


@frozen(kw_only=True)
class Row:
    """`weight` is how many faces of the die it takes, or `roll` says which. `then` names a table to roll on next."""

    text: str = v.key(v.Name())
    weight: int = v.key(v.Whole(1, 1000), 1)
    roll: str | None = v.key(_Roll(), None)
    then: str | None = v.key(v.Name(), None)
    gloss: str | None = v.key(v.Name(), None)  # what the text means


@frozen(kw_only=True)
class Table:
    """Either `rows`, or `parts` that name other tables. Faces of the `die` past the last row are rolled again."""

    label: str | None = v.key(v.Name(), None)
    die: Throw | None = v.key(_Die(), None)
    rows: tuple[Row, ...] = v.key(v.Sections(Row, "rows", 10_000), ())
    parts: tuple[str, ...] = v.key(_NAMES, ())
    optional: tuple[str, ...] = v.key(_NAMES, ())
    extend: bool = v.key(v.Flag(), False)

    @property
    def throw(self) -> Throw:
        """What is rolled. A single die grows with the rows."""
        if self.die and not self.die.is_one_die:
            return self.die
        return one_die(max(self.die.sides if self.die else 0, sum(row.weight for row in self.rows)))

    @property
    def faces(self) -> list[Row]:
        """A row for each total of the die, from the lowest."""
        return [row for row in self.rows for _ in range(row.weight)]

    def extended(self, more: "Table") -> "Table":
        return evolve(
            self, rows=self.rows + more.rows, parts=self.parts + more.parts, optional=self.optional + more.optional
        )


def table_name(typed: str) -> str:
    return v.plain_key(typed).replace("_", "-")


def read_tables(path: Path) -> list[tuple[dict[str, Table], Source]]:
    """The tables in a file, or in each sheet of a workbook."""
    if suffix_of(path) == ".toml":
        return [_tables(toml_file(path), path.stem)]
    is_text = suffix_of(path) not in (*DELIMITED, *WORKBOOKS)
    with blaming(path):
        if is_text:
            text, warning = decode(read_bytes(path))
            sheets = [Sheet("", text_rows(text), warning=warning)]
        else:
            sheets = read_sheets(path, table_fit)
    places = [path.with_name(f"{path.name}#{sheet.name}") for sheet in sheets] if sheets[1:] else [path]
    pairs = zip(sheets, places, strict=True)
    return [_tables(_printed_source(sheet, place, is_text), title_of(place)) for sheet, place in pairs]


def main_table(path: Path) -> str:
    """The table that a file stands for: the one with its name, or else its first."""
    first, *others = (list(tables) for tables, _ in read_tables(path))
    if others:
        with blaming(path):
            only_sheet(path, read_sheets(path, table_fit))
    return own if (own := table_name(title_of(path))) in first else first[0]


def _tables(source: Source, title: str) -> tuple[dict[str, Table], Source]:
    document = source.document
    faults: list[Fault] = []
    for key in [key for key in document if v.plain_key(key) == "format" and not isinstance(document[key], dict)]:
        if (version := document.pop(key)) not in (1, "1"):
            faults.append(Fault(("format",), f"table format {v.shown(version)} needs a newer Skirmish"))
    whole_file = any(
        v.plain_key(key) in ("rows", "parts") and isinstance(value, list) for key, value in document.items()
    )
    tables = {}
    for name, written in {title: document}.items() if whole_file else document.items():
        where: Where = () if whole_file else (v.plain_key(name),)
        if table := structure(Table, _with_full_rows(written), faults, where):
            tables[table_name(name)] = table
            if bool(table.rows) == bool(table.parts):
                faults.append(Fault(where, f"the table `{name}` needs either `rows` or `parts`"))
            elif not table.extend and set(map(table_name, table.optional)) - set(map(table_name, table.parts)):
                faults.append(Fault((*where, "optional"), "`optional` names something that is not among the `parts`"))
            elif table.rows and not any(fault.severity == "error" for fault in faults):
                tables[table_name(name)] = _in_order(table, where, faults)
    errors = [source.problem(fault) for fault in faults if fault.severity == "error"]
    if errors or not tables:
        raise ScenarioError(errors[:50] or [Problem(source.file, 1, "error", "it holds no table")])
    return tables, evolve(source, warnings=(*source.warnings, *faults))


def _in_order(table: Table, where: Where, faults: list[Fault]) -> Table:
    """The table with a row for each total if its rows were numbered. Any that do not fit the die are faults."""
    rolls = [row.roll for row in table.rows if row.roll]
    try:
        if not rolls:
            _check_length(table)
            return table
        for place, row in enumerate(table.rows):
            if not row.roll or row.weight > 1:
                raise BadRow(f"`{row.text[:40]}` needs a `roll` as the other rows have, and no `weight`", place)
        die = table.die or likely_die(rolls)
        if not table.extend and not table.die and is_unusual(die) and len(rolls) < die.sides:
            message = f"the rows end at {die.sides}, so a {die.text} is rolled; is one missing? If not, name the die"
            faults.append(Fault((*where, "rows", len(rolls) - 1), message, "warning"))
        return evolve(table, die=die, rows=tuple(table.rows[place] for place in rows_by_total(rolls, die)))
    except SkirmishError as error:
        faults.append(Fault((*where, "rows", error.row) if isinstance(error, BadRow) else (*where, "die"), str(error)))
        return table


def _check_length(table: Table) -> None:
    if table.die:
        taken, totals = sum(row.weight for row in table.rows), list(table.die.odds())
        if taken > len(totals):
            raise SkirmishError(f"the rows take {taken} faces, more than the {len(totals)} of {table.die.text}")
        if taken < len(totals) and not table.die.is_one_die:
            raise SkirmishError(
                f"there is a gap: {table.die.text} needs {len(totals)} rows, and none has {totals[taken]}"
            )


def _with_full_rows(written: Any) -> Any:
    if not isinstance(written, dict):
        return written
    has_die = any(v.plain_key(key) == "die" and "d" in str(value).casefold() for key, value in written.items())

    def full(rows: list[Any]) -> list[Any]:
        if all(isinstance(row, str) for row in rows):
            return numbered_texts(rows, has_die)
        return [row if isinstance(row, dict) else {"text": row} for row in rows]

    return {
        key: full(value) if v.plain_key(key) == "rows" and isinstance(value, list) else value
        for key, value in written.items()
    }


def _printed_source(sheet: Sheet, path: Path, is_text: bool) -> Source:
    with blaming(path):
        printed = from_rows(sheet.rows, is_text)
    lines: dict[Where, int] = {(): 1} | {("rows", place): line for place, (line, _) in enumerate(printed.rows)}
    lines |= {("line", line): line for line, _ in printed.warnings}
    warnings = [Fault(("line", line), message, "warning") for line, message in printed.warnings]
    document = {"rows": [row for _, row in printed.rows]} | ({"die": printed.die} if printed.die else {})
    if not printed.rows:
        raise ScenarioError([Problem(str(path), 1, "error", "it holds no table")])
    return Source(str(path), document, lambda: lines, (*file_warnings(sheet.warning), *warnings))
