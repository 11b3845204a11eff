"""Learning time beside lincs."""

from statistics import median
from typing import Any

import ncs_core as ncs
from benchmarks import peer
from benchmarks.measure import FIRST_SEED, Rows, duration, planted, python, seeds, timed
from ncs_core.learning import warm_up
from ncs_core.problem import Table

_CAP = 20.0


def _ours(table: Table, **keywords: Any) -> tuple[float, ncs.Result]:
    """As for lincs, a quick solve counts its best of five."""
    runs = [timed(ncs.learn, table, **keywords)]
    while runs[0][0] < 0.05 and len(runs) < 5:
        runs.append(timed(ncs.learn, table, **keywords))
    return min(seconds for seconds, _ in runs), runs[0][1]


def _beside(ours: list[float], theirs: list[tuple[float, int | None]]) -> list[str]:
    peer_time = median(seconds for seconds, _ in theirs)
    over = "over " * (2 * sum(overruled is None for _, overruled in theirs) >= len(theirs))
    ratio = peer_time / median(ours)
    return [
        duration(median(ours)),
        duration(max(ours)),
        over + duration(peer_time),
        f"{over}{ratio:.{2 if ratio < 10 else 0}f}×",
    ]


def exact() -> Rows:
    yield "Criteria × categories × ratings", "Tables", "Median", "Slowest", "lincs, median", "Speed-up", "Peak memory"
    for criteria, ratings, count in (
        (4, 16, 21),
        (9, 128, 21),
        (9, 1024, 5),
        (13, 256, 5),
        (20, 1000, 11),
        (9, 100_000, 5),
    ):
        tables = [planted(criteria, ratings, seed) for seed in seeds(count)]
        runs = [_ours(table, completion="min") for table in tables]
        assert all(result.status == "exact" for _, result in runs)
        ours = [seconds for seconds, _ in runs]
        if criteria * ratings < 20_000:
            figures = _beside(ours, [peer.fastest(peer.SAT, table, _CAP) for table in tables])
        else:
            figures = [duration(median(ours)), duration(max(ours)), "not run", ""]
        slowest = FIRST_SEED + ours.index(max(ours))
        script = "import ncs_core; from benchmarks.measure import planted; "
        script += f"ncs_core.learn(planted({criteria}, {ratings}, {slowest}), completion='min')"
        yield f"{criteria}×3×{ratings:,}", count, *figures, f"{python('-c', script).megabytes:.0f} MB"


def default() -> Rows:
    warm_up()
    yield "9×3×128, default settings", "Tables", "Median", "Slowest", "lincs, median", "Speed-up", "Outcome"
    for hidden in ("weights", "rules"):
        tables = [planted(9, 128, seed, hidden=hidden) for seed in seeds(21)]
        runs = [_ours(table) for table in tables]
        figures = _beside([seconds for seconds, _ in runs], [peer.fastest(peer.SAT, table, _CAP) for table in tables])
        yield (
            f"Hidden {hidden}, against SAT",
            len(tables),
            *figures,
            f"{sum(r.status == 'exact' for _, r in runs)} exact",
        )
    tables = [planted(9, 128, seed, noise=0.05) for seed in seeds(15)]
    runs = [_ours(table, prefer="closest") for table in tables]
    theirs = [peer.fastest(peer.MAXSAT, table, _CAP) for table in tables]
    both = [
        len(r.overruled) == optimum for (_, r), (_, optimum) in zip(runs, theirs, strict=True) if optimum is not None
    ]
    proven = sum(result.status in ("exact", "optimal") for _, result in runs)
    outcome = f"{proven} proven; the same optimum on {sum(both)} of the {len(both)} that lincs finished"
    yield (
        "5% wrong ratings, closest, against MaxSAT",
        len(tables),
        *_beside([seconds for seconds, _ in runs], theirs),
        outcome,
    )


def noisy() -> Rows:
    warm_up()
    yield (
        "9×3×10,000, 500 wrong ratings, closest, `time_limit=5`",
        "Overruled, by table",
        "Proven lower bounds",
        "Slowest",
    )
    for hidden in ("weights", "rules"):
        runs = [
            timed(ncs.learn, planted(9, 10_000, seed, noise=0.05, hidden=hidden), prefer="closest", time_limit=5)
            for seed in seeds(8)
        ]
        overruled = ", ".join(str(len(result.overruled)) for _, result in runs)
        bounds = [result.lower_bound for _, result in runs]
        yield f"Hidden {hidden}", overruled, f"{min(bounds):g} to {max(bounds):g}", duration(max(s for s, _ in runs))
