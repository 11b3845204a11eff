"""The participants' link, its QR code, and who has joined."""

from urllib.parse import urlsplit

import segno
import streamlit as st

from ncs_core.server.access import participant_link
from ncs_core.server.launch import base_url, is_loopback, is_shared, reachable_hosts
from ncs_core.store.rooms import Room
from ncs_core.text import listed
from pages.common.widgets import escape_markdown
from pages.room.buttons import room_button, rooms


def show_invitation(room: Room) -> None:
    st.subheader("Invite", anchor=False)
    if not is_shared():
        st.info("Only this computer can reach the app. To let phones in, start it with `ncs app --share`.")
    if room.invitation is None:
        st.write("Participants scan a code, give a name and vote on their phones. They cannot change the study.")
        room_button("Open the room", rooms.invite, type="primary")
        return
    bases = _bases()
    link = participant_link(st.session_state.get("network") or bases[0], room.invitation)
    st.image(segno.make(link).svg_inline(scale=6, light="#fff", omitsize=True), width=250)
    with st.container(key="invitation"):
        st.code(link, language=None, wrap_lines=True)
    with st.container(key="present"):
        joined = f"**{len(room.present)} joined:** {escape_markdown(listed(room.present))}"
        st.markdown(joined if room.present else "Nobody has joined yet.")
    with st.popover("Link and participants", width="stretch"):
        if len(bases) > 1:
            st.selectbox("This computer's address", bases, key="network", help="Try another if phones cannot connect.")
        room_button("Replace the link", rooms.invite, help="The old one stops working. Votes stay.")
        room_button("Close the room", rooms.close, help="The link stops working. Votes stay.")
        if name := st.selectbox("Remove a participant", list(room.votes.cast), index=None):
            room_button("Remove them and their votes", rooms.dismiss, name)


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


def _bases() -> list[str]:
    """The address in the facilitator's bar serves the phones too, unless it means 'this computer'."""
    own = urlsplit(st.context.url or "")
    if own.hostname and not is_loopback(own.hostname):
        return [f"{own.scheme}://{own.netloc}"]
    port = st.get_option("server.port")
    return [base_url(host, port) for host in reachable_hosts(st.get_option("server.address") or "0.0.0.0")]
