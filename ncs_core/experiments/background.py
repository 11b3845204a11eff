"""A study that runs beside the app, in a process of its own.

There its clocks do not compete with page drawing for the interpreter, and its workers do not import the page script.
"""

import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.experiments.design import Design
from ncs_core.experiments.records import runs_so_far
from ncs_core.experiments.runner import run_design


class Laboratory:
    """Runs one design at a time, since a second would slow the first and falsify its times."""

    def __init__(self) -> None:
        self.total = 0
        self._folder = TemporaryDirectory(prefix="ncs-runs-")
        self._path, self._log = (Path(self._folder.name, name) for name in ("runs.csv", "errors.txt"))
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def start(self, design: Design) -> None:
        """Discards the runs of the design before."""
        with self._lock:
            if self.running:
                raise InputError("An experiment is already running. Stop it, or wait for it to end.")
            self.stop()
            self._path.unlink(missing_ok=True)
            self.total = design.count
            # The child must import this very copy of the package, installed or not.
            paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
            command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
            with self._log.open("wb") as log:
                environment = os.environ | {"PYTHONPATH": paths}
                self._process = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stderr=log, env=environment)
            assert self._process.stdin
            pickle.dump((design, self._path), self._process.stdin)

    def stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            self._process.wait()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def failure(self) -> str:
        """Why the study ended by itself before its last run, if it did."""
        if not self._process or not self._process.poll():
            return ""
        return (self._log.read_text(errors="replace").strip().splitlines() or ["Its process was ended."])[-1]

    def runs(self) -> pd.DataFrame:
        return runs_so_far(self._path)


def serve() -> None:
    """The child's side. It ends when its input closes: on Stop, or when the app is gone."""
    design, path = pickle.load(sys.stdin.buffer)
    # On Windows, a thread that waits on the standard input can deadlock the start of the workers (CPython issue 78961).
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    try:
        run_design(design, path)
    except InputError as error:
        sys.exit(str(error))
