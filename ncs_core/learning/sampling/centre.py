"""The one short model that agrees most with all the samples."""

import numpy as np

from ncs_core.learning.sampling.evidence import Pulls, claim_weights
from ncs_core.learning.sampling.posterior import Posterior
from ncs_core.learning.sampling.probes import probes_of
from ncs_core.learning.sampling.simplifying import simplified, without_idle_criteria, without_idle_vetoes
from ncs_core.learning.sampling.state import Chains, Evidence
from ncs_core.sat.demands import Demands
from ncs_core.sat.rank_model import RankModel

# Losses are in probes: one is a wrong verdict on one new project in a thousand.
_PROBES, _LIKENESS = 1000, 0.9
# The table's own unrated projects are the ones that people will look at.
_UNRATED_PROBES, _PROBES_A_PROJECT = 300, 8
_KEPT = 200.0
# A rule that must restore every rating is held in place by them, and can afford a higher price.
_PRICE_BY_RATINGS, _LEAST_PRICE, _LEAST_PRICE_IF_EXACT = 205, 1.5, 4.0
# A threshold that the vote has no use for must restore this many ratings: more among thousands, where some fit by luck.
_RATINGS_A_THRESHOLD = 2.5
# What a followed model's own verdict adds to the samples' vote, and how much more loss it may have and stay.
_LOYALTY, _TOLERANCE = 0.1, 5.0
_PRICES_TO_ASK_MORE = 8
_STARTS, _SWEEPS = 16, 32
# In passes over one demand, for each form.
_WORK_TO_CHOOSE, _WORK_TO_FIT = 1_000_000, 1_400_000


class Centre:
    """The samples vote on probes. The centre is fitted to that vote, and pays a `price` for each of its thresholds.

    The fewer the ratings, the less of the vote is knowledge, and the higher the price.
    """

    def __init__(self, posterior: Posterior, followed: RankModel | None = None) -> None:
        self.posterior, self.space, self.followed = posterior, posterior.space, followed
        demands = posterior.demands
        ratings = max(30, int(demands.table.rated.sum()))
        self.price = max(_PRICE_BY_RATINGS / ratings, _LEAST_PRICE_IF_EXACT if posterior.exact else _LEAST_PRICE)
        self._rating = self.price / max(_RATINGS_A_THRESHOLD, np.log(ratings / 200))
        self._probes, levels = _probes(demands), np.arange(demands.boundaries)
        self._net = 1 - 2 * posterior.shares(self._probes, posterior.fitting).cumsum(axis=1)[:, :-1]
        if followed:
            self._net += _LOYALTY * np.where(followed.sort(self._probes)[:, None] > levels, 1, -1)
        # Of the sure votes, those next to a probe's category imply the rest.
        category = (self._net > 0).sum(axis=1)[:, None]
        probe, boundary = np.nonzero((np.abs(self._net) < 0.9) | (levels == category) | (levels == category - 1))
        self._vote = Pulls(self._probes[probe], boundary, self._net[probe, boundary], np.ones(len(probe), dtype=bool))

    def model(self, kept: np.ndarray, *, vetoes: bool = True) -> RankModel:
        """The central model. It restores the claims `kept` as far as it can, and other ratings where that is cheap."""
        space, price, data = self.space, self.price, self._evidence(kept)
        best = self._best(data, vetoes=vetoes)
        best = without_idle_vetoes(space, self.posterior.data, simplified(space, data, best, price))
        return self._with_old_thresholds(without_idle_criteria(space, best.model(0, space.ranking)), kept)

    def loss(self, model: RankModel) -> float:
        demands = self.space.demands
        passes = model.sort(self._probes)[:, None] > np.arange(demands.boundaries)
        broken = demands.claim[model.broken(demands, np.flatnonzero(demands.claim < demands.ratings))]
        overruled = claim_weights(demands, broken).sum()
        return float(
            np.abs(self._net)[passes != (self._net > 0)].sum() + self._rating * overruled + self.price * model.size
        )

    def worth_leaving(self, model: RankModel) -> bool:
        """Whether `model` is clearly better than the followed one."""
        return self.followed is None or self.loss(model) + _TOLERANCE < self.loss(self.followed)

    def by_groups_alone(self, kept: np.ndarray) -> RankModel | None:
        """As `model`, but asking only for the groups that beliefs state. None if asking more is clearly better."""
        space, votes = self.space, self.posterior.drawn[0]
        bare = votes._replace(needed=0 * votes.needed, vetoes=votes.vetoes[:, :0].copy())
        data = self._evidence(np.flatnonzero(space.demands.binding))
        fits = self._fitted(data, bare, thresholds_only=True), self._best(data, vetoes=True)
        alone, asking_more = (space.energies(data, each, self.price)[0] for each in fits)
        if alone > asking_more + _PRICES_TO_ASK_MORE * self.price:
            return None
        model = self._fitted(self._evidence(kept), bare, thresholds_only=True).model(0, space.ranking)
        return self._with_old_thresholds(model, kept)

    def _evidence(self, kept: np.ndarray) -> Evidence:
        demands = self.space.demands
        cheap = self._rating * claim_weights(demands, demands.stated)
        return self.space.evidence(np.maximum(_KEPT * claim_weights(demands, kept), cheap), self._vote)

    def _best(self, data: Evidence, *, vetoes: bool) -> Chains:
        forms = [Chains.joined(each) for each in zip(self.posterior.fittest, self.posterior.drawn, strict=True)]
        forms = forms if vetoes else [each._replace(vetoes=each.vetoes[:, :0].copy()) for each in forms]
        fitted = (self._fitted(data, each) for each in forms)
        return min(fitted, key=lambda each: self.space.energies(data, each, self.price))

    def _fitted(self, data: Evidence, samples: Chains, *, thresholds_only: bool = False) -> Chains:
        """Anneal the few samples that are nearest already."""
        space, demands, effort = self.space, 1 + len(data.pull), self.posterior.effort
        samples = samples.take(
            np.arange(0, samples.number, 1 + int(samples.number * demands / _WORK_TO_CHOOSE / effort))
        )
        energies = space.energies(data, samples, self.price)
        best, least = samples.take([int(energies.argmin())]), energies.min()
        sweeps = min(_SWEEPS, _WORK_TO_FIT // 3 // demands)
        if self.posterior.budget.spent or not sweeps:
            return best
        count = int(np.clip(effort * _WORK_TO_FIT / sweeps / demands, 2, max(4, effort * _STARTS)))
        moved = samples.take(energies.argsort(kind="stable")[:count])
        betas = np.append(np.geomspace(0.1, 5, _SWEEPS - 2), [50, 50])[-sweeps:]
        energies = space.sweep(data, moved, betas, self.price, thresholds_only=thresholds_only)[:, -1]
        return moved.take([int(energies.argmin())]) if energies.min() < least else best

    def _with_old_thresholds(self, model: RankModel, kept: np.ndarray) -> RankModel:
        """Each threshold goes back to the followed model's where that costs next to nothing."""
        demands, prior = self.space.demands, self.space.prior
        if self.followed is None or demands.switches:
            return model
        old, sizes = self.followed.thresholds, self.space.ranking.sizes
        chosen = np.flatnonzero(demands.of_claims(kept))
        broken, loss = len(model.broken(demands, chosen)), self.loss(model)
        in_use = (old % sizes.clip(1) > 0) & (model.thresholds % sizes.clip(1) > 0) & (old != model.thresholds)
        in_use &= prior.tied == 0
        for level, scale in np.argwhere(in_use[: self.space.profiles]).tolist():
            thresholds = model.thresholds.copy()
            thresholds[level if self.space.profiles > 1 else slice(None), scale] = rank = old[level, scale]
            if (
                prior.lowest[level, scale] <= rank <= prior.highest[level, scale]
                and (np.diff(thresholds, axis=0) >= 0).all()
            ):
                trial = model.with_thresholds(thresholds)
                if len(trial.broken(demands, chosen)) <= broken and (now := self.loss(trial)) <= loss + _TOLERANCE / 4:
                    model, loss = trial, now
        return model


def _probes(demands: Demands) -> np.ndarray:
    unrated = demands.ranking.worst[~demands.table.rated]
    count = min(_UNRATED_PROBES, _PROBES_A_PROJECT * len(unrated))
    own = unrated[np.lexsort(unrated.T)][np.arange(count) * len(unrated) // max(1, count)]
    return np.concatenate([own, probes_of(demands.ranking, _PROBES - count, _LIKENESS)])
