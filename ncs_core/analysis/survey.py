"""The plausible rules behind the ratings, and how often the committee departs from them."""

from dataclasses import replace

import numpy as np

from ncs_core.analysis.fitting import fitting_shares
from ncs_core.analysis.inquiry import Inquiry
from ncs_core.analysis.question import Question
from ncs_core.budget import Budget
from ncs_core.constraints import Quota
from ncs_core.learning.columns import fitted_to
from ncs_core.learning.sampling.posterior import LIGHT
from ncs_core.learning.settings import WORKSHOP_RATINGS
from ncs_core.sat.rank_model import RankModel

_MOST_RATINGS = 2000
# Imagined ratings for each category, which slip at the overall rate, and this much less often with each step.
_IMAGINED, _DECAY = 15, 0.35
_OVERFIT = 2.0
# How much the rules that fit count beside all plausible ones, unless they set aside this share of the ratings.
FITTING_SAY, _MOST_ASIDE = 0.6, 0.2
_LEAD = 0.05
_PINNING_RATINGS, _MOST_PROVEN = 500, 300


class Survey:
    """Any rating may be a slip here, whichever ones the question's model keeps.

    rated: the rows of the ratings that the slips are counted on. `weights`: what each tells, less for a range.
    fitted, held_out: (rated, categories) the samples' shares, and what they would be without that project's rating.
    overfit: how much of the samples' agreement with a rating is lost when it is held out.
    """

    def __init__(self, question: Question, budget: Budget) -> None:
        broken = question.broken
        self.question = replace(question, constraints=tuple(c for c in question.constraints if c not in broken))
        with Inquiry(self.question, budget, ordered=True) as inquiry:
            self.table, self.ranking = inquiry.table, inquiry.demands.ranking
            self.budget = budget
            self.posterior = inquiry.posterior()
            self.model = RankModel.of(self.ranking, inquiry.model) if inquiry.model else None
        table = self.table
        rated = np.flatnonzero(table.rated)
        rated = rated[inquiry.demands.claim_of_row[rated].argsort(kind="stable")]
        self.rated = rated[:: 1 + len(rated) // _MOST_RATINGS]
        self.weights = 1 - (table.highest - table.lowest)[self.rated] / (len(table.categories) - 1)
        self.fitted, self.held_out = self._rated_shares()
        levels = np.arange(len(table.categories))
        self._observed = levels.clip(table.lowest[self.rated, None], table.highest[self.rated, None])
        lost = ((self.fitted - self.held_out) * (self._observed == levels)).sum(axis=1)
        self.overfit = float(lost @ self.weights / max(1, self.weights.sum()))
        self.confusion = self._confusion()

    def shares(self, rows: np.ndarray) -> np.ndarray:
        return self.posterior.shares(self.ranking.worst[rows])

    def chances(self, rows: np.ndarray) -> np.ndarray:
        """(rows, categories) the chance that the committee gives each rating.

        Where the rules that fit have a say, the likeliest rating is one that they give.
        """
        if (fitting := self._fitting_shares(rows)) is None:
            return self.shares(rows) @ self.confusion
        say = 1 if self._capped else FITTING_SAY
        chances = (say * fitting + (1 - say) * self.shares(rows)) @ self.confusion
        top, each = fitting.argmax(axis=1), np.arange(len(rows))
        behind = (np.where(fitting > 0, 0, chances).max(axis=1) + _LEAD - chances[each, top]).clip(0)
        chances[each, top] += behind
        return np.asarray(chances / (1 + behind[:, None]))

    def most_disputed(self) -> list[str]:
        """The unrated projects by the entropy of their shares."""
        rows = self.question.rows(None)
        return [name for _, name in sorted(zip(-self.lessons(rows).round(9), self.table.names_of(rows), strict=True))]

    def lessons(self, rows: np.ndarray) -> np.ndarray:
        """In bits, how open the other projects' ratings leave each of these."""
        odds, unrated = self.shares(rows), ~self.table.rated[rows]
        if unrated.any() and (fitting := self._fitting_shares(rows[unrated])) is not None:
            odds[unrated] = fitting
        places = np.full(len(self.table), -1)
        places[self.rated] = np.arange(len(self.rated))
        odds[places[rows] >= 0] = self.held_out[places[rows][places[rows] >= 0]]
        return np.asarray(0.0 - (odds * np.log2(odds.clip(1e-12))).sum(axis=1))

    @property
    def _capped(self) -> bool:
        """Free to drop a rating, samples would make room under a quota for a category that it rules out."""
        return any(isinstance(each, Quota) for each in self.question.constraints)

    def _fitting_shares(self, rows: np.ndarray) -> np.ndarray | None:
        """Those of the rules that proofs speak of. None where the ratings are too noisy for these to tell more."""
        question, ratings = self.question, int(self.table.rated.sum())
        if ratings > _PINNING_RATINGS and not self._capped:
            return None
        with Inquiry(question, self.budget) as inquiry:
            stated = inquiry.demands.stated
            if ratings > WORKSHOP_RATINGS and not (self._capped or inquiry.oracle.fits(stated)):
                return None
            if len(stated) - len(inquiry.basis().claims) > _MOST_ASIDE * ratings and not self._capped:
                return None
            # Where the ratings conflict, the rule that was just learned says which to keep.
            question = replace(question, model=inquiry.model and fitted_to(inquiry.model, question.table))
        return fitting_shares(question, rows, self.budget, LIGHT, _MOST_PROVEN)

    def _confusion(self) -> np.ndarray:
        """(categories, categories) the chance of each rating (columns), where the true rule gives a category (rows)."""
        levels, ratings = np.arange(len(self.table.categories)), self.weights.sum()
        counts, same = np.zeros((len(levels),) * 2), np.eye(len(levels))
        np.add.at(counts, (levels, self._observed), self.fitted * self.weights[:, None])
        slips = _DECAY ** np.abs(levels[:, None] - levels) * (1 - same)
        slips /= slips.sum(axis=1, keepdims=True)
        rate = (ratings - counts.trace() + 0.3) / (ratings + 2)
        counts += _IMAGINED * ((1 - rate) * same + rate * slips)
        # The samples have bent to some slips, which hides those.
        hidden = np.clip(_OVERFIT * self.overfit * rate, 0, 0.5)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True) @ ((1 - hidden) * same + hidden * slips))

    def _rated_shares(self) -> tuple[np.ndarray, np.ndarray]:
        """Holding a rating out lifts its penalty from the samples that break it."""
        posterior, ranking, table = self.posterior, self.ranking, self.table
        given = posterior.space.categories(posterior.samples, ranking.worst[self.rated])
        hoped = given
        if ranking.best is not ranking.worst:
            hoped = posterior.space.categories(posterior.samples, ranking.best[self.rated])
        lifted = np.exp(posterior.beta * ((given > table.highest[self.rated]) | (hoped < table.lowest[self.rated])))
        categories = [given == category for category in range(len(table.categories))]
        return (
            np.column_stack([each.mean(axis=0) for each in categories]),
            np.column_stack([(each * lifted).sum(axis=0) / lifted.sum(axis=0) for each in categories]),
        )
