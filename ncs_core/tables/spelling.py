"""Text as a table holds it."""

import re
import unicodedata
from collections.abc import Sequence

# Control characters, lone surrogates, soft hyphens, zero-width spaces, direction marks and byte-order marks.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ud800-\udfff\ufeff\ufffe\uffff]")
_FORMULA = re.compile(r"'*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[+-][0-9.]+(e[+-]?[0-9]+)?")
MISSING = {"", "?", "-", "–", "—", "na", "n/a", "n.a.", "#n/a", "nan", "null", "tbd", "unknown"}


def cleaned(cells: Sequence[str]) -> tuple[str, ...]:
    """Without padding or invisible characters, and with each accented letter spelled one way."""
    text = "".join(cells)
    if not (text.isprintable() and unicodedata.is_normalized("NFC", text)):
        cells = [unicodedata.normalize("NFC", _INVISIBLE.sub("", cell.replace("\xa0", " "))) for cell in cells]
    return tuple(map(str.strip, cells))


def one_line(text: str) -> str:
    """A header or a label: clean, and with single spaces."""
    return " ".join(cleaned([text])[0].split())


def plain_words(text: str) -> list[str]:
    """The words in lower case and without accents, to look up in a vocabulary."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+|#", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def shielded(cell: str) -> str:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else cell


def unshielded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
