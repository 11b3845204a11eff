"""Two rounds side by side: whose verdicts differ, and whether the policy has changed or only the noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncs_core.analysis.outlook import with_rule
from ncs_core.analysis.question import Question
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.constraints import Quota
from ncs_core.errors import InputError
from ncs_core.learning import Patience, Settings, learn_with
from ncs_core.problem import Direction, Table
from ncs_core.tables.cells import headers_of, scale_of
from ncs_core.tables.column_edits import set_scale
from ncs_core.tables.read import takes_frames
from ncs_core.text import free_name, listed

# A change is reported where chance gives so large a difference less often than this.
LEVEL = 0.05
FEWEST_RATINGS = 10
_SHUFFLES = 2000


@dataclass(frozen=True)
class RoundComparison:
    """verdicts: the projects of either round that the two rules rate differently, out of `projects`.

    one_rule, two_rules: of the `ratings`, those overruled by one rule for both rounds, and by each round's own.
    shift: by how many categories the second round rates like projects higher.
    chance: how often one policy gives rounds that differ so much; None with too few ratings to tell.
    """

    verdicts: pd.DataFrame
    projects: int
    ratings: int
    one_rule: int
    two_rules: int
    shift: float = 0.0
    chance: float | None = None

    @property
    def changed(self) -> bool:
        return self.chance is not None and self.chance < LEVEL


@takes_frames
def pool_tables(first: Table, second: Table, names: Sequence[str] = ("first", "second")) -> Table:
    """The projects of both, with a column that says which round each is from.

    A project that both have alike stands once. Another one of the same name gets its round's name added.
    """
    second = _on_scales_of(first, second)
    second = second.take(np.flatnonzero(~_repeated(first, second)))
    taken, own = {*first.names, *second.names}, []
    for name in second.names:
        own.append(free_name(f"{name} ({names[1]})", taken) if name in first else name)
        taken.add(own[-1])
    members = tuple(first.member(name) or name for name in second.members)
    table = first.followed_by(replace(second, names=tuple(own), members=members))
    rounds = (names[0],) * len(first) + (names[1],) * len(second)
    return replace(table, extras={**table.extras, free_name("Round", headers_of(table)): rounds})


def comparison_of(first: Question, second: Question, names: Sequence[str], *, budget: Budget) -> RoundComparison:
    """A question without a model gets the default rule. The one for both keeps the beliefs that they share."""
    first, second = with_rule(first, budget), with_rule(second, budget)
    assert first.model and second.model
    table, models = pool_tables(first.table, second.table, names), (first.model, second.model)
    later = np.arange(len(table)) >= len(first.table)
    given = [model.assign(table).to_numpy() for model in models]
    names = names if names[0] != names[1] else (names[0], f"{names[1]} (2)")
    headers = ["Project", "Round", *(f"Rule of {name}" for name in names)]
    cells = np.column_stack([np.array(table.names, dtype=object), np.array(names, dtype=object)[1 * later], *given])
    verdicts = pd.DataFrame(cells[given[0] != given[1]], columns=headers, dtype="str")
    own = int(np.where(later, models[1].overrules(table), models[0].overrules(table)).sum())
    if not table.rated.any():
        return RoundComparison(verdicts, len(table), 0, 0, 0)
    beliefs = [each for each in first.constraints if each in second.constraints and not isinstance(each, Quota)]
    # A lock speaks for its own round.
    free = replace(table, locked=np.zeros(len(table), dtype=bool))
    both = Question(free, first.family.holding(second.model), tuple(beliefs))
    one = learn_with(free, Settings.of(both.family), beliefs, budget, None, Patience.FIRST_RULE)
    found = RoundComparison(verdicts, len(table), one.ratings, len(one.overruled), own)
    if min(table.rated[later].sum(), table.rated[~later].sum()) < FEWEST_RATINGS:
        return found
    shift, chance = _shuffle_test(Survey(both, budget), later)
    return replace(found, shift=shift, chance=chance)


def _on_scales_of(first: Table, second: Table) -> Table:
    """The second table with the first one's order of criteria."""
    own, theirs = ({each.name for each in table.criteria} for table in (first, second))
    if own != theirs:
        raise InputError(f"The two rounds need the same criteria. Only one has {listed(sorted(own ^ theirs))}.")
    if first.categories != second.categories:
        raise InputError(
            f"The two rounds need the same categories. One has {listed(first.categories)},"
            f" and the other {listed(second.categories)}."
        )
    for each in first.criteria:
        other = second.criteria[second.column(each.name)]
        if set(other.levels) < set(each.levels) and other.levels:
            second = set_scale(second, each.name, scale_of(first, each.name))
        elif other != each:
            raise InputError(f"{each.name} has another scale or unit in each round. Give it the same in both.")
    order = [second.column(each.name) for each in first.criteria]
    return replace(second, criteria=first.criteria, scores=second.scores[:, order])


def _repeated(first: Table, second: Table) -> np.ndarray:
    rows = np.array([first.row(name) if name in first else -1 for name in second.names], dtype=np.int64)
    if not len(first):
        return rows >= 0
    was, now = (np.column_stack([each.scores, each.lowest, each.highest]) for each in (first, second))
    return np.asarray((rows >= 0) & np.isclose(was[rows], now, rtol=0, atol=0, equal_nan=True).all(axis=1))


def _shuffle_test(survey: Survey, later: np.ndarray) -> tuple[float, float]:
    """The shift and its chance, by a permutation test. The survey never saw which round a rating is from.

    If the policy has changed, ratings lie above what the others predict in one round and below it in the other:
    everywhere, or for the projects that are strong on some criterion. One fitted rule would have bent to hide that.
    """
    table, later = survey.table.take(survey.rated), later[survey.rated]
    expected = survey.held_out @ np.arange(len(table.categories))
    off = (expected.clip(table.lowest, table.highest) - expected)[:, None]
    signs = np.array([-1 if each.direction is Direction.MIN else 1 for each in table.criteria])
    ranks = pd.DataFrame(table.scores * signs).rank(pct=True).fillna(0.5).to_numpy()
    splits = np.random.default_rng(0).permuted(np.tile(later, (_SHUFFLES, 1)), axis=1)
    splits[0] = later
    sizes = []
    for residuals in (off, off * (ranks - ranks.mean(axis=1, keepdims=True))):
        centred = residuals - residuals.mean(axis=0)
        size = ((splits @ (centred / np.sqrt((centred**2).sum(axis=0)).clip(1e-12))) ** 2).sum(axis=1)
        sizes.append((size - size.mean()) / max(size.std(), 1e-12))
    largest = np.max(sizes, axis=0)
    shift = off[later].sum() / max(1, later.sum()) - off[~later].sum() / max(1, (~later).sum())
    return float(shift), float((largest >= largest[0] - 1e-9).mean())
