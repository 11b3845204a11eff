"""A simulated funding panel. Its policy is written out here, and shares no code with the engine."""

from pathlib import Path

import numpy as np

import ncs_core as ncs
from ncs_core.problem import UNRATED, Table

FILES = Path(__file__).parent
PANEL = ncs.example("round")
NAMES = [each.name for each in PANEL.criteria]
POLICY = [
    ncs.AtLeast(2, NAMES[:3]),
    ncs.AtLeast(1, NAMES[3:5]),
    ncs.AtLeast(2, NAMES[5:]),
    ncs.SameThreshold(NAMES),
]


def policy(scores, stricter=0.0):
    met = [scores >= mark + stricter for mark in (2.5, 3.2, 3.9)]
    return sum((each[:, :3].sum(1) >= 2) & each[:, 3:5].any(1) & (each[:, 5:].sum(1) >= 2) for each in met)


def impact_only(scores):
    return sum((scores[:, 3:5] >= mark).all(1) for mark in (2.5, 3.2, 3.9))


def proposals(rng, count, mean=3.2):
    return (mean + rng.normal(0, 0.6, (count, 1)) + rng.normal(0, 0.7, (count, 8))).clip(1, 5).round(1)


def slipped(rng, ratings, share):
    return (ratings + (rng.random(len(ratings)) < share) * rng.choice([-1, 1], len(ratings))).clip(0, 3)


def rated(seed, count, rule=policy, noise=0.15, mean=3.2):
    rng = np.random.default_rng(seed)
    scores = proposals(rng, count, mean)
    names = [f"P{seed}-{row + 1}" for row in range(count)]
    return Table.of(PANEL.criteria, scores, PANEL.categories, slipped(rng, rule(scores), noise), names)


def with_members(seed, count=60, members=6, share=0.5, harshness=0.35):
    """Each sees the scores through noise and slips at times. The first sets every pass mark higher by `harshness`."""
    rng, table = np.random.default_rng(seed), rated(seed, count)
    votes = {}
    for member in range(members):
        seen = table.scores + rng.normal(0, 0.25, table.scores.shape)
        ratings = slipped(rng, policy(seen, harshness if member == 0 else 0), 0.1)
        rows = rng.permutation(count)[: round(share * count)]
        votes[f"Member {member + 1}"] = dict(zip(table.names_of(rows), ratings[rows].tolist(), strict=True))
    return Table.of(table.criteria, table.scores, table.categories, [UNRATED] * count, table.names).with_votes(votes)
