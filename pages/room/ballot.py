"""The project under discussion: choose it, reveal its votes, adopt a rating."""

import streamlit as st

from ncs_core.analysis.meeting import discussion_order
from ncs_core.problem import ASIDE, Table
from ncs_core.room.votes import Spread, Voting, next_to_discuss
from ncs_core.store.rooms import Room
from ncs_core.study import Study, actions, panel_actions
from ncs_core.text import counted, listed, quoted
from pages.common import bound, session, work
from pages.common.widgets import escape_markdown, pick_projects_from
from pages.room.buttons import in_room, room_button, rooms
from pages.room.spread import show_scores, show_spread


def show_ballot(study: Study, room: Room) -> None:
    table, project, voting = study.table, room.project, study.voting(room.ballots)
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
            show_scores(table, project, singles=True)
            _hidden(voting, project, room)
            if spread := voting.spread(project):
                _revealed(study, project, spread, whole=not voting.hidden)
            for number, earlier in enumerate(voting.rounds(project), 1):
                st.caption(f"Round {number}: {escape_markdown(earlier.tally)}")
            for vote in voting.comments.get(project, ()):
                st.markdown(f"**{escape_markdown(vote.member)}:** {escape_markdown(vote.comment)}")


def propose_next(study: Study, room: Room) -> None:
    """The first on the agenda, of those not yet discussed."""
    seen: list[str | None] = st.session_state.setdefault(f"discussed-{session.desk().saved.id}", [])
    seen[:] = [*(each for each in seen if each != room.project), room.project]
    if study.table.decided.all() or study.due:
        return
    ranked = work.answer(discussion_order, study.question, label="Choosing the next project", wait=0.2)
    if best := next_to_discuss(ranked or (), seen):
        hint = "Of those without the committee's rating, its votes lie furthest apart and it would teach the most."
        with st.container(key="discuss-next"):
            label = f"Discuss next: {escape_markdown(best)}"
            room_button(label, rooms.discuss, best, icon=":material/arrow_forward:", help=hint)


def _hidden(voting: Voting, project: str, room: Room) -> None:
    desk, table = session.desk(), voting.table
    codes = {name: voting.entered(name, project).code(table) for name in voting.members}
    voted = [name for name, code in codes.items() if code >= 0]
    if aside := [name for name, code in codes.items() if code == ASIDE]:
        st.caption(f"Standing aside: {escape_markdown(listed(aside))}")
    if voting.revealed(project):
        if late := len(voting.hidden):
            bound.button(f"Reveal {counted(late, 'later vote')}", desk.reveal, desk.saved.id, project, type="primary")
        return
    everyone = [name for name in dict.fromkeys([*room.present, *voted]) if name not in aside]
    with st.container(key="turnout"):
        st.subheader(f"{len(voted)} of {counted(len(everyone), 'participant')} voted", anchor=False)
    if waiting := [name for name in everyone if name not in voted]:
        st.caption(f"Waiting for {escape_markdown(listed(waiting))}")
    with st.container(horizontal=True):
        bound.button("Reveal the votes", desk.reveal, desk.saved.id, project, type="primary", disabled=not voted)
        if not voted:
            _own_call(table, project)
    _show_rating(desk.study, project)


def _own_call(table: Table, project: str) -> None:
    with st.popover("My own call"):
        for label in reversed(table.categories):
            bound.action(escape_markdown(label), actions.rate, project, label)


def _revealed(study: Study, project: str, spread: Spread, *, whole: bool) -> None:
    table = study.table
    show_spread(spread)
    if "median" not in spread.proposals:
        ends = escape_markdown(listed(map(quoted, spread.median)))
        st.markdown(f"**The room is split evenly between {ends}.** Discuss it and vote again, or make your own call.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, both in spread.proposals.items():
            label = table.range_label(*map(table.category, both))
            kind = "primary" if name == "median" and whole else "secondary"
            bound.action(f"Adopt the {name}: {escape_markdown(label)}", actions.rate, project, both, type=kind)
        _own_call(table, project)
        bound.action("Vote again", panel_actions.vote_again, project, type="tertiary")
    _show_rating(study, project)


def _show_rating(study: Study, project: str) -> None:
    table = study.table
    if rating := table.decision_label(row := table.row(project)):
        st.markdown(f"The committee's rating is **{escape_markdown(rating)}**.")
    if study.model and project in study.question.overruled:
        given = escape_markdown(quoted(study.model.assign(table)[project]))
        if table.provisional[row]:
            st.markdown(f"The rule gives {given}, against the members' median.")
        else:
            st.warning(f"The rule overrules this rating, and gives {given}.")
            st.page_link("pages/answers/conflicts.py", label="See the ways out", icon=":material/arrow_forward:")
