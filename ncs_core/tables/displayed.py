"""Put back what a spreadsheet shows and calamine drops.

It gives 0.125 for 12.5%, and a blank, which would be a missing score, for an error or an uncalculated formula.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice, repeat
from xml.etree import ElementTree

from ncs_core.tables.files import Rows
from ncs_core.tables.numbers import parse_number
from ncs_core.tables.sheet import MAX_COLUMNS, UNCALCULATED, cell_text

_BUILT_IN_PERCENT = {"9", "10"}
_CELL = r'<c r="([A-Z]+)([0-9]+)"'
_ERROR = re.compile(_CELL + r'[^<>]* t="e"[^<>]*>(?:<f[^<]*(?:</f>)?)?<v>([^<]*)')
_NO_RESULT = re.compile(_CELL + r'(?![^<>]* t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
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
    if not re.search(rb'value-type="(?:percentage|error)"', xml):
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
    xml = archive.read(_sheet_path(archive, sheet)).decode(errors="replace")
    if styles := _percent_styles(archive):
        for cells, column, _ in _cells(rows, re.compile(_CELL + f' s="(?:{"|".join(styles)})"(?: t="n")?>'), xml):
            cells[column] = _percentage(cells[column])
    if ' t="e"' in xml:
        for cells, column, found in _cells(rows, _ERROR, xml):
            cells[column] = found[3]
    if "</f>" in xml:
        for cells, column, _ in _cells(rows, _NO_RESULT, xml):
            cells[column] = UNCALCULATED


def _cells(rows: Rows, pattern: re.Pattern[str], xml: str) -> Iterator[tuple[list[str], int, re.Match[str]]]:
    """The row and the column of each cell that `pattern` finds within the table's rows."""
    for found in pattern.finditer(xml):
        column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(found[1]))) - 1
        if (row := int(found[2]) - 1) < len(rows) and column < MAX_COLUMNS:
            yield _reaching(rows[row], column), column, found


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
