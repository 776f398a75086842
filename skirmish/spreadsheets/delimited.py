"""Splitting text into cells."""

import csv
import io
import re
from collections.abc import Callable

from skirmish.errors import SkirmishError
from skirmish.spreadsheets.sheet import BadLine, Rows, Sheet, filled

Fit = Callable[[Rows], int]  # how much rows look like what is wanted: 0 not at all, and 2 or more clearly


def split(text: str, fit: Fit) -> Sheet:
    """The filled rows, by whichever separator fits best."""
    found, trouble = [], None
    for separator in ",;\t|":
        try:
            found.append(Sheet("", _rows(text, separator), separator=separator))
        except BadLine as error:
            trouble = trouble or error
    best = max(found, key=lambda sheet: fit(sheet.rows), default=Sheet("", []))
    if trouble and fit(best.rows) < 2:
        raise trouble
    return best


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
