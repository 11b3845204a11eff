"""The rows among the projects that are not projects: units, weights, headings, totals and footnotes."""

import re
from collections.abc import Callable

import numpy as np

from ncs_core.tables.numbers import parse_number
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import is_missing, plain_words
from ncs_core.tables.vocabulary import says_reviewer, star_count

_EDGE = 6
_RULE = re.compile(r"|:?-{2,}:?|`{3}\w*")
_WEIGHTS = re.compile(
    r"(?:(?:criteri(?:on|a)|relative) )?(?:weights?|weightings?|importance|coefficients?|poids|ponderation"
    r"|gewicht(?:ung)?|thresholds?|pass marks?|max(?:imum)? (?:scores?|points|marks?)|out of)(?: in)?"
    r"|(?:available |remaining )?budget(?: available| remaining| left| cap)?|st(?:andar)?d? ?dev(?:iation)?"
)
_SUM = re.compile(r"\b(?:(?:sub|sous)?[ -]?tot(?:als?|aux|ale)|sum|somme|summe|gesamt\w*)\b", re.IGNORECASE)
_FIGURES: dict[str, Callable[[np.ndarray], float]] = {
    "average|avg|mean|moyenne|mittelwert": np.mean,
    "median|mediane": np.median,
    "min|minimum|lowest": np.min,
    "max|maximum|highest": np.max,
    "count": len,
}
_SUMMARY = re.compile(rf"{_SUM.pattern}|\b(?:{'|'.join(_FIGURES)})\b", re.IGNORECASE)


def without_clutter(sheet: Sheet) -> Sheet:
    """A table whose scale row speaks of every column, as an export's does, loses only its totals and weights."""
    if not len(sheet) or all(column.scale for column in sheet.columns):
        return without_figures(sheet)
    sheet = sheet.without_rows(_rules(sheet))
    sheet = sheet.set_aside(_footnotes(sheet), "footnotes")
    for find, what in ((_repeated_headers, "repeated headers"), (_units, "units")):
        sheet = sheet.set_aside(find(sheet), what)
    # Headings are found first, while the gaps between rows are still the file's own.
    headings = {sheet.rows[row] for row in _headings(sheet)}
    sheet = without_figures(sheet)
    return sheet.set_aside([row for row, number in enumerate(sheet.rows) if number in headings], "headings")


def names_figure(cell: str) -> bool:
    """'Mean' and 'Total' do."""
    return bool(_SUMMARY.fullmatch(cell))


def without_figures(sheet: Sheet) -> Sheet:
    """Without the rows of weights and totals."""
    sheet = sheet.set_aside(_weights(sheet), "weights or other figures")
    return sheet.set_aside(_totals(sheet), "totals")


def _repeated_headers(sheet: Sheet) -> set[int]:
    first = sheet.columns[0]
    rows = (row for row, cell in enumerate(first.cells) if cell == first.header)
    return {row for row in rows if all(column.cells[row] == column.header for column in sheet.columns)}


def _lone_rows(sheet: Sheet) -> np.ndarray:
    """For each row, whether it has one cell only, in the place of a name."""
    if any(all(column.cells) for column in sheet.columns[2:]):
        return np.zeros(len(sheet), dtype=bool)
    filled = np.array([list(map(bool, column.cells)) for column in sheet.columns], dtype=bool)
    lone = (filled.sum(axis=0) == 1) & filled[:2].any(axis=0)
    if len(sheet.columns) > 1 and sheet.columns[1].is_numeric:
        lone &= filled[0]
    return lone


def _after_gap(sheet: Sheet, row: int) -> bool:
    return row > 0 and sheet.rows[row] > sheet.rows[row - 1] + 1


def _footnotes(sheet: Sheet) -> set[int]:
    """Lone cells at the end, below an empty row."""
    start, row, lone = len(sheet), len(sheet), _lone_rows(sheet)
    while row > 1 and lone[row - 1]:
        row -= 1
        if _after_gap(sheet, row):
            start = row
    return set(range(start, len(sheet)))


def _headings(sheet: Sheet) -> set[int]:
    """Lone cells above projects, in a table that opens with one. Elsewhere, one may be a project with no scores yet."""
    lone = _lone_rows(sheet)
    above_projects = np.flatnonzero(lone[: np.flatnonzero(~lone).max(initial=0)]).tolist()
    opens = bool(above_projects) and above_projects[0] <= len(_weights(sheet) & {0, 1})
    return {row for row in above_projects if opens or _after_gap(sheet, row) or sheet.cells(row)[0].endswith(":")}


def _rules(sheet: Sheet) -> set[int]:
    """The dashes and the fence of a table pasted from Markdown."""
    return {row for row in (0, len(sheet) - 1) if all(map(_RULE.fullmatch, sheet.cells(row)))}


def _units(sheet: Sheet) -> set[int]:
    """Rows at the top with no name, and nothing but words above numbers."""

    def is_unit(column: Column, row: int) -> bool:
        cell = column.cells[row]
        return is_missing(cell) or (column.is_numeric and not parse_number(cell) and not re.match("[0-9*★]", cell))

    name, *others = sheet.columns
    return {
        row
        for row in range(min(3, len(sheet) - 1))
        if (name.cells[row].casefold() in ("unit", "units", "unité") or (not row and is_missing(name.cells[row])))
        and all(is_unit(column, row) for column in others)
    }


def _weights(sheet: Sheet) -> set[int]:
    """Numbers about the criteria, above or below the projects."""
    edges = {*range(min(_EDGE, len(sheet))), *range(max(0, len(sheet) - _EDGE), len(sheet))}
    found = set()
    for row in edges:
        label, *cells = [cell for cell in sheet.cells(row) if not is_missing(cell)] or [""]
        if cells and _WEIGHTS.fullmatch(" ".join(plain_words(label))) and all(map(parse_number, cells)):
            found.add(row)
    return found


def _totals(sheet: Sheet) -> set[int]:
    """A project may well be called Total, so the row's numbers have their say too."""
    labels = [column.cells for column in sheet.columns[:2] if not (column.is_numeric or says_reviewer(column.header))]
    rows = {row for cells in labels if _SUMMARY.search("\n".join(cells)) for row in _matching(cells)}
    if labels and len(sheet) > 3 and not all(sheet.cells(-1)):  # under any label, or none
        rows.add(len(sheet) - 1)
    projects, starts = np.ones(len(sheet), dtype=bool), np.flatnonzero(_lone_rows(sheet)).tolist() if rows else []
    for row in sorted(rows)[:1000]:
        above = np.flatnonzero(projects[:row]) if row else np.arange(1, len(sheet))
        section = above[above > max((start for start in starts if start < row), default=-1)]
        label = " ".join(cells[row] for cells in labels).strip()
        section = section if _SUMMARY.search(label) else above
        if len(above) > 1 and any(_sums_up(sheet, row, label, each) for each in (above, section)):
            projects[row] = False
            starts.append(row)
    return set(np.flatnonzero(~projects).tolist())


def _matching(cells: tuple[str, ...]) -> list[int]:
    return [row for row, cell in enumerate(cells) if _SUMMARY.search(cell)]


def _sums_up(sheet: Sheet, row: int, label: str, projects: np.ndarray) -> bool:
    """Whether most numbers in `row` are the figure that its label names. A sum may be a little out of date."""
    if any(map(star_count, sheet.cells(row)[1:])):
        return False
    summed = bool(_SUM.search(label))
    named = [figure for words, figure in _FIGURES.items() if re.search(rf"\b(?:{words})\b", label, re.IGNORECASE)]
    matches = []
    for column in sheet.columns[1:]:
        values, stated = column.numbers.values[projects], column.numbers.values[row]
        if len(known := values[~np.isnan(values)]) > 1 and not np.isnan(stated):
            rounding = 0.5 * 0.1 ** len(re.sub(r"^[^.,]*$|.*[.,]|[^0-9]", "", column.cells[row]))
            figures = [figure(known) for figure in named or ([np.sum, np.mean] if summed else [np.sum])]
            stale = summed and len(known) > 2 and stated > known.max() and np.isclose(stated, known.sum(), rtol=0.25)
            matches.append(stale or np.isclose(figures, stated, rtol=1e-9, atol=rounding).any())
    # One small number may equal its column's sum by chance.
    telling = summed or named or len(matches) > 1 or re.search(r"^$|^all\b", label, re.IGNORECASE)
    return bool(telling and (2 * sum(matches) > len(matches) if summed or named else matches and all(matches)))
