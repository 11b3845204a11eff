"""The ratings to look at again, where conflicts are too many for whole repairs."""

import streamlit as st

from ncs_core import analysis
from ncs_core.study import Study, actions
from pages.common import bound, work
from pages.common.widgets import escape_markdown

_WIDTHS = [2.2, 1.3, 1.3, 6.4, 1.5, 1.1]
_AT_FIRST = 10


def show_suspects(study: Study) -> None:
    st.subheader("Suspect ratings, the likeliest slips first", anchor=False)
    if not (found := work.answer(analysis.suspects_of, study.question, label="Weighing each rating")):
        return
    count = st.session_state.get("suspects-shown", _AT_FIRST)
    with st.container(gap="xxsmall", key="suspects"):
        for column, title in zip(st.columns(_WIDTHS), ("Project", "Rated", "Suggested", "Why"), strict=False):
            column.markdown(f"**{title}**")
        for each in found[:count]:
            *cells, change, keep = st.columns(_WIDTHS, vertical_alignment="center")
            for cell, text in zip(cells, (each.project, each.rating, each.suggested, each.reason), strict=True):
                cell.markdown(escape_markdown(text))
            with change:
                bound.action("Change it", actions.rate, each.project, each.suggested, width="stretch")
            with keep:
                hint = "The rule must then restore this rating, even if it has to overrule many others."
                bound.action("Lock", actions.lock, each.project, True, help=hint, width="stretch")
    if len(found) > count:
        label = f"Show more ({count} of {len(study.question.overruled):,} are shown)"
        st.button(label, on_click=lambda: st.session_state.update({"suspects-shown": 2 * count}))
