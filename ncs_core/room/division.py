"""Where the group divides: agreement per project, and a participant's own rule."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncs_core.analysis import Question
from ncs_core.budget import Budget
from ncs_core.learning import Earlier, Patience, Result, Settings, learn_with
from ncs_core.room.votes import Voting


@dataclass(frozen=True)
class OwnRule:
    """`moved` names the projects that it rates otherwise than the group's rule."""

    result: Result
    moved: list[str]


def agreement_table(voting: Voting) -> pd.DataFrame:
    """A row for each revealed project, the most divisive first."""
    table = voting.table
    rows = [
        {
            "Project": spread.project,
            "Agreement": spread.agreement,
            "Votes": spread.tally,
            "Median": table.range_label(*map(table.category, spread.median))
            if "median" in spread.proposals
            else "split",
            "Adopted": table.decision_label(table.row(spread.project)),
            "Earlier rounds": "; then ".join(each.tally for each in voting.rounds(spread.project)),
        }
        for spread in voting.spreads()
    ]
    return pd.DataFrame(rows)


def own_rule(question: Question, *, budget: Budget) -> OwnRule:
    """The rule that best fits a participant's votes and moves the fewest projects from the group's rule.

    The question's table has their votes as its ratings, and its model is the group's.
    """
    table, group = question.table, question.model
    assert group
    result = learn_with(
        table, Settings.of(question.family), (), budget, Earlier(group, nearest=True), Patience.FIRST_RULE
    )
    assert result.model
    return OwnRule(result, table.names_of(np.flatnonzero(result.model.sort(table.scores) != group.sort(table.scores))))
