"""Where the group divides: agreement per project, and a participant's own rule."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncs_core.budget import Budget
from ncs_core.learning.result import Result
from ncs_core.learning.settings import Settings
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.room.votes import Ballots
from ncs_core.study.study import Standing, Study


@dataclass(frozen=True)
class OwnRule:
    """`moved` names the projects that it rates otherwise than the group's rule."""

    result: Result
    moved: list[str]


def agreement_table(table: Table, votes: Ballots) -> pd.DataFrame:
    """A row for each revealed project, the most divisive first."""
    rows = [
        {
            "Project": spread.project,
            "Agreement": spread.agreement,
            "Votes": ", ".join(f"{len(names)} × {label}" for label, names in reversed(spread.voters.items()) if names),
            "Median": table.range_label(*map(table.category, spread.median)),
            "Adopted": table.rating_label(table.row(spread.project)),
        }
        for spread in votes.spreads(table)
    ]
    return pd.DataFrame(rows)


def own_rule(votes: Table, settings: Settings, group: Model, budget: Budget | None = None) -> OwnRule:
    """The rule nearest to the group's that best fits one participant's votes, as `Ballots.table_of` gives them.

    A few votes leave most of a rule open. Staying near the group's shows only the differences that they force.
    """
    settings = replace(settings, strict=False)
    result = Study("", votes, settings, result=Result.of(group, votes), standing=Standing.EDITED).solve(budget)
    assert result.model is not None
    moved = np.flatnonzero(result.model.sort(votes.scores) != group.sort(votes.scores))
    return OwnRule(result, votes.names_of(moved))
