"""The answers about one project."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.analysis.explanations import WAYS_SHOWN, Explanation
from ncs_core.figures import hasse, profiles_figure, shares_figure
from ncs_core.model import Model
from ncs_core.study import Study
from ncs_core.study.changes import SetRating, SetScore
from ncs_core.tables.typed_input import score_text
from ncs_core.text import quoted
from ncs_core.words.answers import CHANCES_NOTE, basis_note, certainty_sentences, verdict_headline
from ncs_core.words.explanations import improvement_line, more_ways, slack_sentence
from pages.common import bound, work
from pages.common.charts import chart, figure_width
from pages.common.draft import current_draft
from pages.common.going import to_workbench
from pages.common.widgets import escape_markdown, is_dark, pick_boundary, pick_projects_from, views


def show_project(study: Study, model: Model, bar: DeltaGenerator) -> None:
    table = study.table
    if st.session_state.get("project") not in table.names:
        st.session_state["project"] = table.names[int(table.rated.argmin())]
    names = pick_projects_from(table, [st.session_state["project"]])
    project = bar.selectbox(
        "Project", names, key="project", label_visibility="collapsed", width=320, persist_state="session"
    )
    why, row = analysis.explain(model, table, project), table.row(project)
    open_ = not table.rated[row] or project in study.question.overruled or table.lowest[row] != table.highest[row]
    left, right = st.columns(2, gap="medium")
    with left:
        heading = st.empty()
        verdict = "which this rule overrules" if project in study.question.overruled else "which this rule restores"
        if model.depends_on_missing(table)[row]:
            verdict = "which holds in this rule only for some values of its missing scores"
        given = "The members' median is" if table.provisional[row] else "The committee gave it"
        rated = f"{given} {quoted(table.rating_label(row))}, {verdict}."
        st.caption(escape_markdown(rated if table.rated[row] else "The committee has not rated it."))
        st.markdown(f"**Why, in this rule?** {escape_markdown(str(why))}")
        _show_ways_up(study, why)
        if why.level:
            sentence = slack_sentence(table.criteria, analysis.slack(model, table, project))
            st.markdown(f"**How far may it slip?** {escape_markdown(sentence)}")
    with right:
        _show_picture(study, model, project, why.level)
    with left:
        sure = _show_certainty(study, project) if open_ else None
    # Until the chances are in, the heading claims no more than the rule's own verdict.
    title = (
        f"{project}: {quoted(why.category)} by this rule"
        if open_ and not sure
        else verdict_headline(project, why.category, sure)
    )
    heading.header(escape_markdown(title), anchor=False)


def _show_ways_up(study: Study, why: Explanation) -> None:
    project, level = why.project, why.level
    ways = work.answer(analysis.ways_up, study.question, project, label="Checking the ways up")
    if not ways:
        return
    table, row, draft = study.table, study.table.row(project), current_draft()
    held, above = table.rated[row] and table.highest[row] <= level, table.categories[level + 1]

    def try_out(scores: dict[str, float]) -> None:
        for name, score in scores.items():
            draft.add(SetScore(project, name, score_text(table.criteria[table.column(name)], score)))
        if held:
            draft.add(SetRating(project, (above, above)))

    st.markdown("**What would it take** to gain a category?")
    with st.container(gap=None):
        for way in ways[:WAYS_SHOWN]:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"- {escape_markdown(improvement_line(way))}", width="stretch")
                do = partial(try_out, way.scores)
                bound.submit(
                    "Try it", do, name=f"{project} {way.words}", form=False, then=to_workbench, type="tertiary"
                )
    if more := more_ways(why, ways, WAYS_SHOWN):
        st.caption(more)
    if held:
        rating = table.rating_label(row)
        st.caption(
            escape_markdown(f"Its rating of {rating} holds it down, whatever scores you type. “Try it” lifts both.")
        )


def _show_certainty(study: Study, project: str) -> analysis.Certainty | None:
    if not (found := work.answer(analysis.how_sure, study.question, [project], True, label="Trying each category")):
        return None
    sure, categories = found[project], study.table.categories
    st.markdown(f"**How sure?** {escape_markdown(certainty_sentences(sure))}")
    chart(shares_figure({project: list(sure.chances.values())}, categories, dark=is_dark()), key="shares")
    st.caption(f"{CHANCES_NOTE} {basis_note(study.question)}")
    return sure


def _show_picture(study: Study, model: Model, project: str, level: int) -> None:
    table = study.table
    marks: dict[str, Any] = {
        "chosen": [project],
        "overruled": study.question.overruled,
        "dark": is_dark(),
        "width": figure_width(),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        view = views("project-picture", "Profiles", "Hasse diagram")
        if view == "Profiles":
            hint = "From the easiest to the hardest that each threshold is in any rule that fits."
            wanted = st.toggle("Possible thresholds", help=hint, key="ranges", persist_state="session")
        else:
            boundary = pick_boundary(model, max(0, level - 1))
    if view == "Profiles":
        ranges = None
        if wanted:
            ranges = work.answer(analysis.ranges_of, study.question, label="Finding the possible thresholds")
        chart(profiles_figure(model, table, ranges=ranges, **marks), key="profiles")
    else:
        forced = study.forced(model)
        diagram = hasse(model, table, boundary, forced=forced, **marks)
        chart(diagram.figure, key="hasse")
        st.caption(escape_markdown(diagram.note))
