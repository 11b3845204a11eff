"""How each member's ratings compare with the rule's and with the other members'."""

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import ASIDE, Table

_TURNS = 20
# A member is called harsh or lenient past this many standard errors, and this part of a category.
_CLEAR, _WORTH = 3.0, 0.2


def members_of(table: Table, model: Model) -> pd.DataFrame:
    """A row a member. See `compare_members`."""
    given, verdicts = table.votes >= 0, model.sort(table.scores)
    if not given.any():
        raise InputError("This table has no members' ratings. Give each member a column headed 'Rating: NAME'.")
    counts = given.sum(axis=0)
    leniency, error = _leniency(table.votes, given, verdicts)
    clear = (abs(leniency) > _CLEAR * error) & (abs(leniency) >= _WORTH)
    columns = {
        "ratings": counts,
        "agreement": np.where(counts, (table.votes == verdicts[:, None]).sum(axis=0) / counts.clip(1), np.nan),
        "leniency": np.where(counts, leniency, np.nan),
        "tendency": pd.array(np.where(clear, np.where(leniency < 0, "harsh", "lenient"), ""), dtype="str"),
        "stood aside": (table.votes == ASIDE).sum(axis=0),
    }
    return pd.DataFrame(columns, pd.Index(table.members, name="Member"))


def _leniency(votes: np.ndarray, given: np.ndarray, verdicts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In categories, with its standard error. A member's own projects may be weak, so each is judged by the others.

    A rating is taken as the project's merit plus the member's leniency. The rule counts as one more member.
    """
    counts, leniency = given.sum(axis=0), np.zeros(votes.shape[1])
    for _ in range(_TURNS):
        fair = np.where(given, votes - leniency, 0)
        others = (verdicts[:, None] + fair.sum(axis=1, keepdims=True) - fair) / given.sum(axis=1, keepdims=True).clip(1)
        gaps = np.where(given, votes - others, 0)
        leniency = (leniency + gaps.sum(axis=0) / counts.clip(1)) / 2
    scatter = np.sqrt((np.where(given, gaps - leniency, 0) ** 2).sum() / max(1, counts.sum() - len(counts)))
    middle = np.median(leniency[counts > 0]) if (counts > 0).sum() > 2 else 0
    return (leniency - middle).round(6) + 0.0, np.where(counts > 2, scatter / np.sqrt(counts.clip(1)), np.inf)
