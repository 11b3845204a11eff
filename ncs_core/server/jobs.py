"""Work off the page's thread: a few workers, a bounded queue, and the latest answers kept by key."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent import futures
from contextlib import suppress
from functools import partial
from typing import Any

from ncs_core.analysis import Question
from ncs_core.budget import Budget
from ncs_core.errors import InputError, Undecided
from ncs_core.problem import Table


class Busy(InputError):
    """Too much work is waiting already."""


class Job[T]:
    """Stop its `budget` to end it early with what it has. A `dropped` job's outcome is wanted by nobody."""

    def __init__(self, key: Hashable, slot: Hashable | None) -> None:
        self.key = key
        self.slot = slot
        self.budget = Budget()
        self.dropped = False
        self.submitted = time.monotonic()
        self.future: futures.Future[T] = futures.Future()

    @property
    def done(self) -> bool:
        return self.future.done()

    @property
    def failed(self) -> bool:
        return self.done and not self.dropped and (self.future.cancelled() or self.future.exception() is not None)

    @property
    def queued(self) -> bool:
        return not (self.future.running() or self.done)

    def wait(self, seconds: float) -> bool:
        """Whether it is done by then."""
        try:
            self.future.exception(seconds)
        except futures.CancelledError:
            pass
        except TimeoutError:
            return False
        return True

    def stop(self) -> None:
        self.budget.stop()
        self.future.cancel()

    def outcome(self) -> T:
        """What the work returned, or the error that it raised."""
        if self.future.cancelled():
            raise Undecided("The work was stopped before it began.")
        return self.future.result()


class Jobs:
    """With `most_seconds`, the jobs are guests': none runs for longer, and their owners take turns."""

    def __init__(
        self, workers: int = 4, most_unfinished: int = 32, most_kept: int = 128, most_seconds: float = math.inf
    ) -> None:
        self._most_seconds = most_seconds
        self._waiting: dict[Hashable, list[Callable[[], None]]] = {}  # by owner, in the order of their turns
        self._pool = futures.ThreadPoolExecutor(workers, thread_name_prefix="ncs-job")
        self._most_unfinished = most_unfinished
        self._most_kept = most_kept
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.RLock()

    def submit[T](
        self,
        key: object,
        compute: Callable[[Budget], T],
        *,
        seconds: float = math.inf,
        slot: Hashable | None = None,
        then: Callable[[T], None] | None = None,
        owner: str = "",
    ) -> Job[T]:
        """The job for `key`, which is started unless it is known.

        Its `seconds` count from when a worker takes it. It drops any other job in the same `slot`. The worker passes
        the answer to `then`, unless the job was dropped.
        """
        key = _plain(key)
        with self._lock:
            job = self._jobs.pop(key, None)
            if job is None:
                self.vacate(slot)
                if sum(not each.done for each in self._jobs.values()) >= self._most_unfinished:
                    raise Busy("The server has too much work waiting. Try again in a moment.")
                job = Job(key, slot)
                work = partial(_run, job, compute, min(seconds, self._most_seconds), then)
                self._queue(owner if self._most_seconds < math.inf else job, work)
            self._jobs[key] = job
            for old in [each for each in self._jobs.values() if each.done][: -self._most_kept]:
                del self._jobs[old.key]
            return job

    def _queue(self, owner: Hashable, work: Callable[[], None]) -> None:
        self._waiting.setdefault(owner, []).append(work)
        if len(self._waiting[owner]) == 1:
            self._pool.submit(self._take_turn, owner)

    def _take_turn(self, owner: Hashable) -> None:
        """An owner has one place in the pool's queue, and after each job goes to its end."""
        self._waiting[owner][0]()
        with self._lock:
            self._waiting[owner].pop(0)
            if not self._waiting[owner]:
                del self._waiting[owner]
            else:
                with suppress(RuntimeError):  # the pool has been closed
                    self._pool.submit(self._take_turn, owner)

    def drop(self, job: Job[Any]) -> None:
        """Stop a job and forget it, so that the same key starts anew."""
        with self._lock:
            job.dropped = True
            job.stop()
            if self._jobs.get(job.key) is job:
                del self._jobs[job.key]

    def vacate(self, slot: Hashable | None) -> None:
        with self._lock:
            for job in [each for each in self._jobs.values() if slot is not None and each.slot == slot]:
                self.drop(job)

    def close(self) -> None:
        with self._lock:
            for job in list(self._jobs.values()):
                self.drop(job)
        self._pool.shutdown(wait=False)


def _run[T](job: Job[T], compute: Callable[[Budget], T], seconds: float, then: Callable[[T], None] | None) -> None:
    if not job.future.set_running_or_notify_cancel():
        return
    try:
        answer = compute(job.budget.share(seconds))
        if then and not job.dropped:
            then(answer)
    except BaseException as error:
        job.future.set_exception(error)
    else:
        job.future.set_result(answer)


def _plain(key: object) -> Hashable:
    """A hashable key that does not keep large tables alive."""
    if isinstance(key, Table):
        return key.fingerprint
    if isinstance(key, Question):
        return _plain(list(vars(key).values()))
    if type(key) in (tuple, list):
        return tuple(map(_plain, key))  # type: ignore[call-overload]
    return key
