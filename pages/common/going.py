"""A change of page after an action.

The browser makes it. After `st.switch_page`, a timer's rerun that is on its way from the old page blanks the new one.
"""

from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.common import session


class _Page(NamedTuple):
    script: str
    name: str


_PAGES = {
    session.WORKBENCH: _Page("pages/workbench/page.py", "the Workbench"),
    "room": _Page("pages/room/page.py", "the Room"),
}


def _go(address: str) -> None:
    if (tab := session.tab()).page != address:
        tab.going = address


to_workbench, to_room = partial(_go, session.WORKBENCH), partial(_go, "room")


def show_the_way(address: str) -> None:
    """In place of the old page. `pointer.js` follows the link as soon as it appears."""
    with st.container(key="working-way"):
        st.page_link(_PAGES[address].script, label=f"On to {_PAGES[address].name}", icon=":material/arrow_forward:")
