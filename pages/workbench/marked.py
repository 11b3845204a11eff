"""The projects that the Workbench's pictures single out."""

from typing import Any

import numpy as np
import streamlit as st

from ncs_core.analysis import explain
from ncs_core.study.changes import Trial
from pages.common.charts import figure_width
from pages.common.widgets import escape_markdown, is_dark, pick_projects_from

_MOST_CHOSEN = 8


def marked_projects(trial: Trial) -> dict[str, Any]:
    """Draws the box that picks projects. Returns the arguments that both figures take."""
    table, chosen = trial.table, st.session_state.get("chosen", [])
    if (kept := [name for name in chosen if name in table]) != chosen:
        st.session_state["chosen"] = kept
    chosen = st.multiselect(
        "Projects to draw",
        pick_projects_from(table, kept),
        key="chosen",
        max_selections=_MOST_CHOSEN,
        placeholder="Why this rating? Choose a project",
        label_visibility="collapsed",
        select_all=False,
        persist_state="session",
    )
    overruled = table.names_of(np.flatnonzero(trial.model.overrules(table))) if trial.model.size else []
    return {"chosen": chosen, "overruled": overruled, "dark": is_dark(), "width": figure_width()}


def show_reasons(trial: Trial, chosen: list[str]) -> None:
    for project in chosen:
        st.markdown(escape_markdown(str(explain(trial.model, trial.table, project))))
