"""The time limit, Stop button and progress report of one piece of work."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ncs_core.errors import InputError, Undecided


@dataclass(frozen=True)
class Progress:
    """What the work is doing. A best fit reports its proven `lower` bound and its best `upper` one."""

    stage: str = ""
    done: int = 0
    total: int = 0
    lower: float | None = None
    upper: float | None = None


class Budget:
    """Shared between a worker, which checks it and reports to it, and whoever may stop the work."""

    def __init__(self, seconds: float = math.inf, on_progress: Callable[[Progress], None] | None = None) -> None:
        if not seconds > 0:
            raise InputError(f"The time limit must be more than 0 seconds, not {seconds!r}.")
        self.deadline = time.monotonic() + seconds
        self.progress = Progress()
        self._on_progress = on_progress
        self._stop = threading.Event()
        self._whole: Budget | None = None

    @classmethod
    def of(cls, time_limit: float | Budget) -> Budget:
        """Every `time_limit` keyword takes seconds, or a budget that the caller can watch and stop."""
        return time_limit if isinstance(time_limit, Budget) else cls(time_limit)

    def share(self, seconds: float, *, quiet: bool = False) -> Budget:
        """A budget for one step: it stops with this one, lasts `seconds` at most, and reports here unless quiet."""
        part = Budget()
        part.deadline = min(self.deadline, time.monotonic() + seconds)
        part._stop, part._whole = self._stop, self
        part._on_progress = None if quiet else lambda progress: self.report(**vars(progress))
        return part

    def afterwards(self, seconds: float) -> Budget:
        """For tidying up an answer: `seconds` at most, a quarter of them past this deadline, and none after Stop."""
        part = Budget(min(seconds, self.remaining + seconds / 4))
        part._stop = self._stop
        return part

    def extend(self, seconds: float) -> None:
        """Give back time that should not count, here and in the budget that this one is a share of."""
        self.deadline += seconds
        if self._whole:
            self._whole.extend(seconds)

    def stop(self) -> None:
        self._stop.set()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    @property
    def remaining(self) -> float:
        return 0.0 if self.stopped else max(0.0, self.deadline - time.monotonic())

    @property
    def spent(self) -> bool:
        return self.remaining == 0

    def check(self) -> None:
        if self.stopped:
            raise Undecided("The work was stopped before the answer was proven.")
        if self.spent:
            raise Undecided

    def report(self, stage: str, **figures: Any) -> None:
        self.progress = Progress(stage, **figures)
        if self._on_progress:
            self._on_progress(self.progress)
