"""A participant's page, made for a phone."""

import streamlit as st

from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.store.rooms import LONGEST_NAME, Seat
from pages.common import services, session
from pages.common.widgets import escape_markdown, show_rule
from pages.room.spread import show_scores, show_spread

_FITS_ONE_ROW = 15  # characters
rooms = services.store.rooms


def credentials() -> tuple[str, str]:
    visitor = session.visitor()
    return visitor.invitation or "", visitor.voter


def join() -> None:
    with session.reporting():
        rooms.join(*credentials(), st.session_state["participant"])


def vote(project: str, label: str) -> None:
    with session.reporting():
        rooms.vote(*credentials(), project, label)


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
    show_scores(table, project)
    if seat.revealed:
        st.info(
            f"The voting has ended. {f'Your vote: {escape_markdown(seat.vote)}.' if seat.vote else 'You did not vote.'}"
        )
        if seat.spread:
            show_spread(seat.spread)
        return
    with st.container(key="ballot", horizontal=len("".join(table.categories)) <= _FITS_ONE_ROW, gap="xsmall"):
        for number, label in enumerate(table.categories):
            # The project is part of the key, so a tap on its way can never count for the next project.
            st.button(
                escape_markdown(label),
                key=f"vote-{number}-{table.row(project)}",
                type="primary" if label == seat.vote else "secondary",
                width="stretch",
                on_click=vote,
                args=(project, label),
            )
    if seat.vote:
        st.success(f"Your vote: {escape_markdown(seat.vote)}. You can change it until the votes are revealed.")
    else:
        st.caption("Tap your rating. Nobody sees it until the facilitator reveals the votes.")


seat = find_seat()
with st.container(key="follow"):
    follow(seat)
with st.container(horizontal_alignment="center"), st.container(width=520):
    with st.container(key="refusals"):
        session.show_errors()
    if isinstance(seat, str):
        st.header("NCS Workbench", anchor=False)
        st.info(seat)
        st.caption("This app needs cookies.")
    elif seat.name is None:
        st.header(escape_markdown(seat.study.name), anchor=False)
        with st.form("join", border=False):
            st.text_input("Your name", key="participant", max_chars=LONGEST_NAME, autocomplete="given-name")
            st.form_submit_button("Join", type="primary", width="stretch", on_click=join)
    else:
        st.caption(f"You are {escape_markdown(seat.name)} · {escape_markdown(seat.study.name)}")
        if seat.project:
            ballot(seat, seat.project)
        else:
            st.info("You are in. The first project will appear here.")
        with st.expander("The group's rule so far"):
            if seat.study.model and seat.study.result and seat.study.has_evidence:
                st.caption(escape_markdown(seat.study.result.headline))
                show_rule(seat.study.model)
            else:
                st.caption("There is no rule at the moment.")
