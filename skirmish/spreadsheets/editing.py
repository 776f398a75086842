"""Changing some numbers in an .xlsx workbook. Every other part of the file is kept as it is."""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from xml.dom import minidom

from skirmish.spreadsheets.sheet import Place
from skirmish.spreadsheets.surveys import place_of
from skirmish.spreadsheets.workbooks import letters_of

EDITABLE = (".xlsx", ".xlsm")
_CHAIN = "xl/calcchain.xml"  # it lists the formulas, so it goes in case one is replaced; Excel makes it again


def with_cells(raw: bytes, cells: Mapping[str, Mapping[Place, float | str]]) -> bytes:
    """`cells` go by their sheet's name. Formulas are worked out again when the workbook is next opened."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        names = {name.lower(): name for name in archive.namelist()}
        parts = {name.lower(): archive.read(name) for name in archive.namelist()}
    links = minidom.parseString(parts["xl/_rels/workbook.xml.rels"]).getElementsByTagNameNS("*", "Relationship")
    targets = {link.getAttribute("Id"): link.getAttribute("Target") for link in links}
    for tab in minidom.parseString(parts["xl/workbook.xml"]).getElementsByTagNameNS("*", "sheet"):
        if own := cells.get(tab.getAttribute("name")):
            link = next(value for key, value in tab.attributes.items() if key.endswith(":id"))
            part = posixpath.normpath(posixpath.join("/xl", targets[link]))[1:].lower()
            parts[part] = _with_values(parts[part], own)
    parts["xl/workbook.xml"] = _recalculating(parts["xl/workbook.xml"])
    if parts.pop(_CHAIN, None):
        for index in ("[content_types].xml", "xl/_rels/workbook.xml.rels"):
            parts[index] = re.sub(rb"(?i)<[^<>]*calcChain\.xml[^<>]*/>", b"", parts[index])
    with zipfile.ZipFile(result := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(names[name], content)
    return result.getvalue()


def _recalculating(book: bytes) -> bytes:
    book = re.sub(rb'\sfullCalcOnLoad="\w*"', b"", book)
    return re.sub(rb"<((?:\w+:)?calcPr)\b", rb'<\1 fullCalcOnLoad="1"', book, count=1)


def _children(parent: minidom.Element, name: str) -> list[minidom.Element]:
    return [each for each in parent.childNodes if isinstance(each, minidom.Element) and each.localName == name]


def _with_values(part: bytes, values: Mapping[Place, float | str]) -> bytes:
    sheet, number = minidom.parseString(part), 0
    for row in _children(sheet.getElementsByTagNameNS("*", "sheetData")[0], "row"):
        number = int(row.getAttribute("r") or number + 1)
        for (_, column), value in (each for each in values.items() if each[0][0] == number - 1):
            _fill(sheet, _cell(sheet, row, number, column), value)
    return sheet.toxml("utf-8")


def _named(sheet: minidom.Document, beside: minidom.Element, name: str) -> minidom.Element:
    return sheet.createElementNS(beside.namespaceURI, f"{beside.prefix}:{name}" if beside.prefix else name)


def _cell(sheet: minidom.Document, row: minidom.Element, number: int, wanted: int) -> minidom.Element:
    """A blank cell may not be in the file."""
    column, after = -1, None
    for cell in _children(row, "c"):
        column = place_of(cell.getAttribute("r"))[1] if cell.hasAttribute("r") else column + 1
        if column == wanted:
            return cell
        if column > wanted:
            after = cell
            break
    (cell := _named(sheet, row, "c")).setAttribute("r", f"{letters_of(wanted)}{number}")
    row.insertBefore(cell, after)
    if row.hasAttribute("spans"):
        row.removeAttribute("spans")
    return cell


def _fill(sheet: minidom.Document, cell: minidom.Element, value: float | str) -> None:
    for child in list(cell.childNodes):
        cell.removeChild(child)
    cell.setAttribute("t", "inlineStr" if isinstance(value, str) else "n")
    for name in ("is", "t") if isinstance(value, str) else ("v",):
        cell = cell.appendChild(_named(sheet, cell, name))
    cell.appendChild(sheet.createTextNode(value if isinstance(value, str) else f"{value:.15g}"))
