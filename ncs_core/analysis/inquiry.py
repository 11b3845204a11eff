"""What every question about all fitting models shares: one oracle over one table."""

from collections.abc import Sequence
from typing import Self, TypedDict, Unpack

import numpy as np

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.learning import Settings, Status, learn
from ncs_core.learning.forced_upsets import kept_claims
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle


class Question(TypedDict, total=False):
    """The keywords of every question. The first five are those of `learn`.

    Where ratings conflict, "every model" means every one that restores the ratings which `model` restores; without
    `model`, those that the best fit keeps.
    """

    variant: str
    additivity: int | None
    veto: bool
    constraints: Sequence[Constraint] | None
    time_limit: float | Budget
    model: Model | None


class Inquiry:
    def __init__(self, table: Table, **question: Unpack[Question]) -> None:
        if unknown := question.keys() - Question.__annotations__.keys():
            raise TypeError(f"Unexpected keyword {unknown.pop()!r}")
        self.table = table
        self.constraints = tuple(question.get("constraints") or ())
        self.settings = settings = Settings(
            variant=question.get("variant", "uc"),
            additivity=question.get("additivity"),
            veto=question.get("veto", False),
        )
        settings.check(table, self.constraints)
        model = question.get("model")
        self.model = model if model and model.matches_columns(table) else None
        self.budget = Budget.of(question.get("time_limit", settings.time_limit))
        self.demands = Demands(table, self.constraints)
        self.oracle = Oracle(self.demands, self.budget, **settings.shape)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.oracle.__exit__()

    def kept(self) -> np.ndarray:
        """Every constraint, and the ratings that the given model restores."""
        demands, model = self.demands, self.model
        if model is None:
            return demands.stated
        return np.union1d(kept_claims(demands, model), demands.stated[demands.ratings :])

    def basis(self) -> Fit:
        """A fit of the ratings and constraints that the answers rest on."""
        demands, model, settings = self.demands, self.model, self.settings
        if model:
            self.oracle.set_target(demands.ranking.thresholds(model.profiles))
        if fit := self.oracle.solve(self.kept()):
            return fit
        best = learn(self.table, constraints=self.constraints, time_limit=self.budget, **settings.shape)
        if best.status is Status.BEST_FOUND or best.model is None:
            raise Undecided("The ratings conflict, and time ran out before the best fit was proven.")
        self.model = best.model
        return self.basis()

    def posterior(self, claims: np.ndarray) -> Posterior:
        """Raises Undecided if the sampling is cut short."""
        settings = self.settings
        sampled = Posterior(
            self.demands, self.budget, variant=settings.variant, additivity=settings.additivity, claims=claims
        )
        self.budget.check()
        return sampled

    def rows(self, projects: Sequence[str] | None) -> np.ndarray:
        """By default, the unrated projects."""
        if projects is None:
            return np.flatnonzero(~self.table.rated)
        return np.array([self.table.row(name) for name in projects], dtype=np.int64)
