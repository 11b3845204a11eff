"""The addresses at which other devices reach this server."""

from urllib.parse import urlsplit

import streamlit as st

from ncs_core.server.launch import base_url, is_loopback, reachable_hosts


def bases() -> list[str]:
    """The address in the facilitator's bar serves the phones too, unless it means 'this computer'."""
    own = urlsplit(st.context.url or "")
    if own.hostname and not is_loopback(own.hostname):
        return [f"{own.scheme}://{own.netloc}"]
    port = st.get_option("server.port")
    return [base_url(host, port) for host in reachable_hosts(st.get_option("server.address") or "0.0.0.0")]


def chosen_base() -> str:
    return st.session_state.get("network") or bases()[0]


def pick_base() -> None:
    if len(found := bases()) > 1:
        hint = "Try another if other devices cannot connect."
        st.selectbox("This computer's address", found, key="network", help=hint, persist_state="session")
