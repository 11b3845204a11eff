"""The table and its rule, side by side."""

import streamlit as st

from ncs_core.analysis import outlook_of
from pages.common import session, work
from pages.common.widgets import show_rule
from pages.workbench import dialogs
from pages.workbench.analyst import show_analysis
from pages.workbench.columns import columns_dialog
from pages.workbench.editor import show_editor
from pages.workbench.opening import open_dialog
from pages.workbench.outcome import show_findings, show_headline, show_outlook
from pages.workbench.pictures import show_pictures
from pages.workbench.toolbar import show_toolbar

# A small table's outlook comes in time for the first paint. A large one's must not hold that up.
_SMALL, _WAIT, _GLANCE = 300, 0.3, 0.01

# The editor must keep its place among the page's elements, or it is rebuilt under the user's fingers.
with st.container(gap=None):
    headline = st.container(key="headline", horizontal=True, vertical_alignment="center")
    trust = st.container(key="trust")
    with st.container(key="findings"):
        model = work.current_model(explain=False)
        study = session.current_study()
        show_findings(study)
with headline:
    show_headline(study)
if model:
    work.aside(outlook_of, study.question)  # while the table is drawn

left, right = st.columns(2, gap="medium")
with left:
    with st.container(horizontal=True, key="toolbar"):
        show_toolbar(study, model)
    show_editor(study.table, model)
    with st.container(key="rule"):
        if model:
            show_rule(model)
    if study.current:
        details = st.expander("For the analyst", key="analyst", on_change="rerun")
        if details.open:
            with details:
                show_analysis(study, study.current)
with trust:
    outlook = (
        work.aside(outlook_of, study.question, wait=_WAIT if len(study.table) <= _SMALL else _GLANCE) if model else None
    )
    show_outlook(outlook)
with right:
    if model:
        show_pictures(study, model, outlook)
    else:
        st.caption("The profiles and the Hasse diagram appear here once there is a rule.")

dialog = None if session.tab().held else dialogs.current().name  # only one can be open
if dialog == "open":
    open_dialog()
elif dialog == "columns":
    columns_dialog()
