from dataclasses import replace
from math import inf

import numpy as np

from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table, stars
from ncs_core.upsets import Votes

HOSTILE = "<a href='x'>R&D</a> $1$ %{x}"


def awkward(size, levels, count, *, words=False):
    """A model with long names, every kind of criterion and threshold, vetoes and nested upsets, and its table."""
    random = np.random.default_rng(size)
    kinds = [
        Criterion("Total cost of ownership over ten years", Direction.MIN, unit="k€"),
        Criterion("Strategic fit", levels=("unacceptable", "poor", "fair", "good", "truly outstanding")),
        Criterion("Temperature", Direction.PEAK),
        Criterion(HOSTILE),
    ]
    criteria = tuple(replace(kinds[i % 4], name=f"{kinds[i % 4].name} {i}") for i in range(size))
    spans = [
        lambda h: Span(-inf, 700_000 - 1000.0 * h),
        lambda h: Span(min(h + 1.0, 4), inf),
        lambda h: Span(2 + h / 2, 8 - h / 2),
        lambda h: ALWAYS if h == 0 else NEVER if h == 3 else Span(5.25, inf),
    ]
    profiles = tuple(tuple(spans[i % 4](h) for i in range(size)) for h in range(levels - 1))
    tolerated = ((Span(-inf, 900_000), *[ALWAYS] * (size - 1)),) * (levels - 1)
    weights = (*[1 + i % 3 for i in range(size - 1)], 0)
    upsets = tuple(Votes(size, weights, sum(weights) // 2 + h // 2) for h in range(levels - 1))
    labels = tuple(f"Recommended at level {h}" for h in range(levels)) if words else stars(levels)
    model = Model(criteria, labels, profiles, upsets, tolerated)
    scores = (random.random((count, size)) * np.resize([1_000_000, 4, 10, 10], size)).round()
    scores[:1, 1:2] = np.nan
    names = [f"{HOSTILE} regional programme {row}" for row in range(count)]
    return model, Table.of(criteria, scores, labels, model.sort(scores), names)
