"""The next move toward a model that restores the example's ratings."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.lesson.worked import braces, rated, thresholds_of, with_profiles
from ncs_core.model import Model
from ncs_core.sat.clashes import Pair, unseparated
from ncs_core.sat.demands import Demands
from ncs_core.sat.fit import Fit
from ncs_core.sat.oracle import Oracle
from ncs_core.text import decimal
from ncs_core.upsets import members


@dataclass(frozen=True)
class Hint:
    """Either `click` a coalition, or `move` a criterion to a pair of thresholds. Following hints ends in a fit."""

    words: str
    click: int | None = None
    move: tuple[int, tuple[float, float]] | None = None


def hint(model: Model) -> Hint | None:
    """None once every rating is restored."""
    table = rated()
    wrong = np.flatnonzero(model.overrules(table))
    if not len(wrong):
        return None
    demands = Demands(table)
    current = demands.ranking.thresholds(model.profiles)
    fit = Fit.of(demands, Family(), demands.stated, np.arange(len(demands.claim)), current)
    if pairs := unseparated(demands, Family(), fit.active, fit.masks, 0, Budget()):
        nearest, (good, bad, _) = _nearest_fit(demands, current), pairs[0]
        reached = demands.coalitions(np.array([good, bad]), nearest)
        criterion = members(reached[0] & ~reached[1])[0]
        thresholds = thresholds_of(with_profiles(demands.ranking.profiles(nearest)))[criterion]
        advice = f"move the thresholds of {table.criteria[criterion].name} to {' and '.join(map(decimal, thresholds))}"
        return Hint(f"{clash(fit, pairs[0])} No click can mend that: {advice}.", move=(criterion, thresholds))
    row = int(wrong[0])
    rating = int(table.lowest[row])
    too_low = model.sort(table.scores)[row] < rating
    boundary = rating - int(too_low)
    mask = int(model.coalitions(table.scores, boundary)[row])
    return Hint(
        f"These thresholds can work. {table.names[row]} is rated {table.categories[rating]} and reaches "
        f"{table.categories[boundary + 1]} on {braces(mask)}, so that coalition must be "
        f"{'sufficient' if too_low else 'insufficient'}: click it.",
        click=mask,
    )


def project_of(demands: Demands, claim: int) -> str:
    return demands.table.names[demands.claim_of_row.tolist().index(claim)]


def clash(fit: Fit, pair: Pair) -> str:
    """Why no upset goes with these thresholds."""
    demands, masks = fit.demands, dict(zip(fit.active.tolist(), fit.masks.tolist(), strict=True))

    def duty(number: int, verb: str) -> str:
        level = demands.table.categories[demands.boundary[number] + 1]
        return f"{project_of(demands, demands.claim[number])} must {verb} {level} with {braces(masks[number])}"

    return f"{duty(pair[0], 'get')}, yet {duty(pair[1], 'miss')}."


def _nearest_fit(demands: Demands, current: np.ndarray) -> np.ndarray:
    """Fitting thresholds that change the fewest criteria."""
    scales = range(current.shape[1])
    with Oracle(demands, Family(), Budget()) as oracle:
        oracle.set_target(current)
        accepts = oracle.encoding.x.accepts
        for moved in (subset for count in scales for subset in combinations(scales, count + 1)):
            pinned = [
                literal
                for (boundary, scale), rank in np.ndenumerate(current)
                if scale not in moved
                for literal in (accepts(scale, boundary, int(rank)), -accepts(scale, boundary, int(rank) - 1))
            ]
            if isinstance(fit := oracle.solve(demands.stated, given=pinned), Fit):
                return fit.thresholds
    raise AssertionError("The talk's own model fits the example.")
