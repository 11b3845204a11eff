"""Clocks, planted tables and number formats."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ncs_core.experiments.generator import draw, plant
from ncs_core.problem import UNRATED, Table

Rows = Iterator[Sequence[object]]

SHARED = Path(__file__).resolve().parents[2] / "shared"
# The engine was tuned on seeds below 1,000.
FIRST_SEED = int(os.environ.get("NCS_BENCHMARK_SEED", 90_000))


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def planted(
    criteria: int, ratings: int, seed: int, *, noise: float = 0, unrated: int = 0, hidden: str = "weights"
) -> Table:
    """Three categories. The unrated projects come last."""
    model = plant(criteria, 3, hidden=hidden, seed=seed)
    table = draw(model, ratings, noise=noise, seed=seed)
    scores = np.concatenate([table.scores, draw(model, unrated, seed=seed + 10**6).scores])
    return Table.of(table.criteria, scores, table.categories, np.append(table.lowest, [UNRATED] * unrated))


def first_rated(table: Table, count: int) -> Table:
    ratings = np.where(np.arange(len(table)) < count, table.lowest, UNRATED)
    return replace(table, lowest=ratings, highest=ratings)


def timed(work: Callable[..., Any], *args: Any, **keywords: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = work(*args, **keywords)
    return time.perf_counter() - start, answer


class Ended(NamedTuple):
    seconds: float
    megabytes: float
    code: int
    output: str


# Linux hands a parent's peak memory down to its child, so a small process stands between the two.
_METER = """
import resource, subprocess, sys, time
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (180, 180))
start = time.perf_counter()
code = subprocess.run([sys.executable, *sys.argv[1:]]).returncode
print(f"\\n{time.perf_counter() - start} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024} {code}")
"""


def python(*arguments: object) -> Ended:
    """Run a fresh interpreter under a cap of 4 GB and three minutes of processor time."""
    command = [sys.executable, "-c", _METER, *map(str, arguments)]
    printed = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True, encoding="utf-8"
    ).stdout
    output, _, figures = printed.rstrip().rpartition("\n")
    seconds, megabytes, code = figures.split()
    return Ended(float(seconds), float(megabytes), int(code), output)


def ncs(*arguments: object) -> Ended:
    return python("-m", "ncs_core", *arguments)


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1000:.2g} ms"
        if seconds < 0.01
        else f"{seconds * 1000:.0f} ms"
        if seconds < 1
        else f"{seconds:.1f} s"
    )
