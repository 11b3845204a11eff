"""Medians, spreads and fitted growth rates of a frame of runs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ncs_core.experiments.design import CONTENDERS, FACTORS
from ncs_core.experiments.records import TIMEOUT, TOO_LARGE
from ncs_core.text import counted, listed

_CONDITIONS = [*FACTORS, "noise", "hidden"]
_QUARTILES = (0.25, 0.5, 0.75)
_FEWEST_POINTS = 3


@dataclass(frozen=True)
class Growth:
    """A least-squares fit of log(measure): value^`rate` if not `exponential`, else `rate`^value. `fit` is its R²."""

    exponential: bool
    rate: float
    scale: float
    fit: float

    @classmethod
    def of(cls, values: np.ndarray, measures: np.ndarray, exponential: bool) -> Growth:
        x, y = values if exponential else np.log(values), np.log(measures)
        slope, intercept = np.polyfit(x, y, 1)
        fit = 1 - np.var(y - slope * x) / np.var(y) if np.ptp(y) else 1
        return cls(exponential, float(np.exp(slope) if exponential else slope), float(np.exp(intercept)), float(fit))

    def at(self, values: np.ndarray) -> np.ndarray:
        return self.scale * (self.rate**values if self.exponential else values**self.rate)

    def words(self, factor: str) -> str:
        if self.exponential:
            return f"×{self.rate:.2f} with each {'criterion' if factor == 'criteria' else 'category'}"
        return f"as {factor} to the power {self.rate:.2f}"


@dataclass(frozen=True, eq=False)
class Sweep:
    """The cells of a summary in which `factor` varies and the other conditions are `held`."""

    factor: str
    held: dict[str, Any]
    cells: pd.DataFrame

    @property
    def title(self) -> str:
        """'9 criteria, 3 categories, hidden weights'."""
        parts = [f"{self.held[factor]:,} {factor}" for factor in FACTORS if factor != self.factor]
        if self.held["hidden"]:
            parts.append(f"hidden {self.held['hidden']}")
        return ", ".join(parts + ([f"{self.held['noise'] * 100:g}% wrong ratings"] if self.held["noise"] > 0 else []))

    @property
    def methods(self) -> list[str]:
        present = list(self.cells["method"].unique())
        return [method for method in dict.fromkeys([*CONTENDERS, *present]) if method in present]

    def of(self, method: str) -> pd.DataFrame:
        """A method's cells, indexed by the factor's value."""
        return self.cells[self.cells["method"] == method].set_index(self.factor).sort_index()

    def unfinished(self, method: str) -> str:
        """'3 timed out and 2 too large, of 70'."""
        runs, late, large = self.of(method)[["runs", "timeouts", "too_large"]].sum()
        parts = [f"{count:,} {words}" for count, words in ((late, "timed out"), (large, "too large")) if count]
        return f"{listed(parts)}, of {runs:,}" if parts else f"none of {runs:,}"

    def growths(self, method: str, measure: str = "seconds") -> list[Growth]:
        """The fits to the known medians, best first. Ratings get only a power law. Under three medians get none."""
        medians = self.of(method)[measure]
        medians = medians[medians > 0]
        if len(medians) < _FEWEST_POINTS:
            return []
        forms = (False,) if self.factor == "ratings" else (False, True)
        fits = (Growth.of(medians.index.to_numpy(float), medians.to_numpy(float), form) for form in forms)
        return sorted(fits, key=lambda growth: -growth.fit)


@dataclass(frozen=True, eq=False)
class Summary:
    """`cells` has a row for each method and size.

    runs, timeouts, too_large: counts.
    seconds, seconds_low, seconds_high: the median and quartiles. An unfinished run counts as slower than any finished
        one, so a quantile that falls on such runs is unknown (NaN).
    restoration, restoration_low, restoration_high: the mean and quartiles over the `models` runs that returned one.
    clauses, clauses_low, clauses_high, variables: medians and quartiles over the runs that reported a formula.
    """

    cells: pd.DataFrame

    def sweeps(self, factor: str) -> list[Sweep]:
        """Every way in which `factor` varies, the longest first; or the single points, if it never does."""
        others = [condition for condition in _CONDITIONS if condition != factor]
        groups = self.cells.groupby(others, dropna=False)
        found = [Sweep(factor, dict(zip(others, held, strict=True)), cells) for held, cells in groups]
        found.sort(key=lambda sweep: -sweep.cells[factor].nunique())
        return [sweep for sweep in found if sweep.cells[factor].nunique() > 1] or found

    @property
    def growth(self) -> pd.DataFrame:
        """A row for each fit of seconds or clauses. `best` marks the better of a method's two forms."""
        rows = [
            (factor, sweep.title, method, measure, growth.exponential, growth.rate, growth.fit, rank == 0)
            for factor in FACTORS
            for sweep in self.sweeps(factor)
            for method in sweep.methods
            for measure in ("seconds", "clauses")
            for rank, growth in enumerate(sweep.growths(method, measure))
        ]
        return pd.DataFrame(rows, columns=["factor", "held", "method", "measure", "exponential", "rate", "r2", "best"])


def summarise(runs: pd.DataFrame) -> Summary:
    """`runs` is a frame from `read_runs` or `run_design`."""
    keys = ["method", *_CONDITIONS]
    rows = [dict(zip(keys, key, strict=True)) | _cell(cell) for key, cell in runs.groupby(keys, dropna=False)]
    return Summary(pd.DataFrame(rows, columns=[*keys, *_cell(runs[:0])]))


def overview(runs: pd.DataFrame) -> str:
    """'810 runs over 10 iterations, with a time limit of 30 s. 4 did not finish.'"""
    limits = listed(f"{limit:g} s" for limit in sorted(runs["time_limit"].dropna().unique()))
    unfinished = int(runs["status"].isin([TIMEOUT, TOO_LARGE]).sum())
    size = f"{counted(len(runs), 'run')} over {counted(runs['iteration'].nunique(), 'iteration')}"
    size += f", with a time limit of {limits}." if limits else "."
    return f"{size} {unfinished:,} did not finish." if unfinished else size


def _cell(runs: pd.DataFrame) -> dict[str, float]:
    status, seconds = runs["status"].to_numpy(), runs["seconds"].to_numpy()
    finished = seconds[(status != TIMEOUT) & (status != TOO_LARGE) & ~np.isnan(seconds)]
    rates, clauses, variables = (runs[name].dropna().to_numpy() for name in ("restoration", "clauses", "variables"))
    cell = {
        "runs": len(runs),
        "timeouts": int((status == TIMEOUT).sum()),
        "too_large": int((status == TOO_LARGE).sum()),
        "models": len(rates),
        "variables": _quartiles(variables, len(variables))[1],
    }
    for name, values, count in (
        ("seconds", finished, len(runs)),
        ("restoration", rates, len(rates)),
        ("clauses", clauses, len(clauses)),
    ):
        cell |= dict(zip((f"{name}_low", name, f"{name}_high"), _quartiles(values, count), strict=True))
    return cell | {"restoration": float(rates.mean()) if len(rates) else np.nan}


def _quartiles(smallest: np.ndarray, count: int) -> list[float]:
    """The quartiles of `count` values of which only the `smallest` are known."""
    if not len(smallest):
        return [np.nan] * len(_QUARTILES)
    ranks = np.array(_QUARTILES) * (count - 1)
    return np.interp(ranks, np.arange(len(smallest)), np.sort(smallest), right=np.nan).tolist()
