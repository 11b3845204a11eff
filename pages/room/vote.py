"""A participant's page, made for a phone."""

from functools import partial

import streamlit as st

from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.store.rooms import Seat
from ncs_core.store.seats import LONGEST_NAME, Request
from pages.common import bound, services, session
from pages.common.widgets import escape_markdown, show_error, show_rule
from pages.room.spread import show_scores, show_spread

_FITS_ONE_ROW = 15  # characters
rooms = services.store.rooms


def credentials() -> tuple[str, str]:
    visitor = session.visitor()
    return visitor.invitation or "", visitor.voter


def find_seat() -> Seat | str:
    """The seat, or why there is none."""
    try:
        return rooms.seat(*credentials())
    except Denied:
        return "No room is open to this browser. Scan the QR code, or ask the facilitator for the link."
    except StoreError:
        return "The server cannot read its store. Tell the facilitator."


@st.fragment(run_every=1)
def follow(shown: Seat | str) -> None:
    if find_seat() != shown:
        st.rerun()


def ballot(seat: Seat, project: str) -> None:
    table = seat.study.table
    st.header(escape_markdown(project), anchor=False)
    if seat.round > 1:
        st.markdown(f"**Round {seat.round}**")
    show_scores(table, project)
    if seat.revealed:
        st.info(
            f"The voting has ended. {f'Your vote: {escape_markdown(seat.vote)}.' if seat.vote else 'You did not vote.'}"
        )
        if seat.spread:
            show_spread(seat.spread)
        return
    with st.container(key="ballot", horizontal=len("".join(table.categories)) <= _FITS_ONE_ROW, gap="xsmall"):
        for label in table.categories:
            kind = "primary" if label == seat.vote else "secondary"
            bound.button(escape_markdown(label), rooms.vote, *credentials(), project, label, type=kind, width="stretch")
    if seat.vote:
        st.success(f"Your vote: {escape_markdown(seat.vote)}. You can change it until the votes are revealed.")
    else:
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
        if seat.project:
            ballot(seat, seat.project)
        else:
            st.info("You are in. The first project will appear here.")
        with st.expander("The group's rule so far"):
            if seat.study.model:
                st.caption(escape_markdown(seat.study.headline))
                show_rule(seat.study.model)
            else:
                st.caption("There is no rule at the moment.")
