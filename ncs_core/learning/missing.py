"""Keep missing scores from serving as wild cards, which would fit any ratings at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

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


def without_criteria(table: Table, names: Sequence[str]) -> Table:
    kept = [i for i, each in enumerate(table.criteria) if each.name not in names]
    return (
        replace(table, criteria=tuple(table.criteria[i] for i in kept), scores=table.scores[:, kept])
        if names
        else table
    )


def fitted_to(model: Model, table: Table) -> Model | None:
    """The same rule over a table with more or fewer criteria. None if it uses one that the table lacks."""
    if model.criteria == table.criteria:
        return model
    places = {i: table.criteria.index(each) for i, each in enumerate(model.criteria) if each in table.criteria}
    return over_criteria(model, table.criteria, places)


def unused_blanks(table: Table, constraints: Sequence[Constraint], model: Model | None) -> list[str]:
    """The mostly blank criteria that play no part in `model`."""
    names = mostly_blank(table, constraints)
    return [name for name in names if model is None or fitted_to(model, without_criteria(table, [name]))]
