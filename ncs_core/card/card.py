"""What stands on the card."""

from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

from ncs_core.groups import Share, grouped
from ncs_core.problem import ALWAYS, NEVER, Criterion
from ncs_core.text import counted
from ncs_core.upsets import Upset, Votes, complements, everyone, members
from ncs_core.words.rule import vetoed_scores

if TYPE_CHECKING:
    from ncs_core.model.sorter import Sorter

UNUSED = "–"
_ROWS_UNFOLDED = 10
_MOST_DOT_COLUMNS, _MOST_DOTS_ACROSS, _DOTS_A_GROUP = 12, 16, 6


@dataclass(frozen=True)
class Dots:
    """The minimal sufficient coalitions. With `one_of_each`, groups that must each have a member reach its threshold.

    cut: there are more than these. shares: so many of each group are needed too.
    """

    coalitions: tuple[int, ...]
    one_of_each: bool = False
    cut: bool = False
    shares: tuple[Share, ...] = ()

    def share_of(self, criterion: int) -> Share | None:
        return next((each for each in self.shares if each.group >> criterion & 1), None)

    @classmethod
    def of(cls, criteria: tuple[Criterion, ...], upset: Upset) -> Dots:
        if (groups := grouped(criteria, upset)) and all(map(_legible, groups.shares)):
            return cls(groups.besides, one_of_each=True, shares=groups.shares)
        roots = upset.minimal()
        if roots is not None and len(roots) <= _MOST_DOT_COLUMNS:
            return cls(tuple(sorted(roots, key=members)))
        ceilings = upset.maximal_insufficient()
        if ceilings is not None and len(ceilings) <= _MOST_DOT_COLUMNS:
            return cls(tuple(sorted(complements(ceilings, upset.size), key=members)), one_of_each=True)
        return cls((roots or ())[:_MOST_DOT_COLUMNS], cut=True)


def _legible(share: Share) -> bool:
    """A group whose rows lie apart takes several cells, and only its name shows that they belong together."""
    rows = members(share.group)
    return bool(share.name) or rows[-1] - rows[0] < len(rows)


@dataclass(frozen=True)
class Cell:
    """`plays` is False where the threshold cannot change a rating."""

    threshold: str
    plays: bool
    veto: str


@dataclass(frozen=True)
class Column:
    """A category. `own` has its points or dots, unless the card has them for all. `cells` go by criterion."""

    label: str
    cells: tuple[Cell, ...]
    own: Votes | Dots | None
    needed: str


@dataclass(frozen=True)
class Card:
    """`shared` has the points or dots of all categories."""

    columns: tuple[Column, ...]
    shared: Votes | Dots | None

    @classmethod
    def of(cls, model: Sorter) -> Card:
        """Thresholds of "always" and "never" are worked into what each category needs, unless that gets too long."""
        upsets = [model.effective_upset(boundary) for boundary in model.boundaries]
        keys = [each if isinstance(each, Votes) else Dots.of(model.criteria, each) for each in upsets]
        shared: Votes | Dots | None = keys[0] if len(set(keys)) == 1 else None
        common: Upset | None = None  # the one that all columns show, with "any score" and "never" spelt out
        if isinstance(first := model.upsets[0], Votes) and model.family.additivity:
            shared, common = first, first if first.interactions else None
        elif shared is None and model.family.shares_upset and _dot_columns(keys) > _MOST_DOTS_ACROSS:
            common = first.given(model.extremes(model.boundaries[-1])[0], model.extremes(0)[1])
            shared = Dots.of(model.criteria, common)
        columns = []
        for boundary, key in enumerate(keys):
            needed, playing = _needed(upsets[boundary], key), model.playing[boundary]
            if common and shared and playing:
                upset = model.upsets[boundary] if isinstance(shared, Votes) else common
                needed, playing = _needed(upset, upset if isinstance(upset, Votes) else shared), upset.in_play()
            cells = tuple(_cell(model, boundary, i, bool(playing >> i & 1)) for i in range(len(model.criteria)))
            columns.append(Column(model.categories[boundary + 1], cells, None if shared else key, needed))
        return cls(tuple(columns), shared)

    @property
    def keys(self) -> list[Votes | Dots]:
        return [key for key in (self.shared, *(column.own for column in self.columns)) if key]


def criteria_shown(model: Sorter, before: Sorter | None = None) -> list[int]:
    """All of a few criteria. Of many, those that play a part, that did `before`, or whose thresholds have changed."""
    also = before.in_play | model.differing(before) if before else 0
    size = len(model.criteria)
    return members(everyone(size) if size <= _ROWS_UNFOLDED else model.in_play | also or everyone(size))


def _dot_columns(keys: list[Votes | Dots]) -> int:
    return sum(len(key.coalitions) + _DOTS_A_GROUP * bool(key.shares) for key in keys if isinstance(key, Dots))


def _cell(model: Sorter, boundary: int, column: int, plays: bool) -> Cell:
    criterion, span = model.criteria[column], model.profiles[boundary][column]
    tolerated = model.tolerated[boundary][column] if model.tolerated else ALWAYS
    text = {ALWAYS: "any score" if plays else UNUSED, NEVER: "never" if plays else UNUSED}.get(span)
    veto = "" if tolerated == ALWAYS else f"veto {vetoed_scores(criterion, tolerated)}"
    return Cell(text or criterion.sign(span), plays, veto)


def _needed(upset: Upset, key: Votes | Dots) -> str:
    if everyone(upset.size) not in upset:
        return "out of reach"
    if 0 in upset:
        return "nothing"
    if isinstance(key, Votes):
        return counted(key.needed, "point")
    if key.shares:
        return "each group, and a dot of each column" if key.coalitions else "each group"
    if key.one_of_each:
        return "a dot of each column"
    sizes, playing = {each.bit_count() for each in key.coalitions}, upset.in_play().bit_count()
    if sizes == {playing}:
        return {1: "this one", 2: "both"}.get(playing, f"all {playing}")
    if len(sizes) == 1 and not key.cut and len(key.coalitions) == comb(playing, size := min(sizes)):
        return f"any {size} of these {playing}"
    return "one of the ways" if key.cut else f"one of {len(key.coalitions)} ways"
