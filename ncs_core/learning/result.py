"""What a learning run returns."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.text import counted, listed


class Status(StrEnum):
    EXACT = "exact"
    OPTIMAL = "optimal"
    BEST_FOUND = "best-found"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class FormulaSize:
    """Variables and clauses by family."""

    variables: dict[str, int]
    clauses: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Result:
    """A model, and what is proven about it.

    overruled: the projects whose rating the model does not restore, out of `ratings`.
    cost, lower_bound: their total confidence, and the least that is proven necessary.
    conflict: where no model fits, ratings and constraints that cannot all hold; `conflict_minimal` if none is spare.
    finished: False if the time limit or Stop cut the run short.
    """

    status: Status
    model: Model | None = None
    ratings: int = 0
    overruled: list[str] = field(default_factory=list)
    cost: float = 0
    lower_bound: float = 0
    conflict: list[str] = field(default_factory=list)
    conflict_minimal: bool = False
    finished: bool = True
    seconds: float = 0
    formula: FormulaSize | None = None

    @classmethod
    def of(cls, model: Model, table: Table, lower_bound: float = 0) -> "Result":
        """How `model` fares on the table, by sorting it again. Only `lower_bound` can make it optimal."""
        rows = model.overrules(table).nonzero()[0]
        cost = round(sum(table.confidence[rows].tolist()), 2)
        status = Status.EXACT if not len(rows) else Status.OPTIMAL if cost <= lower_bound else Status.BEST_FOUND
        ratings, overruled = int(np.count_nonzero(table.rated)), table.names_of(rows)
        return cls(status=status, model=model, ratings=ratings, overruled=overruled, cost=cost, lower_bound=lower_bound)

    @property
    def headline(self) -> str:
        """The outcome in the committee's words."""
        changed = len(self.overruled)
        if self.status is Status.EXACT:
            if self.ratings < 2:
                return "This rule restores the one rating" if self.ratings else "There are no ratings to restore yet"
            return f"This rule restores all {self.ratings:,} ratings"
        if self.status is Status.IMPOSSIBLE:
            return f"No rule of this kind restores every rating: {listed(self.conflict)} cannot all hold"
        if self.status is Status.UNKNOWN:
            return "The search ended before it found a rule or proved that there is none"
        weighted = self.cost != changed
        if self.status is Status.OPTIMAL:
            least = f"changing {counted(changed, 'rating')} costs the least confidence"
            return f"No rule of this kind restores every rating: {least if weighted else f'{changed:,} must change'}"
        restored = f"This rule restores {self.ratings - changed:,} of {counted(self.ratings, 'rating')}"
        if not self.lower_bound:
            return f"{restored}; a better one may exist"
        bound = f"a confidence of at least {self.lower_bound:g} must give way" if weighted else None
        return f"{restored}; {bound or f'at least {self.lower_bound:,.0f} must change'}"
