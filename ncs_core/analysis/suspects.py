"""The ratings that are likeliest to be slips. Where conflicts are many, this serves better than whole repairs."""

from dataclasses import dataclass

import numpy as np

from ncs_core.analysis.explanations import Explanation, explain
from ncs_core.analysis.outlook import with_rule
from ncs_core.analysis.question import Question
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.words.conflicts import suspect_reason

_MOST_LISTED = 200


@dataclass(frozen=True)
class Suspect:
    """A rating that the rule overrules, and the rule's own as `suggested`.

    doubt: the share of the plausible rules that go against it.
    witnesses: the projects that it clashes with outright, being no better yet rated higher, or the reverse.
    """

    project: str
    rating: str
    suggested: str
    doubt: float
    too_low: bool
    witnesses: tuple[str, ...]
    explanation: Explanation

    @property
    def reason(self) -> str:
        return suspect_reason(self)


def suspects_of(question: Question, *, budget: Budget) -> list[Suspect]:
    """Up to 200, the likeliest first. A locked rating is not suspected."""
    survey = Survey(with_rule(question, budget), budget)
    table, model, ranking = question.table, survey.question.model, survey.ranking
    assert model
    overruled = model.overrules(table)
    rows, levels = np.flatnonzero(overruled & ~table.locked), np.arange(len(table.categories))
    within = (table.lowest[rows, None] <= levels) & (levels <= table.highest[rows, None])
    shares = survey.shares(rows)
    doubts, chances = 1 - (shares * within).sum(axis=1), (shares @ survey.confusion * within).sum(axis=1)
    found, restored = [], np.flatnonzero(table.rated & ~overruled)
    for place in np.lexsort([table.names_of(rows), chances.round(3), -doubts.round(2)])[:_MOST_LISTED].tolist():
        budget.check()
        why = explain(model, table, table.names[row := rows[place]])
        if too_low := why.level > table.highest[row]:
            clash = (ranking.best[restored] <= ranking.worst[row]).all(axis=1)
            clash &= table.lowest[restored] > table.highest[row]
        else:
            clash = (ranking.worst[restored] >= ranking.best[row]).all(axis=1)
            clash &= table.highest[restored] < table.lowest[row]
        witnesses, doubt = tuple(table.names_of(restored[clash])), float(doubts[place])
        found.append(Suspect(why.project, table.rating_label(row), why.category, doubt, bool(too_low), witnesses, why))
    return sorted(found, key=lambda each: (-round(each.doubt, 2), -len(each.witnesses)))
