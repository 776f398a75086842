"""A sheet of text cells, whatever it was saved as."""

import re
from collections.abc import Iterable, Iterator, Mapping

from attrs import Factory, frozen

from skirmish.errors import SkirmishError

Rows = list[tuple[int, list[str]]]  # each with the line on which it starts
Place = tuple[int, int]  # a row and a column, counted from 0

UNSAVED = "#UNSAVED!"  # stands for a formula that has no value in the file
_FAILED = re.compile(r"#[^\W\d][\w/¡]*[!?]|#N/?[AVD]|Err:\d{3}")
_TOTAL = re.compile(r"(?i)(?:(?:(?:grand|sub|army)[\s_-]*)?totals?(?:[\s_]+\(?(?:points|pts|cost)\)?)?|sum)\s*:?")
_NO_DATA = re.compile(r"\s*|(?=.*(--|==))[-=:+| ]{3,}|```\w*")  # a blank, a ruled line or a Markdown fence
_GUARD = re.compile(r"^'(?=[-=+@])")  # what keeps a spreadsheet from running the text as a formula
_INVISIBLE = str.maketrans("", "", "\u200b\ufeff")


class BadLine(SkirmishError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@frozen
class Sheet:
    """`merged` has the text that a cell shows by being merged with the one above, by its line and column."""

    name: str
    rows: Rows
    merged: Mapping[tuple[int, int], str] = Factory(dict)
    warning: str | None = None
    separator: str = ","


def filled(rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """Without padding, blank rows, or the ruled lines of a typed table."""
    for line, cells in rows:
        bare = [_GUARD.sub("", cell.translate(_INVISIBLE).strip()) for cell in cells]
        if not (_NO_DATA.fullmatch("".join(bare)[:200]) or (bare.count("-") > 1 and set(bare) <= {"", "-"})):
            yield line, bare


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(cell))


def formula_trouble(cell: str) -> str | None:
    """Why a cell that should show a formula's value does not."""
    if cell == UNSAVED:
        return "a formula with no saved value; open the workbook in a spreadsheet program, and save it again"
    return f"a formula that gives {cell}; mend it in the spreadsheet" if _FAILED.fullmatch(cell) else None
