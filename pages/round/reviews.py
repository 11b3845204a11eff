"""The reviewers' single scores, and where they disagree."""

from functools import partial

import pandas as pd
import streamlit as st

from ncs_core.analysis import disagreements
from ncs_core.methods import MERGES
from ncs_core.problem import Table
from ncs_core.study import panel_actions
from ncs_core.text import counted
from pages.common import bound, session, work
from pages.common.widgets import pick_projects_from, show_rows
from pages.round.files import show_intake

_HEADERS = {
    "project": "Project",
    "criterion": "Criterion",
    "scores": "Reviewers' scores",
    "merged": "Merged",
    "straddles": "Across the threshold for",
    "could be": "One score alone would give",
}


def show_reviews() -> None:
    table = session.current_study().table
    if not table.reviews:
        st.header("This table has one score a criterion", anchor=False)
        st.write(
            "With a column headed **Reviewer**, a project may take a row for each review. The rows are merged, "
            "and this page shows where the reviewers disagree. Open such a table, or add it to this one."
        )
        show_intake("Reviewers' rows for these projects")
        return
    model = work.current_model()
    found = disagreements(model, table) if model else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if found is None:
            st.header("Disagreements show once there is a rule", anchor=False)
        else:
            st.header(
                f"Reviewers disagree across a threshold on {counted(found['project'].nunique(), 'project')}",
                anchor=False,
            )
        merge = partial(session.actor(), panel_actions.merge_reviews)
        hint = "Scores in words take the median in place of the mean."
        at, key = MERGES.index(table.merge), bound.value("merge", table.merge, merge)
        st.selectbox("A project's score is its reviewers'", MERGES, at, key=key, width=240, help=hint)
    if found is not None and len(found):
        st.caption("Those where one reviewer's score alone would change the rule's rating come first.")
        show_rows(found.rename(columns=_HEADERS), 280)
    _show_project(table, next(iter(found["project"]), None) if found is not None else None)
    with st.expander("Add or replace reviews from a file"):
        show_intake("Reviewers' rows for these projects")


def _show_project(table: Table, first: str | None) -> None:
    names = pick_projects_from(table, [first] if first else [])
    if project := st.selectbox("The single scores of", names, names.index(first) if first else 0, width=320):
        row = table.row(project)
        scores = pd.DataFrame({name: dict(cells[row]) for name, cells in table.reviews.items()}, dtype="str")
        st.dataframe(scores.fillna("").rename_axis("Reviewer"), row_height=27)
