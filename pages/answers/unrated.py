"""The unrated projects: how sure each is, and which one to discuss next."""

import pandas as pd
import streamlit as st

from ncs_core import analysis
from ncs_core.figures import shares_figure
from ncs_core.model import Model
from ncs_core.study import Study, actions
from ncs_core.text import listed, percent
from ncs_core.words.answers import CHANCES_NOTE, basis_note
from pages.common import bound, work
from pages.common.charts import chart
from pages.common.widgets import escape_markdown, is_dark, name_width
from pages.room.spread import show_scores

_LISTED = 200
_DRAWN = 8


def show_unrated(study: Study, model: Model) -> None:
    table, question = study.table, study.question
    if table.rated.all():
        st.header("Every project is rated", anchor=False)
        st.markdown("Add a project with no rating on the Workbench, and this page says how sure its rating is.")
        return
    if (everyone := work.answer(analysis.most_disputed, question, label="Sampling rules")) is None:
        return
    ranking = everyone[:_LISTED]
    left, right = st.columns(2, gap="medium")
    with left:
        _ask(study, ranking[0])
    with right:
        st.subheader("How sure is each rating?", anchor=False)
        if not (found := work.answer(analysis.how_sure, question, ranking, label="Trying each category")):
            return
        labels = model.assign(table.take([table.row(name) for name in ranking]))
        given = [found[name].possible or ["undecided"] for name in ranking]
        columns = {
            "This rule": labels,
            "Chance": [percent(found[name].chances[labels[name]]) for name in ranking],
            "Close call with": [found[name].rival or "" for name in ranking],
            "Rules that fit give": [
                "any rating" if tuple(each) == table.categories else listed(each, "or") for each in given
            ],
        }
        narrow = {"_index": st.column_config.Column(width=name_width(ranking))}
        st.dataframe(pd.DataFrame(columns), row_height=30, column_config=narrow)
        cut = f"These are the {_LISTED} most disputed of {len(everyone):,}. " if len(everyone) > _LISTED else ""
        st.caption(f"{cut}What rules that fit give is proven. {CHANCES_NOTE} {basis_note(question)}")
    with left:
        st.markdown("**The chance that the committee gives each rating,** the most disputed projects first")
        drawn = {name: list(found[name].chances.values()) for name in ranking[:_DRAWN]}
        chart(shares_figure(drawn, table.categories, dark=is_dark()), key="shares")


def _ask(study: Study, project: str) -> None:
    st.header(escape_markdown(f"Discuss next: {project}"), anchor=False)
    with st.container(border=True):
        show_scores(study.table, project)
        with st.container(horizontal=True, vertical_alignment="center", key="rate"):
            st.markdown("The committee gives it:", width="content")
            for label in study.table.categories:
                bound.action(escape_markdown(label), actions.rate, project, label)
