from dataclasses import replace
from math import inf

import numpy as np

from ncs_core.model import Model
from ncs_core.model.edits import blank_model, with_coalition, with_threshold, with_veto, with_votes
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table, stars
from ncs_core.upsets import Votes, coalition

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


def random_rule(seed, size=5, boundaries=3):
    """Any form of upset, with thresholds of every kind and at times a veto, and a table with noise and blanks."""
    random = np.random.default_rng(seed)
    kinds = [
        Criterion(""),
        Criterion("", Direction.MIN),
        Criterion("", levels=tuple("uvwxyz")),
        Criterion("", Direction.PEAK),
    ]
    criteria = tuple(replace(kinds[random.choice(4, p=[0.4, 0.3, 0.2, 0.1])], name=f"c{i}") for i in range(size))
    scores = random.integers(0, 6, (40, size)).astype(float)
    scores[random.random(scores.shape) < 0.05] = np.nan
    table = Table.of(criteria, scores, stars(boundaries + 1))
    model = blank_model(table)
    for boundary, i in np.ndindex(boundaries, size):
        low, high = sorted(random.integers(0, 6, 2).astype(float).tolist())
        span = Span(low, high) if criteria[i].direction is Direction.PEAK else criteria[i].span(low)
        model = with_threshold(model, boundary, i, [span, span, span, ALWAYS, NEVER][random.integers(5)])
    weights = random.integers(0, 4, size).tolist()
    if seed % 3 == 0:
        model = with_votes(model, weights, sorted(random.integers(1, sum(weights) + 2, boundaries).tolist()))
    elif seed % 9 == 1:
        model = replace(model, upsets=(Votes(size, tuple(weights), sum(weights) // 2 + 1, ((3, 2),)),) * boundaries)
    else:
        for _ in range(random.integers(1, 4 * size)):
            boundary = None if seed % 3 == 1 else int(random.integers(boundaries))
            members = random.choice(size, max(2, size // 2), replace=False)
            model = with_coalition(model, boundary, coalition(members), True)
    if seed % 4 == 0 and criteria[0].direction is Direction.MAX:
        model = with_veto(model, 1, 0, criteria[0].span(2))
    ratings = np.where(random.random(40) < 0.2, random.integers(0, boundaries + 1, 40), model.sort(scores))
    return model.checked(), Table.of(criteria, scores, table.categories, ratings)
