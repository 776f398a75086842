"""The values in an .xlsx, .xls or .ods workbook, as text."""

import io
import re

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from skirmish.errors import SkirmishError
from skirmish.spreadsheets.formats import BARE, Affixes
from skirmish.spreadsheets.sheet import Rows, Sheet, filled
from skirmish.spreadsheets.surveys import Survey, survey
from skirmish.words import count, listing, same_name, suggestion

_MOST_NAMED = 10


def sheets_in(raw: bytes, name: str) -> list[Sheet]:
    """The sheet of this name, or with no name all that are on show."""
    try:
        return _sheets(raw, name)
    except (SkirmishError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a damaged file can fail in any way, and a panic in Rust is no Exception
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in raw:
            raise SkirmishError("this workbook has a password; save a copy without one") from None
        message = "this is not a workbook, or it is damaged; open it in a spreadsheet program, and save it again"
        raise SkirmishError(message) from None


def _sheets(raw: bytes, name: str) -> list[Sheet]:
    if not raw.startswith(b"PK"):  # calamine refuses a damaged .xls on which the survey would loop for ever
        CalamineWorkbook.from_filelike(io.BytesIO(raw)).close()
    surveys = survey(raw)
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        names = [
            tab.name
            for tab in tabs
            if (same_name(tab.name) == same_name(name) if name else tab.visible == SheetVisibleEnum.Visible)
        ]
        if name and not names:
            raise SkirmishError(f"there is no sheet `{name}`; {suggestion(name, [tab.name for tab in tabs])}")
        return [_sheet(book, each, surveys.get(each, Survey())) for each in names]


def _sheet(book: CalamineWorkbook, name: str, found: Survey) -> Sheet:
    grid = [
        [_text(value, found.affixes.get((row, column), BARE)) for column, value in enumerate(values)]
        for row, values in enumerate(
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        )
    ]
    for (row, column), text in found.failed.items():
        grid += ([] for _ in range(row + 1 - len(grid)))
        grid[row] += [""] * (column + 1 - len(grid[row]))
        grid[row][column] = text
    merged = {
        (below + 1, column): grid[row][column]
        for (row, column), depth in found.merged.items()
        for below in range(row + 1, min(row + depth, len(grid)))
        if column < len(grid[row])
    }
    rows = list(filled(enumerate(grid, 1)))
    return Sheet(name, rows, merged, _hidden(rows, found))


def _text(value: object, affixes: Affixes) -> str:
    """As it is shown, but never rounded."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    text = f"{value * 100 if affixes.percent else value:.15g}"  # all that a spreadsheet shows
    if re.fullmatch(r"\d+\.\d{3}", text):  # typed, 1.125 might be a thousand and more
        text += "0"
    return affixes.before + text + affixes.after


def _hidden(rows: Rows, found: Survey) -> str | None:
    """A warning that names the hidden rows and columns which hold something."""
    lines = {row + 1 for span in found.hidden_rows for row in range(span.start, min(span.stop, found.rows))}
    places = {place for span in found.hidden_columns for place in range(span.start, min(span.stop, found.columns))}
    named_rows = [f"row {line} (`{_label(cells)}`)" for line, cells in rows if line in lines]
    fullest_first = sorted((cells for _, cells in rows), key=lambda cells: -sum(map(bool, cells)))  # not the titles
    labels = {place: _label([cell for cells in fullest_first for cell in cells[place : place + 1]]) for place in places}
    named_columns = [f"column {letters_of(place)} (`{label}`)" for place, label in sorted(labels.items()) if label]
    named = [*_few(named_rows, "row"), *_few(named_columns, "column")]
    if not named:
        return None
    verb = "are hidden, but are" if named[1:] else "is hidden, but is"
    return f"{listing(named, 'and')} {verb} read like the rest; delete what should not count"


def _label(cells: list[str]) -> str:
    written = [cell for cell in cells if cell]
    return next((cell for cell in written if not cell.isdigit()), "".join(written[:1]))[:40]


def _few(names: list[str], noun: str) -> list[str]:
    if more := names[_MOST_NAMED:]:
        return [*names[:_MOST_NAMED], count(len(more), f"more {noun}")]
    return names


def letters_of(column: int) -> str:
    before, last = divmod(column, 26)
    return (letters_of(before - 1) if before else "") + chr(ord("A") + last)
