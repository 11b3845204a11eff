"""One run: plant a model, learn it back from its ratings, and score the result on fresh projects."""

import time
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from ncs_core.experiments.design import CONTENDERS, Run
from ncs_core.experiments.generator import draw, plant
from ncs_core.experiments.records import TIMEOUT, TOO_LARGE
from ncs_core.learning import learn, warm_up
from ncs_core.learning.result import Result
from ncs_core.problem import Table
from ncs_core.sat.full import TooLarge

FRESH_PROJECTS = 10_000


def tables_of(run: Run) -> tuple[Table, Table]:
    """The ratings to learn from, and fresh projects as the hidden model rates them.

    An iteration keeps its hidden model across methods and numbers of ratings, so that their results are paired.
    """
    entropy = (run.seed, run.iteration, run.criteria, run.categories)
    model_seed, table_seed, fresh_seed = np.random.SeedSequence(entropy).generate_state(3).tolist()
    hidden = plant(run.criteria, run.categories, hidden=run.hidden, seed=model_seed)
    return draw(hidden, run.ratings, noise=run.noise, seed=table_seed), draw(hidden, FRESH_PROJECTS, seed=fresh_seed)


def perform(run: Run) -> dict[str, Any]:
    """The run's row in the file of results."""
    _rehearse(run.method)
    table, fresh = tables_of(run)
    row = asdict(run)
    start = time.perf_counter()
    try:
        result = _learn(run, table)
    except TooLarge, MemoryError:
        return row | {"status": TOO_LARGE}
    row |= {"seconds": round(time.perf_counter() - start, 6), "status": result.status if result.finished else TIMEOUT}
    if result.model:
        restored = result.model.sort(fresh.scores) == fresh.lowest
        row |= {"restoration": round(float(restored.mean()), 6), "overruled": len(result.overruled)}
    if result.formula:
        row |= {"variables": sum(result.formula.variables.values()), "clauses": sum(result.formula.clauses.values())}
    return row


def _learn(run: Run, table: Table) -> Result:
    contender = CONTENDERS[run.method]
    return learn(
        table,
        method=contender.method,
        completion=contender.completion,
        additivity=contender.additivity,
        prefer="closest",  # as the talk's learners are
        # Without noise a formula has a solution. Insisting on it keeps a fallback from answering in its name.
        strict=not run.noise and contender.completion != "recommended",
        time_limit=run.time_limit,
        seed=(run.seed + run.iteration) % 2**63,
    )


@cache
def _rehearse(method: str) -> None:
    """Load what a method needs, once a process, before any clock starts."""
    warm_up()
    small = Run(method, 8, 3, 2, iteration=0, noise=0, hidden="weights", time_limit=5, seed=0)
    _learn(small, tables_of(small)[0])
