"""Which kind of rule do these ratings need?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint, Heavier
from ncs_core.errors import InputError, Undecided
from ncs_core.family import Family
from ncs_core.learning import Patience, Result, Settings, Status, learn_with
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables.read import takes_frames

FAMILIES = tuple(
    Settings(variant=variant, additivity=additivity, veto=veto)
    for veto in (False, True)
    for variant, additivity in (("uc", 1), ("uc", 2), ("uc", None), ("uv", None), ("ncs", None))
)
# More folds than it takes to hold out this many ratings add time, and little precision.
_ENOUGH_HELD_OUT = 250
# A gain is clear if it is this many standard errors, and this large.
_CLEAR, _WORTH = 2.0, 0.02


@dataclass(frozen=True)
class FamilyFit:
    """repeats: a simpler family that gave the same verdicts with a rule of the same size.

    confusion: (categories, categories) held-out ratings by the committee's category (rows) and the model's.
    hits: whether each held-out rating was predicted.
    finished: False if time cut any of its fits short, which understates it.
    """

    settings: Settings
    result: Result
    confusion: np.ndarray
    hits: np.ndarray
    repeats: Family | None
    finished: bool

    @property
    def size(self) -> int:
        return _model(self.result).size

    @property
    def accuracy(self) -> float | None:
        """The cross-validated share of ratings restored; None where there are too few to hold any out."""
        return float(self.hits.mean()) if len(self.hits) else None


@takes_frames
def compare_families(
    table: Table, *, constraints: Sequence[Constraint] = (), folds: int = 5, time_limit: float | Budget = 60
) -> list[FamilyFit]:
    """Fit each family, simplest first, and cross-validate it. One that cannot keep the constraints is left out.

    The time is shared out among the fits; one that uses its share keeps its best model, as its status shows.
    """
    Settings().check(table)
    budget, held_out = Budget.of(time_limit), _folds(table, folds)
    tables = [table, *(_without_ratings(table, rows) for rows in held_out)]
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
        fits.append(_summary(table, settings, results[settings], held_out, fits))
    return fits


def recommended(fits: Sequence[FamilyFit], current: FamilyFit) -> FamilyFit | None:
    """A family that predicts clearly better than `current`, by McNemar's test: the simplest of the near best."""

    def clear(fit: FamilyFit) -> bool:
        gains = fit.hits.astype(int) - current.hits
        return bool(gains.any() and gains.mean() >= _WORTH and gains.sum() >= _CLEAR * np.count_nonzero(gains) ** 0.5)

    better = list(filter(clear, fits)) if current.finished else []
    good = next((fit for fit in better if fit.hits.mean() > max(o.hits.mean() for o in better) - _WORTH), None)
    return next(fit for fit in fits if fit.hits.sum() >= good.hits.sum()) if good else None


def fit_in_use(fits: Sequence[FamilyFit], family: Family) -> FamilyFit:
    """That of `family`, or failing that of the default one, or else the simplest."""
    by_family = {fit.settings.rule_family: fit for fit in fits}
    return by_family.get(family) or by_family.get(Family()) or fits[0]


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
    folds = min(count, len(rows), -(-_ENOUGH_HELD_OUT * count // len(rows))) if len(rows) > 1 else 0
    return [rows[start::count] for start in range(folds)]


def _simpler(settings: Settings) -> Settings:
    """The family that `learn` stays within whenever it fits: no vetoes, or no interactions."""
    return replace(settings, veto=False) if settings.veto else replace(settings, additivity=settings.additivity and 1)


def _without_ratings(table: Table, rows: np.ndarray) -> Table:
    """The members' votes go too, or their median would stand in for the ratings that are held out."""
    plain = replace(table, provisional=np.zeros(len(table), dtype=bool)).with_members(())
    return plain.with_ratings(dict.fromkeys(table.names_of(rows)))


def _learned(
    tables: list[Table],
    settings: Settings,
    constraints: Sequence[Constraint],
    simpler: list[Result] | None,
    budget: Budget,
) -> list[Result]:
    """The whole table comes first, with half of the time."""
    results: list[Result] = []
    for done, table in enumerate(tables):
        if budget.stopped:
            budget.check()
        # Interactions that the whole table has no use for are taken to be of no use on its parts.
        unused = done and simpler and not settings.veto and _model(results[0]).family.additivity == 1
        if simpler and (unused or simpler[done].status is Status.EXACT):
            results.append(simpler[done])
        else:
            share = budget.share(budget.remaining / (len(tables) - done if done else 2))
            patience = Patience.TRIAL if done or settings.may_trade(table) else Patience.FIRST_RULE
            results.append(learn_with(table, settings, constraints, share, None, patience))
    return results


def _summary(
    table: Table, settings: Settings, results: list[Result], held_out: list[np.ndarray], earlier: list[FamilyFit]
) -> FamilyFit:
    rows = np.concatenate([np.zeros(0, dtype=int), *held_out])
    verdicts = (_model(each).sort(table.scores[fold]) for each, fold in zip(results[1:], held_out, strict=True))
    given = np.concatenate([rows[:0], *verdicts])
    observed, confusion = (
        given.clip(table.lowest[rows], table.highest[rows]),
        np.zeros((len(table.categories),) * 2, int),
    )
    np.add.at(confusion, (observed, given), 1)
    model = _model(results[0])

    def same(other: FamilyFit) -> bool:
        return other.size == model.size and np.array_equal(
            _model(other.result).sort(table.scores), model.sort(table.scores)
        )

    repeats = next((other.settings.rule_family for other in earlier if same(other)), None)
    return FamilyFit(
        settings, results[0], confusion, given == observed, repeats, all(each.finished for each in results)
    )


def _model(result: Result) -> Model:
    assert result.model, "a best fit always has a model"
    return result.model
