"""The values in an .xlsx, .xls or .ods workbook, as text."""

import io
import re

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from skirmish.errors import SkirmishError
from skirmish.spreadsheets.sheet import Sheet, filled
from skirmish.spreadsheets.surveys import Survey, survey
from skirmish.words import same_name, suggestion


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
    grid = [list(map(_text, row)) for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False)]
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
    return Sheet(name, list(filled(enumerate(grid, 1))), merged)


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}"  # all that a spreadsheet shows
    return text + "0" if re.fullmatch(r"\d+\.\d{3}", text) else text  # typed, 1.125 might be a thousand and more
