"""From a path, which may name a sheet as in army.xlsx#Orcs, to the sheets that it means."""

import os
import re
from pathlib import Path

from attrs import evolve

from skirmish.decoding import decode
from skirmish.errors import SkirmishError
from skirmish.files import read_bytes
from skirmish.spreadsheets.delimited import Fit, split, unpacked
from skirmish.spreadsheets.sheet import Sheet
from skirmish.words import listing

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DELIMITED = (".csv", ".tsv")
WORKBOOK_MB = 20
_WITH_SHEET = re.compile(rf"(?is)(.*?(?:{'|'.join(map(re.escape, WORKBOOKS))}))#(.*)")


def file_and_sheet(path: Path) -> tuple[Path, str]:
    """The sheet is blank if none is named."""
    named = _WITH_SHEET.fullmatch(path.name)
    return (path.with_name(named[1]), named[2].strip()) if named and not os.path.lexists(path) else (path, "")


def suffix_of(path: Path) -> str:
    return file_and_sheet(path)[0].suffix.lower()


def is_file(path: Path) -> bool:
    return os.path.isfile(file_and_sheet(path)[0])  # noqa: PTH113 - this never raises


def title_of(path: Path) -> str:
    file, sheet = file_and_sheet(path)
    return sheet or file.stem


def read_sheets(path: Path, fit: Fit) -> list[Sheet]:
    """The sheet that is named, or else those that fit. If none does, the first, so that its faults can be told."""
    file, name = file_and_sheet(path)
    is_workbook = file.suffix.lower() in WORKBOOKS
    raw = read_bytes(file, WORKBOOK_MB if is_workbook else 1)
    if not is_workbook:
        text, warning = decode(raw)
        return [evolve(split(text, fit), warning=warning)]
    from skirmish.spreadsheets.workbooks import sheets_in

    sheets = [unpacked(sheet, fit) for sheet in sheets_in(raw, name)]
    for least in (2, 1):
        if likely := [sheet for sheet in sheets if fit(sheet.rows) >= least]:
            return likely
    return [sheet for sheet in sheets if sheet.rows][:1] or [Sheet("", [])]


def only_sheet(path: Path, sheets: list[Sheet]) -> Sheet:
    if len(sheets) > 1:
        names = listing((f"`{sheet.name}`" for sheet in sheets), "and")
        example = f"{file_and_sheet(path)[0].name}#{sheets[0].name}"
        raise SkirmishError(f"several sheets could be meant: {names}; name one, as in `{example}`")
    return sheets[0]
