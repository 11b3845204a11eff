"""Run a design into a file: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import closing, contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.experiments.design import Design, Run
from ncs_core.experiments.records import appending, read_runs, remaining_runs
from ncs_core.experiments.trial import perform

# An executor, and how many runs it can do at once just now.
Workers = tuple[Executor, Callable[[], int]]

_CONNECTION_SECONDS = 10


def run_design(
    design: Design,
    path: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> pd.DataFrame:
    """Add the design's missing runs to the CSV file at `path`, and return the whole file.

    `workers` is the number of processes, by default one a core; 1 stays in this process. `scheduler` is the address of
    a Dask scheduler to use instead. `progress(done, total)` is called at the start and after each run.
    """
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers must be 1 or more, not {workers!r}.")
    path, total = Path(path), design.count
    try:
        runs = remaining_runs(design, path)
        with appending(path) as add, closing(_rows(runs, workers or _cores(), scheduler)) as rows:
            progress(total - len(runs), total)
            for done, row in enumerate(rows, total - len(runs) + 1):
                add(row)
                progress(done, total)
    except BrokenExecutor as error:
        raise InputError(
            f"A worker process died, perhaps for lack of memory. {path} keeps the finished runs: "
            "run again with fewer workers to resume."
        ) from error
    except OSError as error:
        raise InputError(f"The runs cannot be written to {path}: {error.strerror or error}.") from error
    return read_runs(path)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _rows(runs: list[Run], workers: int, scheduler: str | None) -> Generator[dict[str, Any]]:
    if not runs or (workers == 1 and not scheduler):
        yield from map(perform, runs)
        return
    waiting = iter(runs)
    under_way: set[Future[dict[str, Any]]] = set()
    with _cluster(scheduler) if scheduler else _processes(min(workers, len(runs))) as (executor, capacity):
        while True:
            # A short queue keeps the workers busy and the runs close to their order.
            room = max(0, 2 * max(1, capacity()) - len(under_way))
            under_way |= {executor.submit(perform, run) for run in islice(waiting, room)}
            if not under_way:
                return
            ended, under_way = wait(under_way, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in ended)


@contextmanager
def _processes(count: int) -> Iterator[Workers]:
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with ProcessPoolExecutor(count, context, initializer=_start_worker, initargs=(lifeline,)) as pool, lifeline, held:
        yield pool, lambda: count


def _start_worker(lifeline: Connection) -> None:
    """A worker ends once the runner lets go of the pipe, so no interruption leaves a solver running."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    """Dask gives the runs of a worker that dies to the others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'ncs-workbench[cluster]'.") from None
    try:
        client = Client(address, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address!r}.") from error
    try:
        with client:
            yield client.get_executor(pure=False), lambda: sum(client.nthreads().values())
    except (OSError, CancelledError, KilledWorker) as error:
        raise InputError(f"The cluster at {address} failed a run or went away. Run again to resume.") from error
