"""A study that runs beside the app, in a process of its own.

There its clocks do not compete with page drawing for the interpreter, and its workers do not import the page script.
"""

import os
import pickle
import shutil
import subprocess
import sys
import threading
import weakref
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.experiments.design import Design
from ncs_core.experiments.records import runs_so_far
from ncs_core.experiments.runner import run_design

_KEPT = 100


class Laboratory:
    """Everyone's experiments. It runs one at a time, since a second would slow the first and falsify its times.

    But one that is capped, as a guest's is, holds up none that is not: a class must not block its lecturer.
    """

    def __init__(self) -> None:
        self._experiments: dict[str, Experiment] = {}
        self._lock = threading.Lock()

    def of(self, owner: str) -> Experiment | None:
        return self._experiments.get(owner)

    def busy(self, *, capped: bool = True) -> bool:
        """Whether such an experiment has to wait."""
        return any(each.running and (capped or not each.capped) for each in list(self._experiments.values()))

    def start(self, owner: str, design: Design, seconds: float | None = None) -> None:
        """It takes the place of the owner's last one. With `seconds`, it runs on one core and for no longer."""
        with self._lock:
            if self.busy(capped=bool(seconds)):
                raise InputError("An experiment is already running on this server. Start yours once it has ended.")
            self._experiments.pop(owner, None)
            self._experiments[owner] = Experiment(design, seconds)
            for old in list(self._experiments)[:-_KEPT]:
                del self._experiments[old]


class Experiment:
    """One design, under way or ended. Its runs last as long as this object."""

    def __init__(self, design: Design, seconds: float | None) -> None:
        self.design, self.capped = design, bool(seconds)
        folder = Path(mkdtemp(prefix="ncs-runs-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self._path, self._log = folder / "runs.csv", folder / "errors.txt"
        # The child must import this very copy of the package, installed or not.
        paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
        command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
        with self._log.open("wb") as log:
            environment = os.environ | {"PYTHONPATH": paths}
            self._process = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stderr=log, env=environment)
        assert self._process.stdin
        pickle.dump((design, self._path, seconds), self._process.stdin)

    def stop(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
            self._process.wait()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def failure(self) -> str:
        """Why the study ended by itself before its last run, if it did."""
        if not self._process.poll():
            return ""
        return (self._log.read_text(errors="replace").strip().splitlines() or ["Its process was ended."])[-1]

    def runs(self) -> pd.DataFrame:
        return runs_so_far(self._path)


def serve() -> None:
    """The child's side. It ends when its input closes: on Stop, or when the app is gone."""
    design, path, seconds = pickle.load(sys.stdin.buffer)
    # On Windows, a thread that waits on the standard input can deadlock the start of the workers (CPython issue 78961).
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(0)

    def time_is_up() -> None:
        print(f"It was given {seconds:g} s.", file=sys.stderr, flush=True)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if seconds:
        (alarm := threading.Timer(seconds, time_is_up)).daemon = True
        alarm.start()
    try:
        run_design(design, path, workers=1 if seconds else None)
    except InputError as error:
        sys.exit(str(error))
