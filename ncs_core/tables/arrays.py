"""Criteria and categories for scores and labels that come apart, as scikit-learn gives them. Nobody can be asked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model.scores import aligned_scores
from ncs_core.problem import Criterion, Direction
from ncs_core.problem.frames import GROUP_SUFFIX, SCALES
from ncs_core.tables.doubts import runs_against
from ncs_core.tables.scales import ordered, parse_criterion
from ncs_core.tables.vocabulary import familiar_order, says_cost, star_count
from ncs_core.text import listed


def criteria_of(
    frame: pd.DataFrame, scales: Mapping[Any, str], ratings: np.ndarray | None = None
) -> tuple[Criterion, ...]:
    """A criterion for each column. `scales` go by name or by position.

    Without a scale, words keep the order of their Categorical or their familiar one. On numbers more is better, or
    less under a header such as Cost, unless the `ratings` clearly run the other way.
    """
    names = list(frame.columns)
    if strays := [repr(key) for key in scales if key not in names and key not in range(len(names))]:
        raise InputError(f"scales= names {listed(strays)}, but the columns are {listed(names)}.")
    given = frame.attrs.get(SCALES, {}) | {key if key in names else names[key]: each for key, each in scales.items()}
    criteria = []
    for name, column in frame.items():
        name = str(name)
        if scale := given.get(name):
            text = scale if isinstance(scale, str) else ordered(scale)
            criteria.append(parse_criterion(name, text.partition(GROUP_SUFFIX)[0]))
        elif pd.api.types.is_numeric_dtype(column.infer_objects()):
            sign = -1 if says_cost(name) else 1
            if ratings is not None and runs_against(sign * column.to_numpy(dtype=float, na_value=np.nan), ratings):
                sign = -sign
            criteria.append(Criterion(name, Direction.MAX if sign > 0 else Direction.MIN))
        else:
            criteria.append(Criterion(name, levels=_levels(name, column)))
    return tuple(criteria)


def _levels(name: str, column: pd.Series) -> tuple[str, ...]:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        return tuple(map(str, column.dtype.categories))
    if levels := familiar_order(set(map(str, column.dropna())) - {""}, less_is_better=says_cost(name)):
        return levels
    raise InputError(f"{name} holds words in an unknown order. Give it, as in scales={{{name!r}: 'C < B < A'}}.")


def label_order(
    labels: np.ndarray, order: Sequence[Any] | None, criteria: tuple[Criterion, ...], frame: pd.DataFrame
) -> list[Any]:
    """The distinct labels from worst to best: as in `order`, as numbers, as stars or as familiar words.

    Other words go by how well their projects score, since the alphabet means nothing.
    """
    distinct = np.unique(labels).tolist()
    if order is not None:
        if strays := [repr(label) for label in distinct if label not in order]:
            raise InputError(f"order= lacks {listed(strays)}.")
        return [label for label in order if label in distinct]
    if not isinstance(distinct[0], str):
        return distinct
    if all(map(star_count, distinct)):
        return sorted(distinct, key=lambda label: star_count(label) or ())
    if set(known := familiar_order(list(filter(None, distinct)))) == set(distinct):
        return list(known)
    signs = [{Direction.MAX: 1, Direction.MIN: -1}.get(each.direction, 0) for each in criteria]
    merits = pd.DataFrame(aligned_scores(criteria, frame) * signs).rank(pct=True).mean(axis=1)
    return merits.groupby(labels).mean().sort_values(kind="stable").index.tolist()
