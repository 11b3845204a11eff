"""Tables from the recorded computational study. They are read from its file, not measured again."""

from benchmarks.measure import Rows, duration
from ncs_core.experiments import method_label, recorded_runs, summarise
from ncs_core.experiments.design import FACTORS

_METHODS = ("coalitions", "separation", "separation-random", "separation-max", "auto-min", "auto")
_TIMED = ("coalitions", "separation", "auto-min", "auto")


def recorded() -> Rows:
    summary = summarise(recorded_runs())
    yield (
        "Table",
        *(f"Time: {method_label(each)}" for each in _TIMED),
        *(f"Restored: {method_label(each)}" for each in _METHODS),
    )
    for factor in FACTORS:
        sweep = summary.sweeps(factor)[0]
        for value in sweep.of(_METHODS[0]).index:
            times = [duration(sweep.of(method)["seconds"][value]) for method in _TIMED]
            yield (
                f"{value:,} {factor}",
                *times,
                *(f"{sweep.of(method)['restoration'][value]:.1%}" for method in _METHODS),
            )


def growth() -> Rows:
    summary = summarise(recorded_runs())
    yield "Method", "Measure", *(f"Against {factor}" for factor in FACTORS)
    for method in _TIMED:
        for measure in ("seconds", "clauses")[: 1 if method == "auto" else 2]:
            fits = [summary.sweeps(factor)[0].growths(method, measure)[0] for factor in FACTORS]
            words = (f"{fit.words(factor)} (R² {fit.fit:.2f})" for fit, factor in zip(fits, FACTORS, strict=True))
            yield method_label(method), measure, *words
