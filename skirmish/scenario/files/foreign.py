"""Other programs' files, which are worth naming when one is given in place of a scenario, a roster or a table."""

import re
from pathlib import Path

from skirmish.spreadsheets.reading import file_and_sheet

_END = 8192  # of a file, in bytes: a zip file lists its parts last
_BATTLESCRIBE = rb"(?is)battlescribe\.net/schema|battleScribeVersion|\APK.*\.(ros|cat|gst)PK"
_COPY = "copy what is needed to a spreadsheet or a plain text file"
_EXPORT = "save or export it as .xlsx or CSV"
_KINDS = (
    (rb"\A%PDF", "a PDF document", _COPY),
    (rb"\A(\x89PNG|\xff\xd8\xff|GIF8[79]a)", "a picture", "type what it shows into a spreadsheet or a plain text file"),
    (rb"(?s)\APK.*(word/document\.xml|opendocument\.text)|\A\{\\rtf", "a word-processor document", _COPY),
    (rb"(?s)\APK.*Index/Document\.iwa", "an Apple Numbers or Pages document", _EXPORT),
    (rb"(?s)\APK.*xl/workbook\.bin", "an Excel binary workbook", _EXPORT),
    (rb"(?s)\A\W*<\?xml.*(office:spreadsheet|opendocument\.spreadsheet)", "a spreadsheet saved as XML", _EXPORT),
    (rb"(?is)\A\W*(<\?xml[^>]*>\s*)?<(!doctype html|html|table)\b", "a web page", _COPY),
)


def foreign_kind(path: Path) -> str | None:
    """What a file that could not be read is, and what to do about it."""
    file = file_and_sheet(path)[0]
    try:
        if not file.is_file():  # a pipe cannot be read twice
            return None
        with file.open("rb") as opened:
            ends = opened.read(_END)
            opened.seek(max(len(ends), file.stat().st_size - _END))
            ends += opened.read(_END)
    except (OSError, ValueError):
        return None
    if file.suffix.lower() in (".ros", ".rosz", ".cat", ".catz", ".gst", ".gstz") or re.search(_BATTLESCRIBE, ends):
        return (
            "this is a BattleScribe file, which holds another game's stats; Skirmish needs a spreadsheet (.xlsx, .ods "
            "or CSV) with a row for each unit, under headings such as `name`, `miniatures` and `attack`"
        )
    return next((f"this is {kind}; {cure}" for mark, kind, cure in _KINDS if re.search(mark, ends)), None)
