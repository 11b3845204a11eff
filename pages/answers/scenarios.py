"""Two kept scenarios, side by side."""

import streamlit as st

from ncs_core import analysis
from ncs_core.study import Study
from ncs_core.study.study import Scenario
from pages.common import session, work
from pages.common.widgets import escape_markdown, show_rule, some_of


def show_differences(change: analysis.Comparison) -> None:
    if change.broken:
        st.markdown(f":red[**Ratings that would break:**] {escape_markdown(some_of(change.broken, 8))}")
    for frame in (change.moved, change.thresholds, change.coalitions):
        if len(frame):
            st.dataframe(frame, hide_index=True, row_height=27, height=min(230, 38 + 27 * len(frame)))


def show_scenarios() -> None:
    model = work.current_model()
    study = session.current_study()
    choices = {f"“{each.name}”": each for each in study.scenarios}
    if not choices:
        st.header("No scenario is kept yet", anchor=False)
        st.markdown("Under **Try a change**, press **Keep as a scenario**. Any two can then be compared here.")
        return
    if model:
        choices = {"The study as it stands": Scenario("", study.table, model)} | choices
    headline = st.container()
    columns = st.columns([1, 1, 1.2], gap="medium")
    chosen = []
    for column, side, index in zip(columns, ("Before", "After"), (0, len(choices) - 1), strict=False):
        with column:
            chosen.append(scenario := choices[st.selectbox(side, choices, index)])
            _show_scenario(study, scenario, side)
    change = analysis.compare_models(chosen[0].model, chosen[1].model, chosen[0].table, chosen[1].table)
    headline.header(change.headline, anchor=False)
    with columns[2]:
        show_differences(change)


def _show_scenario(study: Study, scenario: Scenario, side: str) -> None:
    def adopt() -> None:
        session.save(study.with_table(scenario.table).with_model(scenario.model))

    def delete() -> None:
        session.save(study.with_scenarios(each for each in study.scenarios if each is not scenario))

    show_rule(scenario.model)
    if scenario.name:
        with st.container(horizontal=True):
            st.button("Adopt", key=f"adopt-{side}", on_click=adopt)
            st.button("Delete", key=f"delete-{side}", on_click=delete)
