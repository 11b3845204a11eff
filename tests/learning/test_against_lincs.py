"""lincs reaches the same verdicts and optima under Uc."""

import pytest

import ncs_core as ncs
from ncs_core.experiments.generator import draw, plant


def test_verdicts_and_optima(lincs):
    from benchmarks import peer

    optima = set()
    for seed in range(20):
        table = draw(plant(4, 2 + seed % 3, seed=seed), 40, noise=0.04 * (seed % 4), seed=seed)
        problem = peer.problem_of(table)
        rated = peer.alternatives_of(problem, table)
        optimum = peer.errors(problem, getattr(lincs, peer.MAXSAT[0])(problem, rated).perform(), table)
        assert len(ncs.learn(table).overruled) == optimum
        assert ncs.learn(table, strict=True, completion="min").status == ("impossible" if optimum else "exact")
        if optimum:
            with pytest.raises(Exception, match="failed to find"):
                getattr(lincs, peer.SAT[0])(problem, rated).perform()
        optima.add(optimum)
    assert {0, 1, 2} <= optima
