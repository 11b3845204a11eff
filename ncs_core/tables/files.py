"""From a path or a file object to rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import MAX_PROJECTS
from ncs_core.tables.sheet import cell_text, check_size
from ncs_core.tables.spelling import unshielded
from ncs_core.text import listed

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

File = str | PathLike[str] | IO[Any]
Source = File | pd.DataFrame
Rows = list[list[str]]

MAX_BYTES = 50 * 2**20
SPARE_ROWS = 1000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SNIFFED = 4000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])')
_SCALE_ROW = re.compile(r'[\r\n]"?scale"? *([,;\t|])')


def contents(source: File) -> bytes | str:
    """All of a file, within the size limit. A file object is left where it was, so it can be read again."""
    try:
        if isinstance(source, str | PathLike):
            with Path(source).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        elif source.seekable():
            position = source.tell()
            source.seek(0)
            data = source.read(MAX_BYTES + 1)
            source.seek(position)
        else:
            data = source.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        name = source if isinstance(source, str | PathLike) else "the file"
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from None
    _check_bytes(len(data), "is")
    return data


def _check_bytes(size: int, verb: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"This file {verb} over the limit of {MAX_BYTES // 2**20} MB.")


def decoded(data: bytes | str) -> str:
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    import chardet

    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    encoding = chardet.detect(data, include_encodings=encodings, max_bytes=MAX_BYTES)["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeError:
        raise InputError("This file is not text in a known encoding. Save it as CSV in UTF-8, or as xlsx.") from None


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith((_ZIP, _OLD_EXCEL))


def text_rows(text: str, separator: str = "") -> tuple[Rows, str]:
    """The rows, and their separator."""
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    separator = separator or (hint[1] if hint else _separator(text))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = list(islice(reader, MAX_PROJECTS + SPARE_ROWS))
        check_size(len(rows) + any(any(row) for row in reader), 0, slack=SPARE_ROWS)
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read ({error}). Look for an unclosed quote.") from None
    return ([list(map(unshielded, row)) for row in rows] if "'" in text else rows), separator


def _separator(text: str) -> str:
    if scale_row := _SCALE_ROW.search(text, 0, 100 * _SNIFFED):
        return scale_row[1]
    import clevercsv

    sample = text if len(text) <= _SNIFFED else text[:_SNIFFED].rpartition("\n")[0] or text[:_SNIFFED]
    dialect = clevercsv.Sniffer().detect(sample.encode(errors="replace").decode(), delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or ","


@contextmanager
def _workbook(data: bytes) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_bytes(sum(entry.file_size for entry in archive.infolist()), "unpacks to")
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust code is not an Exception.
        raise InputError(f"This file is damaged, has a password, or is not a workbook ({error}).") from None


def sheet_names(source: Source) -> list[str]:
    """A workbook's sheets; none for text or a DataFrame."""
    if isinstance(source, pd.DataFrame) or not is_workbook(data := contents(source)):
        return []
    assert isinstance(data, bytes)
    with _workbook(data) as book:
        return book.sheet_names


def workbook_rows(data: bytes, sheet: str | None) -> Rows:
    """The rows of `sheet`, or of the first visible sheet that is more than a cover note."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _workbook(data) as book:
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"The workbook has no sheet called {sheet!r}. It has {listed(book.sheet_names)}.")
        visible = [
            each.name
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        ]
        pages = [book.get_sheet_by_name(name) for name in (visible if sheet is None else [sheet])]
        if not pages:
            return []
        page = max(pages, key=lambda page: (page.height > 1) * min(page.width, 3))
        check_size(page.total_height, page.total_width, slack=SPARE_ROWS)
        return [list(map(cell_text, row)) for row in page.to_python(skip_empty_area=False)]
