"""The answers about one project."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.analysis.wording import basis_note, certainty, improvement_line, slack_sentence
from ncs_core.budget import Budget
from ncs_core.figures import hasse, profiles_figure, shares_figure
from ncs_core.model import Model
from ncs_core.study import Study
from ncs_core.text import listed
from pages.answers.opening import overruled, question
from pages.common import work
from pages.common.widgets import chart, escape_markdown, is_dark, pick_boundary, pick_projects_from, views

_WAYS_SHOWN = 5


def show_project(study: Study, model: Model, bar: DeltaGenerator) -> None:
    table = study.table
    if st.session_state.get("project") not in table.names:
        st.session_state["project"] = table.names[int(table.rated.argmin())]
    names = pick_projects_from(table, [st.session_state["project"]])
    project = bar.selectbox(
        "Project", names, key="project", label_visibility="collapsed", width=320, persist_state="session"
    )
    why, row = analysis.explain(model, table, project), table.row(project)
    left, right = st.columns(2, gap="medium")
    with left:
        st.header(escape_markdown(f"{project} gets {why.category}"), anchor=False)
        verdict = "which this rule overrules" if project in overruled(study) else "which this rule restores"
        rated = f"The committee gave it {table.rating_label(row)}, {verdict}."
        st.caption(escape_markdown(rated if table.rated[row] else "The committee has not rated it."))
        st.markdown(f"**Why, in this rule?** {escape_markdown(str(why))}")
        _show_ways_up(study, model, project)
        if why.category != table.categories[0]:
            st.markdown(
                f"**How far may it slip?** {escape_markdown(slack_sentence(model, analysis.slack(model, table, project)))}"
            )
    with right:
        _show_picture(study, model, project, table.category(why.category))
    if not table.rated[row] or project in overruled(study) or table.lowest[row] != table.highest[row]:
        with left:
            _show_certainty(study, project)


def _show_ways_up(study: Study, model: Model, project: str) -> None:
    table, asked = study.table, question(study)

    def ways(budget: Budget) -> tuple[list[analysis.Improvement], int]:
        found = analysis.improvements(model, table, project)
        return analysis.confirmed(table, project, found[:_WAYS_SHOWN], time_limit=budget, **asked), len(found)

    shown, count = work.answer(("ways up", table, asked, project), ways, label="Checking the ways up") or ([], 0)
    if shown:
        lines = [f"- {escape_markdown(improvement_line(each))}" for each in shown]
        more = [f"- and {count - len(shown):,} more, none of them shorter"] * (count > len(shown))
        st.markdown("\n".join(["**What would it take** to gain a category?", *lines, *more]))


def _show_certainty(study: Study, project: str) -> None:
    table, asked = study.table, question(study)

    def how_sure(budget: Budget) -> tuple[list[str], list[str] | None, list[float]]:
        possible = analysis.possible_categories(table, projects=[project], time_limit=budget, **asked)
        if len(possible[project]) == 1:
            return possible[project], analysis.forcing_ratings(table, project, time_limit=budget, **asked), []
        shares = analysis.category_shares(table, projects=[project], possible=possible, time_limit=budget, **asked)
        return possible[project], None, shares.iloc[0].tolist()

    if not (found := work.answer(("how sure", table, asked, project), how_sure, label="Trying each category")):
        return
    possible, forcing, shares = found
    because = f", because of {listed(forcing)}" if forcing else ""
    st.markdown(f"**How sure?** {escape_markdown(f'It gets {certainty(possible)}{because}.')}")
    if shares:
        chart(shares_figure({project: shares}, table.categories, dark=is_dark()), key="shares")
    st.caption(f"{'The shares are estimates from sampled rules. ' * bool(shares)}{basis_note(overruled(study))}")


def _show_picture(study: Study, model: Model, project: str, level: int) -> None:
    table, asked = study.table, question(study)
    marks: dict[str, Any] = {"chosen": [project], "overruled": overruled(study), "dark": is_dark()}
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
            ranges = work.answer(
                ("ranges", table, asked),
                lambda budget: analysis.threshold_ranges(table, time_limit=budget, **asked),
                label="Finding the possible thresholds",
            )
        chart(profiles_figure(model, table, ranges=ranges, **marks), key="profiles")
    else:
        forced = study.forced(model)
        diagram = hasse(model, table, boundary, forced=forced, **marks)
        chart(diagram.figure, key="hasse")
        st.caption(escape_markdown(diagram.note))
