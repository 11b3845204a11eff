"""From a fit in ranks to a model in the table's own units."""

from contextlib import suppress

from ncs_core.budget import Budget
from ncs_core.constraints import AtLeast, Heavier, SameThreshold
from ncs_core.errors import Undecided
from ncs_core.learning import completion
from ncs_core.learning.nearest import nearest_upsets, with_old_numbers
from ncs_core.learning.settings import Settings
from ncs_core.learning.vetoes import mildest_vetoes
from ncs_core.learning.votes import plainest
from ncs_core.model import Model
from ncs_core.sat.capacity import CapacityProgram
from ncs_core.sat.fit import Fit
from ncs_core.sat.rank_model import RankModel
from ncs_core.upsets import Upset, Votes

SECONDS_TO_FINISH = 2.0

Upsets = tuple[Upset, ...]


def model_of(
    fit: Fit, settings: Settings, budget: Budget, target: RankModel | None, earlier: Model | None, nearest: bool
) -> Model:
    """`target` is the central model, or the `earlier` one if the `nearest` is sought.

    A spent budget only makes the rule longer.
    """
    match settings.completion:
        case "min":
            upsets = completion.least_upsets(fit)
        case "max":
            upsets = completion.most_upsets(fit)
        case "random":
            upsets = completion.random_upsets(fit, settings.seed)
        case "solver":
            upsets = fit.upsets if fit.upsets and fit.allows(fit.upsets) else completion.least_upsets(fit)
        case _:
            upsets = _recommended(
                fit, settings, budget, target.upsets if target else None, earlier if nearest else None
            )
    # The centre's vetoes lie where they predict best.
    central = target is not None and fit.vetoes is target.vetoes and not nearest
    model = (fit.completed(upsets) if central else mildest_vetoes(fit, upsets)).in_units(fit.demands.table.categories)
    renumbered = with_old_numbers(model, earlier, fit) if earlier else model
    ties = [each for each in fit.demands.constraints if isinstance(each, SameThreshold)]
    return renumbered if all(each.holds(renumbered, fit.demands.table) for each in ties) else model


def _recommended(fit: Fit, settings: Settings, budget: Budget, wanted: Upsets | None, near: Model | None) -> Upsets:
    """The wanted upsets if they fit; else, in their own form where possible, the smallest votes or a few rules."""
    additivity = settings.additivity
    if not any(isinstance(each, Heavier) for each in fit.demands.constraints):
        for upsets in (wanted, None if settings.method == "coalitions" else fit.upsets):
            if upsets and fit.allows(upsets):
                return upsets if near else plainest(upsets, additivity, budget)
    if additivity or (wanted and isinstance(wanted[0], Votes)):
        for k in range(1, (additivity or 1) + 1):
            with suppress(Undecided):
                if votes := CapacityProgram.of(fit, k).smallest_votes(budget, insist=bool(additivity)):
                    return fit.spread(votes) if additivity else plainest(fit.spread(votes), None, budget)
    if additivity:
        raise Undecided("Time ran out before whole points were found that keep the beliefs.")
    # A list of rules would hide the groups that the committee has stated.
    grouped = any(isinstance(each, AtLeast) for each in fit.demands.constraints)
    old = near.upsets if near else (wanted or completion.most_upsets(fit)) if grouped else None
    return (old and nearest_upsets(fit, old)) or completion.few_rules(fit, budget, wanted)
