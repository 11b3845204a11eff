"""Profiles and upsets, and the sorting that they define."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ncs_core.errors import InputError
from ncs_core.family import Family
from ncs_core.model.scores import aligned_scores, frame_of_array
from ncs_core.problem import ALWAYS, NEVER, Criterion, Span, Table
from ncs_core.upsets import Upset, Votes, coalition, everyone, includes

Profile = tuple[Span, ...]


def accepted(profiles: tuple[Profile, ...], scores: np.ndarray, *, hopeful: bool = False) -> np.ndarray:
    """(profiles, m, n) whether each score lies in its span. A missing score is the worst, or the best if `hopeful`."""
    ends = np.array([end for profile in profiles for span in profile for end in span]).reshape(len(profiles), 1, -1, 2)
    low, high = ends[..., 0], ends[..., 1]
    inside = (scores >= low) & (scores <= high)
    missing = np.isnan(scores)
    if np.count_nonzero(missing):
        inside |= missing & (low <= high if hopeful else (low == -np.inf) & (high == np.inf))
    return inside


def _masks(reached: np.ndarray) -> np.ndarray:
    return reached @ (1 << np.arange(reached.shape[-1]))


@dataclass(frozen=True)
class Sorter:
    """A noncompensatory sorting rule over p categories.

    `profiles`, `upsets` and `tolerated` have p−1 entries. Entry h is the boundary between categories h and h+1, and
    every `boundary` argument counts the same way, from 0. A score outside its `tolerated` span is vetoed.

    The methods that take `scores` want an (m, n) array in the order of `criteria`, as `scores_of` gives it.
    """

    criteria: tuple[Criterion, ...]
    categories: tuple[str, ...]
    profiles: tuple[Profile, ...]
    upsets: tuple[Upset, ...]
    tolerated: tuple[Profile, ...] | None = None

    @property
    def boundaries(self) -> range:
        return range(len(self.categories) - 1)

    @cached_property
    def family(self) -> Family:
        """The smallest family that holds this model as it is written: only upsets in votes count as additive."""
        capacities = {tuple(upset.terms) if isinstance(upset, Votes) else None for upset in self.upsets}
        terms = capacities.pop() if len(capacities) == 1 else None
        return Family(
            shares_upset=bool(includes(self.upsets[-1], self.upsets[0])),
            shares_profile=len(set(self.profiles)) == 1,
            additivity=None if terms is None else max((part.bit_count() for part, _ in terms), default=1),
            veto=self.tolerated is not None,
        )

    def extremes(self, boundary: int) -> tuple[int, int]:
        """The masks of the criteria whose threshold is "always", and of those where it is "never"."""
        profile = self.profiles[boundary]
        always, never = (coalition(i for i, span in enumerate(profile) if span == end) for end in (ALWAYS, NEVER))
        return always, never

    def effective_upset(self, boundary: int) -> Upset:
        """The upset as projects meet it: without the criteria whose threshold is "always" or "never"."""
        return self.upsets[boundary].given(*self.extremes(boundary))

    @cached_property
    def playing(self) -> tuple[int, ...]:
        """For each boundary, the mask of the criteria whose threshold can change a rating."""
        return tuple(self.effective_upset(boundary).in_play() for boundary in self.boundaries)

    @cached_property
    def in_play(self) -> int:
        """The mask of the criteria that play a part at some boundary, by a threshold or a veto."""
        vetoes = (i for row in self.tolerated or () for i, span in enumerate(row) if span != ALWAYS)
        return reduce(or_, self.playing, coalition(vetoes))

    @cached_property
    def size(self) -> int:
        """The thresholds and veto levels that play a part, counted at each boundary."""
        upsets = [self.effective_upset(boundary) for boundary in self.boundaries]
        levels = zip(self.tolerated or (), upsets, strict=False)
        vetoes = sum(span != ALWAYS for row, upset in levels if everyone(upset.size) in upset for span in row)
        return sum(mask.bit_count() for mask in self.playing) + vetoes

    def differing(self, other: Sorter) -> int:
        """The mask of the criteria that have other thresholds in `other`."""
        pairs = zip(self.profiles, other.profiles, strict=True)
        return coalition(i for own, theirs in pairs for i, span in enumerate(own) if span != theirs[i])

    def checked(self) -> Self:
        """This model, if it is a well-formed one. For models that come from a file or from a person."""
        faults = []
        for spans, noun in ((self.profiles, "threshold"), (self.tolerated or (), "veto level")):
            for label, (lower, upper) in zip(self.categories[2:], pairwise(spans), strict=False):
                faults += [
                    f"{criterion.name}: the {noun} for {label} is easier than the one below it."
                    for criterion, easy, hard in zip(self.criteria, lower, upper, strict=True)
                    if not hard.within(easy)
                ]
        for label, profile, tolerated in zip(self.categories[1:], self.profiles, self.tolerated or (), strict=False):
            faults += [
                f"{criterion.name}: a score that reaches the threshold for {label} is also vetoed."
                for criterion, reached, spared in zip(self.criteria, profile, tolerated, strict=True)
                if not reached.within(spared)
            ]
        faults += [
            f"A coalition that is sufficient for {label} must be sufficient for the category below it."
            for label, (outer, inner) in zip(self.categories[2:], pairwise(self.upsets), strict=True)
            if not includes(outer, inner)
        ]
        if faults:
            raise InputError("This is not a valid NCS model.", faults)
        return self

    def scores_of(self, projects: Table | pd.DataFrame) -> np.ndarray:
        return aligned_scores(self.criteria, projects)

    def extent(self, scores: np.ndarray, column: int) -> np.ndarray:
        """The scores, thresholds and veto levels on one criterion that are numbers."""
        spans = [profile[column] for profile in (*self.profiles, *(self.tolerated or ()))]
        values = np.concatenate([scores[:, column], np.ravel(spans)])
        return values[np.isfinite(values)]

    def coalitions(self, scores: np.ndarray, boundary: int, *, hopeful: bool = False) -> np.ndarray:
        """(m,) masks of the criteria on which each project reaches the profile."""
        return _masks(accepted((self.profiles[boundary],), scores, hopeful=hopeful)[0])

    def vetoed(self, scores: np.ndarray, boundary: int, *, hopeful: bool = False) -> np.ndarray:
        """(m, n) whether each score is vetoed."""
        if self.tolerated is None:
            return np.zeros(scores.shape, dtype=bool)
        return ~accepted((self.tolerated[boundary],), scores, hopeful=hopeful)[0]

    def criterion_levels(self, scores: np.ndarray) -> np.ndarray:
        """(m, n) the category that each score earns on its own criterion: the stars per criterion."""
        return accepted(self.profiles, scores).sum(axis=0)

    def sort(self, scores: np.ndarray, *, hopeful: bool = False) -> np.ndarray:
        """(m,) category numbers. With missing scores: the one a project is sure of, or the best it may hope for."""
        passed = np.zeros(len(scores), dtype=np.int64)
        reached = accepted(self.profiles, scores, hopeful=hopeful)
        for boundary, upset in enumerate(self.upsets):
            passes = upset.sufficient(_masks(reached[boundary]))
            if self.tolerated:
                passes &= ~self.vetoed(scores, boundary, hopeful=hopeful).any(axis=1)
            passed += passes
        return passed

    def assign(self, projects: Table | pd.DataFrame | ArrayLike) -> pd.Series:
        """Category labels by project name. A project with missing scores gets the category that it is sure of.

        An array has a row a project, or is one project's row, with its scores in the order of `criteria`.
        """
        if not isinstance(projects, Table | pd.DataFrame):
            projects = frame_of_array(self.criteria, projects)
        labels = np.array(self.categories, dtype=object)[self.sort(self.scores_of(projects))]
        index = pd.Index(projects.names, name=projects.name_header) if isinstance(projects, Table) else projects.index
        return pd.Series(labels, index=index, name="Model", dtype="str")

    def overrules(self, table: Table) -> np.ndarray:
        """(m,) whether each project has a rating that this model goes against, whatever its missing scores are."""
        scores = self.scores_of(table)
        sure = self.sort(scores)
        hoped = self.sort(scores, hopeful=True) if np.count_nonzero(np.isnan(scores)) else sure
        return table.rated & ((sure > table.highest) | (hoped < table.lowest))

    def depends_on_missing(self, table: Table) -> np.ndarray:
        """(m,) whether each project has a rating that holds for some values of its missing scores, and not for all."""
        scores = self.scores_of(table)
        if not np.isnan(scores).any():
            return np.zeros(len(table), dtype=bool)
        unsure = (self.sort(scores) < table.lowest) | (self.sort(scores, hopeful=True) > table.highest)
        return table.rated & unsure & ~self.overrules(table)

    def matches_columns(self, table: Table) -> bool:
        """Whether the model has exactly the table's criteria and categories."""
        return self.criteria == table.criteria and self.categories == table.categories
