"""From a path or a file object to rows of text."""

import csv
import io
import re
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import MAX_PROJECTS
from ncs_core.tables.sheet import SPARE_ROWS, check_size
from ncs_core.tables.spelling import unshielded

File = str | PathLike[str] | IO[Any]
Source = File | pd.DataFrame
Rows = list[list[str]]

MAX_BYTES = 50 * 2**20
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
    check_bytes(len(data), "is")
    return data


def check_bytes(size: int, verb: str) -> None:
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


def text_rows(text: str, separator: str = "") -> tuple[Rows, str]:
    """The rows, and their separator."""
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    separator = separator or (hint[1] if hint else _separator(text))
    # Strictly: an unclosed quote would swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = []
    try:
        rows.extend(islice(reader, MAX_PROJECTS + SPARE_ROWS))
        if any(map(any, reader)):
            check_size(len(rows), 0)
    except csv.Error as error:
        raise InputError(
            f"Row {len(rows) + 1} cannot be read ({error}). A cell that opens with a quote must end with one, and any"
            " quote inside it is doubled."
        ) from None
    return ([list(map(unshielded, row)) for row in rows] if "'" in text else rows), separator


def _separator(text: str) -> str:
    if scale_row := _SCALE_ROW.search(text, 0, 100 * _SNIFFED):
        return scale_row[1]
    import clevercsv

    sample = text if len(text) <= _SNIFFED else text[:_SNIFFED].rpartition("\n")[0] or text[:_SNIFFED]
    dialect = clevercsv.Sniffer().detect(
        sample.encode(errors="replace").decode().replace("\0", ""), delimiters=list(",;\t|")
    )
    return (dialect and dialect.delimiter) or ","
