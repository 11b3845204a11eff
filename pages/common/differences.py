"""What a draft or a scenario changes."""

import streamlit as st

from ncs_core.analysis import Comparison
from ncs_core.constraints import boundary_below
from ncs_core.model import Model
from ncs_core.study.changes import Change, SetThreshold, Trial
from ncs_core.tables.typed_input import span_text
from ncs_core.text import listed, quoted, some_of
from ncs_core.words.changes import change_line
from pages.common.widgets import escape_markdown, show_rows

_LISTED = 8


def change_lines(trial: Trial, start: Model) -> list[str]:
    thresholds = [each for each in trial.changes if isinstance(each, SetThreshold) and not each.veto]

    def line(change: Change) -> str:
        if not isinstance(change, SetThreshold) or change.veto:
            return change_line(change)
        column, boundary = trial.table.column(change.criterion), boundary_below(trial.table, change.category)
        was = span_text(start.criteria[column], start.profiles[boundary][column])
        named = {each.category for each in thresholds if each.criterion == change.criterion}
        along = [
            quoted(label)
            for label, old, new in zip(start.categories[1:], start.profiles, trial.model.profiles, strict=True)
            if old[column] != new[column] and label not in named
        ]
        return f"{change_line(change)} instead of {was}" + (
            f", which moves that of {listed(along)} too" if along else ""
        )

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
            show_rows(frame)
