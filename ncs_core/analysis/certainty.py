"""How sure: what is proven about a project's category, and what the samples add."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncs_core.analysis.likely import sampled_shares
from ncs_core.analysis.possible import forcing_of, possible_of
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.errors import Undecided


@dataclass(frozen=True)
class Certainty:
    """possible: the categories that fitting models give, worst first; None if time ran out.

    shares: by category, the share of sampled models, leaving out those that give an impossible one.
    forced_by: where one category is possible and reasons were asked for, the ratings and constraints that force it.
    """

    possible: list[str] | None
    shares: dict[str, float]
    forced_by: list[str] | None = None


def how_sure(
    question: Question, projects: Sequence[str] | None = None, reasons: bool = False, *, budget: Budget
) -> dict[str, Certainty]:
    """For `projects`, by default the unrated ones. If time runs out, the Undecided error carries what was found."""
    categories, shares = question.table.categories, sampled_shares(question, projects, budget=budget)

    def combined(possible: dict[str, list[str]]) -> dict[str, Certainty]:
        found = {}
        for name, odds in zip(shares.index, shares.to_numpy(), strict=True):
            odds = (odds + 1e-9) * np.isin(categories, possible.get(name, categories))
            found[name] = Certainty(
                possible.get(name), dict(zip(categories, (odds / odds.sum()).tolist(), strict=True))
            )
        return found

    found = None
    try:
        found = combined(possible_of(question, projects, budget=budget))
        for name, each in found.items():
            if reasons and len(each.possible or ()) == 1:
                found[name] = replace(each, forced_by=forcing_of(question, name, budget=budget))
    except Undecided as error:
        raise Undecided(str(error), found or combined(error.partial or {})) from None
    return found
