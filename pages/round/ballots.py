"""The facilitator's side of the ballots: members, their links and projects, and who has finished."""

from functools import partial

import streamlit as st

from ncs_core.room.ballots import ballot_files, ballot_xlsx, dealt, links_csv, progress, typed_names
from ncs_core.room.votes import Voting
from ncs_core.saving import zipped
from ncs_core.server.visitors import personal_link
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.text import counted, some_of
from pages.common import bound, services, session
from pages.common.addresses import chosen_base, pick_base
from pages.common.downloads import download
from pages.common.widgets import escape_markdown, pick_projects_from, show_rows
from pages.room.buttons import in_room, room_button, rooms
from pages.round.files import show_intake

panels = services.store.panels


@st.fragment(run_every=2)
def _follow(owner: str, number: int, shown: int) -> None:
    """Redraw as members rate."""
    try:
        changed = not session.tab().drawing and services.store.record_length(owner, number) != shown
    except Denied, StoreError:
        changed = True
    if changed:
        st.rerun()


def show_ballots() -> None:
    desk = session.desk()
    with st.container(key="follow"):
        _follow(desk.owner, desk.saved.id, services.store.record_length(desk.owner, desk.saved.id))
    voting = desk.study.voting(rooms.ballots(desk.owner, desk.saved.id))
    links = {name.casefold(): personal_link(chosen_base(), key) for name, key in in_room(panels.links)().items()}
    left, right = st.columns([3, 2], gap="large")
    with left:
        if voting.members:
            _show_progress(voting, links)
        else:
            st.header("Who rates before the meeting?", anchor=False)
            st.write(
                "Each member gets a personal link, or an Excel ballot, and rates at their own pace. "
                "Their ratings stay hidden until you reveal them. The rule then learns from each project's median."
            )
        with st.container(key="members"):
            _add_members(voting)
        with st.container(key="intake"):
            show_intake("Excel ballots that came back, or a table with a column headed “Rating: NAME” for each member")
    with right:
        if voting.members:
            _send(voting, links)
            _deal(voting)
            _one_member(voting, links)


def _guests(voting: Voting, links: dict[str, str]) -> list[str]:
    """Those who only came to the room, and have no ballot."""
    present = in_room(rooms.room)().present
    return [each for each in present if each.casefold() not in links and each not in voting.ballots.assigned]


def _show_progress(voting: Voting, links: dict[str, str]) -> None:
    desk, guests = session.desk(), _guests(voting, links)
    frame = progress(voting, (each for each in voting.members if each not in guests))
    finished = frame["Done"] == frame["Projects"]
    st.header(f"{finished.sum()} of {counted(len(frame), 'member')} finished", anchor=False)
    frame.insert(1, "Progress", 100 * frame["Done"] // frame["Projects"].clip(lower=1))
    frame.insert(2, "Finished", finished.map({True: "✓", False: ""}))
    config = {"Progress": st.column_config.ProgressColumn(format="%d%%", min_value=0, max_value=100)}
    show_rows(frame, 450, column_config=config)
    if guests:
        st.caption(f"In the room, with no ballot of their own: {escape_markdown(some_of(guests, 12))}.")
    if lone := [f"{each.member} on {each.project}" for each in voting.lone_comments]:
        st.caption(
            f"A comment stays hidden until its member rates or stands aside: {escape_markdown(some_of(lone, 4))}."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden = len(voting.hidden)
        bound.button("Reveal the hidden votes", desk.reveal, desk.saved.id, type="primary", disabled=not hidden)
        st.caption(
            f"Hidden: {hidden:,}. Revealing enters them in the table and the rule, and makes them final."
            if hidden
            else "No vote is hidden."
        )


def _add_members(voting: Voting) -> None:
    place = st.popover("Add members", icon=":material/person_add:") if voting.members else st.container()
    with place, st.form(f"members-{len(voting.members)}", border=False):
        names, invite = st.text_area("The members' names, one a line"), in_room(panels.invite)
        bound.submit("Add them", lambda: invite(typed_names(names)), type="primary")


def _send(voting: Voting, links: dict[str, str]) -> None:
    name = session.current_study().name
    st.subheader("Send", anchor=False)
    if not session.hosting().shared:
        st.caption("Links work on this computer only. For other devices, start the app with `ncs app --share`.")
    with st.container(horizontal=True):
        if lacking := [each for each in voting.members if each.casefold() not in links]:
            room_button(
                f"Make {counted(len(lacking), 'personal link')}", panels.invite, tuple(lacking), icon=":material/link:"
            )
        if links:
            own = {each: links[each.casefold()] for each in voting.members if each not in lacking}
            download("Personal links (CSV)", name, "-links.csv", partial(links_csv, own))
        download("Excel ballots (zip)", name, "-ballots.zip", lambda: zipped(ballot_files(voting, voting.members)))


def _deal(voting: Voting) -> None:
    members, assign = voting.members, in_room(panels.assign)
    st.subheader("Share out the projects", anchor=False)
    with st.form("deal", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Members for each project", 1, len(members), min(3, len(members)), width=190)
        bound.submit(
            "Deal", lambda: assign(dealt(voting, members, count)), then=partial(st.toast, "The projects are dealt.")
        )
        if voting.ballots.assigned:
            bound.submit("All rate all", partial(assign, dict.fromkeys(members)))
    covered = {project for each in members for project in voting.projects_of(each)}
    if left := [project for project in voting.table.names if project not in covered]:
        st.warning(f"On nobody's ballot: {escape_markdown(some_of(left, 5))}.")


def _one_member(voting: Voting, links: dict[str, str]) -> None:
    desk = session.desk()
    st.subheader("One member", anchor=False)
    hint = "Choose a member to see their link and projects"
    name = st.selectbox(
        "Member", voting.members, None, placeholder=hint, label_visibility="collapsed", key="one-member"
    )
    if name is None:
        return
    if link := links.get(name.casefold()):
        with st.container(key="personal-link"):
            st.code(link, language=None, wrap_lines=True)
        st.caption(
            "Whoever has this link rates as this member, and sees their hidden votes. Keep it off the projector."
        )
        pick_base()
    with st.container(horizontal=True):
        download("Excel ballot", name, ".xlsx", partial(ballot_xlsx, voting, name), key=name)
        if link:
            room_button("Replace the link", panels.invite, (name,), True, help="The old one stops working. Votes stay.")
        with st.popover("Remove"):
            st.write("Their link and their hidden votes go for good. Undo brings back those that were revealed.")
            bound.button("Remove them and their votes", desk.dismiss, desk.saved.id, name)
    own = voting.projects_of(name)
    own = [] if len(own) == len(voting.table) else own
    with st.form(f"assigned-{hash((name, *own))}", border=False):
        offered = pick_projects_from(voting.table, own)
        chosen = st.multiselect("Their projects", offered, own, placeholder="Every project", select_all=False)
        bound.submit(
            "Save their projects",
            partial(in_room(panels.assign), {name: chosen or None}),
            then=partial(st.toast, "Their projects are saved."),
        )
