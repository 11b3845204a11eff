"""Where the group divides: by project, and by participant. Only revealed votes count."""

from dataclasses import replace

import streamlit as st

from ncs_core.model import Model
from ncs_core.room.division import agreement_table, own_rule
from ncs_core.study import Study
from ncs_core.text import some_of
from pages.common import work
from pages.common.widgets import escape_markdown, show_rule

_NAMES_SHOWN = 12


def show_division(study: Study, model: Model | None) -> None:
    agreement = agreement_table(study.voting())
    if agreement.empty:
        st.info("Once votes are revealed, this shows where the group agrees, and each participant's own rule.")
        return
    share = st.column_config.ProgressColumn(
        format="percent", min_value=0, max_value=1, help="The share of the votes that the most popular rating has"
    )
    st.dataframe(agreement, hide_index=True, column_config={"Agreement": share})
    if model is None:
        return
    name = st.selectbox("Compare a participant's rule with the group's", study.table.members)
    group, own = st.columns(2, border=True)
    with group:
        st.subheader("The group's rule", anchor=False)
        show_rule(model)
    with own:
        _show_own_rule(study, name)


def _show_own_rule(study: Study, name: str) -> None:
    st.subheader(f"{escape_markdown(name)}'s rule", anchor=False)
    table = study.voting().table_of(name)
    if not table.rated.any():
        st.caption("None of their votes is revealed yet.")
        return
    own = work.answer(own_rule, replace(study.question, table=table, constraints=()), label="Learning their rule")
    if own is None or own.result.model is None:
        return
    show_rule(own.result.model)
    st.caption(
        f"Learned from their votes alone, as near to the group's as they allow. {escape_markdown(own.result.headline)}."
    )
    if own.moved:
        st.markdown(f"It rates these differently: {escape_markdown(some_of(own.moved, _NAMES_SHOWN))}.")
    else:
        st.markdown("It rates every project as the group's rule does.")
