"""What a draft or a scenario changes."""

import streamlit as st

from ncs_core.analysis import Comparison
from ncs_core.model import Model
from ncs_core.study.changes import Change, SetThreshold, Trial
from ncs_core.tables.typed_input import span_text
from ncs_core.text import some_of
from ncs_core.words.changes import change_line
from pages.common.widgets import escape_markdown

_LISTED = 8


def change_lines(trial: Trial, start: Model) -> list[str]:
    def line(change: Change) -> str:
        if not isinstance(change, SetThreshold) or change.veto:
            return change_line(change)
        column, boundary = trial.table.column(change.criterion), start.categories.index(change.category) - 1
        return f"{change_line(change)} instead of {span_text(start.criteria[column], start.profiles[boundary][column])}"

    return [*map(line, trial.changes), *(f"No longer applies: {change_line(each)}" for each in trial.skipped)]


def show_changes(trial: Trial, start: Model) -> None:
    if len(lines := change_lines(trial, start)) > _LISTED:
        st.dataframe({"Changes": lines}, hide_index=True, row_height=27, height=230)
    elif lines:
        st.info("\n".join(f"- {escape_markdown(line)}" for line in lines))


def show_differences(change: Comparison) -> None:
    if change.broken:
        st.markdown(f":red[**Ratings that would break:**] {escape_markdown(some_of(change.broken, _LISTED))}")
    for frame in (change.moved, change.thresholds, change.coalitions):
        if len(frame):
            st.dataframe(frame, hide_index=True, row_height=27, height=min(230, 38 + 27 * len(frame)))
