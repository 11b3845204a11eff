"""Columns that were worked out from the others. As criteria, they would make the rule compensatory."""

from collections.abc import Mapping

import numpy as np

from ncs_core.tables.sheet import Column
from ncs_core.tables.vocabulary import says_rank, says_rating, says_sum

_SAMPLE = 500
_FEWEST_ROWS = 5


def derived_columns(columns: Mapping[int, Column]) -> dict[int, str]:
    """By position, each undeclared column that is derived, with the reason."""
    if all(column.scale for column in columns.values()):
        return {}
    numeric = {at: each for at, each in columns.items() if each.is_numeric and not says_rating(each.header)}
    found = {at: "a ranking, not a score" for at, each in numeric.items() if not each.scale and _is_ranking(each)}
    for at, column in numeric.items():
        earlier = [each for other, each in numeric.items() if other < at and other not in found]
        later = [each for other, each in numeric.items() if other > at and other not in found]
        if at not in found and not column.scale and _sums_up(column, earlier if len(earlier) > 1 else later):
            found[at] = "a total of other columns"
    return found


def _is_ranking(column: Column) -> bool:
    ranks = column.numbers.known
    in_range = ranks.min() >= 1 and ranks.max() <= len(column.cells)
    return says_rank(column.header) and bool(in_range) and 2 * len(np.unique(ranks)) > len(ranks)


def _sums_up(column: Column, others: list[Column]) -> bool:
    """The sum or the mean of the columns before it; or, if its header says so, close to a weighted one."""
    if len(others) < 2:
        return False
    values = np.column_stack([each.numbers.values[:_SAMPLE] for each in (column, *others)])
    values = values[~np.isnan(values).any(axis=1)]
    stated, parts, headed = values[:, 0], values[:, 1:], says_sum(column.header)
    if len(np.unique(stated)) < (2 if headed else _FEWEST_ROWS):
        return False
    sums = parts[:, ::-1].cumsum(axis=1)[:, 1:]
    figures = np.column_stack([sums, sums / np.arange(2, parts.shape[1] + 1)])
    exact = np.isclose(figures, stated[:, None], rtol=1e-9, atol=0.051 if headed else 0).all(axis=0)
    if exact.any() or not headed or len(stated) <= parts.shape[1] + 1:
        # Columns that repeat one another add up to a mean of nothing new.
        return bool(exact.any()) and (headed or not (parts == stated[:, None]).all(axis=0).any())
    terms = np.column_stack([parts, np.ones(len(parts))])
    residue = stated - terms @ np.linalg.lstsq(terms, stated)[0]
    return bool(residue.std() < 0.15 * stated.std())
