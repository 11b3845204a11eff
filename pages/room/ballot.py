"""The project under discussion: choose it, reveal its votes, adopt a rating."""

import streamlit as st

from ncs_core.analysis import next_questions
from ncs_core.budget import Budget
from ncs_core.problem import Table
from ncs_core.room.votes import Spread
from ncs_core.store.rooms import Room
from ncs_core.study import Study
from ncs_core.text import counted, listed
from pages.common import work
from pages.common.widgets import escape_markdown, pick_projects_from
from pages.room.actions import act, adopt, rooms
from pages.room.spread import show_scores, show_spread


def show_ballot(study: Study, room: Room) -> None:
    table, project = study.table, room.project
    st.session_state["discussed"] = project
    st.selectbox(
        "Project under discussion",
        pick_projects_from(table, [project] if project else []),
        key="discussed",
        placeholder="Choose a project to put on the phones",
        on_change=lambda: act(rooms.discuss, st.session_state["discussed"]),
    )
    if project:
        with st.container(border=True):
            st.header(escape_markdown(project), anchor=False)
            show_scores(table, project)
            if project in room.votes.revealed:
                _revealed(table, project, room.votes.spread(project, table))
            else:
                _hidden(table, project, room)


def propose_next(study: Study, room: Room) -> None:
    """The unrated project whose rating would teach the most."""
    table, question = study.table, study.question
    if table.rated.all() or not table.criteria:
        return

    def rank(budget: Budget) -> list[str]:
        return next_questions(table, **question, time_limit=budget)

    ranked = work.answer(("next questions", table, question), rank, label="Choosing the next project", wait=0.2)
    if best := next((project for project in ranked or () if project != room.project), None):
        st.button(
            f"Discuss next: {escape_markdown(best)}",
            key="discuss-next",
            icon=":material/arrow_forward:",
            help="Of the unrated projects, its rating would teach the most about the rule.",
            on_click=act,
            args=(rooms.discuss, best),
        )


def _hidden(table: Table, project: str, room: Room) -> None:
    voted, everyone = room.votes.on(project, table), room.votes.cast
    waiting = [name for name in everyone if name not in voted]
    with st.container(key="turnout"):
        st.subheader(f"{len(voted)} of {counted(len(everyone), 'participant')} voted", anchor=False)
    if waiting:
        st.caption(f"Waiting for {escape_markdown(listed(waiting))}")
    st.button("Reveal the votes", type="primary", disabled=not voted, on_click=act, args=(rooms.reveal, project))


def _revealed(table: Table, project: str, spread: Spread | None) -> None:
    if spread:
        show_spread(spread)
    with st.container(horizontal=True, vertical_alignment="center"):
        if spread:
            for name, ends in (("median", spread.median), ("range", spread.range)):
                label = table.range_label(*map(table.category, ends))
                st.button(
                    f"Adopt the {name}: {escape_markdown(label)}",
                    type="primary" if name == "median" else "secondary",
                    on_click=adopt,
                    args=(project, ends),
                )
        with st.popover("My own call"):
            for number, label in reversed(list(enumerate(table.categories))):
                st.button(escape_markdown(label), key=f"call-{number}", on_click=adopt, args=(project, label))
        st.button("Vote again", type="tertiary", on_click=act, args=(rooms.hide, project))
    if rating := table.rating_label(table.row(project)):
        st.markdown(f"The committee's rating is **{escape_markdown(rating)}**.")
