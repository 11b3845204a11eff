"""The rule as a card and in pictures, over the table."""

import streamlit as st

from ncs_core.analysis import compare_models, outlook_of
from pages.common import session, work
from pages.common.draft import current_draft
from pages.workbench import dialogs
from pages.workbench.analyst import show_analysis
from pages.workbench.card import show_card
from pages.workbench.columns import columns_dialog
from pages.workbench.draft_bar import show_draft_bar
from pages.workbench.editor import show_editor
from pages.workbench.opening import open_dialog
from pages.workbench.outcome import show_findings, show_headline, show_outlook
from pages.workbench.panel import show_panel
from pages.workbench.toolbar import show_toolbar

# A small table's outlook comes in time for the first paint. A large one's must not hold that up.
_SMALL, _WAIT, _GLANCE = 300, 0.3, 0.01

# The editor must keep its place among the page's elements, or it is rebuilt under the user's fingers.
with st.container(key="head", gap=None):
    headline = st.container(key="headline", horizontal=True, vertical_alignment="center")
    trust = st.container(key="trust")
    findings = st.container(key="findings")
with findings:
    model = work.current_model(explain=False)
study, draft = session.current_study(), current_draft()
start, trial = study.trial, draft.trial
change = compare_models(start.model, trial.model, start.table, trial.table) if draft.changes else None
if change:
    show_draft_bar(draft, change, headline, trust, findings)
else:
    with headline:
        show_headline(study)
    with findings:
        show_findings(study)
if model:
    work.aside(outlook_of, study.question)  # while the card and the table are drawn

left, right = st.columns(2, gap="medium")
with left:
    with st.container(horizontal=True, key="toolbar"):
        show_toolbar(study, model)
    with st.container(key="rule", gap="xxsmall"):
        show_card(draft)
panel, table = right.container(key="panel", gap="xsmall"), st.container()
if draft.changes:
    # The browser draws the picture while the table is styled.
    with panel:
        show_panel(draft, change=change)
with table:
    show_editor(study.table, model, trial if draft.changes else None)
if not draft.changes:
    with trust:
        wait = _WAIT if len(study.table) <= _SMALL else _GLANCE
        show_outlook(outlook := work.aside(outlook_of, study.question, wait=wait) if model else None)
    with panel:
        show_panel(draft, outlook=outlook)
if study.current:
    details = st.expander("For the analyst", key="analyst", on_change="rerun")
    if details.open:
        with details:
            show_analysis(study, study.current)

if files := session.tab().offered:
    session.tab().offered = None
    dialogs.current().show("open")
    dialogs.current().memory["given"] = files
dialog = None if session.tab().held else dialogs.current().name  # only one can be open
if dialog == "open":
    open_dialog()
elif dialog == "columns":
    columns_dialog()
