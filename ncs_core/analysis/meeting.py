"""What a meeting can adopt together, and in which order to discuss the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncs_core.analysis.likely import most_disputed
from ncs_core.analysis.question import Question
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.model import Model
from ncs_core.problem import Table

# A bit that a rating would teach counts as much as this many categories between two votes, or twice as many
# between the members' median and the rule.
_A_BIT = 0.5


@dataclass(frozen=True)
class Agenda:
    """For the projects that the committee has not rated.

    agreed: by project, the rating on which the members and the rule agree.
    to_discuss: the others, most urgent first, with the members' `median`, the `rule`'s rating, how many categories
    `apart` two votes lie on average, and in bits what the committee's rating would `teach`.
    """

    agreed: dict[str, str]
    to_discuss: pd.DataFrame


def agreed_ratings(table: Table, model: Model) -> dict[str, str]:
    """Most members, and at least two, gave the rule's rating, and none is over one category away."""
    given, verdicts = table.votes >= 0, model.sort(table.scores)
    away = np.where(given, abs(table.votes - verdicts[:, None]), 0)
    alike = (given & (away == 0)).sum(axis=1)
    agreed = table.provisional & (alike > 1) & (2 * alike > given.sum(axis=1)) & (away <= 1).all(axis=1)
    return {table.names[row]: table.categories[verdicts[row]] for row in np.flatnonzero(agreed).tolist()}


def agenda_of(question: Question, *, budget: Budget) -> Agenda:
    table, model = question.table, question.model
    assert model
    agreed = agreed_ratings(table, model)
    rows = np.flatnonzero(~table.decided & ~np.isin(table.names, list(agreed)))
    levels = np.arange(len(table.categories))
    counts = (table.votes[rows, :, None] == levels).sum(axis=1)
    votes = counts.sum(axis=1)
    apart = (counts @ abs(levels[:, None] - levels) * counts).sum(axis=1) / (votes * (votes - 1)).clip(1)
    teach = Survey(question, budget).lessons(rows) if len(rows) else np.zeros(0)
    verdicts = model.sort(table.scores[rows])
    against = table.rated[rows] * abs(verdicts - verdicts.clip(table.lowest[rows], table.highest[rows]))
    urgency = (apart + against / 2) / _A_BIT + teach
    columns = {
        "median": list(map(table.rating_label, rows.tolist())),
        "rule": [table.categories[level] for level in verdicts],
        "apart": apart,
        "teach": teach,
    }
    frame = pd.DataFrame(columns, pd.Index(table.names_of(rows), name=table.name_header))
    return Agenda(agreed, frame.iloc[np.lexsort([frame.index.to_numpy(dtype=str), -urgency.round(9)])])


def discussion_order(question: Question, *, budget: Budget) -> list[str]:
    """Every project that the committee has not rated, the agreed ones last. It needs no rule."""
    if question.model is None:
        return most_disputed(question, budget=budget)
    found = agenda_of(question, budget=budget)
    return [*found.to_discuss.index, *found.agreed]
