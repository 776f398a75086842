"""A workbook's sheet of special rules, with a row for each table."""

from pathlib import Path
from typing import Any

from attrs import evolve

from skirmish.limits import MOST_DEFINITIONS
from skirmish.scenario.files.document import Fault, Where, kinds
from skirmish.scenario.files.source import Source
from skirmish.scenario.model import Special
from skirmish.scenario.specials.definitions import library
from skirmish.scenario.specials.names import name_and_x, stem
from skirmish.scenario.values import is_dash, plain_key
from skirmish.spreadsheets.reading import WORKBOOKS, file_and_sheet, read_sheets, suffix_of
from skirmish.spreadsheets.sheet import Rows, Sheet, formula_trouble

_TOP = 50  # the rows among which the headings may be
_ALSO = {"special": "name", "rule": "name", "special_rule": "name", "effect": "do", "description": "text"}


def _key_of(heading: str) -> str:
    return _ALSO.get(plain_key(heading), plain_key(heading))


def headings_of(rows: Rows) -> int | None:
    """The place of a row that heads special rules, and not units."""
    for place, (_, cells) in enumerate(rows[:_TOP]):
        keys = set(map(_key_of, filter(None, cells[:256])))
        if "name" in keys and (keys >= {"when", "do"} or ({"do", "text"} & keys and keys <= kinds(Special).keys())):
            return place
    return None


def _sheet_in(path: Path) -> Sheet | None:
    sheets = read_sheets(file_and_sheet(path)[0], lambda rows: 2 * (headings_of(rows) is not None))
    return next(
        (s for s in sheets if stem(s.name) in ("special", "special rul") and headings_of(s.rows) is not None), None
    )


def with_definitions(source: Source, path: Path, faults: list[Fault]) -> Source:
    """A name that nothing defines is given a blank one, as a cell may hold a designer's own notes."""
    tables, lines = list[dict[str, Any]](), dict[Where, int]()
    holders = [each for unit in source.document["units"] for each in (unit, *unit.get("options", ()))]
    holders += [weapon for each in holders for weapon in each.get("weapons", ())]
    names = [name for holder in holders for name in holder.get("specials", ())]
    if suffix_of(path) in WORKBOOKS and (sheet := _sheet_in(path)):
        top = headings_of(sheet.rows) or 0
        keys = list(map(_key_of, sheet.rows[top][1]))
        for line, cells in sheet.rows[top + 1 : top + 2 + MOST_DEFINITIONS]:
            table = {
                key: cell
                for key, cell in zip(keys, cells, strict=False)
                if key in kinds(Special) and cell and not is_dash(cell)
            }
            where = ("definitions", len(tables))
            faults += (
                Fault(where, f"`{key}` is {why}") for key, cell in table.items() if (why := formula_trouble(cell))
            )
            if table:  # a row with no name is another part of the one above
                lines[where] = line
                tables.append({"name": tables[-1]["name"]} | table if tables and "name" in tables[-1] else table)
        source = evolve(source, definitions_in=f"{file_and_sheet(path)[0]}#{sheet.name}")
    known = {*library(), *(stem(name_and_x(table.get("name", ""))[0]) for table in tables)}
    tables += [
        {"name": name} for name in dict.fromkeys(name_and_x(name)[0] for name in names) if stem(name) not in known
    ]
    if not tables:
        return source
    own = source.lines
    return evolve(source, document=source.document | {"definitions": tables}, lines=lambda: own() | lines)
