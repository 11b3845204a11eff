"""Work that runs off the page's thread, with its progress and its Stop button."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import streamlit as st

from ncs_core.budget import Progress
from ncs_core.errors import InputError, Undecided
from ncs_core.model import Model
from ncs_core.server import caps
from ncs_core.server.desk import Desk
from ncs_core.server.jobs import Busy, Job
from ncs_core.store.keys import is_guest
from ncs_core.study import actions
from pages.common import bound, services, session
from pages.common.widgets import escape_markdown, show_error

_BRIEFLY = 0.5
_POLL_SECONDS = 0.3
_SLICE = 0.03


def answer[T](
    function: Callable[..., T],
    *arguments: object,
    label: str = "Working",
    seconds: float | None = None,
    wait: float = _BRIEFLY,
    keyword: str = "budget",
) -> T | None:
    """What `function(*arguments)` returns, or None after drawing its progress or its InputError.

    The call is the job's key. It runs on a worker, and gets its Budget under `keyword`.
    seconds: the time limit, by default the study's.

    If it raises Undecided, this draws a notice that says so, and returns the `partial` answer.
    """
    try:
        job = _started(function, arguments, seconds, keyword)
    except Busy as error:
        show_error(error)
        return None
    if not _ends_soon(job, wait):
        _progress(job, label)
        return None
    try:
        return job.outcome()
    except InputError as error:
        show_error(error)
    except Undecided as error:
        partly = " What is shown is proven; the rest is undecided." if error.partial is not None else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"**Undecided.** {escape_markdown(str(error))}{partly}")
            st.button(
                "Try again",
                key=_widget_key("again", job),
                on_click=services.workers(session.desk().owner).answers.drop,
                args=(job,),
            )
        return error.partial
    return None


def aside[T](function: Callable[..., T], *arguments: object, wait: float = 0) -> T | None:
    """The same for an answer that the page can do without: nothing is drawn until it comes, or if it never does.

    Without `wait`, this only starts the work, for a later call to collect.
    """
    with suppress(InputError, Undecided):
        job = _started(function, arguments, None, "budget")
        if _ends_soon(job, wait):
            return job.outcome()
        if wait:
            _rerun_after(job)
    return None


def _started[T](
    function: Callable[..., T], arguments: tuple[object, ...], seconds: float | None, keyword: str
) -> Job[T]:
    tab, desk = session.tab(), session.desk()
    limit = desk.study.settings.time_limit if seconds is None else seconds
    key = (desk.owner, function, arguments, limit)
    answers = services.workers(desk.owner).answers
    job = answers.submit(key, lambda budget: function(*arguments, **{keyword: budget}), seconds=limit, owner=desk.owner)
    tab.started.add(job)
    tab.asked.add(job)
    return job


@st.fragment(run_every=_POLL_SECONDS)
def _rerun_after(job: Job[Any]) -> None:
    if job.done:
        session.show_news()


@contextmanager
def guests_turn(owner: str) -> Iterator[None]:
    """Around a guest's page, with its actions and the work that it waits for."""
    tab = session.tab()
    turn = tab.turn = tab.turn or services.guests_line.join(owner)
    while not turn.begun.wait(_SLICE):
        session.tab()  # lets a rerun cut in
    tab.turn = None
    try:
        yield
    finally:
        turn.ended.set()


def await_solve(desk: Desk) -> None:
    """Give a solve that is due a moment, so that most edits are drawn once. `current_model` reports its errors."""
    with suppress(Exception):
        # In a rush, drawing each guest's progress would take as long as the solves.
        if (job := desk.solving()) and _ends_soon(job, caps.SECONDS if is_guest(desk.owner) else _BRIEFLY):
            desk.collect(job)


def current_model(*, explain: bool = True) -> Model | None:
    """The open study's rule, or None after drawing the solve's progress or the reason why it failed.

    explain: False if the page itself says why a finished solve has no rule.
    """
    desk = session.desk()
    try:
        if job := desk.solving():
            if not job.failed:
                _progress(job, "Learning the rule")
                return None
            job.outcome()
    except InputError as error:
        show_error(error)
    except Undecided as error:
        _no_model(str(error))
    except Exception:
        # The study still waits for this solve, so letting the error through would block the page, Undo included.
        logging.getLogger(__name__).exception("The solve failed")
        _no_model("The solve failed, and the server's log says why. Undo the last change, or try other settings.")
    study = desk.study
    if explain and study.current and study.model is None:
        st.info(f"{escape_markdown(study.headline)}. To get the best fit, turn off **Strict** in the settings.")
    return study.model


def _no_model(reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(escape_markdown(reason))
        bound.action("Try again", actions.learn_again)


def _ends_soon(job: Job[Any], seconds: float) -> bool:
    """Wait only while the job is young, so that a long one does not slow down every click."""
    while not job.wait(min(_SLICE, left := max(0.0, job.submitted + seconds - time.monotonic()))):
        if not left:
            return False
        session.tab()  # lets a rerun cut in: two that wait together become one, and may lose the first's values
    return True


@st.fragment(run_every=_POLL_SECONDS)
def _poll(job: Job[Any], label: str) -> None:
    if job.done:
        session.show_news()
    progress = job.budget.progress
    state = "stopping" if job.budget.stopped else "waiting for a free worker" if job.queued else _words(progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(_fraction(progress), escape_markdown(f"{label}: {state}" if state else f"{label}…"))
        st.button("Stop", key=_widget_key("stop", job), on_click=job.stop, icon=":material/stop:")


def _progress(job: Job[Any], label: str) -> None:
    with st.container(key=_widget_key("working", job)):
        _poll(job, label)


def _words(progress: Progress) -> str:
    parts = [progress.stage[:1].lower() + progress.stage[1:]]
    if progress.total:
        parts.append(f"{progress.done:,} of {progress.total:,}")
    if progress.upper is not None and math.isfinite(progress.upper):
        parts.append(f"the best rule so far overrules {progress.upper:,g}")
    if progress.lower:
        parts.append(f"at least {progress.lower:,g} must change")
    return " · ".join(filter(None, parts))


def _fraction(progress: Progress) -> float:
    done, total = (progress.done, progress.total) if progress.total else (progress.lower, progress.upper)
    return min(1.0, max(0.0, (done or 0) / total)) if total else 0.0


def _widget_key(role: str, job: Job[Any]) -> str:
    return f"{role}-{id(job)}"
