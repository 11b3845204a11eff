"""What a learning run returns."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from textwrap import shorten

import numpy as np

from ncs_core.constraints import Constraint, Quota
from ncs_core.learning.columns import unused_blanks
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.words.results import headline

_LONGEST_REPR = 120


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

    overruled: the projects whose rating the model goes against, out of `ratings`.
    cost, lower_bound: their total confidence, and the least that is proven necessary.
    closest_cost: where the rule may give up ratings to be short, the least cost of any rule found.
    proof_put_off: the search for the fewest stopped early, so that a good rule came at once.
    uncertain: the projects whose rating holds only for some values of their missing scores. The rest are restored.
    left_out: the criteria that play no part because most rated projects lack them.
    quotas: those for whose sake ratings are overruled.
    conflict: where no model fits, ratings and constraints that cannot all hold; `conflict_minimal` if none is spare.
    finished: False if the time limit or Stop cut the run short.
    """

    status: Status
    model: Model | None = None
    ratings: int = 0
    overruled: list[str] = field(default_factory=list)
    cost: float = 0
    lower_bound: float = 0
    closest_cost: float | None = None
    proof_put_off: bool = False
    conflict: list[str] = field(default_factory=list)
    conflict_minimal: bool = False
    finished: bool = True
    seconds: float = 0
    formula: FormulaSize | None = None
    # These follow from the model, so they are not stored.
    uncertain: list[str] = field(default_factory=list, compare=False)
    left_out: list[str] = field(default_factory=list, compare=False)
    quotas: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def of(cls, model: Model, table: Table, lower_bound: float = 0) -> Result:
        """How `model` fares on the table, by sorting it again. Only `lower_bound` can make it optimal."""
        rows = model.overrules(table).nonzero()[0]
        cost = round(sum(table.weights[rows].tolist()), 2)
        status = Status.EXACT if not len(rows) else Status.OPTIMAL if cost <= lower_bound else Status.BEST_FOUND
        ratings, overruled = int(np.count_nonzero(table.rated)), table.names_of(rows)
        result = cls(
            status=status, model=model, ratings=ratings, overruled=overruled, cost=cost, lower_bound=lower_bound
        )
        return result.explained(table)

    def explained(self, table: Table, constraints: Sequence[Constraint] = ()) -> Result:
        """With what the model owes to missing scores and to quotas."""
        if (model := self.model) is None:
            return self
        quotas = [each for each in constraints if self.overruled and isinstance(each, Quota)]
        return replace(
            self,
            uncertain=table.names_of(np.flatnonzero(model.depends_on_missing(table))),
            left_out=unused_blanks(table, constraints, model),
            quotas=[str(each) for each in quotas if str(each) in self.conflict or each.overrules(model, table)],
        )

    @property
    def headline(self) -> str:
        """The outcome in the committee's words."""
        return headline(self)

    def __repr__(self) -> str:
        return f"<Result, {self.status}: {shorten(self.headline, _LONGEST_REPR, placeholder='…')}>"

    def _repr_html_(self) -> str:
        """What a notebook shows: the headline over the card."""
        return f"<p><b>{html.escape(self.headline)}.</b></p>{self.model._repr_html_() if self.model else ''}"
