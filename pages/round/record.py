"""The record: every action, newest first."""

import pandas as pd
import streamlit as st

from ncs_core.room.ballots import LONGEST_NAME
from ncs_core.study.record import Entry, folded
from ncs_core.text import counted
from pages.common import bound, session
from pages.common.change_line import ask_reason
from pages.common.widgets import escape_markdown, show_rows
from pages.room.buttons import in_room


def show_record() -> None:
    desk = session.desk()
    entries = dict(reversed(folded(desk.dossier().record).items()))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(f"{counted(len(entries), 'action')} on the record", anchor=False)
        key = bound.value("clerk", desk.saved.clerk, in_room(desk.store.set_clerk))
        st.text_input("Your name, for what you do from now on", desk.saved.clerk, LONGEST_NAME, key, width=300)
    st.caption(
        "Nothing here is ever changed or removed: Undo adds a line too. It goes into the study file and the report."
    )
    rows = [
        (f"{each.when:%Y-%m-%d %H:%M}", each.who, each.line, each.reason, "; ".join(each.moved))
        for each in entries.values()
    ]
    frame = pd.DataFrame(rows, columns=["When", "By", "What", "Reason", "Who moved"])
    config = {"What": st.column_config.TextColumn(width=480), "Reason": st.column_config.TextColumn(width=220)}
    show_rows(frame, 280, column_config=config)

    def label(number: int) -> str:
        return f"{entries[number].when:%d %b %H:%M} · {entries[number].who} · {entries[number].line[:140]}"

    hint = "Choose an action to see all that it changed, or to add a reason"
    if number := st.selectbox(
        "Action", entries, None, label, key="entry", placeholder=hint, label_visibility="collapsed"
    ):
        _show_entry(entries[number])
        ask_reason(desk, number, "record")


def _show_entry(entry: Entry) -> None:
    st.markdown(escape_markdown(entry.line) + (entry.reason and f" **Reason:** {escape_markdown(entry.reason)}"))
    for place, (header, lines) in zip(
        st.columns([2, 1]), {"What changed": entry.changed, "Who moved": entry.moved}.items(), strict=True
    ):
        if lines:
            with place:
                show_rows({header: lines})
