"""Design an experiment, start it, and watch it fill in."""

from functools import partial

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.experiments import CONTENDERS, PRESETS, Design, method_label, whole_numbers
from ncs_core.experiments.background import Experiment, Laboratory
from ncs_core.experiments.design import FACTORS
from ncs_core.experiments.generator import HIDDEN
from ncs_core.server import caps
from ncs_core.store.keys import is_guest
from ncs_core.text import counted
from pages.common import bound, session
from pages.common.widgets import escape_markdown, show_error
from pages.teaching.study import plots

_DESIGNS = {"class": "For a class: small tables", "talk": "The talk's design: hours", "free": "Free design"}
_POLL_SECONDS = 2


@st.cache_resource
def _laboratory() -> Laboratory:
    """One for the whole server, so a refresh finds the experiment still running."""
    return Laboratory()


def show() -> None:
    laboratory, owner = _laboratory(), session.desk().owner
    own = laboratory.of(owner)
    running, busy = bool(own and own.running), laboratory.busy(capped=is_guest(owner))
    _offer(laboratory, owner, first=own is None, busy=busy)
    if busy and not running:
        st.fragment(_wait, run_every=_POLL_SECONDS)(laboratory, owner)
    if own:
        st.divider()
        if running:
            bound.button("Stop", own.stop, icon=":material/stop:")  # outside the part that is redrawn as runs come in
        st.fragment(_results, run_every=_POLL_SECONDS if running else None)(own, running)


def _wait(laboratory: Laboratory, owner: str) -> None:
    if not laboratory.busy(capped=is_guest(owner)):
        st.rerun()
    st.info("Someone else's experiment is running. Yours can start once it has ended.")


def _offer(laboratory: Laboratory, owner: str, *, first: bool, busy: bool) -> None:
    top, guest = st.container(horizontal=True, vertical_alignment="center"), is_guest(owner)
    designs = [name for name in _DESIGNS if not (guest and name == "talk")]
    choice = top.radio(
        "Design", designs, format_func=_DESIGNS.__getitem__, horizontal=True, label_visibility="collapsed"
    )
    try:
        if choice in PRESETS:
            design = PRESETS[choice]
        else:
            with st.expander("Sizes and methods", expanded=first):
                design = _free_design()
        if guest:
            caps.check_design(design)
    except InputError as error:
        show_error(error)
        return
    with top:
        start = partial(laboratory.start, owner, design, caps.EXPERIMENT_SECONDS if guest else None)
        bound.submit(
            f"Start {counted(design.count, 'run')}", start, name="start", form=False, type="primary", disabled=busy
        )
    if not busy:
        st.caption(f"To run: {design.describe()}")


def _free_design() -> Design:
    *sizes, last = st.columns(4)
    ratings, criteria, categories = (
        column.text_input(f"Numbers of {factor}", start, help="Separate them with commas. Every combination is run.")
        for column, factor, start in zip(sizes, FACTORS, ("16, 32, 64", "5", "3"), strict=True)
    )
    iterations = last.number_input("Iterations", 1, 1000, 5)
    columns = st.columns(4)
    noise = columns[0].number_input("Wrong ratings (%)", 0, 100, 0)
    hidden = columns[1].selectbox("Hidden model", HIDDEN, format_func=str.capitalize)
    time_limit = columns[2].number_input("Time limit of a run (s)", 0.1, 3600.0, 10.0, 1.0, "%g")
    seed = columns[3].number_input("Seed", 0, 10**9, 0)
    methods = st.pills(
        "Methods", list(CONTENDERS), selection_mode="multi", default=Design().methods, format_func=method_label
    )
    return Design(
        ratings=whole_numbers(ratings),
        criteria=whole_numbers(criteria),
        categories=whole_numbers(categories),
        iterations=iterations,
        methods=methods,
        noise=noise / 100,
        hidden=hidden,
        time_limit=time_limit,
        seed=seed,
    )


def _results(experiment: Experiment, was_running: bool) -> None:
    if was_running and not experiment.running:
        st.rerun()
    runs, total = experiment.runs(), experiment.design.count
    count = f"{len(runs):,} of {counted(total, 'run')}"
    if was_running:
        st.progress(len(runs) / total, count)
    elif experiment.failure:
        st.error(f"The experiment ended after {count}. {escape_markdown(experiment.failure)}")
    elif len(runs) < total:
        st.warning(f"Stopped after {count}.")
    st.caption(f"Your experiment: {experiment.design.describe()}")
    if len(runs):
        plots.show(runs, "Measured on this server")
