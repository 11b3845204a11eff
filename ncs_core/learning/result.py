"""What a learning run returns."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.words.results import headline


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
        return headline(self)
