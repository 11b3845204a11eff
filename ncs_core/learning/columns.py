"""The criteria that learning sees, and their order. A mostly blank one would be a wild card that fits any ratings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pandas.util import hash_array

from ncs_core.constraints import Constraint, named_columns
from ncs_core.model import Model
from ncs_core.model.edits import over_criteria
from ncs_core.problem import Table


def mostly_blank(table: Table, constraints: Sequence[Constraint] = ()) -> list[str]:
    """The criteria that most rated projects lack, but for those that a constraint names. Never all of them."""
    missing = np.isnan(table.scores)
    if not missing.any():
        return []
    blank = (2 * missing[table.rated].sum(axis=0) > table.rated.sum()) | missing.all(axis=0)
    named = {name for each in constraints for name in named_columns(each)}
    names = [each.name for each, lacking in zip(table.criteria, blank, strict=True) if lacking]
    return [] if blank.all() else [name for name in names if name not in named]


def as_learned(table: Table, left_out: Sequence[str], *, ordered: bool = True) -> Table:
    """Without the criteria `left_out`. `ordered` sorts the rest by contents, so that their order decides nothing."""
    kept = [i for i, each in enumerate(table.criteria) if each.name not in left_out]
    if ordered:
        ratings = (2 * table.lowest + 3).astype(np.uint64)
        prints = [
            int((hash_array(column + 0.0) * ratings).sum()) for column in np.nan_to_num(table.scores.T, nan=np.inf)
        ]
        kept.sort(key=lambda i: (prints[i], table.criteria[i].name))
    if kept == list(range(len(table.criteria))):
        return table
    return replace(table, criteria=tuple(table.criteria[i] for i in kept), scores=table.scores[:, kept])


def fitted_to(model: Model, table: Table) -> Model | None:
    """The same rule over a table with more or fewer criteria. None if it uses one that the table lacks."""
    if model.criteria == table.criteria:
        return model
    places = {i: table.criteria.index(each) for i, each in enumerate(model.criteria) if each in table.criteria}
    return over_criteria(model, table.criteria, places)


def unused_blanks(table: Table, constraints: Sequence[Constraint], model: Model | None) -> list[str]:
    """The mostly blank criteria that play no part in `model`."""
    names = mostly_blank(table, constraints)
    return [name for name in names if model is None or fitted_to(model, as_learned(table, [name], ordered=False))]
