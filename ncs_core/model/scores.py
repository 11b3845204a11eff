"""Line up the columns of other projects with a model's criteria."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ncs_core.errors import InputError
from ncs_core.problem import Criterion, Table
from ncs_core.text import listed


def frame_of_array(criteria: tuple[Criterion, ...], scores: ArrayLike) -> pd.DataFrame:
    if isinstance(scores, pd.Series) and not pd.api.types.is_integer_dtype(scores.index):
        return scores.to_frame().T  # a row of a frame goes by its names
    rows = np.atleast_2d(scores if isinstance(scores, np.ndarray) else np.array(scores, dtype=object))
    if rows.ndim > 2 or rows.shape[1] != len(criteria):
        names = listed(each.name for each in criteria)
        raise InputError(f"The model needs a column each for {names}, and this array has the shape {rows.shape}.")
    return pd.DataFrame(rows, columns=[each.name for each in criteria])


def aligned_scores(criteria: tuple[Criterion, ...], projects: Table | pd.DataFrame) -> np.ndarray:
    """(m, n) scores, with columns matched by name and words by spelling."""
    if isinstance(projects, Table):
        if projects.criteria == criteria:
            return projects.scores
        units = {each.name: each.unit for each in projects.criteria if each.unit}
        for each in criteria:
            if each.unit and units.get(each.name, each.unit).casefold() != each.unit.casefold():
                raise InputError(f"The model has {each.name} in {each.unit}, and the table in {units[each.name]}.")
        frame = projects.to_frame()
    else:
        frame = projects.rename(columns=lambda header: str(header).strip())
    if absent := [repr(each.name) for each in criteria if list(frame.columns).count(each.name) != 1]:
        raise InputError(f"The model needs one column each for {listed(absent)}.")
    faults: list[str] = []
    scores = np.empty((len(frame), len(criteria)))
    for position, criterion in enumerate(criteria):
        scores[:, position] = _column_scores(criterion, frame[criterion.name], faults)
    if faults:
        raise InputError("The model cannot read some scores.", faults)
    return scores


def _column_scores(criterion: Criterion, column: pd.Series, faults: list[str]) -> np.ndarray:
    if not criterion.levels and pd.api.types.is_numeric_dtype(column):
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        if not np.isinf(numbers).any():
            return numbers
    codes, values = pd.factorize(column)
    scores = np.full(len(values) + 1, np.nan)
    for code, value in enumerate(values):
        try:
            scores[code] = np.nan if value in ("", "?") else criterion.score(value)
        except InputError as error:
            faults.append(f"{column.index[codes == code][0]}: {error}")
    return scores[codes]
