"""Put back what a spreadsheet shows and calamine drops.

It gives 0.125 for 12.5%, and a blank, which would be a missing score, for an error or an uncalculated formula.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import chain, islice, repeat
from string import digits
from xml.etree import ElementTree

from ncs_core.tables.files import Rows
from ncs_core.tables.numbers import parse_number
from ncs_core.tables.sheet import MAX_COLUMNS, UNCALCULATED, cell_text

_BUILT_IN_PERCENT = {"9", "10"}
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")


def show_as_xls(rows: Rows, data: bytes, sheet: str) -> None:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    percent = {key for key, each in book.format_map.items() if _multiplies(each.format_str or "")}
    for cells, found in zip(rows, book.sheet_by_name(sheet).get_rows(), strict=False):
        for column, cell in enumerate(found[:MAX_COLUMNS]):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                _reaching(cells, column)[column] = xlrd.error_text_from_code[cell.value]
            elif cell.ctype == xlrd.XL_CELL_NUMBER and book.xf_list[cell.xf_index].format_key in percent:
                cells[column] = _percentage(cells[column])


def show_as_ods(rows: Rows, archive: zipfile.ZipFile, sheet: str) -> None:
    xml = archive.read("content.xml")
    if b"percentage" not in xml and b"error" not in xml:
        return
    pages = ElementTree.fromstring(xml).iter(f"{_TABLE}table")
    page = next(each for each in pages if each.get(f"{_TABLE}name") == sheet)
    for row, line in _repeated(page.iter(f"{_TABLE}table-row"), "rows", len(rows)):
        for column, cell in _repeated((each for each in line if each.tag in _ODS_CELLS), "columns", len(rows[row])):
            kinds = [value for key, value in cell.items() if key.endswith("}value-type")]
            if "error" in kinds:
                rows[row][column] = "".join(cell.itertext())
            elif "percentage" in kinds:
                rows[row][column] = _percentage(rows[row][column])


def _repeated(
    elements: Iterator[ElementTree.Element], way: str, count: int
) -> Iterator[tuple[int, ElementTree.Element]]:
    """The first `count` rows or columns. One element may stand for many."""
    times = (repeat(each, int(each.get(f"{_TABLE}number-{way}-repeated", 1))) for each in elements)
    return enumerate(islice(chain.from_iterable(times), count))


def show_as_xlsx(rows: Rows, archive: zipfile.ZipFile, sheet: str) -> None:
    xml, percent = archive.read(_sheet_path(archive, sheet)), _percent_styles(archive)
    if not percent and not any(sign in xml for sign in (b"f>", b'"e"', b"'e'")):
        return  # no formula and no error either, which spares a large sheet its second reading
    for row, column, cell in _xlsx_cells(xml):
        if row >= len(rows) or column >= MAX_COLUMNS:
            continue
        kind, parts = cell.get("t", "n"), {_local(part): part.text for part in cell}
        if kind == "e":
            _reaching(rows[row], column)[column] = parts.get("v") or UNCALCULATED
        elif "f" in parts and kind not in ("str", "inlineStr") and not parts.get("v"):
            _reaching(rows[row], column)[column] = UNCALCULATED
        elif kind == "n" and (stored := parts.get("v")) and cell.get("s", "0") in percent:
            # Excel stores 0.07 with 17 digits. Only a number that needs them all is taken as it is stored.
            short = float(f"{float(stored):.15g}") == float(stored)
            rows[row][column] = _percentage(rows[row][column] if short else stored)


def _xlsx_cells(xml: bytes) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """Each cell with its row and column from 0. One without an address follows the one before it."""
    row = -1
    for _, line in ElementTree.iterparse(io.BytesIO(xml)):
        if line.tag.endswith("}row"):
            row, column = int(line.get("r", row + 2)) - 1, -1
            for cell in line:
                column = _column_number(address.rstrip(digits)) if (address := cell.get("r")) else column + 1
                yield row, column, cell
            line.clear()


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _local(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _sheet_path(archive: zipfile.ZipFile, sheet: str) -> str:
    entries = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    link = next(value for each in entries if each.get("name") == sheet for key, value in each.items() if "}id" in key)
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _percent_styles(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    formats = _BUILT_IN_PERCENT | {each.get("numFmtId") for each in custom if _multiplies(each.get("formatCode", ""))}
    return [str(at) for at, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if each.get("numFmtId") in formats]


def _multiplies(number_format: str) -> bool:
    """A quoted or escaped percent sign is only shown."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _percentage(cell: str) -> str:
    return f"{cell_text(float(Decimal(cell).scaleb(2)))}%" if parse_number(cell) else cell


def _reaching(cells: list[str], column: int) -> list[str]:
    cells += [""] * (column + 1 - len(cells))
    return cells
