"""This module reads from a workbook's XML what calamine leaves out.

Calamine gives an error, or a formula that was never calculated, as an empty cell. It also drops the
zeros that a format puts before an id, and the merged cells of an .ods file.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

UNCALCULATED = "#UNCALCULATED!"
"""This text stands for a formula whose value the file does not hold."""


@dataclass
class Markup:
    """Markup describes the cells of one worksheet, by row and column, which count from 0."""

    shown: dict[tuple[int, int], str] = field(default_factory=dict)
    """These cells show another text than their value."""
    digits: dict[tuple[int, int], int] = field(default_factory=dict)
    """These cells are filled with leading zeros up to so many digits."""
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """Each merged cell has a first row, a last row and a column."""


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _elements(archive: ZipFile, member: str, *tags: str) -> Iterator[Element]:
    """Yield the elements that have these tags, each at its end, and then empty it."""
    with archive.open(member) as file:
        for _, element in iterparse(file):
            if element.tag.rpartition("}")[2] in tags:
                yield element
                element.clear()


def _digits_by_style(archive: ZipFile) -> dict[str, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    digits = {
        number_format.get("numFmtId"): len(code)
        for number_format in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("0{2,30}", code := number_format.get("formatCode", ""))
    }
    formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): digits[number] for at, number in enumerate(formats) if number in digits}


def _of_xlsx_worksheet(archive: ZipFile, member: str, digits: dict[str, int]) -> Markup:
    markup, row = Markup(), -1
    for cells in _elements(archive, member, "row"):
        row, column = int(cells.get("r", row + 2)) - 1, -1
        for cell in cells:
            column += 1
            if letters := cell.get("r", "").rstrip("0123456789").upper():
                column = sum(26**at * (ord(c) - 64) for at, c in enumerate(letters[::-1])) - 1
            parts = {part.tag.rpartition("}")[2]: part.text for part in cell}
            kind, value = cell.get("t", "n"), parts.get("v")
            if kind == "e" or ("f" in parts and kind == "n" and not value):
                markup.shown[row, column] = value or UNCALCULATED
            elif kind == "n" and value and (style := cell.get("s", "")) in digits:
                markup.digits[row, column] = digits[style]
    return markup


def _of_xlsx(archive: ZipFile) -> dict[str, Markup]:
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    digits, markups = _digits_by_style(archive), {}
    members = {name.lower(): name for name in archive.namelist()}
    for sheet in map(_attributes, _elements(archive, "xl/workbook.xml", "sheet")):
        target = "xl/" + targets.get(sheet["id"], "").lower().removeprefix("/").removeprefix("xl/")
        if target in members:
            markups[sheet["name"]] = _of_xlsx_worksheet(archive, members[target], digits)
    return markups


def _shown_in_ods(cell: Element, about: dict[str, str]) -> str:
    """Return the text of a cell that holds an error or has leading zeros, or else ""."""
    text = "".join(part for line in cell.iterfind("{*}p") for part in line.itertext())
    if "formula" in about and not (len(cell) or "value-type" in about):
        return UNCALCULATED
    return text if about.get("value-type") == "error" or re.fullmatch(r"0\d+", text) else ""


def _of_ods(archive: ZipFile) -> dict[str, Markup]:
    markups, markup, row = {}, Markup(), 0
    for element in _elements(archive, "content.xml", "table", "table-row"):
        if element.tag.endswith("table"):
            markups[_attributes(element).get("name", "")], markup, row = markup, Markup(), 0
            continue
        rows, column = int(_attributes(element).get("number-rows-repeated", 1)), 0
        for cell in element:
            about = _attributes(cell)
            columns = int(about.get("number-columns-repeated", 1))
            if shown := _shown_in_ods(cell, about):
                places = product(range(row, row + rows), range(column, column + columns))
                markup.shown |= dict.fromkeys(places, shown)
            if (spanned := int(about.get("number-rows-spanned", 1))) > 1:
                markup.merged.append((row, row + spanned - 1, column))
            column += columns
        row += rows
    return markups


def markup_of(archive: ZipFile) -> dict[str, Markup]:
    """Return the markup of each worksheet of an .xlsx or .ods file, by its name."""
    if "xl/workbook.xml" in archive.namelist():
        return _of_xlsx(archive)
    return _of_ods(archive) if "content.xml" in archive.namelist() else {}
