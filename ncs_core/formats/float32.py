"""lincs computes in float32: its numbers, and the upset that its weights define."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from ncs_core.errors import InputError
from ncs_core.upsets import Roots, Upset, Votes, by_size

LARGEST = 3e38
_MOST_SUMS = 1 << 21


def shortest(values: np.ndarray | Sequence[float] | float) -> np.ndarray:
    """The shortest decimals with the same float32: 4.9000001 is 4.9. They compare as the float32 numbers do."""
    return np.asarray(values, dtype=np.float32).astype(str).astype(float)


def weights_upset(weights: Sequence[float]) -> Upset:
    """The coalitions whose float32 sum, in criterion order, reaches 1: as small votes where those say the same."""
    singles = np.minimum(np.array(weights, dtype=np.float32), 1)
    if np.cumsum(singles)[-1] < 1:
        return Roots(len(singles), ())
    tidy = lcm(*(Fraction(float(weight)).limit_denominator(100).denominator for weight in singles))
    for scale in sorted({min(tidy, 10**9), *(10**power for power in range(1, 10))}):
        votes = np.rint(singles.astype(float) * scale).astype(np.int64)
        votes //= max(1, np.gcd.reduce(votes))
        if (needed := _needed(singles, votes)) is not None:
            return Votes(len(singles), tuple(votes.tolist()), needed)
    return _roots(singles)


def _too_many(weights: np.ndarray) -> InputError:
    return InputError(
        f"These {len(weights)} weights have too many sums to reproduce lincs' float32 rounding exactly."
        " Round them to two decimals, or give the model as roots."
    )


def _needed(weights: np.ndarray, votes: np.ndarray) -> int | None:
    """The votes that part the sufficient coalitions from the others, if any number does."""
    sums, counts = np.zeros(1, dtype=np.float32), np.zeros(1, dtype=np.int64)
    fewest = int(votes.sum())
    for weight, vote in zip(weights, votes, strict=True):
        sums, counts = np.concatenate([sums, sums + weight]), np.concatenate([counts, counts + vote])
        enough = sums >= 1
        fewest = int(counts[enough].min(initial=fewest))
        # Coalitions with the same sum and the same votes have the same future.
        states = np.unique(counts[~enough] << 30 | sums[~enough].view(np.int32))
        sums, counts = (states & (1 << 30) - 1).astype(np.int32).view(np.float32), states >> 30
        if counts.max() >= fewest:
            return None
        if len(states) > _MOST_SUMS:
            raise _too_many(weights)
    return fewest


def _roots(weights: np.ndarray) -> Roots:
    masks, sums, found = np.zeros(1, dtype=np.int64), np.zeros(1, dtype=np.float32), []
    for criterion in np.flatnonzero(weights).tolist():
        masks, sums = np.concatenate([masks, masks | 1 << criterion]), np.concatenate([sums, sums + weights[criterion]])
        found.append(masks[sums >= 1])
        masks, sums = masks[sums < 1], sums[sums < 1]
        if len(masks) > _MOST_SUMS:
            raise _too_many(weights)
    roots = np.concatenate(found)
    for spared in range(len(weights)):
        sums = np.zeros(len(roots), dtype=np.float32)
        for criterion, weight in enumerate(weights):
            sums += np.where((roots >> criterion & 1) & (criterion != spared), weight, np.float32(0))
        roots = roots[((roots >> spared & 1) == 0) | (sums < 1)]
    return Roots(len(weights), by_size(roots.tolist()))
