"""Rows of text from xlsx, xls and ods files."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.tables.displayed import show_as_ods, show_as_xls, show_as_xlsx
from ncs_core.tables.files import Rows, Source, contents
from ncs_core.tables.sheet import SPARE_ROWS, cell_text, check_size
from ncs_core.text import listed

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A real workbook unpacks to some ten times its size, and the largest table to about 700 MB.
_ANY_UNPACKED, _MOST_UNPACKED, _TIGHTEST = 50 * 2**20, 2**30, 60


def _check_unpacked(data: bytes) -> None:
    limit = min(max(_ANY_UNPACKED, _TIGHTEST * len(data)), _MOST_UNPACKED)
    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limit:
        raise InputError(f"This file unpacks to over the limit of {limit // 2**20} MB.")


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith((_ZIP, _OLD_EXCEL))


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    from python_calamine import CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            _check_unpacked(data)
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except InputError, KeyboardInterrupt, SystemExit:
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
        if data.startswith(_OLD_EXCEL):
            show_as_xls(rows, data, page.name)
        elif "xl/workbook.xml" in (archive := zipfile.ZipFile(io.BytesIO(data))).namelist():
            show_as_xlsx(rows, archive, page.name)
        elif "content.xml" in archive.namelist():
            show_as_ods(rows, archive, page.name)
        return rows
