"""Work that runs off the page's thread, with its progress and its Stop button."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from ncs_core.budget import Budget, Progress
from ncs_core.errors import InputError, Undecided
from ncs_core.model import Model
from ncs_core.server.jobs import Busy, Job
from pages.common import services, session
from pages.common.widgets import escape_markdown, show_error

T = TypeVar("T")

_BRIEFLY = 0.5
_POLL_SECONDS = 0.3


def answer(
    key: object,
    compute: Callable[[Budget], T],
    *,
    label: str = "Working",
    seconds: float | None = None,
    wait: float = _BRIEFLY,
    linger: bool = False,
) -> T | None:
    """What `compute(budget)` returns, or None after drawing its progress or its InputError.

    key: a name and all that the answer depends on. Tables, models, studies, lists and dicts may be part of it.
    compute: makes no `st.*` call, and passes its budget on as `time_limit`.
    seconds: the time limit, by default the study's. `math.inf` sets none.
    linger: go on when the page stops asking for it, which otherwise stops the work.

    If `compute` raises Undecided, this draws a notice that says so, and returns the `partial` answer.
    """
    desk = session.desk()
    limit = desk.study.settings.time_limit if seconds is None else seconds
    try:
        job = services.answers.submit((desk.owner, key, limit), compute, seconds=limit)
    except Busy as error:
        show_error(error)
        return None
    if not linger:
        tab = session.tab()
        tab.started.add(job)
        tab.asked.add(job)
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
            st.button("Try again", key=_widget_key("again", job), on_click=services.answers.drop, args=(job,))
        return error.partial
    return None


def current_model(*, explain: bool = True) -> Model | None:
    """The open study's model, or None after drawing the solve's progress or the reason why there is none.

    Call it before `session.current_study()`, whose result it brings up to date. Once a run is enough.
    explain: False if the page itself says why a finished solve has no model.
    """
    desk = session.desk()
    try:
        if job := desk.solving():
            if not _ends_soon(job, _BRIEFLY) or job.dropped:
                _progress(job, "Learning the rule")
                return None
            desk.collect(job)
    except InputError as error:
        show_error(error)
    except Undecided as error:
        _no_model(str(error))
    except Exception:
        # The study still waits for this solve, so letting the error through would block the page, Undo included.
        logging.getLogger(__name__).exception("The solve failed")
        _no_model("The solve failed, and the server's log says why. Undo the last change, or try other settings.")
    study = desk.study
    if explain and study.current and study.result and study.model is None:
        st.info(f"{escape_markdown(study.result.headline)}. To get the best fit, turn off **Strict** in the settings.")
    return study.model


def learn_afresh() -> None:
    """A button's callback: solve without regard to the model on screen."""
    session.save(session.current_study().afresh())


def _no_model(reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(escape_markdown(reason))
        st.button("Try again", key="solve-again", on_click=learn_afresh)


def _ends_soon(job: Job[Any], seconds: float) -> bool:
    """Wait only while the job is young, so that a long one does not slow down every click."""
    return job.wait(max(0.0, job.submitted + seconds - time.monotonic()))


@st.fragment(run_every=_POLL_SECONDS)
def _poll(job: Job[Any], label: str) -> None:
    if job.done:
        st.rerun()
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
