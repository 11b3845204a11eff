"""The box that takes ballots and further tables."""

from functools import partial

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.server.intake import take_files
from ncs_core.text import free_name
from pages.common import bound, session
from pages.common.widgets import escape_markdown


def show_intake(label: str) -> None:
    desk = session.desk()
    notes: list[str] = st.session_state.setdefault(f"intake-{desk.saved.id}", [])

    def take(files: dict[str, bytes]) -> None:
        notes.clear()
        if not files:
            raise InputError("Choose a file first, and wait until it has arrived.")
        take_files(desk, desk.saved.id, files, notes)

    with st.form("intake", clear_on_submit=True):
        uploads = st.file_uploader(label, accept_multiple_files=True)
        files: dict[str, bytes] = {}
        for each in uploads:
            files[free_name(each.name, files)] = each.getvalue()
        bound.submit("Read the files", partial(take, files))
        if notes:
            st.success("  \n".join(map(escape_markdown, notes)))
