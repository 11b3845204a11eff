"""The compiled Gibbs sampler over thresholds, vetoes and an upset, as votes or as a short list of rules.

Both forms are a list of terms. A term counts for a demand when the demand's coalition includes its part and the
boundary is below its reach; the demand passes when the votes of its terms are as many as the boundary needs, and no
veto strikes it. Votes have a term a criterion. A rule is a term with one vote, of which one is needed. So one threshold
move serves both. A gate, which needs so many criteria of a group, strikes a demand as a veto does.

Every move draws exactly from its conditional: prior × exp(−beta × energy), where the energy is the weight of the broken
demands plus the price of the thresholds in use. A quota is no sum over demands, so a Metropolis step after each move
weighs it. The inner loops have no branches, because which demands matter is unpredictable. The moves share one file,
since numba's cache does not notice a change in another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ncs_core.learning.sampling.state import MOST_VOTES, Chains, Evidence, Prior

allocating = njit(nogil=True, error_model="numpy", fastmath=True)
# Counting references to the arrays, and copying their tuples, would take most of a move's time on a small table.
compiled = njit(nogil=True, error_model="numpy", fastmath=True, _nrt=False, forceinline=True)

_NEVER, _TOO_MANY_VOTES = 1 << 30, 1 << 16


class Scratch(NamedTuple):
    """For each demand under the current chain: the scales `missed` on each criterion, its coalition in `masks`, the
    votes that it is `short` of passing, the vetoes that have `struck` it, and its `pull` where none has. The rest is
    room for one move."""

    missed: np.ndarray
    masks: np.ndarray
    short: np.ndarray
    struck: np.ndarray
    pull: np.ndarray
    gains: np.ndarray
    stakes: np.ndarray
    places: np.ndarray
    energy: np.ndarray
    mass: np.ndarray
    tried: np.ndarray
    last: np.ndarray


@allocating
def _scratch(data: Evidence) -> Scratch:
    size, demands = data.owner[-1] + 1, len(data.pull)
    room = max(demands, size * MOST_VOTES, data.under.shape[2], 32) + 5
    return Scratch(
        np.empty((size, demands), np.int8),
        np.empty(demands, np.int64),
        np.empty(demands, np.int32),
        np.empty(demands, np.int8),
        np.empty(demands),
        np.empty(demands, np.int32),
        np.empty(demands),
        np.empty(room, np.uint32),
        np.empty(room),
        np.empty(room),
        np.empty(demands, np.int64),
        np.empty(demands, np.int32),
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
def _ones(mask: int) -> int:
    mask -= mask >> 1 & 0x5555555555555555
    mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333)
    return (mask + (mask >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56


@compiled
def _add_shut(out: np.ndarray, masks: np.ndarray, boundary: np.ndarray, gate: np.ndarray, step: int) -> None:
    """Add `step` for each demand that the gate stops."""
    group, count, lowest = gate[0], gate[1], gate[2]
    for d in range(len(masks)):
        out[d] += step if (_ones(masks[d] & group) < count) & (boundary[d] >= lowest) else 0


@compiled
def _strike_by_gates(data: Evidence, gates: np.ndarray, criteria: int, work: Scratch, step: int) -> None:
    """Apply the gates of these criteria with a `step` of 1, and lift them with -1."""
    for gate in range(len(gates)):
        if gates[gate, 0] & criteria:
            _add_shut(work.struck, work.masks, data.boundary, gates[gate], step)
    for d in range(len(work.masks)):
        work.pull[d] = data.pull[d] * (work.struck[d] == 0)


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
    work.struck.fill(0)
    for h in range(chains.vetoes.shape[1]):
        for scale in range(len(data.ranks)):
            veto = chains.vetoes[chain, h, scale]
            if veto:
                for d in range(len(masks)):
                    work.struck[d] += (data.exposed[d] == h) & (data.ranks[scale, d] < veto)
    _strike_by_gates(data, chains.gates, np.int64(-1), work, np.int64(1))


@compiled
def _excess(data: Evidence, work: Scratch) -> float:
    """By how much the chain breaks the quotas."""
    excess = 0.0
    for total in range(len(data.room)):
        load = -data.room[total]
        for d in range(len(work.short)):
            load += data.loads[total, d] if (work.short[d] <= 0) & (work.struck[d] == 0) else 0.0
        excess += max(load, 0.0)
    return excess


@compiled
def _in_use(chains: Chains, chain: int) -> int:
    """The mask of the criteria that some term names."""
    used = 0
    for term in range(chains.votes.shape[1]):
        used |= chains.parts[chain, term] if chains.votes[chain, term] else 0
    return used


@compiled
def _price(data: Evidence, prior: Prior, chains: Chains, chain: int, criteria: int) -> float:
    """That of the thresholds of these criteria, but for "always" and "never"."""
    count = 0
    for scale in range(len(data.owner) if prior.price else 0):
        if (criteria & ~prior.free) >> data.owner[scale] & 1:
            for level in range(chains.thresholds.shape[1]):
                count += 0 < chains.thresholds[chain, level, scale] < prior.sizes[scale]
    return prior.price * count


@compiled
def _energy(data: Evidence, prior: Prior, chains: Chains, chain: int, work: Scratch) -> float:
    energy = _excess(data, work) + _price(data, prior, chains, chain, _in_use(chains, chain))
    for veto in chains.vetoes[chain].flat:
        energy += prior.price * (veto > 0)
    for d in range(len(data.pull)):
        energy += max(data.pull[d] if (work.short[d] > 0) | (work.struck[d] > 0) else -data.pull[d], 0.0)
    return energy


@compiled
def _draw_rank(
    data: Evidence,
    level: int,
    scale: int,
    low: int,
    high: int,
    below: np.ndarray,
    top: int,
    price: float,
    beta: float,
    work: Scratch,
) -> int:
    """A rank from `low` to `high`, which loses the stakes of the demands under it. 0 and `top` are free of `price`."""
    stakes, edges, energy, mass = work.stakes, work.places, work.energy, work.mass
    order, ordered = data.order[scale], data.ordered[scale]
    # The energy is constant on each piece between the demands that this scale decides.
    edges[0], energy[0], pieces, total = low, 0.0, np.uint64(1), 0.0
    for place in range(data.under[level, scale, low], data.under[level, scale, high]):
        stake = stakes[order[place]]
        total += stake
        edges[pieces], energy[pieces] = ordered[place] + 1, total
        pieces += np.uint64(stake != 0)
    count = np.int64(pieces)
    edges[0], edges[count] = max(low, 1), min(high + 1, top)
    for piece in range(count):
        mass[piece] = below[edges[piece + 1]] - below[edges[piece]]
    energy[count], mass[count] = -price, below[1] * (low == 0)
    energy[count + 1], mass[count + 1] = total - price, below[high + 1] - below[high] if high == top else 0.0
    piece = _draw(energy, mass, count + 2, beta)
    if piece >= count:
        return top * (piece - count)
    new, width = np.int64(edges[piece]), np.int64(edges[piece + 1]) - np.int64(edges[piece])
    target = below[new] + np.random.random() * (below[new + width] - below[new])
    while width > 1:
        half = width >> 1
        new += half * (below[new + half] <= target)
        width -= half
    return int(new)


@compiled
def _leeway(prior: Prior, chains: Chains, chain: int, level: int, scale: int) -> tuple[int, int]:
    """The lowest and the highest rank that beliefs, vetoes and the other profiles leave a threshold."""
    thresholds, vetoes = chains.thresholds[chain], chains.vetoes[chain]
    low = max(prior.lowest[level, scale], thresholds[level - 1, scale] if level else 0)
    if len(vetoes):
        low = max(low, vetoes[level if len(thresholds) > 1 else -1, scale])
    high = prior.highest[level, scale]
    return low, min(high, thresholds[level + 1, scale]) if level + 1 < len(thresholds) else high


@compiled
def _move_thresholds(
    data: Evidence, prior: Prior, chains: Chains, chain: int, scale: int, beta: float, work: Scratch
) -> None:
    missed, masks, short, gains, stakes = work.missed, work.masks, work.short, work.gains, work.stakes
    thresholds, parts, votes = chains.thresholds[chain], chains.parts[chain], chains.votes[chain]
    criterion = data.owner[scale]
    bit, price = 1 << criterion, 0.0
    # The votes that each demand gains by reaching this criterion, and its pull where those decide it.
    gains.fill(0)
    for term in range(len(parts)):
        if votes[term] and parts[term] & bit:
            price = 0.0 if prior.free & bit else prior.price
            _add_term(gains, masks, data.boundary, parts[term] ^ bit, chains.reach[chain, term], votes[term])
    for d in range(len(masks)):
        without = short[d] + (gains[d] if masks[d] & bit else 0)
        stakes[d] = work.pull[d] if (without > 0) & (without <= gains[d]) else 0.0
    gated = len(chains.gates) > 0 and prior.free & bit != 0
    if gated:
        _strike_by_gates(data, chains.gates, bit, work, np.int64(-1))
        # How many criteria of a group each demand lacks without this one, at worst.
        lacks = work.last
        lacks.fill(0)
        for gate in range(len(chains.gates)):
            group, count, lowest = chains.gates[gate, 0], chains.gates[gate, 1], chains.gates[gate, 2]
            for d in range(len(masks) if group & bit else 0):
                lacks[d] = max(lacks[d], count - _ones(masks[d] & group & ~bit) if data.boundary[d] >= lowest else 0)
        for d in range(len(masks)):
            without = short[d] + (gains[d] if masks[d] & bit else 0)
            decides = (without <= gains[d]) & (lacks[d] <= 1) & ((without > 0) | (lacks[d] == 1))
            stakes[d] = work.pull[d] if decides else 0.0
    for level in range(len(thresholds)):
        old, (low, high) = thresholds[level, scale], _leeway(prior, chains, chain, level, scale)
        if low >= high:
            continue
        if data.peaked[scale]:
            for d in range(data.starts[level], data.starts[level + 1]):
                stakes[d] *= missed[criterion, d] == (data.ranks[scale, d] < old)  # the other end must be met
        new = _draw_rank(data, level, scale, low, high, prior.below[scale], prior.sizes[scale], price, beta, work)
        thresholds[level, scale] = new
        step = 1 if new > old else -1
        for place in range(data.under[level, scale, min(old, new)], data.under[level, scale, max(old, new)]):
            d = data.order[scale, place]
            was = missed[criterion, d]
            missed[criterion, d] = was + step
            change = np.int64(was + step == 0) - np.int64(was == 0)
            masks[d] += change * bit
            short[d] -= change * gains[d]
    if gated:
        _strike_by_gates(data, chains.gates, bit, work, np.int64(1))


@compiled
def _last_passing(data: Evidence, chains: Chains, chain: int, scales: np.ndarray, tie: int, work: Scratch) -> None:
    """For each demand, the highest threshold of the tied `scales` under which it has enough, or -1.

    That is one of its own ranks, or else "never", which stands here as the highest number.
    """
    tried, short, boundary, last = work.tried, work.gains, data.boundary, work.last
    last.fill(-1)
    for turn in range(len(scales) + 1):
        ranks, never = data.ranks[scales[min(turn, len(scales) - 1)]], turn == len(scales)
        for d in range(len(tried)):
            tried[d], short[d] = work.masks[d] & ~tie, chains.needed[chain, boundary[d]]
        others = 0 if never else len(scales)
        for other in range(others):
            theirs, bit = data.ranks[scales[other]], 1 << data.owner[scales[other]]
            for d in range(len(tried)):
                tried[d] |= bit * (theirs[d] >= ranks[d])
        for term in range(chains.votes.shape[1]):
            votes = chains.votes[chain, term]
            if votes:
                _add_term(short, tried, boundary, chains.parts[chain, term], chains.reach[chain, term], -votes)
        for gate in range(len(chains.gates)):
            _add_shut(short, tried, boundary, chains.gates[gate], np.int64(_TOO_MANY_VOTES))
        for d in range(len(tried)):
            rank = _NEVER if never else ranks[d]
            last[d] = max(last[d], rank if short[d] <= 0 else -1)


@compiled
def _move_tie(data: Evidence, prior: Prior, chains: Chains, chain: int, lead: int, beta: float, work: Scratch) -> None:
    """Move the thresholds that the scale `lead` shares with others."""
    tie, top, energy, mass = prior.tied[lead], prior.sizes[lead], work.energy, work.mass
    scales, size = work.places, 0
    for scale in range(len(prior.tied)):
        scales[size] = scale
        size += prior.tied[scale] == tie
    _strike_by_gates(data, chains.gates, np.int64(-1), work, np.int64(-1))
    _last_passing(data, chains, chain, scales[:size], tie, work)
    for level in range(chains.thresholds.shape[1]):
        low, high = np.int64(0), top
        for scale in scales[:size]:
            ends = _leeway(prior, chains, chain, level, np.int64(scale))
            low, high = max(low, ends[0]), min(high, ends[1])
        if low >= high:
            continue
        energy[: top + 2].fill(0)
        for d in range(data.starts[level], data.starts[level + 1]):
            energy[min(work.last[d], top) + 1] += work.pull[d]
        _tally(energy, top + 1)
        for rank in range(top + 1):
            mass[rank] = (prior.below[lead, rank + 1] - prior.below[lead, rank]) * ((low <= rank) & (rank <= high))
        new = _draw(energy, mass, top + 1, beta)
        for scale in scales[:size]:
            chains.thresholds[chain, level, scale] = new
    _read(data, chains, chain, work)


@compiled
def _move_vetoes(
    data: Evidence, prior: Prior, chains: Chains, chain: int, scale: int, beta: float, work: Scratch
) -> None:
    vetoes, ranks, struck, top = chains.vetoes[chain], data.ranks[scale], work.struck, prior.sizes[scale]
    for h in range(len(vetoes)):
        level, old = min(h, chains.thresholds.shape[1] - 1), vetoes[h, scale]
        low, high = vetoes[h - 1, scale] if h else 0, min(chains.thresholds[chain, level, scale], top - 1)
        if h + 1 < len(vetoes):
            high = min(high, vetoes[h + 1, scale])
        if low >= high:
            continue
        for d in range(data.starts[level], data.starts[level + 1]):
            decides = (data.exposed[d] == h) & (work.short[d] <= 0) & (struck[d] == (ranks[d] < old))
            work.stakes[d] = data.pull[d] if decides else 0.0
        new = _draw_rank(data, level, scale, low, high, prior.veto_below[scale], top, prior.price, beta, work)
        vetoes[h, scale] = new
        for place in range(data.under[level, scale, min(old, new)], data.under[level, scale, max(old, new)]):
            d = data.order[scale, place]
            struck[d] += (1 if new > old else -1) * (data.exposed[d] == h)
            work.pull[d] = data.pull[d] * (struck[d] == 0)


@compiled
def _move_weight(
    data: Evidence, prior: Prior, chains: Chains, chain: int, criterion: int, beta: float, work: Scratch
) -> None:
    _, masks, short, _, pull, flips, _, places, energy, mass, _, _ = work
    votes, needed, grid = chains.votes[chain], chains.needed[chain], len(prior.level) - 1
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
    energy[0] -= _price(data, prior, chains, chain, 1 << criterion)
    low, high = 0, MOST_VOTES
    for pair in range(len(prior.heavier)):
        first, second = prior.heavier[pair, 0], prior.heavier[pair, 1]
        low = max(low, votes[second]) if first == criterion else low
        high = min(high, votes[first]) if second == criterion else high
    for new in range(MOST_VOTES + 1):
        mass[new] = prior.weight[new] * ((low <= new) & (new <= high))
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
                energy[old - short[d] + 1] += work.pull[d]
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
    missed, masks, short, _, pull, _, stakes, places, energy, mass, _, _ = work
    boundary, boundaries, size = data.boundary, chains.needed.shape[1], len(missed)
    part, top, was_on = chains.parts[chain, rule], chains.reach[chain, rule], chains.votes[chain, rule]
    chains.votes[chain, rule] = 0
    unpaid = ~_in_use(chains, chain)
    if was_on:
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
            lost = _price(data, prior, chains, chain, unpaid & 1 << criterion)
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
    others = chains.votes[chain].sum()
    choices = 1 if prior.one_upset else boundaries
    energy[0], mass[0] = -_price(data, prior, chains, chain, unpaid & part), prior.rules[others]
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
def _copy(source: Chains, row: int, target: Chains, place: int) -> None:
    for scale in range(source.thresholds.shape[2]):
        for level in range(source.thresholds.shape[1]):
            target.thresholds[place, level, scale] = source.thresholds[row, level, scale]
        for h in range(source.vetoes.shape[1]):
            target.vetoes[place, h, scale] = source.vetoes[row, h, scale]
    for term in range(source.votes.shape[1]):
        target.parts[place, term], target.reach[place, term] = source.parts[row, term], source.reach[row, term]
        target.votes[place, term] = source.votes[row, term]
    for h in range(source.needed.shape[1]):
        target.needed[place, h] = source.needed[row, h]


@compiled
def _sweep(data: Evidence, prior: Prior, chains: Chains, chain: int, beta: float, work: Scratch, spare: Chains) -> None:
    scales, terms, excess = len(data.owner), chains.votes.shape[1], _excess(data, work)
    first_term = scales * (2 if chains.vetoes.shape[1] else 1)
    for move in range(first_term if prior.thresholds_only else first_term + terms + (not chains.as_rules)):
        if len(data.room):
            _copy(chains, chain, spare, np.int64(0))
        if move < scales and prior.tied[move]:
            if prior.tied[move] & -prior.tied[move] == 1 << data.owner[move]:
                _move_tie(data, prior, chains, chain, move, beta, work)
        elif move < scales:
            _move_thresholds(data, prior, chains, chain, move, beta, work)
        elif move < first_term:
            _move_vetoes(data, prior, chains, chain, move - scales, beta, work)
        elif chains.as_rules:
            _move_rule(data, prior, chains, chain, move - first_term, beta, work)
        elif move < first_term + terms:
            _move_weight(data, prior, chains, chain, move - first_term, beta, work)
        else:
            _move_levels(data, prior, chains, chain, beta, work)
        now = _excess(data, work)
        if now > excess and np.random.random() > np.exp(beta * (excess - now)):
            _copy(spare, np.int64(0), chains, chain)
            _read(data, chains, chain, work)
        else:
            excess = now


@allocating
def sweep(data: Evidence, prior: Prior, chains: Chains, spare: Chains, betas: np.ndarray, seed: int) -> np.ndarray:
    """Move each chain once at each of `betas`. Returns the (chains, 1 + betas) energies before and after each sweep.

    `spare` is room for one chain.
    """
    np.random.seed(seed)
    work = _scratch(data)
    energies = np.empty((len(chains.votes), len(betas) + 1))
    for chain in range(len(chains.votes)):
        _read(data, chains, chain, work)
        energies[chain, 0] = _energy(data, prior, chains, chain, work)
        for step in range(len(betas)):
            _sweep(data, prior, chains, chain, betas[step], work, spare)
            energies[chain, step + 1] = _energy(data, prior, chains, chain, work)
    return energies


@allocating
def passes(data: Evidence, chains: Chains) -> np.ndarray:
    """(chains, demands) whether the demand's project passes its boundary."""
    work = _scratch(data)
    found = np.empty((len(chains.votes), len(data.pull)), np.bool_)
    for chain in range(len(chains.votes)):
        _read(data, chains, chain, work)
        for d in range(len(data.pull)):
            found[chain, d] = (work.short[d] <= 0) & (work.struck[d] == 0)
    return found
