"""One oracle over one question."""

from typing import Self

import numpy as np

from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.errors import Undecided
from ncs_core.learning import Settings, learn_with
from ncs_core.learning.columns import as_learned, fitted_to, unused_blanks
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.sampling.recent import light_sample
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle


class Inquiry:
    """`table` and `model` lack the criteria that learning leaves out. Sampling wants the rest `ordered` as there."""

    def __init__(self, question: Question, budget: Budget, *, ordered: bool = False) -> None:
        left_out = unused_blanks(question.table, question.constraints, question.model)
        self.table = as_learned(question.table, left_out, ordered=ordered)
        self.family, self.model, self.budget = (
            question.family,
            question.model and fitted_to(question.model, self.table),
            budget,
        )
        Settings.of(self.family).check(self.table, () if self.model else question.constraints)
        self.demands = Demands(self.table, question.constraints)
        self.oracle = Oracle(self.demands, self.family, budget)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.oracle.__exit__()

    def kept(self) -> np.ndarray:
        return self.demands.kept_by(self.model) if self.model else self.demands.stated

    def basis(self) -> Fit:
        """A fit of the ratings and constraints that the answers rest on: where they conflict, the default rule's."""
        if self.model:
            self.oracle.set_target(self.demands.ranking.thresholds(self.model.profiles))
        if isinstance(fit := self.oracle.solve(self.kept()), Fit):
            return fit
        best = learn_with(self.table, Settings.of(self.family), self.demands.constraints, self.budget)
        if not best.finished or best.model is None:
            raise Undecided("The ratings conflict, and time ran out before a rule was settled on.")
        self.model = best.model
        return self.basis()

    def posterior(self, claims: np.ndarray | None = None, effort: float = 1) -> Posterior:
        """Of the models that keep `claims`, or else of all plausible ones. Raises Undecided if it is cut short."""
        if claims is None:
            sampled = light_sample(self.demands, self.family, self.budget)
        else:
            sampled = Posterior(self.demands, self.family, self.budget, claims=claims, effort=effort)
        self.budget.check()
        return sampled
