"""How sure: what holds in every model that fits."""

from collections.abc import Sequence
from math import inf

import numpy as np

from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.errors import Undecided
from ncs_core.problem import Direction, Span
from ncs_core.sat.capacity import CapacityProgram
from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import OutOfEffort
from ncs_core.upsets import Upset

_FIRST_EFFORT = 30

ThresholdRanges = list[list[tuple[Span, Span] | None]]


def possible_of(question: Question, projects: Sequence[str] | None = None, *, budget: Budget) -> dict[str, list[str]]:
    """Every category that some fitting model gives each project. An Undecided error carries those that were settled."""
    table, rows = question.table, question.rows(projects)
    with Inquiry(question, budget) as inquiry:
        possible = np.zeros((len(rows), len(table.categories)), dtype=bool)
        settled = possible.copy()

        def answer() -> dict[str, list[str]]:
            return {
                table.names[row]: [table.categories[c] for c in np.flatnonzero(found)]
                for row, found, known in zip(rows, possible, settled | possible, strict=True)
                if known.all()
            }

        try:
            if len(rows):
                _settle(inquiry, rows, possible, settled)
        except Undecided as error:
            raise Undecided(f"{error} {len(answer())} of {len(rows)} projects were settled.", answer()) from None
        return answer()


def settled_of(question: Question, *, budget: Budget) -> int:
    """How many unrated projects get one category in every fitting model. An Undecided error carries those proven."""
    rows = question.rows(None)
    possible = np.zeros((len(rows), len(question.table.categories)), dtype=bool)
    settled = possible.copy()

    def count() -> int:
        return int(((possible.sum(axis=1) == 1) & (settled | possible).all(axis=1)).sum())

    if len(rows):
        with Inquiry(question, budget) as inquiry:
            try:
                _settle(inquiry, rows, possible, settled, enough=2)
            except Undecided as error:
                raise Undecided(str(error), count()) from None
    return count()


def _settle(inquiry: Inquiry, rows: np.ndarray, possible: np.ndarray, settled: np.ndarray, enough: float = inf) -> None:
    """Each fit that turns up answers for all projects at once. The hard questions wait until the easy ones are done.

    A project is asked no more about once it has `enough` categories.
    """
    oracle, basis = inquiry.oracle, inquiry.basis()
    possible |= _witnessed(inquiry, basis, rows)
    oracle.set_target(basis.thresholds)
    effort = _FIRST_EFFORT
    while len(waiting := np.argwhere(~(settled | possible) & (possible.sum(axis=1, keepdims=True) < enough))):
        for place, category in waiting.tolist():
            if possible[place, category] or possible[place].sum() >= enough:
                continue
            inquiry.budget.report("Trying each category", done=int((settled | possible).sum()), total=possible.size)
            claim = inquiry.demands.suppose(int(rows[place]), category, category)
            try:
                fit = oracle.solve(np.append(basis.claims, claim), effort=effort)
            except OutOfEffort:
                continue
            settled[place, category] = True
            if isinstance(fit, Fit):
                possible[place, category] = True
                possible |= _witnessed(inquiry, fit, rows)
        effort *= 4


def _witnessed(inquiry: Inquiry, fit: Fit, rows: np.ndarray) -> np.ndarray:
    """(rows, categories) what the projects get under this fit's profiles, with Tmin and Tmax or else with its votes."""
    ranking, additivity = inquiry.demands.ranking, inquiry.family.additivity
    choices: list[Sequence[Upset]]
    if additivity:
        choices = [CapacityProgram.of(fit, additivity).smallest_votes(inquiry.budget) or []]
    else:
        choices = [[fit.least(level) for level in fit.levels], [fit.most(level) for level in fit.levels]]
    models = [fit.completed(fit.spread(each)) for each in choices]
    sides = [ranking.worst] if ranking.worst is ranking.best else [ranking.worst, ranking.best]
    ends = [np.array([model.sort(ranks[rows]) for model in models])[..., None] for ranks in sides]
    categories = np.arange(len(inquiry.table.categories))
    return np.asarray(((ends[0] <= categories) & (categories <= ends[-1])).any(axis=0))


def forcing_of(question: Question, project: str, *, budget: Budget) -> list[str] | None:
    """Ratings and constraints that leave the project one category, none of them spare; None if it has several."""
    with Inquiry(question, budget) as inquiry:
        demands, oracle, row = inquiry.demands, inquiry.oracle, question.table.row(project)
        basis = inquiry.basis()
        found = np.flatnonzero(_witnessed(inquiry, basis, np.array([row]))[0]).tolist()
        if len(found) > 1:
            return None
        others = [(0, found[0] - 1), (found[0] + 1, demands.boundaries)]
        escapes = [demands.suppose(row, low, high) for low, high in others if low <= high]

        def forcing(claims: Sequence[int] | np.ndarray) -> set[int] | None:
            used: set[int] = set()
            for escape in escapes:
                if isinstance(answer := oracle.solve([*claims, escape]), Fit):
                    return None
                used |= set(answer.claims) - {escape}
            return used

        if (needed := forcing(basis.claims)) is None:
            return None
        for claim in sorted(needed):
            if claim in needed and (fewer := forcing(sorted(needed - {claim}))) is not None:
                needed = fewer
        return demands.names(sorted(needed))


def ranges_of(question: Question, *, budget: Budget) -> ThresholdRanges:
    """[boundary][criterion] the easiest and the hardest threshold over all fitting models."""
    with Inquiry(question, budget) as inquiry:
        table = inquiry.table
        ranking, oracle, basis = inquiry.demands.ranking, inquiry.oracle, inquiry.basis()
        x = oracle.encoding.x
        easiest, hardest = basis.thresholds.copy(), basis.thresholds.copy()
        plain = [s for s, (i, _) in enumerate(ranking.scales) if table.criteria[i].direction is not Direction.PEAK]
        cells = [(boundary, scale) for boundary in range(x.profiles) for scale in plain]
        for done, (boundary, scale) in enumerate(cells):
            inquiry.budget.report("Moving each threshold", done=done, total=len(cells))
            for found, limit, way in ((easiest, 0, -1), (hardest, int(ranking.sizes[scale]), 1)):
                trial = limit  # the far end is usually possible, so it goes first
                while found[boundary, scale] != limit:
                    literal = x.accepts(scale, boundary, trial) if way < 0 else -x.accepts(scale, boundary, trial - 1)
                    if isinstance(fit := oracle.solve(basis.claims, given=[literal]), Fit):
                        np.minimum(easiest, fit.thresholds, out=easiest)
                        np.maximum(hardest, fit.thresholds, out=hardest)
                    else:
                        limit = trial - way
                    trial = (limit + int(found[boundary, scale]) + (way > 0)) // 2
        scale_of = {table.criteria[ranking.scales[scale][0]]: scale for scale in plain}
        return [
            [
                None if scale is None else (ranking.span_from(scale, low[scale]), ranking.span_from(scale, high[scale]))
                for scale in map(scale_of.get, question.table.criteria)
            ]
            for low, high in zip(easiest.tolist(), hardest.tolist(), strict=True)
        ]
