"""A participant's page, made for a phone."""

from contextlib import suppress
from functools import partial

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.problem import ASIDE
from ncs_core.room.ballots import LONGEST_NAME
from ncs_core.room.votes import Vote
from ncs_core.server.gate import CLASS_CLOSED
from ncs_core.server.visitors import CLASS, ROOM
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.store.rooms import Seat
from ncs_core.store.seats import Request
from pages.common import bound, services, session
from pages.common.widgets import escape_markdown, show_error, show_rule
from pages.room.spread import show_choices, show_scores, show_spread

rooms = services.store.rooms


def credentials() -> tuple[str, str]:
    visitor = session.visitor()
    return visitor.invitation or "", visitor.voter


def find_seat() -> Seat | str:
    """The seat, or why there is none."""
    try:
        return rooms.seat(*credentials())
    except Denied:
        if CLASS in st.context.cookies and ROOM not in st.context.cookies and not session.visitor().owner:
            return CLASS_CLOSED
        return "No room is open to this browser. Scan the QR code, or ask the facilitator for the link."
    except StoreError:
        return "The server cannot read its store. Tell the facilitator."


@st.fragment(run_every=1)
def follow(shown: Seat | str) -> None:
    if find_seat() != shown:
        st.rerun()


def ballot(seat: Seat, vote: Vote) -> None:
    table, own, cast = seat.study.table, escape_markdown(vote.label), partial(rooms.vote, *credentials(), vote.project)
    st.header(escape_markdown(vote.project), anchor=False)
    if vote.round > 1:
        st.markdown(f"**Round {vote.round}**")
    show_scores(table, vote.project)
    if seat.spread:
        did = "You stood aside." if vote.aside else f"Your vote: {own}." if own else "You did not vote."
        st.info(f"The voting has ended. {did}")
        show_spread(seat.spread)
    elif seat.study.voting().shown(vote.member, vote.project) == ASIDE:
        st.info("You stood aside from this project.")
    else:
        show_choices(table, vote, cast, partial(cast, ""))
        if own:
            st.success(f"Your vote: {own}. You can change it until the votes are revealed.")
        elif not vote.aside:
            st.caption("Tap your rating. Nobody sees it until the facilitator reveals the votes.")


def show_request(request: Request) -> None:
    name = escape_markdown(request.name)
    if request.refused:
        st.warning(f"The facilitator did not give you the seat of {name}. Join under another name.")
    else:
        st.info(
            f"There is already a seat for {name}. If it is yours, tell the facilitator this code: **{request.code}**. "
            "Otherwise add an initial."
        )


seat = find_seat()
with st.container(key="follow"):
    follow(seat)
with st.container(horizontal_alignment="center"), st.container(width=520):
    with st.container(key="refusals"):
        if error := session.tab().error:
            show_error(error)
    if isinstance(seat, str):
        st.header("NCS Workbench", anchor=False)
        st.info(seat)
        if not st.context.cookies:
            st.caption("This app needs cookies.")
    elif seat.name is None:
        st.header(escape_markdown(seat.study.name), anchor=False)
        with st.container(key="request"):
            if seat.request:
                show_request(seat.request)
        with st.form("join", border=False):
            name = st.text_input("Your name", key="participant", max_chars=LONGEST_NAME, autocomplete="given-name")
            bound.submit("Join", partial(rooms.join, *credentials(), name), type="primary", width="stretch")
    else:
        st.caption(f"You are {escape_markdown(seat.name)} · {escape_markdown(seat.study.name)}")
        with st.container(key="away"):
            if seat.away:
                st.warning(
                    "The facilitator has turned to another study. Keep this page open: they can bring you along."
                )
        if not seat.present:  # they came by their personal link
            with suppress(InputError, StoreError):
                rooms.join(*credentials(), seat.name)
        if seat.vote:
            ballot(seat, seat.vote)
        else:
            st.info("You are in. The first project will appear here.")
        with st.expander("The group's rule so far"):
            if seat.study.model:
                st.caption(escape_markdown(seat.study.headline))
                show_rule(seat.study.model)
            else:
                st.caption("There is no rule at the moment.")
    if session.visitor().link:
        st.page_link("pages/round/member.py", label="Your own ballot", icon=":material/arrow_back:")
