"""The table of stars per criterion."""

import numpy as np
import pandas as pd

from ncs_core.model import Model
from ncs_core.problem import Table


def criterion_stars(model: Model, table: Table) -> pd.DataFrame:
    """Indexed by project: the level earned on each criterion, then 'Committee', 'Model' and 'Verdict'.

    A missing score shows as '?', and makes the model's rating a range where the score matters. The verdict is
    'restored', 'overruled', 'scores missing', or '' for an unrated project.
    """
    scores = model.scores_of(table)
    levels = np.array(model.categories, dtype=object)[model.criterion_levels(scores)]
    levels[np.isnan(scores)] = "?"
    columns = {criterion.name: levels[:, i] for i, criterion in enumerate(model.criteria)}
    summary = {
        "Committee": _labels(table, table.lowest, table.highest),
        "Rule": _labels(table, model.sort(scores), model.sort(scores, hopeful=True)),
        "Verdict": np.select(
            [model.overrules(table), model.depends_on_missing(table), table.rated],
            ["overruled", "scores missing", "restored"],
            "",
        ),
    }
    for header, cells in summary.items():
        while header in columns:  # A criterion may well be called Model.
            header += " (overall)"
        columns[header] = cells
    return pd.DataFrame(columns, index=pd.Index(table.names, name=table.name_header), dtype="str")


def _labels(table: Table, lowest: np.ndarray, highest: np.ndarray) -> np.ndarray:
    # The unrated come last, where UNRATED (−1) indexes.
    ends = [*range(len(table.categories)), -1]
    return np.array([[table.range_label(low, high) for high in ends] for low in ends], dtype=object)[lowest, highest]
