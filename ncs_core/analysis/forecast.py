"""Chances for projects that the table does not have. Each project's are the same whichever others are asked about."""

from dataclasses import dataclass, field

import numpy as np

from ncs_core.analysis.survey import FITTING_SAY, Survey
from ncs_core.learning.columns import fitted_to
from ncs_core.learning.sampling.state import Chains
from ncs_core.model import Model

_RULES = 200


@dataclass(frozen=True)
class Forecast:
    """Sampled rules in the table's own units, and the committee's slips. It holds no solver, so it can be pickled."""

    models: tuple[Model, ...] = field(repr=False)
    confusion: np.ndarray = field(repr=False)

    @classmethod
    def of(cls, survey: Survey) -> Forecast:
        """Where some rule fits every rating, those that do have the say that they have in `Survey.chances`."""
        posterior, table = survey.posterior, survey.question.table
        fitting = round(FITTING_SAY * _RULES)
        drawn = [*_some(posterior.fitting, fitting), *_some(posterior.samples, _RULES - fitting)]
        models = (chains.model(row, survey.ranking).in_units(table.categories) for chains, row in drawn)
        return cls(tuple(filter(None, (fitted_to(each, table) for each in models))), survey.confusion)

    def chances(self, scores: np.ndarray) -> np.ndarray:
        """(projects, categories) the chance that the committee gives each rating."""
        total = np.zeros((len(scores), len(self.confusion)))
        for model in self.models:
            total += self.confusion[model.sort(scores)]
        return total / len(self.models)


def _some(samples: list[Chains], count: int) -> list[tuple[Chains, int]]:
    rows = [(chains, row) for chains in samples for row in range(chains.number)]
    return [rows[turn * len(rows) // count] for turn in range(count)]
