"""A tiny table for each kind of model, and why some upsets have no weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from ncs_core.learning import learn
from ncs_core.learning.result import Result
from ncs_core.lesson.worked import coalitions
from ncs_core.problem import Criterion, Table, stars
from ncs_core.upsets import Upset, Votes


@dataclass(frozen=True)
class Kind:
    """A kind of model. Each of `rows` is a project's scores, one digit a criterion, then its stars."""

    idea: str
    why: str
    rows: str
    variant: str = "uc"
    additivity: int | None = None
    veto: bool = False

    @property
    def table(self) -> Table:
        words = self.rows.split()
        scores, ratings = [list(map(int, word.rstrip("*"))) for word in words], [word.count("*") for word in words]
        criteria = [Criterion(name) for name in "abcdef"[: len(scores[0])]]
        return Table.of(criteria, np.array(scores), stars(3), np.array(ratings) - 1)

    def fit(self, table: Table) -> Result:
        return learn(table, variant=self.variant, additivity=self.additivity, veto=self.veto, strict=True)


KINDS = {
    "MR-Sort": Kind(
        "Each criterion has points, and a coalition is sufficient when it has enough of them.",
        "These projects differ only on a, so three categories take two thresholds. Uv-NCS has only one.",
        "12* 22** 32***",
        additivity=1,
    ),
    "2-additive": Kind(
        "Points again, but a pair of criteria may be worth more, or less, than its two members.",
        "{a, b} and {c, d} pass, while {a, c} and {b, d} fail. Both sides have the same points, so pairs must count.",
        "2211** 1122** 2121* 1212* 3311***",
        additivity=2,
    ),
    "Uc-NCS": Kind(
        "Any upset at all, and the same one at every boundary.",
        "The four triples that pass hold the same criteria, and the same pairs, as the four that fail.",
        "212121** 211212** 122112** 121221** 212112* 211221* 122121* 121212* 313131***",
    ),
    "Uv-NCS": Kind(
        "One threshold a criterion. A higher category takes a larger coalition.",
        "Either criterion is enough for ★★, but ★★★ takes both. One upset cannot say both things.",
        "11* 21** 12** 22***",
        variant="uv",
    ),
    "General NCS": Kind(
        "Going up, the thresholds get harder and the upsets get smaller.",
        "★★ takes a 2 on either criterion, and ★★★ takes a 3 on both: the thresholds and the upset both change.",
        "11* 21** 12** 22** 31** 13** 33***",
        variant="ncs",
    ),
    "Uc with veto": Kind(
        "Uc-NCS, in which one very bad score also rules a category out.",
        "On a, 3 beats 2 and 2 beats 1 at the same boundary. A threshold makes one cut, and a veto the other.",
        "31** 21* 22** 12* 33***",
        veto=True,
    ),
}


@lru_cache(200)
def fits_of(table: Table) -> dict[str, Result]:
    return {name: kind.fit(table) for name, kind in KINDS.items()}


def trade(upset: Upset) -> tuple[tuple[int, int], tuple[int, int]] | None:
    """Two sufficient and two insufficient coalitions made of the same criteria, which proves that no weights exist."""
    sides = ([mask for mask in coalitions() if (mask in upset) == side] for side in (True, False))
    passing, failing = ({(a | b, a & b): (a, b) for a, b in combinations(side, 2)} for side in sides)
    return next(((pair, failing[pooled]) for pooled, pair in passing.items() if pooled in failing), None)


def misjudged(upset: Upset, weights: Sequence[int], needed: int) -> list[int]:
    """The coalitions on which these votes disagree with `upset`."""
    votes = Votes(upset.size, tuple(weights), needed)
    return [mask for mask in coalitions() if (mask in votes) != (mask in upset)]
