"""The editor of columns and scales."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import partial

import pandas as pd
import streamlit as st

from ncs_core.study import actions
from ncs_core.study.columns import KINDS, TABLE_KINDS, ColumnChoice, column_choices
from pages.common import bound, session
from pages.workbench import dialogs


def edit_choices(choices: Sequence[ColumnChoice], key: str, why: Sequence[str] = ()) -> list[ColumnChoice]:
    """With `why`, a reason for each, the columns are a file's. Otherwise they are a table's, and can come and go."""
    frame = pd.DataFrame(map(asdict, choices)).assign(**{"why": list(why)} if why else {})
    kinds = list(KINDS) if why else TABLE_KINDS
    edited = st.data_editor(
        frame,
        key=key,
        num_rows="fixed" if why else "dynamic",
        hide_index=True,
        placeholder="",
        row_height=30,
        height=min(len(frame) + 1 - bool(why), 9) * 30 + 38,
        column_config={
            "header": st.column_config.TextColumn("Column"),
            "kind": st.column_config.SelectboxColumn("Read as", options=kinds, default=kinds[0], required=True),
            "order": st.column_config.TextColumn("Words, worst < best", width="medium"),
            "why": st.column_config.TextColumn("Why", disabled=True),
            "group": st.column_config.TextColumn("Group", help="Criteria with the same name here make a group."),
            "was": None,
        },
    )
    rows = edited[[each.name for each in fields(ColumnChoice)]].fillna("").itertuples(index=False)
    before = {each.was: each for each in choices}
    typed = [ColumnChoice(name, kind or kinds[0], order, was, to) for name, kind, order, was, to in rows if name or was]
    return [each.given(before.get(each.was)) for each in typed]


@st.dialog("Criteria and categories", width="large", on_dismiss=dialogs.close)
def columns_dialog() -> None:
    seen, act = column_choices(session.current_study().table), session.actor()
    with bound.acting("dialog"):
        st.caption(
            "Double-click a cell to rename a column or change its scale. To rename a word, type over it. "
            "The rating's words are the categories. "
            "Type in the last row to add a criterion; to remove one, tick its row and press Delete."
        )
        choices = edit_choices(seen, dialogs.key("columns"))
        apply = partial(act, actions.edit_columns, seen, choices)
        bound.submit("Apply", apply, form=False, then=dialogs.current().close, type="primary")
