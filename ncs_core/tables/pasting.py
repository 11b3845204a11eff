"""Put a block of cells from a spreadsheet into a table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ncs_core.errors import InputError
from ncs_core.problem import Table
from ncs_core.problem.frames import member_header
from ncs_core.tables.build import build_table
from ncs_core.tables.cells import headers_of, readings_of, table_cells
from ncs_core.tables.column_edits import add_criterion
from ncs_core.tables.files import BLANKS, Rows, text_rows
from ncs_core.tables.guess import column_roles, read_columns
from ncs_core.tables.joining import joined
from ncs_core.tables.layout import sheet_of_rows
from ncs_core.tables.numbers import beyond_doubt, number_text, parse_number
from ncs_core.tables.ratings import Levels
from ncs_core.tables.read import reading_notes
from ncs_core.tables.roles import could_be_rating, has_stars
from ncs_core.tables.row_edits import empty_table, replace_cells
from ncs_core.tables.scales import IGNORE, Role, member_name
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import cleaned, is_missing
from ncs_core.tables.vocabulary import says_name, says_rating
from ncs_core.text import counted, free_name, listed


class NeedsReview(InputError):
    """The block is a whole table, but only the user can tell how to read it."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__("The pasted table raises questions.")
        self.sheet = sheet


@dataclass(frozen=True)
class Pasted:
    """`notes` say what was set aside or assumed, and `doubt` is a guess that the user should confirm."""

    table: Table
    notes: tuple[str, ...] = ()
    doubt: str = ""


def pasted(table: Table, text: str, project: str | None, header: str) -> Pasted:
    """The table with the block at the cell of `project` (None for a new one) and `header`.

    A block with a header goes by the names of its columns and projects instead. In a blank table it brings its own.
    """
    rows = _block(text, sniff=header == table.name_header)
    headed, blank = _has_header(table, rows), table == empty_table()
    if headed:
        sheet = sheet_of_rows(rows, "\t")
        return _as_a_file(sheet) if blank else Pasted(_by_name(table, sheet), sheet.notes)
    if len(rows) > 1 and [cell.strip().casefold() for cell in rows[0]] == [header.casefold()]:
        rows = rows[1:]
    columns = _columns(rows)
    while not len(table) and len(columns) > len(headers_of(table)):
        table = add_criterion(table, free_name(f"Criterion {len(table.criteria) + 1}", headers_of(table)))
    rating, doubt = (0 if header == table.rating_header else None), ""
    if header == table.name_header and len(columns) > 1:
        rating, doubt = _rating_place(table, columns, could_be_rating if blank else partial(_holds_ratings, table))
        if blank and len(columns) > 2:
            return replace(_as_a_file(_with_header(rows, rating)), doubt=doubt)
    start = table.row(project) if project else len(table)
    return Pasted(_filled(table, _placed(table, columns, header, rating), range(start, start + len(rows))), (), doubt)


def _as_a_file(sheet: Sheet) -> Pasted:
    readings = read_columns(sheet)
    if any(each.question for each in readings):
        raise NeedsReview(sheet)
    return Pasted(build_table(sheet, readings), tuple(reading_notes(sheet, readings)))


def _block(text: str, *, sniff: bool) -> Rows:
    """Cells are parted by tabs. Whole rows of CSV are taken too, but a list of names or of decimals is one column."""
    rows, _ = text_rows(text, "\t")
    if sniff and "\t" not in text:
        split, separator = text_rows(text)
        rows = split if separator != BLANKS and min(len(row) for row in split if row) > 2 else rows
    while rows and not any(rows[-1]):
        rows.pop()
    if not rows:
        raise InputError("There is nothing to paste.")
    width = max(at for row in rows for at, cell in enumerate(row, 1) if cell)
    return [[*row, *[""] * width][:width] for row in rows]


def _columns(rows: Rows) -> list[Column]:
    return [Column("", cleaned(cells)) for cells in zip(*rows, strict=True)]


def _has_header(table: Table, rows: Rows) -> bool:
    """Whether it opens with the table's own headers, or with words above all its numbers."""
    known, first = {header.casefold() for header in headers_of(table)}, cleaned(rows[0])
    if len(rows) < 2 or len(first) < 2:
        return False
    above = [cell for cell, column in zip(first, _columns(rows[1:]), strict=True) if column.is_numeric]
    worded = [cell for cell in above if not is_missing(cell) and not parse_number(cell)]
    return sum(cell.casefold() in known for cell in first) > 1 or 2 * len(worded) > len(above) > 1


def _with_header(rows: Rows, rating: int | None) -> Sheet:
    if rating is None:
        return _with_header([[*row, ""] for row in rows], len(rows[0]))
    names = [f"Criterion {number}" for number in range(1, len(rows[0]) - 1)]
    return sheet_of_rows([["Project", *names[: rating - 1], "Rating", *names[rating - 1 :]], *rows], "\t")


def _holds_ratings(table: Table, column: Column) -> bool:
    """A slip among words is a bad cell. Among numbers, it shows that they are scores."""
    misfits = sum(not Levels(table.categories).rating(word.removeprefix("≠ ")) for word in column.words)
    return not misfits if column.is_numeric else 2 * misfits <= len(column.words)


def _rating_place(table: Table, columns: list[Column], fits: Callable[[Column], bool]) -> tuple[int | None, str]:
    """Where whole rows have their rating: second, as on screen, or last, as in most files. And any doubt about it."""
    last, spare = len(columns) - 1, len(columns) - 1 - len(table.criteria)
    places = [at for at in dict.fromkeys((1, last)) if fits(columns[at])]
    if worded := [at for at in places if not columns[at].is_numeric]:
        return min(worded, key=lambda at: (not has_stars(columns[at]), not columns[at].words)), ""
    advice = "If that is wrong, paste the block with its header row, or with the ratings in stars."
    if spare == 0 and places:
        return None, f"The block would be read as names and scores, with no ratings. {advice}"
    if len(places) > 1:
        at = 1 if spare < 0 or len(columns[1].words) < len(columns[last].words) else last
        return at, f"The block's {'second' if at == 1 else 'last'} column would be read as the rating. {advice}"
    return next((at for at in places if spare > 0 or at == 1), None), ""


def _placed(table: Table, columns: list[Column], start: str, rating: int | None) -> dict[str, Column]:
    """By header, from the cell's column on. The rule's own rating, copied from the screen, is left out."""
    criteria, placed = {each.name: each for each in table.criteria}, {}
    others = [each.header for each in readings_of(table, details=True) if each.role not in (Role.NAME, Role.RATING)]
    rest = [column for at, column in enumerate(columns) if at != rating]
    if start == table.name_header:
        placed[start] = rest.pop(0)
    if rating is not None:
        placed[table.rating_header] = columns[rating]
        if rating < 2 and len(rest) > len(criteria) and not rest[0].is_numeric and _holds_ratings(table, rest[0]):
            rest.pop(0)
    others = others[others.index(start) :] if start in others else others
    for column in rest:
        # In a file, a column of text may stand anywhere among the scores.
        scored = criteria.get(others[0]) if others else None
        words = column.words and not column.is_numeric and len(columns) > 1
        misfit = scored and words and all(Levels(scored.levels).find(word) is None for word in column.words)
        target = next((each for each in others if not misfit or each in table.extras), next(iter(others), None))
        if target is None or (target not in headers_of(table) and start in headers_of(table)):
            raise InputError(
                f"The block has {counted(len(columns), 'column')}, which is more than the table has from here on."
                " Paste it with its header row to add columns."
            )
        others.remove(target)
        placed[target] = column
    return placed


def _by_name(table: Table, sheet: Sheet) -> Table:
    """Known projects are updated and the others added. So are columns."""
    if any(each.role is Role.REVIEWER and each.header not in table.extras for each in column_roles(sheet).values()):
        return joined(table, sheet)
    known, placed = {header.casefold(): header for header in headers_of(table)}, {}
    own = {each.role: each.header for each in readings_of(table, details=True)}
    for column, reading in zip(sheet.columns, read_columns(sheet), strict=True):
        header = known.get(column.header.casefold())
        if header is None and says_name(column.header):
            header = table.name_header
        elif header is None and reading.role is Role.MEMBER:
            name = member_name(column.header)
            table, header = table.with_votes({name: {}}), member_header(table.member(name) or name)
        elif header is None and (says_rating(column.header) or reading.role not in (Role.CRITERION, Role.EXTRA)):
            header = own.get(reading.role)
        if header is None or header in placed:
            header = free_name(column.header, headers_of(table))
            table = add_criterion(table, header, (reading.role is Role.CRITERION and reading.scale) or IGNORE)
        placed[header] = column
    if table.name_header not in placed:
        raise InputError(f"A block with a header needs the column {table.name_header}. It has {listed(placed)}.")
    rows, end = [], len(table)
    for name in placed[table.name_header].cells:
        rows.append(table.row(name) if name in table else end)
        end += name not in table
    return _filled(table, placed, rows)


def _filled(table: Table, placed: dict[str, Column], rows: range | list[int]) -> Table:
    frame = table_cells(table, details=True).reindex(range(max(len(table), max(rows, default=0) + 1)), fill_value="")
    marks = {mark for header, each in placed.items() if header != table.name_header for mark in each.numbers.marks}
    for header, column in placed.items():
        settled = column.is_numeric and header != table.name_header and len(marks) == 1
        frame.loc[list(rows), header] = _with_points(column, *marks) if settled else list(column.cells)
    return replace_cells(table, frame)


def _with_points(column: Column, mark: str) -> list[str]:
    """The editor reads 1.234 as a decimal, so such cells are spelled out while the block's own mark is known."""
    cells = list(column.cells)
    for row, number in column.numbers.unusual.items():
        if number.doubt:
            value = number.value if number.doubt == mark else round(number.value * 1000)
            cells[row] = f"{beyond_doubt(number_text(value))} {number.unit}".strip()
    return cells
