"""Which ratings disagree, and the smallest ways out."""

import streamlit as st

from ncs_core import analysis
from ncs_core.tables import table_cells
from ncs_core.text import counted
from pages.answers.ways_out import show_locks, show_repairs, show_richer_families
from pages.common import session, work
from pages.common.widgets import escape_markdown, name_width

# The rule itself is not needed here, and is missing when locked ratings contradict each other.
study = session.current_study()
table, asked = study.table, study.question
limit = st.session_state.get("conflict-limit", 6)
top = st.container()
left, right = st.columns([5, 6], gap="medium")
with right:
    conflicts = work.answer(
        ("conflicts", table, asked, limit),
        lambda budget: analysis.find_conflicts(table, limit=limit, time_limit=budget, **asked),
        label="Looking for conflicts",
    )
if conflicts is None or not (conflicts or conflicts.complete):
    st.stop()
if not conflicts:
    top.header("No ratings conflict", anchor=False)
    top.markdown("Some rule of this kind restores every rating and keeps every constraint.")
    top.page_link("pages/workbench/page.py", label="See the rule", icon=":material/arrow_forward:")
    st.stop()

with right:
    count = counted(len(conflicts), "conflict")
    st.subheader(f"Why: {count}" if conflicts.complete else f"Why: the first {count}", anchor=False)
    for number, conflict in enumerate(conflicts):
        with st.expander(escape_markdown(conflict.sentence), expanded=number == 0):
            if conflict.projects:
                rows = table.take(sorted(map(table.row, conflict.projects), key=lambda row: -table.lowest[row]))
                order = [table.name_header, table.rating_header, *(each.name for each in table.criteria)]
                width = {table.name_header: st.column_config.Column(width=name_width(conflict.projects))}
                st.dataframe(table_cells(rows)[order], hide_index=True, row_height=27, column_config=width)
            st.markdown("\n".join(f"- {escape_markdown(reason)}" for reason in conflict.reasons))
    if not conflicts.complete:
        st.button("Show more conflicts", on_click=lambda: st.session_state.update({"conflict-limit": 2 * limit}))
with left:
    repairs = show_repairs(study, top)
    show_locks(study, repairs, conflicts)
    show_richer_families(study)
