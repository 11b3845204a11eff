"""The Rule sheet of the workbook: every threshold, veto level and coalition in a cell that can be changed."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

from ncs_core.model import Model
from ncs_core.model.sorter import Profile
from ncs_core.problem import NEVER, Criterion, Direction, Span
from ncs_core.tables.export import HEADING, PERCENT, StoredNumber, in_percent, write_text
from ncs_core.text import free_name
from ncs_core.upsets import Ceilings, Roots, Upset, Votes

_SPARE_COALITIONS = 3


def column_letters(column: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return xl_col_to_name(column)


def address(row: int, column: int, last_row: int | None = None, last_column: int | None = None) -> str:
    """A cell or a block of the Rule sheet, counted from 0."""
    first = f"Rule!${column_letters(column)}${row + 1}"
    return first if last_row is None else f"{first}:${column_letters(last_column or column)}${last_row + 1}"


class RuleSheet:
    """Writes the sheet, and keeps what formulas need to refer to it.

    profiles, vetoes: for each boundary, the row of the lower limits. The upper ones are in the next row.
    upsets: for each boundary, a test in which # stands for the criteria reached, as a row of truth values.
    levels, categories: the ranges that list them, worst first.
    """

    def __init__(self, book: Any, model: Model, fixed_from: int | None) -> None:
        self._page, self._criteria, self._row = book.add_worksheet("Rule"), model.criteria, 0
        self._title = book.add_format({"bold": True, "font_size": 13})
        self._heading = book.add_format(HEADING | {"align": "center"})
        yellow = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#D9D9D9", "align": "center"}
        self._input, self._percent_input = book.add_format(yellow), book.add_format(yellow | PERCENT)
        self._centred = book.add_format({"align": "center"})
        self._page.hide_gridlines(2)
        self._page.set_column(0, 0, 30)
        self._page.set_column(1, len(model.criteria) + 1, 16)
        self.never = free_name("(never)", [level.casefold() for each in model.criteria for level in each.levels])
        self.profiles: list[int] = []
        self.vetoes: list[int] = []
        self.upsets: list[str] = []

        long = f"The table is long: from row {fixed_from}, grey ratings are values that do not follow the rule's cells."
        self._paragraph(
            "How to use this workbook",
            "Type new projects at the end of Projects, with no unit but %. An empty score gives a range of ratings.",
            "The yellow cells are the rule: change one and the ratings follow. Keep higher categories harder to get.",
            f"A score must lie between both limits, ends included. Empty means no limit; {self.never} accepts nothing.",
            *([] if fixed_from is None else [long]),
        )
        shared = len(set(model.upsets)) == 1
        for boundary in reversed(model.boundaries):
            label = model.categories[boundary + 1]
            self.profiles.insert(
                0, self._limits(f"Thresholds for {label}", model.profiles[boundary], "At least", "At most")
            )
            if model.tolerated:
                limits = model.tolerated[boundary]
                self.vetoes.insert(0, self._limits(f"Vetoes for {label}", limits, "Vetoed below", "Vetoed above"))
            if not shared:
                self.upsets.insert(0, self._upset(label, model.upsets[boundary]))
        if shared:
            self.upsets = [self._upset("a category", model.upsets[0])] * len(model.upsets)
        self._paragraph("The rule in words, as it was exported", *model.describe().splitlines())
        self.categories, *self.levels = self._lists([model.categories, *(each.levels for each in model.criteria)])

    def _paragraph(self, title: str, *lines: str) -> None:
        write_text(self._page, self._row, 0, title, self._title)
        for offset, line in enumerate(lines, start=1):
            write_text(self._page, self._row + offset, 0, line)
        self._row += len(lines) + 2

    def _header(self, title: str, corner: str = "", *more: str) -> None:
        write_text(self._page, self._row, 0, title, self._title)
        names = [f"{each.name} ({each.unit})" if each.unit else each.name for each in self._criteria]
        for column, text in enumerate([corner, *names, *more]):
            write_text(self._page, self._row + 1, column, text, self._heading)
        self._row += 2

    def _line(self, label: str, values: Sequence[float | str], *, scores: bool = False) -> int:
        write_text(self._page, self._row, 0, label)
        for at, value in enumerate(values):
            percent = scores and not (each := self._criteria[at]).levels and in_percent(each.name, each.unit)
            style = self._percent_input if percent else self._input
            if isinstance(value, str):
                write_text(self._page, self._row, at + 1, value, style)
            else:
                self._page.write_number(self._row, at + 1, StoredNumber(value, percent), style)
        self._row += 1
        return self._row - 1

    def _limit(self, criterion: Criterion, span: Span, side: int) -> float | str:
        if span == NEVER:
            return self.never if side == (criterion.direction is Direction.MIN) else ""
        if not isfinite(span[side]):
            return ""
        return criterion.show(span[side]) if criterion.levels else span[side]

    def _limits(self, title: str, profile: Profile, *labels: str) -> int:
        self._header(title)
        first = self._row
        for side, label in enumerate(labels):
            limits = [self._limit(*pair, side) for pair in zip(self._criteria, profile, strict=True)]
            self._line(label, limits, scores=True)
        self._row += 1
        return first

    def _coalitions(self, noun: str, terms: Sequence[tuple[int, int]]) -> tuple[str, str]:
        """The block that marks each coalition's members with 1, and the column of their numbers."""
        first, size = self._row, len(self._criteria)
        for number, (mask, count) in enumerate([*terms, *[(0, 0)] * _SPARE_COALITIONS], start=1):
            self._line(f"{noun} {number}", [each or "" for each in (*(mask >> i & 1 for i in range(size)), count)])
        return address(first, 1, self._row - 1, size), address(first, size + 1, self._row - 1)

    def _upset(self, label: str, upset: Upset) -> str:
        ones = f"{{{';'.join('1' * upset.size)}}}"
        if isinstance(upset, Votes):
            self._header(f"Points for {label}: each threshold reached brings its points", "", "Points together")
            row = self._line("Points", upset.weights)
            block, votes = self._coalitions("Interaction", upset.interactions)
            needed = address(self._line("Points needed", [upset.needed]), 1)
            alone = f"SUMPRODUCT({address(row, 1, row, upset.size)}*#)"
            test = f"{alone}+SUMPRODUCT({votes}*(MMULT({block}*(1-#),{ones})=0))>={needed}"
        elif isinstance(upset, Roots):
            self._header(f"Enough for {label}: reaching every threshold marked 1 in a row", "", "In use (1)")
            block, used = self._coalitions("Sufficient coalition", [(root, 1) for root in upset.roots])
            test = f"SUMPRODUCT({used}*(MMULT({block}*(1-#),{ones})=0))>0"
        else:
            assert isinstance(upset, Ceilings)
            self._header(f"Not enough for {label}: reaching only thresholds marked 1 in a row", "", "In use (1)")
            block, used = self._coalitions("Insufficient coalition", [(top, 1) for top in upset.ceilings])
            test = f"SUMPRODUCT({used}*(MMULT((1-{block})*#,{ones})=0))=0"
        self._row += 1
        return test

    def _lists(self, lists: Sequence[Sequence[str]]) -> list[str]:
        self._header("Categories and scales in words, worst first", "Categories")
        for column, words in enumerate(lists):
            for offset, word in enumerate(words):
                write_text(self._page, self._row + offset, column, word, self._centred)
        return [address(self._row, at, self._row + len(words) - 1) if words else "" for at, words in enumerate(lists)]
