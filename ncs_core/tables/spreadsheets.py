"""Rows of text from xlsx, xls and ods files."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.tables.files import Rows, Source, check_bytes, contents
from ncs_core.tables.numbers import parse_number
from ncs_core.tables.sheet import MAX_COLUMNS, SPARE_ROWS, UNCALCULATED, cell_text, check_size
from ncs_core.text import listed

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BUILT_IN_PERCENT = {"9", "10"}
_CELL = r'<c r="([A-Z]+)([0-9]+)"'
_ERROR = re.compile(_CELL + r'[^<>]* t="e"[^<>]*>(?:<f[^<]*(?:</f>)?)?<v>([^<]*)')
_NO_RESULT = re.compile(_CELL + r'(?![^<>]* t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith((_ZIP, _OLD_EXCEL))


@contextmanager
def _opened(data: bytes) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            check_bytes(sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()), "unpacks to")
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust code is not an Exception.
        raise InputError(
            f"This workbook cannot be read ({error}). It may be damaged, have a password, or have a stray cell far from"
            " the table. Copy the table into a new file."
        ) from None


def sheet_names(source: Source) -> list[str]:
    """A workbook's sheets; none for text or a DataFrame."""
    data = b"" if isinstance(source, pd.DataFrame) else contents(source)
    if isinstance(data, str) or not is_workbook(data):
        return []
    with _opened(data) as book:
        return book.sheet_names


def workbook_rows(data: bytes, sheet: str | None) -> Rows:
    """The rows of `sheet`, or of the first visible sheet that is more than a cover note."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _opened(data) as book:
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"The workbook has no sheet called {sheet!r}. It has {listed(book.sheet_names)}.")
        shown = (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
        visible = [each.name for each in book.sheets_metadata if (each.visible, each.typ) == shown]
        pages = []
        for name in visible if sheet is None else [sheet]:
            pages.append(page := book.get_sheet_by_name(name, load_merged_cells=False))
            if page.height > 1 and page.width > 2:
                break
        if not pages:
            return []
        page = max(pages, key=lambda page: (page.height > 1) * page.width)
        check_size(page.total_height, page.total_width, slack=SPARE_ROWS)
        rows = [list(map(cell_text, row)) for row in page.to_python(skip_empty_area=False)]
        if data.startswith(_ZIP) and "xl/workbook.xml" in (archive := zipfile.ZipFile(io.BytesIO(data))).namelist():
            _show_as_excel(rows, archive, page.name)
        return rows


def _show_as_excel(rows: Rows, archive: zipfile.ZipFile, sheet: str) -> None:
    """calamine gives 0.125 for 12.5%, and a blank (a missing score) for an error or an uncalculated formula."""
    xml = archive.read(_sheet_path(archive, sheet)).decode(errors="replace")
    if styles := _percent_styles(archive):
        for cells, column, _ in _cells(rows, re.compile(_CELL + f' s="(?:{"|".join(styles)})"(?: t="n")?>'), xml):
            if parse_number(cells[column]):
                cells[column] = f"{cell_text(float(Decimal(cells[column]).scaleb(2)))}%"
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
            rows[row] += [""] * (column + 1 - len(rows[row]))
            yield rows[row], column, found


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
    # A quoted or escaped percent sign is only shown: it does not multiply.
    formats = _BUILT_IN_PERCENT | {
        each.get("numFmtId")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", each.get("formatCode", ""))
    }
    return [str(at) for at, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if each.get("numFmtId") in formats]
