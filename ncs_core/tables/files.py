"""From a path or a file object to rows of text."""

import csv
import io
import re
from itertools import islice
from os import PathLike
from pathlib import Path
from statistics import median_low
from typing import IO, Any

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import MAX_PROJECTS
from ncs_core.tables.sheet import SPARE_ROWS, check_size
from ncs_core.tables.spelling import unshielded

File = str | PathLike[str] | IO[Any]
Source = File | pd.DataFrame
Rows = list[list[str]]

# The largest table takes about 250 MB as CSV.
MAX_BYTES = 300 * 2**20
BLANKS = " "
_SNIFFED = 4000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])')
_GAP = re.compile("  +")
# A comma between digits may be a decimal mark.
_PUNCTUATED = re.compile(r"[;\t|]|(?<![0-9]),|,(?![0-9])")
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
    if len(data) > MAX_BYTES:
        raise InputError(f"This file is over the limit of {MAX_BYTES // 2**20} MB.")
    return data


def _encoding_of(data: bytes) -> str:
    import chardet

    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    return chardet.detect(data, include_encodings=encodings, max_bytes=MAX_BYTES)["encoding"] or "utf-8"


def is_unicode(data: bytes | str) -> bool:
    """Otherwise the bytes do not say which letters they stand for."""
    return isinstance(data, str) or data.isascii() or _encoding_of(data).lower().startswith("utf")


def decoded(data: bytes | str, encoding: str | None = None) -> str:
    try:
        return (data if isinstance(data, str) else data.decode(encoding or _encoding_of(data))).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"This file is not text in {encoding or 'a known encoding'}. Name its encoding, or save it in UTF-8."
        ) from None
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Use a name such as utf-8 or cp1250.") from None


def text_rows(text: str, separator: str = "") -> tuple[Rows, str]:
    """The rows, and their separator."""
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    separator = separator or (hint[1] if hint else _separator(text))
    if separator == BLANKS:
        text = re.sub(r"(?m)^ +| +(?=\r?$)", "", text)
        if _is_aligned(text):
            return text_rows(_GAP.sub("\t", text), "\t")[0], BLANKS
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
    sample = text if len(text) <= _SNIFFED else text[:_SNIFFED].rpartition("\n")[0] or text[:_SNIFFED]
    lines = [line for line in sample.splitlines() if line.strip()]
    if len(lines) > 1 and 2 * sum(" " in line.strip() and not _PUNCTUATED.search(line) for line in lines) > len(lines):
        # Lines of "Night buses,400,6" look the same, but for their header.
        commas = median_low(line.count(",") for line in lines)
        if not any(line.count(",") >= commas > 0 and _PUNCTUATED.search(line) for line in lines[:5]):
            return BLANKS
    import clevercsv

    dialect = clevercsv.Sniffer().detect(
        sample.encode(errors="replace").decode().replace("\0", ""), delimiters=list(",;\t|")
    )
    return (dialect and dialect.delimiter) or ","


def _is_aligned(text: str) -> bool:
    """Whether every line has wide gaps between its cells, so that a single blank lies within one."""
    lines = [line for line in text[:_SNIFFED].splitlines() if re.search("[0-9]", line)][:-1]
    return bool(lines) and 2 * sum(len(_GAP.findall(line)) > 1 for line in lines) > len(lines)
