"""The addresses at which other devices reach this server, and a link shown for them to scan."""

from urllib.parse import urlsplit

import segno
import streamlit as st

from ncs_core.server.hosting import is_loopback
from ncs_core.server.launch import EVERYWHERE, base_url, reachable_hosts
from pages.common.services import hosting


def bases() -> list[str]:
    """Without a public address, the one in the facilitator's bar serves others too, unless it means 'this computer'."""
    if hosting.public_url:
        return [hosting.public_url]
    own = urlsplit(st.context.url or "")
    if own.hostname and (not is_loopback(own.hostname) or own.scheme == "https"):
        return [f"{own.scheme}://{own.netloc}{hosting.base}"]
    hosts = reachable_hosts(st.get_option("server.address") or EVERYWHERE)
    return [base_url(host, st.get_option("server.port")) + hosting.base for host in hosts]


def chosen_base() -> str:
    return st.session_state.get("network") or bases()[0]


def pick_base() -> None:
    if len(found := bases()) > 1:
        hint = "Try another if other devices cannot connect."
        st.selectbox("This computer's address", found, key="network", help=hint, persist_state="session")


def show_link(link: str) -> None:
    st.image(segno.make(link).svg_inline(scale=6, light="#fff", omitsize=True), width=250)
    with st.container(key="invitation"):
        st.code(link, language=None, wrap_lines=True)
