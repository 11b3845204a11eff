"""The three-block CSV of pymcda: criteria, categories, then projects."""

from dataclasses import replace

from ncs_core.errors import InputError
from ncs_core.tables.files import Rows
from ncs_core.tables.layout import sheet_of_rows
from ncs_core.tables.scales import IGNORE, RATING_PREFIX, SCALE, ordered
from ncs_core.tables.sheet import Sheet
from ncs_core.tables.spelling import one_line
from ncs_core.tables.vocabulary import whole_number

_DIRECTIONS = {"1": "max", "-1": "min"}


def _opens(row: list[str], *headers: str) -> bool:
    return tuple(cell.strip() for cell in row if cell) == headers


def is_pymcda(rows: Rows) -> bool:
    return bool(rows) and _opens(rows[0], "criterion", "direction") and any(_opens(r, "category", "rank") for r in rows)


def _block(rows: Rows, start: int) -> tuple[dict[str, str], int]:
    """The pairs under the header at `start`, and the position of the empty row that ends them."""
    end = next((row for row in range(start, len(rows)) if not any(rows[row])), len(rows))
    return {one_line(row[0]): one_line("".join(row[1:2])) for row in rows[start + 1 : end]}, end


def pymcda_sheet(rows: Rows, separator: str) -> Sheet:
    """Only the declared criteria count: the other columns give the rating away."""
    directions, _ = _block(rows, 0)
    ranks, end = _block(rows, next(row for row, cells in enumerate(rows) if _opens(cells, "category", "rank")))
    sheet = sheet_of_rows([[]] * end + rows[end:], separator)
    headers = [column.header for column in sheet.columns[1:-1]]
    faults = [
        f"The direction of {name} is {d!r}, not 1 or -1." for name, d in directions.items() if d not in _DIRECTIONS
    ]
    faults += [f"The criterion {name} has no column." for name in directions if name not in headers]
    faults += [f"The rank of {name} is {r!r}, not a whole number." for name, r in ranks.items() if not whole_number(r)]
    if faults:
        raise InputError("This pymcda file cannot be read.", faults)
    categories = sorted(ranks, key=lambda name: whole_number(ranks[name]) or 0, reverse=True)  # rank 1 is the best
    scales = [_DIRECTIONS[directions[header]] if header in directions else IGNORE for header in headers]
    scales = [SCALE, *scales, f"{RATING_PREFIX} {ordered(categories)}"]
    return replace(sheet, columns=tuple(replace(c, scale=s) for c, s in zip(sheet.columns, scales, strict=False)))
