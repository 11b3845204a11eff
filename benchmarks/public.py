"""The public tables: the default rule beside the first release's, and whether its percentages come true."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ncs_core as ncs
from benchmarks import peer
from benchmarks.measure import SHARED, Rows, duration, first_rated, planted, seeds, timed
from ncs_core.learning import warm_up
from ncs_core.problem import Direction, Table

_FIRST_RELEASE = "1caa0de"
_SPLITS, _COUNTS = 20, (30, 100)
_SLOW_SPLITS = 5
_LEARN_ALL = """
import pathlib, ncs_core as ncs
for path in pathlib.Path().glob("*.csv"):
    ncs.learn(ncs.read_table(path)).model.save(path.with_suffix(".json"))
"""


@cache
def _tables() -> dict[str, Table]:
    if not (paths := sorted(SHARED.glob("data/*.csv"))):
        print("Skipped: the public tables in ../shared/data are absent.")
    warm_up()
    return {path.stem: ncs.read_table(path) for path in paths}


def _splits(table: Table, count: int) -> Iterator[tuple[Table, Table]]:
    for seed in seeds(_SPLITS):
        rows = np.random.default_rng(seed).permutation(len(table))
        yield table.take(rows[:count]), table.take(rows[count:])


def _error(model: ncs.Model, fresh: Table) -> float:
    return float(model.overrules(fresh).mean())


def _first_release(tables: list[Table]) -> list[ncs.Model]:
    """Its default models, from its own code in git's history."""
    root = Path(__file__).resolve().parents[1]
    archive = subprocess.run(["git", "archive", _FIRST_RELEASE, "ncs_core"], cwd=root, capture_output=True, check=True)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as code:
        code.extractall(folder, filter="data")
        for number, table in enumerate(tables):
            ncs.write_table(table, Path(folder, f"{number}.csv"))
        subprocess.run([sys.executable, "-c", _LEARN_ALL], cwd=folder, check=True)
        return [ncs.load_model(Path(folder, f"{number}.json")) for number in range(len(tables))]


def _with_mean(rows: dict[str, list[float]], formats: list[str]) -> Rows:
    for name, figures in rows.items():
        yield name, *map(format, figures, formats, strict=True)
    yield (
        "**Mean**",
        *(f"**{each}**" for each in map(format, np.abs(list(rows.values())).mean(axis=0), formats, strict=True)),
    )


def short() -> Rows:
    splits = {(name, count): list(_splits(table, count)) for name, table in _tables().items() for count in _COUNTS}
    if not splits:
        return
    earlier = iter(_first_release([known for each in splits.values() for known, _ in each]))
    yield "Table", *(each for n in _COUNTS for each in (f"{n} ratings: size", "0.1.0", "Error", "0.1.0"))
    rows: dict[str, list[float]] = {name: [] for name in _tables()}
    for (name, _), pairs in splits.items():
        runs = [(ncs.learn(known).model, next(earlier), fresh) for known, fresh in pairs]
        figures = [(new.size, old.size, _error(new, fresh), _error(old, fresh)) for new, old, fresh in runs]
        rows[name] += np.mean(figures, axis=0).tolist()
    yield from _with_mean(rows, [".2f", ".2f", ".2%", ".2%"] * len(_COUNTS))


def _boosting_error(known: Table, fresh: Table, leaf: int) -> float:
    from sklearn.ensemble import HistGradientBoostingClassifier

    signs = [-1 if each.direction is Direction.MIN else 1 for each in known.criteria]
    trees = HistGradientBoostingClassifier(max_depth=3, max_iter=60, min_samples_leaf=leaf, monotonic_cst=signs)
    given = np.zeros(len(fresh), dtype=int)
    for boundary in range(len(known.categories) - 1):
        passes = known.lowest > boundary
        given += trees.fit(known.scores, passes).predict(fresh.scores) if 0 < passes.mean() < 1 else passes[0]
    return float((given != fresh.lowest).mean())


def vetoes() -> Rows:
    rows = {
        name: np.mean(
            [
                (_error(ncs.learn(known, veto=True).model, fresh), *(_boosting_error(known, fresh, n) for n in (20, 5)))
                for known, fresh in _splits(table, 100)
            ],
            axis=0,
        ).tolist()
        for name, table in _tables().items()
    }
    if rows:
        yield "Error from 100 ratings", "`veto=True`", "Boosting, default leaves of 20", "Boosting, leaves of 5"
        yield from _with_mean(rows, [".1%"] * 3)


def _honesty(known: Table, fresh: Table) -> tuple[float, bool]:
    scores, ratings = np.concatenate([known.scores, fresh.scores]), np.append(known.lowest, fresh.lowest)
    both = first_rated(Table.of(known.criteria, scores, known.categories, ratings), len(known))
    chances, model = ncs.category_chances(both).to_numpy(), ncs.learn(known).model
    low, high = ncs.estimate_accuracy(known, model=model).interval
    gap = chances.max(axis=1).mean() - (chances.argmax(axis=1) == fresh.lowest).mean()
    return 100 * gap, low <= 1 - _error(model, fresh) <= high


def honest() -> Rows:
    rows = {
        name: [x for n in _COUNTS for x in np.mean([_honesty(*pair) for pair in _splits(table, n)], axis=0).tolist()]
        for name, table in _tables().items()
    }
    if rows:
        yield "Table", *(each for n in _COUNTS for each in (f"{n} ratings: gap, in points", "Interval held"))
        yield from _with_mean(rows, [".1f", ".0%"] * len(_COUNTS))


def whole() -> Rows:
    noisy = {
        f"9×3×1,000, 5% noise, hidden {each}": planted(9, 1000, seeds(1)[0], noise=0.05, hidden=each)
        for each in ("weights", "rules")
    }
    yield "Whole table", "Ratings", "Default `learn`", "Size", "Overruled", "The fewest possible"
    for name, table in (_tables() | noisy).items():
        seconds, result = timed(ncs.learn, table)
        ends = dict.fromkeys([result.lower_bound, result.closest_cost or result.cost])
        closest = " to ".join(f"{each:g}" for each in ends)
        yield name, f"{len(table):,}", duration(seconds), result.model.size, len(result.overruled), closest


def halves() -> Rows:
    rows = {}
    for name, table in _tables().items():
        runs = [
            (
                peer.heuristic_error(known, fresh, 2, seed),
                *(_error(ncs.learn(known, **keywords).model, fresh) for keywords in ({"additivity": 1}, {})),
            )
            for seed, (known, fresh) in enumerate(islice(_splits(table, len(table) // 2), _SLOW_SPLITS))
        ]
        rows[name] = np.mean(runs, axis=0).tolist()
    if rows:
        yield "Error from half of the table", "lincs' heuristic, 2 s", "MR-Sort", "Default"
        yield from _with_mean(rows, [".1%"] * 3)
