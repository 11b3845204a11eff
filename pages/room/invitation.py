"""The participants' link, its QR code, and who has joined."""

import streamlit as st

from ncs_core.server.visitors import participant_link
from ncs_core.store.rooms import Room
from ncs_core.text import listed
from pages.common import bound, session
from pages.common.addresses import chosen_base, pick_base, show_link
from pages.common.widgets import escape_markdown
from pages.room.buttons import room_button, rooms


def show_invitation(room: Room) -> None:
    desk = session.desk()
    st.subheader("Invite", anchor=False)
    if not session.hosting().shared:
        st.info("Only this computer can reach the app. To let phones in, start it with `ncs app --share`.")
    if room.invitation is None:
        st.write("Participants scan a code, give a name and vote on their phones. They cannot change the study.")
        room_button("Open the room", rooms.invite, type="primary")
        return
    show_link(participant_link(chosen_base(), room.invitation))
    with st.container(key="present"):
        joined = f"**{len(room.present)} joined:** {escape_markdown(listed(room.present))}"
        st.markdown(joined if room.present else "Nobody has joined yet.")
    with st.popover("Link and participants", width="stretch"):
        pick_base()
        room_button("Replace the link", rooms.invite, help="The old one stops working. Votes stay.")
        room_button("Close the room", rooms.close, help="The link stops working. Votes stay.")
        if name := st.selectbox("Remove a participant", desk.study.voting(room.ballots).members, index=None):
            bound.button("Remove them and their votes", desk.dismiss, desk.saved.id, name)


def show_requests(room: Room) -> None:
    for request in room.requests:
        name = escape_markdown(request.name)
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(
                f"A phone asks for the seat and votes of **{name}**. Does {name} see the code **{request.code}**?",
                width="stretch",
            )
            room_button("Give the seat", rooms.answer, request, True, type="primary")
            room_button("Refuse", rooms.answer, request, False)
