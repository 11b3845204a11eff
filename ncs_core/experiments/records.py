"""The CSV file of a study: a row a run, written as each one ends."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.experiments.design import FACTORS, Design, Run
from ncs_core.text import listed

# Beside these two, a row's status is that of the result.
TIMEOUT = "timeout"
TOO_LARGE = "too-large"

_KEY = ("method", *FACTORS, "iteration")
_MEASURES = ("seconds", "restoration")
_DETAILS = ("status", "overruled", "variables", "clauses")
_SETTINGS = ("noise", "hidden", "time_limit", "seed")
COLUMNS = (*_KEY, *_MEASURES, *_DETAILS, *_SETTINGS)
HEADER = ",".join(COLUMNS).encode() + b"\n"


def read_runs(source: str | PathLike[str] | IO[bytes]) -> pd.DataFrame:
    """All of `COLUMNS`, of which a file needs only the first seven."""
    try:
        cells = pd.read_csv(source, dtype=str, keep_default_na=False, index_col=False).fillna("")
    except (OSError, ValueError) as error:
        raise InputError(f"This cannot be read as a CSV file of runs: {error}") from error
    if absent := [column for column in (*_KEY, *_MEASURES) if column not in cells]:
        raise InputError(f"This is not a file of runs: it lacks the columns {listed(absent)}.")
    runs, faults = cells.reindex(columns=list(COLUMNS), fill_value=""), []
    for column in runs.columns.difference(["method", "status", "hidden", "seed"], sort=False):
        numbers = pd.to_numeric(runs[column], errors="coerce").astype(float)
        if column in _KEY:
            sound = (numbers % 1 == 0) & numbers.between(column != "iteration", 1e9)
        else:
            most = {"restoration": 1, "noise": 1, "time_limit": np.inf}.get(column, 1e18)
            sound = (runs[column] == "") | numbers.between(0, most)
        faults += [f"Line {row + 2}, {column}: {runs[column].iloc[row]!r}" for row in np.flatnonzero(~sound)[:5]]
        runs[column] = numbers
    if faults:
        raise InputError("Some cells of this file of runs do not hold a possible number.", faults)
    return runs.astype(dict.fromkeys(_KEY[1:], int))


def recorded_runs() -> pd.DataFrame | None:
    """The study that ships with the product, if this copy has it."""
    source = files("ncs_core.experiments") / "recorded.csv"
    return read_runs(io.BytesIO(source.read_bytes())) if source.is_file() else None


def whole_lines(path: Path) -> bytes:
    """The file without a last line that was cut short or is still being written."""
    content = path.read_bytes() if path.exists() else b""
    return content[: content.rfind(b"\n") + 1]


def runs_so_far(path: Path) -> pd.DataFrame:
    return read_runs(io.BytesIO(whole_lines(path) or HEADER))


def remaining_runs(design: Design, path: Path) -> list[Run]:
    """Those that the file lacks. A file of anything but this study is refused, and so never written to."""
    if path.is_file() and not HEADER.startswith(path.read_bytes()[: len(HEADER)]):
        raise InputError(f"{path} exists and is not a file of runs. Choose another name.")
    done = runs_so_far(path)
    for setting in _SETTINGS:
        wanted = str(design.seed) if setting == "seed" else getattr(design, setting)
        if others := set(done[setting]) - {wanted}:
            raise InputError(f"{path} holds runs with {setting} {others.pop()}, not {wanted}. Choose another file.")
    keys = set(done[list(_KEY)].itertuples(index=False, name=None))
    return [run for run in design.runs() if tuple(getattr(run, column) for column in _KEY) not in keys]


@contextmanager
def appending(path: Path) -> Iterator[Callable[[dict[str, Any]], object]]:
    """Gives a function that adds a row. Each reaches the file at once, so an interruption loses only runs under way."""
    kept = len(whole_lines(path))
    with path.open("a", buffering=1, encoding="utf-8", newline="") as file:
        file.truncate(kept)
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        if not kept:
            writer.writeheader()
        yield writer.writerow
