"""What calamine does not say of a workbook.

It sets memory aside for every cell up to the last, so a size must be known first. It also gives a formula that has
failed as a blank, which in a roster would mean the stat's default, and knows nothing of formats or of what is hidden.
"""

import io
import itertools
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from attrs import Factory, define

from skirmish.errors import SkirmishError
from skirmish.files import MEGABYTE
from skirmish.spreadsheets.formats import BARE, Affixes, affixes_in, affixes_of
from skirmish.spreadsheets.sheet import UNSAVED, Place

_UNPACKED_MB = 30
_MOST_CELLS = 2_000_000
_MOST_TAGS = 1_000_000
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # built into Excel, so not listed in the file


@define
class Survey:
    """Of one sheet. `merged` has the depth of each merged cell."""

    rows: int = 0
    columns: int = 0
    failed: dict[Place, str] = Factory(dict)
    merged: dict[Place, int] = Factory(dict)
    affixes: dict[Place, Affixes] = Factory(dict)
    hidden_rows: list[range] = Factory(list)
    hidden_columns: list[range] = Factory(list)

    def reach(self, rows: int, columns: int) -> None:
        self.rows, self.columns = max(self.rows, rows), max(self.columns, columns)


def survey(raw: bytes) -> dict[str, Survey]:
    """Each sheet's, by its name. A workbook that is too large is refused."""
    surveys, cells = {}, 0
    for name, found in _zipped(raw) if raw.startswith(b"PK") else _xls(raw):
        surveys[name], cells = found, cells + found.rows * found.columns
        if cells > _MOST_CELLS:
            raise SkirmishError(
                f"the sheet `{name}` reaches row {found.rows:,} and column {found.columns:,}, which takes the workbook "
                f"over the limit of {_MOST_CELLS:,} cells; copy what is needed to a new one"
            )
    return surveys


def _zipped(raw: bytes) -> Iterator[tuple[str, Survey]]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if (size := sum(part.file_size for part in archive.infolist()) / MEGABYTE) > _UNPACKED_MB:
            raise SkirmishError(f"this workbook unpacks to {size:,.0f} MB, over the limit of {_UNPACKED_MB} MB")
        parts = {name.lower(): archive.read(name) for name in archive.namelist()}  # which holds each to its size
    if sum(part.count(b"<") for name, part in parts.items() if name.endswith(".xml")) > _MOST_TAGS:
        raise SkirmishError("this workbook unpacks to too many cells; copy what is needed to a new one")
    if b"encryption-data" in parts.get("meta-inf/manifest.xml", b""):
        raise SkirmishError("this workbook has a password; save a copy without one")
    if "content.xml" in parts:
        for table in ElementTree.fromstring(parts["content.xml"]).iterfind(".//{*}spreadsheet/{*}table"):
            yield _attributes(table)["name"], _ods(table)
        return
    links = {
        link.get("Id"): link.attrib["Target"] for link in ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    }
    formats = _format_codes(parts.get("xl/styles.xml", b"<none/>"))
    for tab in map(_attributes, ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind("{*}sheets/{*}sheet")):
        part = posixpath.normpath(posixpath.join("/xl", links[tab["id"]]))
        yield tab["name"], _xlsx(ElementTree.fromstring(parts[part[1:].lower()]), formats)


def _format_codes(part: bytes) -> dict[str, str]:
    """By the number of a cell's style."""
    styles = ElementTree.fromstring(part)
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    numbers = (style.get("numFmtId", "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(place): codes.get(each, _PERCENT_FORMATS.get(each, "")) for place, each in enumerate(numbers)}


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def place_of(reference: str) -> Place:
    """From a reference such as AB12."""
    column = 0
    for letter in re.sub(r"[^A-Z]", "", reference.upper()):
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(re.sub(r"\D", "", reference)) - 1, column - 1


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0


def _xlsx(sheet: Element, formats: dict[str, str]) -> Survey:
    found, row = Survey(), -1
    for columns in sheet.iterfind("{*}cols/{*}col"):
        if _is_hidden(columns, "width"):
            found.hidden_columns.append(range(int(columns.attrib["min"]) - 1, int(columns.attrib["max"])))
    for cells in sheet.iterfind("{*}sheetData/{*}row"):
        row, column = int(cells.get("r", row + 2)) - 1, -1
        if _is_hidden(cells, "ht"):
            found.hidden_rows.append(range(row, row + 1))
        for cell in cells:
            row, column = place_of(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
            inside = {child.tag.rpartition("}")[2]: child.text for child in cell}
            if inside:
                found.reach(row + 1, column + 1)
            if cell.get("t") == "e":
                found.failed[row, column] = inside.get("v") or UNSAVED
            elif "f" in inside and not inside.get("v") and not (cell.get("t") == "str" and "v" in inside):
                found.failed[row, column] = UNSAVED
            elif cell.get("t", "n") == "n" and (code := formats.get(cell.get("s", "0"))) and (value := inside.get("v")):
                found.affixes[row, column] = affixes_of(code, float(value))
    for merge in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        corners = list(map(place_of, merge.attrib["ref"].split(":")))
        found.merged[corners[0]] = corners[-1][0] - corners[0][0] + 1
    return found


def _ods(table: Element) -> Survey:
    found, row, column = Survey(), 0, 0
    for about in map(_attributes, table.iterfind(".//{*}table-column")):
        columns = int(about.get("number-columns-repeated", 1))
        if about.get("visibility", "visible") != "visible":
            found.hidden_columns.append(range(column, column + columns))
        column += columns
    for cells in table.iterfind(".//{*}table-row"):
        rows, column = int(_attributes(cells).get("number-rows-repeated", 1)), 0
        if _attributes(cells).get("visibility", "visible") != "visible":
            found.hidden_rows.append(range(row, row + rows))
        for cell in cells:
            about = _attributes(cell)
            columns = int(about.get("number-columns-repeated", 1))
            if about.keys() & {"value-type", "value", "formula"}:
                found.reach(row + rows, column + columns)
            if "formula" in about and (about.get("value-type") == "error" or not (len(cell) or "value-type" in about)):
                found.failed[row, column] = "".join(cell.itertext()) or UNSAVED
            if "number-rows-spanned" in about:
                found.merged[row, column] = int(about["number-rows-spanned"])
            if "value" in about and found.rows * found.columns <= _MOST_CELLS:
                shown = "".join(text for line in cell.iterfind("{*}p") for text in line.itertext())
                affixes = affixes_in(shown, float(about["value"]), about.get("value-type") == "percentage")
                places = itertools.product(range(row, row + rows), range(column, column + columns))
                found.affixes |= dict.fromkeys(places if affixes != BARE else (), affixes)
            column += columns
        row += rows
    return found


def _xls(raw: bytes) -> Iterator[tuple[str, Survey]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=raw, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    for sheet in book.sheets():
        found = Survey(merged={(top, left): bottom - top for top, bottom, left, _ in sheet.merged_cells})
        found.hidden_rows = [range(row, row + 1) for row, about in sheet.rowinfo_map.items() if about.hidden]
        found.hidden_columns = [range(place, place + 1) for place, about in sheet.colinfo_map.items() if about.hidden]
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    found.reach(row + 1, column + 1)
                if kind == xlrd.XL_CELL_ERROR:
                    found.failed[row, column] = xlrd.error_text_from_code[sheet.cell_value(row, column)]
                if kind == xlrd.XL_CELL_NUMBER:
                    code = book.format_map[book.xf_list[sheet.cell_xf_index(row, column)].format_key].format_str
                    found.affixes[row, column] = affixes_of(code or "", sheet.cell_value(row, column))
        yield sheet.name, found
