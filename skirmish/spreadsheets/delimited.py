"""Splitting text into cells."""

import csv
import io
import re
from collections.abc import Callable

from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.spreadsheets.sheet import BadLine, Rows, Sheet, filled

Fit = Callable[[Rows], int]  # how much rows look like what is wanted: 0 not at all, and 2 or more clearly

_SEPARATORS = ",;\t|"


def split(text: str, fit: Fit) -> Sheet:
    """The filled rows, by whichever separator fits best."""
    found, trouble = [], None
    for separator in _SEPARATORS:
        try:
            found.append(Sheet("", _rows(text, separator), separator=separator))
        except BadLine as error:
            trouble = trouble or error
    best = max(found, key=lambda sheet: fit(sheet.rows), default=Sheet("", []))
    best = max((best, *(unpacked(sheet, fit) for sheet in found)), key=lambda sheet: fit(sheet.rows))
    if trouble and fit(best.rows) < 2:
        raise trouble
    return _with_rows_unpacked(best)


def unpacked(sheet: Sheet, fit: Fit) -> Sheet:
    """A spreadsheet that opens a file with the wrong separator puts each line in one cell, and saves it so."""
    if any(any(cells[1:]) for _, cells in sheet.rows):
        return sheet
    best, least = sheet, max(1, fit(sheet.rows))
    for separator in _SEPARATORS:
        rows = list(filled((line, _cells(cells[0], separator)) for line, cells in sheet.rows))
        headings = next((cells for _, cells in rows if cells[1:]), [])  # without them, "1,000 gold" would be cut
        if headings and not any(cell[:1].isdigit() for cell in headings) and (score := fit(rows)) > least:
            best, least = evolve(sheet, rows=rows, separator=separator), score
    return best


def _with_rows_unpacked(sheet: Sheet) -> Sheet:
    """The same may befall only those lines that need quotes. In two columns, one could be a title with a comma."""
    width = max((len(cells) for _, cells in sheet.rows), default=0)
    rows = []
    for line, cells in sheet.rows:
        inner = _cells(cells[0], sheet.separator) if len(cells) == 1 and width > 2 else cells
        is_row = len(inner) == width and any(cell[:1].isdigit() for cell in inner[1:])
        rows.append((line, [cell.strip() for cell in inner] if is_row else cells))
    return evolve(sheet, rows=rows)


def _cells(text: str, separator: str) -> list[str]:
    try:
        ((_, cells),) = _rows(text, separator)
    except (BadLine, ValueError):
        return [text]
    return cells


def _rows(text: str, separator: str) -> Rows:
    padded = re.sub(rf'" +(?=[{separator}]|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(padded), delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = []
    line = 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise SkirmishError(f"a cell is over the limit of {csv.field_size_limit():,} letters") from None
        raise BadLine("a quotation mark opens a cell here and does not close it", line) from None
    return list(filled(rows))
