"""The compiled Gibbs sampler over thresholds and an upset, as votes or as a short list of rules.

Both forms are a list of terms. A term counts for a demand when the demand's coalition includes its part and the
boundary is below its reach; the demand passes when the votes of its terms are as many as the boundary needs. Votes have
a term a criterion. A rule is a term with one vote, of which one is needed. So one threshold move serves both.

Every move draws exactly from its conditional: prior × exp(−beta × weight of the broken demands). The inner loops have
no branches, because which demands matter is unpredictable. The moves share one file, since numba's cache does not
notice a change in another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ncs_core.learning.sampling.state import MOST_VOTES, Chains, Evidence, Prior

compiled = njit(nogil=True, error_model="numpy", fastmath=True)


class Scratch(NamedTuple):
    """For each demand under the current chain: the scales `missed` on each criterion, its coalition in `masks`, and the
    votes that it is `short` of passing. The rest is room for one move."""

    missed: np.ndarray
    masks: np.ndarray
    short: np.ndarray
    gains: np.ndarray
    stakes: np.ndarray
    places: np.ndarray
    energy: np.ndarray
    mass: np.ndarray


@compiled
def _scratch(data: Evidence) -> Scratch:
    size, demands = data.owner[-1] + 1, len(data.pull)
    room = max(demands, size * MOST_VOTES, 32) + 3
    missed, masks = np.empty((size, demands), np.int8), np.empty(demands, np.int64)
    short, gains = np.empty(demands, np.int32), np.empty(demands, np.int32)
    return Scratch(
        missed, masks, short, gains, np.empty(demands), np.empty(room, np.uint32), np.empty(room), np.empty(room)
    )


@compiled
def _draw(energy: np.ndarray, mass: np.ndarray, count: int, beta: float) -> int:
    """One of `count` options, with odds mass × exp(−beta × energy). Overwrites `mass`."""
    least = 1e300
    for option in range(count):
        least = min(least, energy[option] if mass[option] > 0 else 1e300)
    for option in range(count):
        # exp(−x) as 1 / p(x/16)¹⁶, which vectorises. Its relative error is below 0.5% for odds above a thousandth.
        x = min(max(beta * (energy[option] - least), 0.0), 1e4) / 16
        grown = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x / 24)))
        mass[option] /= grown**16
    for option in range(1, count):
        mass[option] += mass[option - 1]
    target, chosen = np.random.random() * mass[count - 1], 0
    for option in range(count - 1):
        chosen += mass[option] <= target
    return chosen


@compiled
def _tally(energy: np.ndarray, count: int) -> None:
    total = 0.0
    for option in range(count):
        total += energy[option]
        energy[option] = total


@compiled
def _add_term(out: np.ndarray, masks: np.ndarray, boundary: np.ndarray, part: int, reach: int, votes: int) -> None:
    for d in range(len(masks)):
        out[d] += votes if (masks[d] & part == part) & (boundary[d] < reach) else 0


@compiled
def _read(data: Evidence, chains: Chains, chain: int, work: Scratch) -> None:
    thresholds, missed, masks, short = chains.thresholds[chain], work.missed, work.masks, work.short
    for d in range(len(masks)):
        masks[d], short[d] = 0, chains.needed[chain, data.boundary[d]]
    missed.fill(0)
    for scale in range(len(data.ranks)):
        for level in range(len(thresholds)):
            start, end, threshold = data.starts[level], data.starts[level + 1], thresholds[level, scale]
            ranks, out = data.ranks[scale, start:end], missed[data.owner[scale], start:end]
            for d in range(len(ranks)):
                out[d] += ranks[d] < threshold
    for criterion in range(len(missed)):
        for d in range(len(masks)):
            masks[d] |= np.int64(missed[criterion, d] == 0) << criterion
    for term in range(chains.votes.shape[1]):
        if chains.votes[chain, term]:
            _add_term(
                short,
                masks,
                data.boundary,
                chains.parts[chain, term],
                chains.reach[chain, term],
                -chains.votes[chain, term],
            )


@compiled
def _energy(pull: np.ndarray, short: np.ndarray) -> float:
    energy = 0.0
    for d in range(len(pull)):
        energy += max(pull[d] if short[d] > 0 else -pull[d], 0.0)
    return energy


@compiled
def _move_thresholds(data: Evidence, prior: Prior, chains: Chains, chain: int, beta: float, work: Scratch) -> None:
    missed, masks, short, gains, stakes, edges, energy, mass = work
    thresholds, parts, votes = chains.thresholds[chain], chains.parts[chain], chains.votes[chain]
    pull, order, ordered, under, below = data.pull, data.order, data.ordered, data.under, prior.below
    for scale in range(len(order)):
        criterion = data.owner[scale]
        bit = 1 << criterion
        # The votes that each demand gains by reaching this criterion, and its pull where those decide it.
        gains.fill(0)
        for term in range(len(parts)):
            if votes[term] and parts[term] & bit:
                _add_term(gains, masks, data.boundary, parts[term] ^ bit, chains.reach[chain, term], votes[term])
        for d in range(len(masks)):
            without = short[d] + (gains[d] if masks[d] & bit else 0)
            stakes[d] = pull[d] if (without > 0) & (without <= gains[d]) else 0.0
        for level in range(len(thresholds)):
            old = thresholds[level, scale]
            low = max(prior.lowest[level, scale], thresholds[level - 1, scale] if level else 0)
            high = prior.highest[level, scale]
            if level + 1 < len(thresholds):
                high = min(high, thresholds[level + 1, scale])
            if low >= high:
                continue
            if data.peaked[scale]:
                for d in range(data.starts[level], data.starts[level + 1]):
                    stakes[d] *= missed[criterion, d] == (data.ranks[scale, d] < old)  # the other end must be met
            # The energy is constant on each piece between the demands that this scale decides.
            edges[0], energy[0], pieces, total = low, 0.0, np.uint64(1), 0.0
            for place in range(under[level, scale, low], under[level, scale, high]):
                stake = stakes[order[scale, place]]
                total += stake
                edges[pieces], energy[pieces] = ordered[scale, place] + 1, total
                pieces += np.uint64(stake != 0)
            edges[pieces] = high + 1
            for piece in range(np.int64(pieces)):
                mass[piece] = below[scale, edges[piece + 1]] - below[scale, edges[piece]]
            piece = _draw(energy, mass, np.int64(pieces), beta)
            new, width = np.int64(edges[piece]), np.int64(edges[piece + 1]) - np.int64(edges[piece])
            target = below[scale, new] + np.random.random() * (below[scale, new + width] - below[scale, new])
            while width > 1:
                half = width >> 1
                new += half * (below[scale, new + half] <= target)
                width -= half
            thresholds[level, scale] = new
            step = 1 if new > old else -1
            for place in range(under[level, scale, min(old, new)], under[level, scale, max(old, new)]):
                d = order[scale, place]
                was = missed[criterion, d]
                missed[criterion, d] = was + step
                change = np.int64(was + step == 0) - np.int64(was == 0)
                masks[d] += change * bit
                short[d] -= change * gains[d]


@compiled
def _move_weight(
    data: Evidence, prior: Prior, chains: Chains, chain: int, criterion: int, beta: float, work: Scratch
) -> None:
    _, masks, short, flips, _, places, energy, mass = work
    pull, votes, needed, grid = data.pull, chains.votes[chain], chains.needed[chain], len(prior.level) - 1
    # Half of the moves carry the level along, so that the projects with the criterion are the ones unaffected.
    carried = np.int64(np.random.random() < 0.5)
    old, others, sign = votes[criterion], votes.sum() - votes[criterion], 1 - 2 * carried
    for d in range(len(masks)):
        flips[d] = old + carried + sign * short[d] if masks[d] >> criterion & 1 != carried else 0
    count = np.uint64(0)
    for d in range(len(masks)):
        places[count] = d
        count += np.uint64((flips[d] > 0) & (flips[d] <= MOST_VOTES))
    energy[: MOST_VOTES + 1].fill(0)
    for place in range(count):
        energy[flips[places[place]]] -= sign * pull[places[place]]
    _tally(energy, MOST_VOTES + 1)
    for new in range(MOST_VOTES + 1):
        mass[new] = prior.weight[new]
    for h in range(1 if prior.one_upset else len(needed)):
        for new in range(MOST_VOTES + 1):
            level, scale = needed[h] + (new - old) * carried, 1.0 / (others + new + 1)
            inside = (level >= 0) & (level <= others + new + 1)
            mass[new] *= prior.level[np.uint32(level * inside * scale * grid)] * scale * inside
    change = _draw(energy, mass, MOST_VOTES + 1, beta) - old
    votes[criterion] += change
    for h in range(len(needed)):
        needed[h] += change * carried
    for d in range(len(masks)):
        short[d] -= change * ((masks[d] >> criterion & 1) - carried)


@compiled
def _move_levels(data: Evidence, prior: Prior, chains: Chains, chain: int, beta: float, work: Scratch) -> None:
    short, energy, mass, needed, shared = work.short, work.energy, work.mass, chains.needed[chain], prior.one_upset
    options = chains.votes[chain].sum() + 2
    step = (len(prior.level) - 1) / (options - 1)
    for h in range(1 if shared else len(needed)):
        old = needed[h]
        energy[:options].fill(0)
        for d in range(len(short)):
            if shared or data.boundary[d] == h:
                energy[old - short[d] + 1] += data.pull[d]
        _tally(energy, options)
        low, high = needed[h - 1] if h else 0, options if shared or h + 1 == len(needed) else needed[h + 1]
        for level in range(options):
            mass[level] = prior.level[np.uint32(level * step)] * ((low <= level) & (level <= high))
        new = _draw(energy, mass, options, beta)
        needed[h : len(needed) if shared else h + 1].fill(new)
        for d in range(len(short)):
            short[d] += (new - old) * (shared | (data.boundary[d] == h))


@compiled
def _random_part(prior: Prior, size: int) -> int:
    target, length, part = np.random.random(), 0, 0
    while length < size and target > prior.length[length]:
        target -= prior.length[length]
        length += 1
    while length:
        bit = 1 << int(np.random.random() * size)
        length -= part & bit == 0
        part |= bit
    return part


@compiled
def _move_rule(data: Evidence, prior: Prior, chains: Chains, chain: int, rule: int, beta: float, work: Scratch) -> None:
    missed, masks, short, _, stakes, places, energy, mass = work
    pull, boundary, boundaries, size = data.pull, data.boundary, chains.needed.shape[1], len(missed)
    part, top = chains.parts[chain, rule], chains.reach[chain, rule]
    if chains.votes[chain, rule]:
        _add_term(short, masks, boundary, part, top, np.int64(1))
        # Drop one criterion or none, then add one or none.
        length = 0
        for criterion in range(size):
            places[length] = criterion
            length += part >> criterion & 1
        dropped = int(np.random.random() * (length + 1))
        if dropped < length:
            part ^= 1 << np.int64(places[dropped])
            length -= 1
        for d in range(len(masks)):
            stakes[d] = pull[d] if (short[d] > 0) & (masks[d] & part == part) & (boundary[d] < top) else 0.0
        for criterion in range(size):
            lost = 0.0
            for d in range(len(masks)):
                lost += 0.0 if masks[d] >> criterion & 1 else stakes[d]
            energy[criterion] = lost
            mass[criterion] = 0 if part >> criterion & 1 else prior.part[length + 1] / (length + 2)
        energy[size], mass[size] = 0, prior.part[length] / (length + 1)
        added = _draw(energy, mass, size + 1, beta)
        part |= (added < size) << added
    else:
        part = _random_part(prior, size)
    # Switch the rule off (option 0), or on up to some boundary.
    others = chains.votes[chain].sum() - chains.votes[chain, rule]
    choices = 1 if prior.one_upset else boundaries
    energy[0], mass[0] = 0, prior.rules[others]
    for option in range(1, choices + 1):
        top, gained = option + boundaries - choices, 0.0
        for d in range(len(masks)):
            gained += pull[d] if (short[d] > 0) & (masks[d] & part == part) & (boundary[d] < top) else 0.0
        energy[option], mass[option] = -gained, prior.rules[others + 1] / choices
    option = _draw(energy, mass, choices + 1, beta)
    top = option + boundaries - choices
    chains.parts[chain, rule], chains.reach[chain, rule], chains.votes[chain, rule] = part, top, option > 0
    if option:
        _add_term(short, masks, boundary, part, top, np.int64(-1))


@compiled
def sweep(data: Evidence, prior: Prior, chains: Chains, betas: np.ndarray, seed: int) -> np.ndarray:
    """Move each chain once at each of `betas`. Returns the (chains, 1 + betas) energies before and after each sweep."""
    np.random.seed(seed)
    work = _scratch(data)
    energies = np.empty((len(chains.votes), len(betas) + 1))
    for chain in range(len(chains.votes)):
        _read(data, chains, chain, work)
        energies[chain, 0] = _energy(data.pull, work.short)
        for step in range(len(betas)):
            _move_thresholds(data, prior, chains, chain, betas[step], work)
            for term in range(chains.votes.shape[1]):
                if chains.as_rules:
                    _move_rule(data, prior, chains, chain, term, betas[step], work)
                else:
                    _move_weight(data, prior, chains, chain, term, betas[step], work)
            if not chains.as_rules:
                _move_levels(data, prior, chains, chain, betas[step], work)
            energies[chain, step + 1] = _energy(data.pull, work.short)
    return energies


@compiled
def passes(data: Evidence, chains: Chains) -> np.ndarray:
    """For each demand, the number of chains in which its project passes its boundary."""
    work = _scratch(data)
    found = np.zeros(len(data.pull), np.int64)
    for chain in range(len(chains.votes)):
        _read(data, chains, chain, work)
        for d in range(len(found)):
            found[d] += work.short[d] <= 0
    return found
