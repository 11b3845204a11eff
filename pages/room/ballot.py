"""The project under discussion: choose it, reveal its votes, adopt a rating."""

import streamlit as st

from ncs_core.analysis import most_disputed
from ncs_core.problem import Table
from ncs_core.room.votes import Spread, next_to_discuss
from ncs_core.store.rooms import Room
from ncs_core.study import Study, actions
from ncs_core.text import counted, listed, quoted
from pages.common import bound, session, work
from pages.common.widgets import escape_markdown, pick_projects_from
from pages.room.buttons import in_room, room_button, rooms
from pages.room.spread import show_scores, show_spread


def show_ballot(study: Study, room: Room) -> None:
    table, project = study.table, room.project
    options = pick_projects_from(table, [project] if project else [])
    st.selectbox(
        "Project under discussion",
        options,
        options.index(project) if project else None,
        key=bound.value(("discussed", *options), project, in_room(rooms.discuss)),
        placeholder="Choose a project to put on the phones",
    )
    if project:
        with st.container(border=True):
            st.header(escape_markdown(project), anchor=False)
            show_scores(table, project)
            if project in room.votes.revealed:
                _revealed(study, project, room.votes.spread(project, table))
            else:
                _hidden(table, project, room)
            for number, earlier in enumerate(room.votes.rounds(project, table), 1):
                st.caption(f"Round {number}: {escape_markdown(earlier.tally)}")


def propose_next(study: Study, room: Room) -> None:
    """The unrated project whose rating would teach the most, of those not yet discussed."""
    seen: list[str | None] = st.session_state.setdefault(f"discussed-{session.desk().saved.id}", [])
    seen[:] = [*(each for each in seen if each != room.project), room.project]
    if study.table.rated.all() or study.due:
        return
    ranked = work.answer(most_disputed, study.question, label="Choosing the next project", wait=0.2)
    if best := next_to_discuss(ranked or (), room.votes, seen):
        hint = "Of the unrated projects, its rating would teach the most about the rule."
        with st.container(key="discuss-next"):
            label = f"Discuss next: {escape_markdown(best)}"
            room_button(label, rooms.discuss, best, icon=":material/arrow_forward:", help=hint)


def _hidden(table: Table, project: str, room: Room) -> None:
    voted = room.votes.on(project, table)
    everyone = list(dict.fromkeys([*room.present, *voted]))
    waiting = [name for name in everyone if name not in voted]
    with st.container(key="turnout"):
        st.subheader(f"{len(voted)} of {counted(len(everyone), 'participant')} voted", anchor=False)
    if waiting:
        st.caption(f"Waiting for {escape_markdown(listed(waiting))}")
    room_button("Reveal the votes", rooms.reveal, project, type="primary", disabled=not voted)


def _revealed(study: Study, project: str, spread: Spread | None) -> None:
    table = study.table
    if spread:
        show_spread(spread)
        if "median" not in spread.proposals:
            ends = escape_markdown(listed(map(quoted, spread.median)))
            st.markdown(
                f"**The room is split evenly between {ends}.** Discuss it and vote again, or make your own call."
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, both in spread.proposals.items() if spread else ():
            label = table.range_label(*map(table.category, both))
            kind = "primary" if name == "median" else "secondary"
            bound.action(f"Adopt the {name}: {escape_markdown(label)}", actions.rate, project, both, type=kind)
        with st.popover("My own call"):
            for label in reversed(table.categories):
                bound.action(escape_markdown(label), actions.rate, project, label)
        room_button("Vote again", rooms.vote_again, project, type="tertiary")
    if rating := table.rating_label(table.row(project)):
        st.markdown(f"The committee's rating is **{escape_markdown(rating)}**.")
    if study.model and project in study.question.overruled:
        given = escape_markdown(quoted(study.model.assign(table)[project]))
        st.warning(f"The rule overrules this rating, and gives {given}.")
        st.page_link("pages/answers/conflicts.py", label="See the ways out", icon=":material/arrow_forward:")
