"""lincs 2.0.2, the C++ peer. Its solvers cannot be interrupted, so each timed one runs in a child process."""

import multiprocessing
from multiprocessing.connection import Connection
from typing import Any

from lincs import classification as lc

from benchmarks.measure import timed
from ncs_core.problem import Table

SAT = ("LearnUcncsBySatByCoalitionsUsingMinisat", "LearnUcncsBySatBySeparationUsingMinisat")
MAXSAT = ("LearnUcncsByMaxSatByCoalitionsUsingEvalmaxsat", "LearnUcncsByMaxSatBySeparationUsingEvalmaxsat")


def problem_of(table: Table) -> Any:
    ways = {"max": lc.Criterion.PreferenceDirection.increasing, "min": lc.Criterion.PreferenceDirection.decreasing}
    criteria = [
        lc.Criterion(f"c{i}", lc.Criterion.RealValues(ways[each.direction], -1e6, 1e6))
        for i, each in enumerate(table.criteria)
    ]
    return lc.Problem(criteria, [lc.Category(str(level)) for level in range(len(table.categories))])


def alternatives_of(problem: Any, table: Table) -> Any:
    rows = enumerate(zip(table.scores.tolist(), table.lowest.tolist(), strict=True))
    return lc.Alternatives(
        problem,
        [lc.Alternative(str(n), [lc.Performance(lc.Performance.Real(x)) for x in row], c) for n, (row, c) in rows],
    )


def errors(problem: Any, model: Any, table: Table) -> int:
    return int(lc.classify_alternatives(problem, model, alternatives_of(problem, table)).changed)


def sat_error(table: Table, fresh: Table) -> float:
    """The share of `fresh` that the model of lincs' default strategy, SAT by coalitions, gets wrong."""
    problem = problem_of(table)
    return errors(problem, getattr(lc, SAT[0])(problem, alternatives_of(problem, table)).perform(), fresh) / len(fresh)


def heuristic_error(table: Table, fresh: Table, seconds: float, seed: int) -> float:
    """The same for its MR-Sort heuristic, set up as its command does by default."""
    problem = problem_of(table)
    rated = alternatives_of(problem, table)
    data = lc.PreprocessedLearningSet(problem, rated)
    models = lc.LearnMrsortByWeightsProfilesBreed.ModelsBeingLearned(data, 9, seed)
    start = lc.InitializeProfilesForProbabilisticMaximalDiscriminationPowerPerCriterion(data, models)
    weights = lc.OptimizeWeightsUsingGlop(data, models)
    profiles = lc.ImproveProfilesWithAccuracyHeuristicOnCpu(data, models)
    breed = lc.ReinitializeLeastAccurate(models, start, weights, 4)
    limits = [lc.TerminateAtAccuracy(models, len(table)), lc.TerminateAfterSeconds(seconds)]
    learning = lc.LearnMrsortByWeightsProfilesBreed(
        data, models, start, weights, profiles, breed, lc.TerminateWhenAny(limits)
    )
    return errors(problem, learning.perform(), fresh) / len(fresh)


def fastest(strategies: tuple[str, ...], table: Table, cap: float) -> tuple[float, int | None]:
    """The time of the better strategy and the ratings that its model overrules; (`cap`, None) if neither ends."""
    best: tuple[float, int | None] = (cap, None)
    for strategy in strategies:
        ours, theirs = multiprocessing.Pipe()
        child = multiprocessing.get_context("fork").Process(target=_solve, args=(strategy, table, theirs))
        child.start()
        ours.recv()
        if ours.poll(best[0] + 0.5):
            best = min(best, ours.recv(), key=lambda outcome: outcome[0])
        child.kill()
        child.join()
    return best


def _solve(strategy: str, table: Table, pipe: Connection) -> None:
    problem = problem_of(table)
    rated = alternatives_of(problem, table)
    pipe.send("ready")
    # A quick solve is repeated, so that a forked process's page faults do not count against it.
    runs = [timed(lambda: getattr(lc, strategy)(problem, rated).perform())]
    while runs[0][0] < 0.05 and len(runs) < 5:
        runs.append(timed(lambda: getattr(lc, strategy)(problem, rated).perform()))
    pipe.send((min(seconds for seconds, _ in runs), errors(problem, runs[0][1], table)))
