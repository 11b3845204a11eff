"""Where reviewers disagree in a way that can matter."""

import numpy as np
import pandas as pd

from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.problem.frames import reviews_text
from ncs_core.tables.read import takes_frames
from ncs_core.tables.reviews import single_scores
from ncs_core.tables.typed_input import score_text
from ncs_core.text import listed

# Of the range of all the single scores on a criterion. On a scale from 1 to 5, that is two points.
_WIDE = 0.4
_COLUMNS = ["project", "criterion", "scores", "merged", "straddles", "could be"]


@takes_frames
def disagreements(model: Model, table: Table) -> pd.DataFrame:
    """A row for each wide disagreement between reviewers that straddles a threshold or a veto level of the rule.

    `straddles` has the categories concerned. Where one reviewer's score alone would give the project another rating,
    `could be` says which, and those rows come first.
    """
    scores, found = model.scores_of(table), []
    verdicts = model.sort(scores)
    for i, criterion in enumerate(model.criteria):
        singles = [single_scores(criterion, each) for each in table.reviews.get(criterion.name, ())]
        if not (pooled := [score for each in singles for score in each]):
            continue
        levels = [(h, model.profiles[h][i]) for h in model.boundaries if model.playing[h] >> i & 1]
        levels += [(h, spans[i]) for h, spans in enumerate(model.tolerated or ())]
        wide = _WIDE * (max(pooled) - min(pooled))
        straddled = {
            row: sorted({h for h, span in levels if len({span.low <= score <= span.high for score in own}) > 1})
            for row, own in enumerate(singles)
            if own and max(own) - min(own) >= wide
        }
        rows = [row for row, boundaries in straddled.items() if boundaries]
        owners = np.repeat(rows, [len(singles[row]) for row in rows]).astype(np.int64)
        tried = scores[owners]
        tried[:, i] = [score for row in rows for score in singles[row]]
        given = model.sort(tried) if rows else owners
        for row in rows:
            others = sorted(set(given[owners == row].tolist()) - {verdicts[row]})
            cells = (
                table.names[row],
                criterion.name,
                reviews_text(table.reviews[criterion.name][row]),
                score_text(criterion, scores[row, i]),
                listed(model.categories[h + 1] for h in straddled[row]),
                listed((model.categories[level] for level in others), "or"),
            )
            found.append((not others, row, cells))
    return pd.DataFrame(
        [cells for *_, cells in sorted(found, key=lambda each: each[:2])], columns=_COLUMNS, dtype="str"
    )
