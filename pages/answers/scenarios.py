"""Two kept scenarios, side by side."""

import streamlit as st

from ncs_core import analysis
from ncs_core.study import actions
from ncs_core.study.changes import Trial
from ncs_core.text import some_of
from ncs_core.words.answers import comparison_headline
from ncs_core.words.changes import change_line
from pages.common import bound, session, work
from pages.common.widgets import escape_markdown, show_rule

_LISTED = 8


def show_changes(trial: Trial) -> None:
    lines = [*map(change_line, trial.changes), *(f"No longer applies: {change_line(each)}" for each in trial.skipped)]
    if len(lines) > _LISTED:
        st.dataframe({"Changes": lines}, hide_index=True, row_height=27, height=230)
    elif lines:
        st.info("\n".join(f"- {escape_markdown(line)}" for line in lines))


def show_differences(change: analysis.Comparison) -> None:
    if change.broken:
        st.markdown(f":red[**Ratings that would break:**] {escape_markdown(some_of(change.broken, 8))}")
    for frame in (change.moved, change.thresholds, change.coalitions):
        if len(frame):
            st.dataframe(frame, hide_index=True, row_height=27, height=min(230, 38 + 27 * len(frame)))


def show_scenarios() -> None:
    work.current_model()
    study = session.current_study()
    if not study.scenarios:
        st.header("No scenario is kept yet", anchor=False)
        st.markdown("Under **Try a change**, press **Keep as a scenario**. Any two can then be compared here.")
        return
    choices = {"The study as it stands": None} | {f"“{each.name}”": each for each in study.scenarios}
    headline, columns, trials = st.container(), st.columns([1, 1, 1.2], gap="medium"), []
    for column, side, index in zip(columns, ("Before", "After"), (0, len(choices) - 1), strict=False):
        with column:
            scenario = choices[st.selectbox(side, choices, index)]
            trials.append(trial := study.trial.after(scenario.changes if scenario else ()))
            if scenario:
                with st.container(horizontal=True):
                    bound.action("Adopt", actions.adopt, scenario.changes, name=side, type="primary")
                    bound.action("Delete", actions.delete_scenario, scenario.name, name=side)
            show_changes(trial)
            show_rule(trial.model)
    change = analysis.compare_models(trials[0].model, trials[1].model, trials[0].table, trials[1].table)
    headline.header(comparison_headline(change), anchor=False)
    with columns[2]:
        show_differences(change)
