"""The unrated projects: how sure each is, and which one to discuss next."""

import pandas as pd
import streamlit as st

from ncs_core import analysis
from ncs_core.analysis.wording import basis_note
from ncs_core.figures import shares_figure
from ncs_core.model import Model
from ncs_core.study import Study
from ncs_core.text import listed
from pages.answers.opening import overruled, question
from pages.common import session, work
from pages.common.widgets import chart, escape_markdown, is_dark, name_width
from pages.room.spread import show_scores

_LISTED = 200
_DRAWN = 8


def show_unrated(study: Study, model: Model) -> None:
    table, asked = study.table, question(study)
    if table.rated.all():
        st.header("Every project is rated", anchor=False)
        st.markdown("Add a project with no rating on the Workbench, and this page says how sure its rating is.")
        return
    shares = work.answer(
        ("shares", table, asked),
        lambda budget: analysis.category_shares(table, time_limit=budget, **asked),
        label="Sampling rules",
    )
    if shares is None:
        return
    ranking = analysis.most_disputed(shares)[:_LISTED]
    left, right = st.columns(2, gap="medium")
    with left:
        _ask(study, ranking[0])
        st.markdown("**What sampled rules give,** the most disputed projects first")
        drawn = dict(zip(ranking, shares.loc[ranking[:_DRAWN]].to_numpy().tolist(), strict=False))
        chart(shares_figure(drawn, table.categories, dark=is_dark()), key="shares")
    with right:
        st.subheader("How sure is each rating?", anchor=False)
        possible = work.answer(
            ("possible", table, asked, ranking),
            lambda budget: analysis.possible_categories(table, projects=ranking, time_limit=budget, **asked),
            label="Trying each category",
        )
        labels = model.assign(table.take([table.row(name) for name in ranking]))
        given = [(possible or {}).get(name, ["undecided"]) for name in ranking]
        columns = {
            "This rule": labels,
            "Rules that fit give": [
                "any rating" if tuple(each) == table.categories else listed(each, "or") for each in given
            ],
            "Samples that agree": [f"{shares[label][name]:.0%}" for name, label in zip(ranking, labels, strict=True)],
        }
        narrow = {"_index": st.column_config.Column(width=name_width(ranking))}
        st.dataframe(pd.DataFrame(columns), row_height=30, column_config=narrow)
        cut = f"These are the {_LISTED} most disputed of {len(shares):,}. " * (len(shares) > _LISTED)
        st.caption(f"{cut}The categories are proven; the shares are estimates. {basis_note(overruled(study))}")


def _ask(study: Study, project: str) -> None:
    st.header(escape_markdown(f"Discuss next: {project}"), anchor=False)
    with st.container(border=True):
        show_scores(study.table, project)
        with st.container(horizontal=True, vertical_alignment="center", key="rate"):
            st.markdown("The committee gives it:", width="content")
            for number, label in enumerate(study.table.categories):
                st.button(escape_markdown(label), key=f"rate-{number}-{project}", on_click=_rate, args=(project, label))


def _rate(project: str, label: str) -> None:
    with session.reporting():
        study = session.current_study()
        session.save(study.with_table(study.table.with_ratings({project: label})))
