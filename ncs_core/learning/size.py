"""A rule's size, as literals."""

from itertools import product

from ncs_core.sat.oracle import Oracle


def size_literals(oracle: Oracle) -> list[int]:
    """One for each threshold and veto level. Those that are false count towards the size."""
    return [*idle_literals(oracle).values(), *_idle_veto_literals(oracle)]


def idle_literals(oracle: Oracle) -> dict[tuple[int, int], int]:
    """For each profile and criterion, a literal that makes its threshold "always" or "never"."""
    ranking, formula, x = oracle.demands.ranking, oracle.formula, oracle.encoding.x
    found = {}
    for level, (criterion, scales) in product(range(x.profiles), enumerate(ranking.scales_of)):
        found[level, criterion] = idle = formula.fresh("threshold is idle")
        never = [-x.accepts(scale, level, int(ranking.sizes[scale]) - 1) for scale in scales]
        formula.add("threshold is idle", [[-idle, x.accepts(scale, level, 0), *never] for scale in scales])
    return found


def _idle_veto_literals(oracle: Oracle) -> list[int]:
    """For each boundary and criterion, a literal that lifts its veto."""
    ranking, formula, x = oracle.demands.ranking, oracle.formula, oracle.encoding.x
    found = []
    for boundary, scales in product(range(x.vetoes), ranking.scales_of):
        found.append(idle := formula.fresh("veto is idle"))
        formula.add("veto is idle", [[-idle, x.tolerates(s, boundary, 0)] for s in scales if ranking.sizes[s]])
    return found
