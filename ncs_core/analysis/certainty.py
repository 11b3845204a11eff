"""How sure: what is proven about a project's category, and the chances beside that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ncs_core.analysis.likely import chances_of
from ncs_core.analysis.possible import forcing_of, possible_of
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.errors import Undecided

# A verdict that is not settled is a close call unless it is this much likelier than any other rating.
_CLEAR_LEAD = 0.2


@dataclass(frozen=True)
class Certainty:
    """possible: the categories that fitting models give, worst first; None if time ran out.

    chances: by category, the chance that the committee gives it. verdict: the category in the question's model.
    forced_by: where one category is possible and reasons were asked for, the ratings and constraints that force it.
    """

    possible: list[str] | None
    chances: dict[str, float]
    verdict: str | None
    forced_by: list[str] | None = None

    @property
    def rival(self) -> str | None:
        """Where the verdict is a close call, the likeliest other rating."""
        if self.verdict is None:
            return None
        other = max((label for label in self.chances if label != self.verdict), key=self.chances.__getitem__)
        lead = 0 if self.possible == [self.verdict] else _CLEAR_LEAD
        return other if self.chances[self.verdict] < self.chances[other] + lead else None


def how_sure(
    question: Question, projects: Sequence[str] | None = None, reasons: bool = False, *, budget: Budget
) -> dict[str, Certainty]:
    """For `projects`, by default the unrated ones. If time runs out, the Undecided error carries what was found."""
    table, chances = question.table, chances_of(question, projects, budget=budget)
    verdicts = question.model.assign(table.take(question.rows(projects))).to_dict() if question.model else {}

    def combined(possible: dict[str, list[str]]) -> dict[str, Certainty]:
        return {
            name: Certainty(possible.get(name), dict(zip(table.categories, row, strict=True)), verdicts.get(name))
            for name, row in zip(chances.index, chances.to_numpy().tolist(), strict=True)
        }

    found = None
    try:
        found = combined(possible_of(question, projects, budget=budget))
        for name, each in found.items():
            if reasons and len(each.possible or ()) == 1:
                found[name] = replace(each, forced_by=forcing_of(question, name, budget=budget))
    except Undecided as error:
        raise Undecided(str(error), found or combined(error.partial or {})) from None
    return found
