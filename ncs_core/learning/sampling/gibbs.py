"""The compiled Gibbs sampler over thresholds and an upset, as votes or as a short list of rules.

Both forms are a list of terms. A term counts for a demand when the demand's coalition includes its part and the
boundary is below its reach; the demand passes when the votes of its terms are as many as the boundary needs. Votes have
a term a criterion. A rule is a term with one vote, of which one is needed. So one threshold move serves both.

Every move draws exactly from its conditional: prior × exp(−beta × weight of the broken demands).
"""

import numpy as np
from numba import njit

from ncs_core.learning.sampling.state import MOST_VOTES, Chains, Evidence, Prior

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)


@compiled
def _draw(energy: np.ndarray, mass: np.ndarray, count: int, beta: float) -> int:
    """One of `count` options, with odds mass × exp(−beta × energy). Overwrites `mass`."""
    least = 1e300
    for option in range(count):
        if mass[option] > 0 and energy[option] < least:
            least = energy[option]
    total, last, factor = 0.0, least, 1.0
    for option in range(count):
        if mass[option] > 0:
            if energy[option] != last:
                last = energy[option]
                factor = np.exp(beta * (least - last)) if beta * (last - least) < 25 else 0.0
            total += mass[option] * factor
        mass[option] = total
    target = np.random.random() * total
    for option in range(count - 1):
        if mass[option] > target:
            return option
    return count - 1


@compiled
def _read(
    data: Evidence, chains: Chains, chain: int, missed: np.ndarray, masks: np.ndarray, totals: np.ndarray
) -> None:
    """Fill in each demand's missed scales (a byte a criterion), its coalition and its votes."""
    ranks, boundary, owner = data.ranks, data.boundary, data.owner
    thresholds, parts, votes, reach = (
        chains.thresholds[chain],
        chains.parts[chain],
        chains.votes[chain],
        chains.reach[chain],
    )
    missed[:] = 0
    masks[:] = 0
    totals[:] = 0
    for scale in range(len(ranks)):
        for level in range(len(thresholds)):
            row, out, threshold = ranks[scale], missed[owner[scale]], thresholds[level, scale]
            for d in range(data.starts[level], data.starts[level + 1]):
                out[d] += row[d] < threshold
    for criterion in range(len(missed)):
        out = missed[criterion]
        for d in range(len(masks)):
            masks[d] |= np.int64(out[d] == 0) << criterion
    for term in range(len(parts)):
        part, count, top = parts[term], votes[term], reach[term]
        for d in range(len(masks) if count else 0):
            totals[d] += count * ((masks[d] & part == part) & (boundary[d] < top))


@compiled
def _energy(data: Evidence, needed: np.ndarray, totals: np.ndarray) -> float:
    pull, boundary = data.pull, data.boundary
    energy = 0.0
    for d in range(len(totals)):
        energy += max(pull[d], 0.0) - pull[d] * (totals[d] >= needed[boundary[d]])
    return energy


@compiled
def _move_thresholds(
    data: Evidence, prior: Prior, chains: Chains, chain: int, beta: float, missed: np.ndarray, masks: np.ndarray,
    totals: np.ndarray, gains: np.ndarray, edges: np.ndarray, energy: np.ndarray, mass: np.ndarray,
) -> None:  # fmt: skip
    ranks, order, pull, boundary, starts, below = (
        data.ranks,
        data.order,
        data.pull,
        data.boundary,
        data.starts,
        prior.below,
    )
    thresholds, parts, votes = chains.thresholds[chain], chains.parts[chain], chains.votes[chain]
    reach, needed = chains.reach[chain], chains.needed[chain]
    for scale in range(len(ranks)):
        criterion = data.owner[scale]
        bit = 1 << criterion
        # The votes that each demand would gain by reaching this criterion.
        gains[:] = 0
        for term in range(len(parts)):
            if votes[term] and parts[term] & bit:
                rest, count, top = parts[term] ^ bit, votes[term], reach[term]
                for d in range(len(masks)):
                    gains[d] += count * ((masks[d] & rest == rest) & (boundary[d] < top))
        for level in range(len(thresholds)):
            old = thresholds[level, scale]
            low = max(prior.lowest[level, scale], thresholds[level - 1, scale] if level else 0)
            high = prior.highest[level, scale]
            if level + 1 < len(thresholds):
                high = min(high, thresholds[level + 1, scale])
            if low >= high:
                continue
            # The energy only changes where the threshold crosses a demand that this scale decides.
            edges[0], energy[0], pieces = low, 0.0, 1
            for place in range(starts[level], starts[level + 1]):
                d = order[scale, place]
                rank, misses = ranks[scale, d], missed[criterion, d]
                short = needed[boundary[d]] - totals[d] + gains[d] * (misses == 0)
                edges[pieces], energy[pieces] = rank + 1, energy[pieces - 1] + pull[d]
                pieces += (low <= rank) & (rank < high) & (misses == (rank < old)) & (short > 0) & (short <= gains[d])
            edges[pieces] = high + 1
            for piece in range(pieces):
                mass[piece] = below[scale, edges[piece + 1]] - below[scale, edges[piece]]
            piece = _draw(energy, mass, pieces, beta)
            new, last = edges[piece], edges[piece + 1] - 1
            target = below[scale, new] + np.random.random() * (below[scale, last + 1] - below[scale, new])
            while new < last:
                middle = (new + last + 1) // 2
                new, last = (middle, last) if below[scale, middle] <= target else (new, middle - 1)
            thresholds[level, scale] = new
            for d in range(starts[level], starts[level + 1] if new != old else 0):
                was = missed[criterion, d]
                now = was + (ranks[scale, d] < new) - (ranks[scale, d] < old)
                missed[criterion, d] = now
                change = np.int64(now == 0) - np.int64(was == 0)
                masks[d] += change * bit
                totals[d] += change * gains[d]


@compiled
def _tally(energy: np.ndarray, count: int) -> None:
    for option in range(1, count):
        energy[option] += energy[option - 1]


@compiled
def _move_votes(
    data: Evidence, prior: Prior, chains: Chains, chain: int, beta: float, masks: np.ndarray, totals: np.ndarray,
    energy: np.ndarray, mass: np.ndarray,
) -> None:  # fmt: skip
    pull, boundary, votes, needed = data.pull, data.boundary, chains.votes[chain], chains.needed[chain]
    weight_mass, level_mass = prior.weight, prior.level
    grid = len(level_mass) - 1
    for criterion in range(len(votes)):
        # Half of the moves carry the level along, so that the projects with the criterion are the ones unaffected.
        carried = np.random.random() < 0.5
        old, others = votes[criterion], votes.sum() - votes[criterion]
        energy[: MOST_VOTES + 2] = 0
        for d in range(len(masks)):
            has, short = masks[d] >> criterion & 1, needed[boundary[d]] - totals[d]
            if carried:
                energy[min(max(old - short + 1, 0), MOST_VOTES + 1)] += pull[d] * (1 - has)
            else:
                energy[min(max(old + short, 0), MOST_VOTES + 1)] -= pull[d] * has
        _tally(energy, MOST_VOTES + 1)
        for new in range(MOST_VOTES + 1):
            odds, shift, share = weight_mass[new], (new - old) * carried, 1.0 / (others + new + 1)
            for h in range(1 if prior.one_upset else len(needed)):
                inside = 0 <= needed[h] + shift <= others + new + 1
                odds *= level_mass[int((needed[h] + shift) * share * grid)] * share if inside else 0.0
            mass[new] = odds
        new = _draw(energy, mass, MOST_VOTES + 1, beta)
        votes[criterion] = new
        needed += (new - old) * carried
        for d in range(len(masks)):
            totals[d] += (new - old) * (masks[d] >> criterion & 1)
    options = votes.sum() + 2
    for h in range(1 if prior.one_upset else len(needed)):
        energy[:options] = 0
        for d in range(len(masks)):
            energy[totals[d] + 1] += pull[d] * (prior.one_upset or boundary[d] == h)
        _tally(energy, options)
        low = needed[h - 1] if h else 0
        high = options if prior.one_upset or h + 1 == len(needed) else needed[h + 1]
        for level in range(options):
            mass[level] = level_mass[level * grid // (options - 1)] * (low <= level <= high)
        needed[h : len(needed) if prior.one_upset else h + 1] = _draw(energy, mass, options, beta)


@compiled
def _random_part(prior: Prior, size: int) -> int:
    target, length, part = np.random.random(), 0, 0
    while length < size and target > prior.length[length]:
        target -= prior.length[length]
        length += 1
    for criterion in range(size):
        if np.random.random() * (size - criterion) < length:
            part |= 1 << criterion
            length -= 1
    return part


@compiled
def _move_rules(
    data: Evidence, prior: Prior, chains: Chains, chain: int, beta: float, masks: np.ndarray, totals: np.ndarray,
    size: int, spare: np.ndarray, energy: np.ndarray, mass: np.ndarray,
) -> None:  # fmt: skip
    pull, boundary, boundaries = data.pull, data.boundary, chains.needed.shape[1]
    parts, votes, reach = chains.parts[chain], chains.votes[chain], chains.reach[chain]
    for rule in range(len(parts)):
        part, top = parts[rule], reach[rule]
        if votes[rule]:
            for d in range(len(masks)):
                totals[d] -= (masks[d] & part == part) & (boundary[d] < top)
            # Drop one criterion or none, then add one or none.
            length = 0
            for criterion in range(size):
                spare[length] = criterion
                length += part >> criterion & 1
            dropped = np.random.randint(0, length + 1)
            if dropped < length:
                part ^= 1 << spare[dropped]
                length -= 1
            count = 0
            for d in range(len(masks)):
                spare[count] = d
                count += (totals[d] == 0) & (masks[d] & part == part) & (boundary[d] < top)
            for criterion in range(size):
                energy[criterion] = 0
                for place in range(count):
                    energy[criterion] += pull[spare[place]] * (~masks[spare[place]] >> criterion & 1)
                mass[criterion] = 0 if part >> criterion & 1 else prior.part[length + 1] / (length + 2)
            energy[size], mass[size] = 0, prior.part[length] / (length + 1)
            added = _draw(energy, mass, size + 1, beta)
            if added < size:
                part |= 1 << added
        else:
            part = _random_part(prior, size)
        # Switch the rule off (option 0), or on up to some boundary.
        energy[: boundaries + 1] = 0
        for d in range(len(masks)):
            if totals[d] == 0 and masks[d] & part == part:
                energy[boundary[d] + 1] -= pull[d]
        _tally(energy, boundaries + 1)
        others = votes.sum() - votes[rule]
        mass[0] = prior.rules[others]
        mass[1 : boundaries + 1] = 0 if prior.one_upset else prior.rules[others + 1] / boundaries
        if prior.one_upset:
            mass[boundaries] = prior.rules[others + 1]
        top = _draw(energy, mass, boundaries + 1, beta)
        parts[rule], reach[rule], votes[rule] = part, top, top > 0
        for d in range(len(masks) if top else 0):
            totals[d] += (masks[d] & part == part) & (boundary[d] < top)


@compiled
def sweep(data: Evidence, prior: Prior, chains: Chains, betas: np.ndarray, seed: int) -> np.ndarray:
    """Move each chain once at each of `betas`. Returns the (chains, 1 + betas) energies before and after each sweep."""
    np.random.seed(seed)
    size, demands = data.owner[-1] + 1, len(data.pull)
    room = max(demands, size * MOST_VOTES, chains.needed.shape[1]) + 3
    missed = np.empty((size, demands), np.int8)
    masks, totals, gains = np.empty(demands, np.int64), np.empty(demands, np.int64), np.empty(demands, np.int64)
    edges, energy, mass = np.empty(room, np.int64), np.empty(room), np.empty(room)
    energies = np.empty((len(chains.votes), len(betas) + 1))
    for chain in range(len(chains.votes)):
        _read(data, chains, chain, missed, masks, totals)
        energies[chain, 0] = _energy(data, chains.needed[chain], totals)
        for step in range(len(betas)):
            beta = betas[step]
            _move_thresholds(data, prior, chains, chain, beta, missed, masks, totals, gains, edges, energy, mass)
            if chains.as_rules:
                _move_rules(data, prior, chains, chain, beta, masks, totals, size, edges, energy, mass)
            else:
                _move_votes(data, prior, chains, chain, beta, masks, totals, energy, mass)
            energies[chain, step + 1] = _energy(data, chains.needed[chain], totals)
    return energies


@compiled
def passes(data: Evidence, chains: Chains) -> np.ndarray:
    """(chains, demands) whether each demand's project passes its boundary."""
    demands = len(data.pull)
    missed = np.empty((data.owner[-1] + 1, demands), np.int8)
    masks, totals = np.empty(demands, np.int64), np.empty(demands, np.int64)
    found = np.empty((len(chains.votes), demands), np.bool_)
    for chain in range(len(found)):
        _read(data, chains, chain, missed, masks, totals)
        for d in range(demands):
            found[chain, d] = totals[d] >= chains.needed[chain, data.boundary[d]]
    return found
