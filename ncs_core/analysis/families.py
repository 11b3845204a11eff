"""Which kind of rule do these ratings need?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint, Heavier
from ncs_core.errors import InputError, Undecided
from ncs_core.family import Family
from ncs_core.learning import Result, Settings, Status, learn_with
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.words.rule import rule_in_words

FAMILIES = tuple(
    Settings(variant=variant, additivity=additivity, veto=veto)
    for veto in (False, True)
    for variant, additivity in (("uc", 1), ("uc", 2), ("uc", None), ("uv", None), ("ncs", None))
)


@dataclass(frozen=True)
class FamilyFit:
    """size: the lines of the rule in words.

    confusion: (categories, categories) held-out ratings by the committee's category (rows) and the model's.
    """

    settings: Settings
    result: Result
    size: int
    confusion: np.ndarray

    @property
    def accuracy(self) -> float | None:
        """The cross-validated share of ratings restored; None where there are too few to hold any out."""
        return float(self.confusion.trace() / self.confusion.sum()) if self.confusion.any() else None


def compare_families(
    table: Table, *, constraints: Sequence[Constraint] = (), folds: int = 5, time_limit: float | Budget = 60
) -> list[FamilyFit]:
    """Fit each family, simplest first, and cross-validate it. One that cannot keep the constraints is left out.

    The time is shared out among the fits; one that uses its share keeps its best model, as its status shows.
    """
    Settings().check(table)
    budget, held_out = Budget.of(time_limit), _folds(table, folds)
    tables = [table, *(table.with_ratings(dict.fromkeys(table.names_of(rows))) for rows in held_out)]
    results: dict[Settings, list[Result]] = {}
    fits: list[FamilyFit] = []
    for done, settings in enumerate(FAMILIES):
        budget.report(f"Fitting {settings.family}", done=done, total=len(FAMILIES))
        share = budget.share(budget.remaining / (len(FAMILIES) - done + 0.5), quiet=True)
        try:
            budget.check()
            results[settings] = _learned(tables, settings, constraints, results.get(_simpler(settings)), share)
        except InputError:
            continue
        except Undecided as error:
            raise Undecided(str(error), fits) from None
        fits.append(_summary(table, settings, results[settings], held_out))
    return fits


def families_of(question: Question, *, budget: Budget) -> list[FamilyFit]:
    return compare_families(question.table, constraints=question.constraints, time_limit=budget)


def richer_families(question: Question, *, budget: Budget) -> list[Family]:
    """The families in which a model is proven to restore every rating, the simplest first."""
    table, constraints, found = question.table, question.constraints, []
    weighed = any(isinstance(each, Heavier) for each in constraints)
    for settings in FAMILIES:
        if bool(settings.additivity) == weighed:
            quick = replace(settings, strict=True, completion="recommended" if weighed else "min")
            if learn_with(table, quick, constraints, budget).model:
                found.append(settings.rule_family)
            elif budget.spent:
                raise Undecided(partial=found)
    return found


def _folds(table: Table, count: int) -> list[np.ndarray]:
    """Stratified, and independent of the row order."""
    rated = sorted(np.flatnonzero(table.rated).tolist(), key=table.names.__getitem__)
    rows = np.random.default_rng(0).permutation(np.array(rated, dtype=np.int64))
    rows = rows[table.lowest[rows].argsort(kind="stable")]
    return [rows[start::count] for start in range(min(count, len(rows)))] if len(rows) > 1 else []


def _simpler(settings: Settings) -> Settings:
    """The family that `learn` stays within whenever it fits: no vetoes, or no interactions."""
    return replace(settings, veto=False) if settings.veto else replace(settings, additivity=settings.additivity and 1)


def _learned(
    tables: list[Table],
    settings: Settings,
    constraints: Sequence[Constraint],
    simpler: list[Result] | None,
    budget: Budget,
) -> list[Result]:
    """The whole table comes first, with half of the time."""
    results = []
    for done, table in enumerate(tables):
        if budget.stopped:
            budget.check()
        if simpler and simpler[done].status is Status.EXACT:
            results.append(simpler[done])
        else:
            share = budget.share(budget.remaining / (len(tables) - done if done else 2))
            results.append(learn_with(table, settings, constraints, share))
    return results


def _summary(table: Table, settings: Settings, results: list[Result], held_out: list[np.ndarray]) -> FamilyFit:
    confusion = np.zeros((len(table.categories),) * 2, dtype=np.int64)
    for result, rows in zip(results[1:], held_out, strict=True):
        given = _model(result).sort(table.scores[rows])
        np.add.at(confusion, (given.clip(table.lowest[rows], table.highest[rows]), given), 1)
    size = sum(len(paragraph.bullets) for paragraph in rule_in_words(_model(results[0])))
    return FamilyFit(settings, results[0], size, confusion)


def _model(result: Result) -> Model:
    assert result.model, "a best fit always has a model"
    return result.model
