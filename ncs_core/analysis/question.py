"""What every answer about all fitting models starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ncs_core.constraints import Constraint
from ncs_core.errors import InputError
from ncs_core.family import Family
from ncs_core.model import Model
from ncs_core.problem import Table


@dataclass(frozen=True)
class Question:
    """Equal questions have equal answers, so a question is also the key of its job.

    With `model`, the family is widened to hold it, and "every model" means every one that keeps the ratings and
    constraints which this one keeps. So the model's own verdict is always possible.
    """

    table: Table
    family: Family = field(default_factory=Family)
    constraints: tuple[Constraint, ...] = ()
    model: Model | None = None

    def __post_init__(self) -> None:
        if self.model:
            object.__setattr__(self, "family", self.family.holding(self.model))

    @property
    def about_ratings(self) -> Question:
        """In the same family, but with nothing set aside: for conflicts and their repairs."""
        return replace(self, model=None)

    @property
    def overruled(self) -> list[str]:
        """The projects whose rating the model does not restore."""
        return self.table.names_of(np.flatnonzero(self.model.overrules(self.table))) if self.model else []

    @property
    def broken(self) -> list[Constraint]:
        """The constraints that the model does not keep."""
        return [each for each in self.constraints if self.model and not _holds(each, self.model, self.table)]

    def rows(self, projects: Sequence[str] | None) -> np.ndarray:
        """By default, the unrated projects."""
        if projects is None:
            return np.flatnonzero(~self.table.rated)
        return np.array([self.table.row(name) for name in projects], dtype=np.int64)


def _holds(constraint: Constraint, model: Model, table: Table) -> bool:
    try:
        return constraint.holds(model, table)
    except InputError:  # an edit took away the projects or the scores that it is about
        return False
