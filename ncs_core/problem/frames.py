"""A table as a DataFrame, and the spellings that frames and files share."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ncs_core.text import free_name

if TYPE_CHECKING:
    from ncs_core.problem.table import Reviews, Table

# The key in a frame's `attrs` of its scale row.
SCALES = "ncs_scales"
GROUP_SUFFIX, REVIEWS_PREFIX, REVIEWS_APART = "; group: ", "Reviews: ", " | "
COMMENT = "Comment: "  # and the member's name, on their ballot
STANDS_ASIDE = "stands aside"


def member_header(name: str) -> str:
    return f"Rating: {name}"


def vote_labels(table: Table) -> list[str]:
    """Indexed by a vote, of which ASIDE and UNRATED count from the end."""
    return [*table.categories, STANDS_ASIDE, ""]


def reviews_text(reviews: Reviews) -> str:
    """'Ann: 3 | Ben: 4'."""
    return REVIEWS_APART.join(f"{reviewer}: {score}" for reviewer, score in reviews)


def frame_of(table: Table) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    scales: dict[str, str] = {}

    def add_text(header: str, cells: Any, scale: str) -> None:
        columns[header], scales[header] = pd.array([cell or None for cell in cells], dtype="str"), scale

    for criterion, scores in zip(table.criteria, table.scores.T, strict=True):
        name, codes = criterion.name, np.nan_to_num(scores, nan=-1)
        if criterion.levels:
            columns[name] = pd.Categorical.from_codes(codes.astype(int), pd.Index(criterion.levels), ordered=True)
            scales[name] = f"criterion: {' < '.join(criterion.levels)}"
        else:
            columns[name], scales[name] = scores, f"{criterion.direction}{criterion.unit and f' ({criterion.unit})'}"
        scales[name] += criterion.group and GROUP_SUFFIX + criterion.group
    for header, cells in table.extras.items():
        add_text(header, cells, "ignore")
    for name, reviews in table.reviews.items():
        add_text(REVIEWS_PREFIX + name, map(reviews_text, reviews), f"reviews ({table.merge})")
    for name, votes in zip(table.members, table.votes.T, strict=True):
        add_text(member_header(name), np.array(vote_labels(table), dtype=object)[votes], "member")
    add_text(table.rating_header, table.decision_labels(), f"rating: {' < '.join(table.categories)}")
    if table.locked.any() or (table.confidence != 1).any():
        for header, values, scale in (("Locked", table.locked, "lock"), ("Confidence", table.confidence, "confidence")):
            header = free_name(header, [*columns, table.name_header])
            columns[header], scales[header] = values, scale
    frame = pd.DataFrame(columns, index=pd.Index(table.names, name=table.name_header, dtype="str"))
    frame.attrs[SCALES] = scales
    return frame
