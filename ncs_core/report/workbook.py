"""An Excel workbook that sorts projects with live formulas.

Projects holds the table, Rule the thresholds and coalitions, and Working the steps from one to the other.
"""

import io
from dataclasses import replace
from typing import Any

from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.report.workbook_rule import RuleSheet, address, column_letters
from ncs_core.tables.export import (
    FAINT,
    HEADING,
    export_columns,
    holds_numbers,
    new_workbook,
    write_columns,
    write_text,
)
from ncs_core.tables.sheet import Column

SPARE_ROWS = 200
UNREADABLE = "check the scores"
_MOST_FORMULAS = 120_000
_FEWEST_SPARE_ROWS = 20
_FIRST_PROJECT = 2
_FIRST_STEP = 4
_NO_LIMIT = "1E+307"


def workbook(table: Table, model: Model) -> bytes:
    """The xlsx file. It reads back as `table`, with whatever has been typed into its spare rows."""
    columns = export_columns(table, model)
    size = len(model.criteria)
    width = 4 + size + len(model.boundaries) * (size * (2 if model.tolerated else 1) + 2)
    budget = _MOST_FORMULAS // width
    spare = max(_FEWEST_SPARE_ROWS, min(SPARE_ROWS, budget // 2))
    live = min(len(table), max(0, budget - spare))
    rows = [*range(live), *range(len(table), len(table) + spare)]
    file = io.BytesIO()
    with new_workbook(file) as book:
        projects = book.add_worksheet("Projects")
        write_columns(book, projects, [*columns[:-1], replace(columns[-1], cells=())])
        rule = RuleSheet(book, model, fixed_from=None if live == len(table) else live + _FIRST_PROJECT + 1)
        headers = [column.header for column in columns]
        positions = [headers.index(criterion.name) for criterion in model.criteria]
        verdict = _Working(book, rule, rows).write(model, positions)
        _write_verdicts(book, projects, columns, rows, verdict)
        _guide_typing(projects, columns, rule, positions, rows[-1] + _FIRST_PROJECT)
    return file.getvalue()


def _write_verdicts(book: Any, page: Any, columns: list[Column], rows: list[int], verdict: str) -> None:
    """Each formula carries its present value, for viewers that do not calculate."""
    live, fixed = (
        book.add_format({"bold": True, "bg_color": "#F3F5F8", "indent": 1}),
        book.add_format(FAINT | {"indent": 1}),
    )
    labels, position = columns[-1].cells, len(columns) - 1
    formula = f"=INDEX(Working!{verdict}:{verdict},ROW()+{_FIRST_STEP - _FIRST_PROJECT})"
    for row in sorted(set(range(len(labels))) - set(rows)):
        write_text(page, row + _FIRST_PROJECT, position, labels[row], fixed)
    for row in rows:
        page.write_formula(row + _FIRST_PROJECT, position, formula, live, labels[row] if row < len(labels) else "")
    page.set_column(position, position, max([22, *(len(label) + 3 for label in set(labels))]))


def _guide_typing(page: Any, columns: list[Column], rule: RuleSheet, positions: list[int], last: int) -> None:
    for position, levels in zip(positions, rule.levels, strict=True):
        if levels:
            page.data_validation(_FIRST_PROJECT, position, last, position, {"validate": "list", "source": f"={levels}"})
        elif holds_numbers(columns[position]):
            check = {"validate": "decimal", "criteria": ">", "value": -1e307}
            check["error_message"] = "Type a number without its unit, or leave the cell empty."
            page.data_validation(_FIRST_PROJECT, position, last, position, check)


def _position(cell: str, levels: str) -> str:
    """A word's position from 1, or an error. MATCH would take a star for a wildcard."""
    found = f'SUMPRODUCT(EXACT(LOWER({levels}),LOWER(TRIM({cell}&"")))*(ROW({levels})-ROW({levels.split(":")[0]})+1))'
    return f"IF({found}=0,NA(),{found})"


class _Working:
    """One column a step, and one row a project. Rows 3 and 4 hold each step's two limits as numbers."""

    def __init__(self, book: Any, rule: RuleSheet, rows: list[int]) -> None:
        self._page, self._rule, self._rows = book.add_worksheet("Working"), rule, rows
        self._heading = book.add_format(HEADING | {"align": "center", "valign": "top"})
        self._bold, self._centred = book.add_format({"bold": True}), book.add_format({"align": "center"})
        self._faint = book.add_format(FAINT | {"align": "center", "num_format": '[>1E+306]"";[<-1E+306]"";General'})
        self._column = 0

    def _step(self, header: str, formula: str, title: str = "") -> str:
        """Add a column whose formula has @ for the row number, and give its letters."""
        if title:
            write_text(self._page, 0, self._column, title, self._bold)
        write_text(self._page, 1, self._column, header, self._heading)
        for row in self._rows:
            text = formula.replace("@", str(row + _FIRST_STEP + 1))
            self._page.write_formula(row + _FIRST_STEP, self._column, f"={text}", self._centred, "")
        self._column += 1
        return column_letters(self._column - 1)

    def write(self, model: Model, positions: list[int]) -> str:
        """Give the letters of the column that holds the rating."""
        self._page.set_column(0, 0, 28)
        self._page.set_column(1, 16_383, 13)
        self._page.freeze_panes(_FIRST_STEP, 1)
        write_text(self._page, 2, 0, "Lowest accepted")
        write_text(self._page, 3, 0, "Highest accepted")
        # Unlike a plain reference, INDEX keeps working when rows of Projects are sorted, inserted or deleted.
        name, *cells = (
            f"INDEX(Projects!{letters}:{letters},@-{_FIRST_STEP - _FIRST_PROJECT})"
            for letters in map(column_letters, [0, *positions])
        )
        self._step("Project", f'IF({name}<>"",{name}&"",IF(COUNTA({",".join(cells)})>0,"(no name)",""))')
        scores: list[str] = []
        for criterion, cell, levels in zip(model.criteria, cells, self._rule.levels, strict=True):
            score = _position(cell, levels) if levels else f"IF(ISNUMBER({cell}),{cell},NA())"
            formula = f'IF($A@="","",IF(OR(TRIM({cell})="",TRIM({cell})="?"),"?",{score}))'
            scores.append(self._step(criterion.name, formula, "" if scores else "Scores (words count from 1)"))
        passes = [self._boundary(model, boundary, scores) for boundary in model.boundaries]
        sure, hoped = (f"1+{'+'.join(f'{pair[side]}@' for pair in passes)}" for side in (0, 1))
        low = self._step("Sure of", f'IF($A@="","",{sure})', "Category, from 1") + "@"
        high = self._step("At best", f'IF($A@="","",{hoped})') + "@"
        worst, best = (f"INDEX({self._rule.categories},{end})" for end in (low, high))
        closed = f'IF({low}=1,{best}&" or worse",{worst}&" to "&{best})'
        spread = f'IF({high}={len(model.categories)},{worst}&" or better",{closed})'
        return self._step("Rating", f'IF($A@="","",IFERROR(IF({low}={high},{worst},{spread}),"{UNREADABLE}"))')

    def _boundary(self, model: Model, boundary: int, scores: list[str]) -> tuple[str, str]:
        """The columns that say whether a project passes for sure, and whether it may."""
        label = model.categories[boundary + 1]
        reached = self._flags(model, scores, self._rule.profiles[boundary], f"Reaches the threshold for {label}")
        spared = ""
        if model.tolerated:
            spared = self._flags(model, scores, self._rule.vetoes[boundary], f"Escapes the veto for {label}")
        columns = []
        for header, test in ((f"Gets {label}", "=1"), (f"May get {label}", "<>0")):
            passes = f"({self._rule.upsets[boundary].replace('#', f'({reached}{test})')})"
            if spared:
                passes += f"*(SUMPRODUCT(1-({spared}{test}))=0)"
            columns.append(self._step(header, f'IF($A@="","",1*{passes})'))
        return columns[0], columns[1]

    def _flags(self, model: Model, scores: list[str], row: int, title: str) -> str:
        """The cells that hold 1, 0 or ? for each criterion, against the limits in `row` of Rule and the next."""
        letters = []
        for at, (criterion, score) in enumerate(zip(model.criteria, scores, strict=True)):
            for side, (unbounded, closed) in enumerate(((f"-{_NO_LIMIT}", _NO_LIMIT), (_NO_LIMIT, f"-{_NO_LIMIT}"))):
                cell, levels = address(row + side, at + 1), self._rule.levels[at]
                limit = f"IF(ISNUMBER({cell}),{cell},NA())"
                if levels:
                    limit = _position(cell, levels)
                    limit = limit if side else f"IF({limit}=1,{unbounded},{limit})"
                formula = f'=IF({cell}="",{unbounded},IF({cell}="{self._rule.never}",{closed},{limit}))'
                self._page.write_formula(2 + side, self._column, formula, self._faint, "")
            low, high = (f"{column_letters(self._column)}${number}" for number in (3, 4))
            missing = (
                f'IF(OR({low}={_NO_LIMIT},{high}=-{_NO_LIMIT}),0,IF(AND({low}=-{_NO_LIMIT},{high}={_NO_LIMIT}),1,"?"))'
            )
            formula = f'IF($A@="","",IF({score}@="?",{missing},({score}@>={low})*({score}@<={high})))'
            letters.append(self._step(criterion.name, formula, "" if at else title))
        return f"{letters[0]}@:{letters[-1]}@"
