"""The introductory example, and the changes that a class makes to it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count

import numpy as np
import pandas as pd

from ncs_core.examples import example, intro_model
from ncs_core.learning import forced_upsets
from ncs_core.model import Model
from ncs_core.model.edits import with_coalition
from ncs_core.model.sorter import Profile
from ncs_core.problem import Criterion, Table
from ncs_core.upsets import Roots, Upset, by_size, everyone, members

# For each criterion, its thresholds for ★★ and for ★★★.
Thresholds = Sequence[tuple[float, float]]

# Every score lies on this grid and strictly inside it, so the ends can stand for "always" and "never".
LOWEST, HIGHEST, GRID = 0.0, 10.0, 0.5
NEWCOMER = "new"
FIRST_TRY = ((3.0, 7.0),) * 4


@cache
def rated() -> Table:
    return example("intro")


def keeping(projects: Sequence[str]) -> Table:
    """The example with only these projects rated."""
    return rated().with_ratings({name: None for name in rated().names if name not in projects})


def newcomer(scores: Sequence[float]) -> Table:
    """A table of one project, which nobody has rated."""
    return Table.of(rated().criteria, np.array([scores]), rated().categories, names=[NEWCOMER])


def braces(mask: int) -> str:
    """'{a, d}'."""
    return "{" + ", ".join(rated().criteria[i].name for i in members(mask)) + ("}" if mask else " }")


def ranking(table: Table, weights: Sequence[float]) -> pd.Series:
    """The weighted mean of each project, best first. With no weight at all, the criteria count equally."""
    means = np.average(table.scores, axis=1, weights=weights if any(weights) else None)
    return pd.Series(means, index=table.names).sort_values(ascending=False, kind="stable")


def thresholds_of(model: Model) -> list[tuple[float, float]]:
    """On the grid, and accepting the same scores of the example as the model does."""

    def on_grid(threshold: float) -> float:
        return math.ceil(min(max(threshold, LOWEST), HIGHEST) / GRID) * GRID

    return [(on_grid(lower.low), on_grid(upper.low)) for lower, upper in zip(*model.profiles, strict=True)]


def with_profiles(profiles: tuple[Profile, ...], upset: Upset | None = None) -> Model:
    """A Uc model of the example. Without an upset it takes all the criteria together, so that each plays a part."""
    size = len(rated().criteria)
    upsets = (upset or Roots(size, (everyone(size),)),) * len(profiles)
    return Model(rated().criteria, rated().categories, profiles, upsets)


def built(thresholds: Thresholds, upset: Upset | None = None) -> Model:
    rows = zip(*thresholds, strict=True)
    return with_profiles(tuple(tuple(map(Criterion.span, rated().criteria, row, strict=True)) for row in rows), upset)


def toggled(model: Model, mask: int) -> Model:
    """What a click on a coalition does."""
    return with_coalition(model, None, mask, mask not in model.upsets[0])


def coalitions() -> tuple[int, ...]:
    return by_size(range(1 << len(rated().criteria)))


def open_coalitions(model: Model, table: Table) -> list[int]:
    """Those on which the ratings are silent, given the model's profiles."""
    least, most = forced_upsets(model, table)[0]
    return [mask for mask in coalitions() if mask in most and mask not in least]


@lru_cache(200)
def completions(seed: int) -> dict[str, Model]:
    """Tmin, a random Trand and Tmax, all with the talk's profiles."""
    model = intro_model()
    least, most = (replace(model, upsets=side) for side in zip(*forced_upsets(model, rated()), strict=True))
    between, random = least, np.random.default_rng(seed)
    for mask in random.permutation(open_coalitions(model, rated())).tolist():
        between = with_coalition(between, None, mask, bool(random.integers(2)))
    return {"Tmin": least, "Trand": between, "Tmax": most}


def twin_of_trand(seed: int) -> str | None:
    """Tmin or Tmax, where chance has made Trand the same."""
    models = completions(seed)
    sufficient = {name: [mask in model.upsets[0] for mask in coalitions()] for name, model in models.items()}
    return next((name for name in ("Tmin", "Tmax") if sufficient[name] == sufficient["Trand"]), None)


def next_draw(seed: int) -> int:
    """A seed whose Trand is another one."""
    return next(each for each in count(seed + 1) if completions(each)["Trand"] != completions(seed)["Trand"])
