"""Change a threshold, a coalition or a score; compare with the kept version; state beliefs."""

import streamlit as st

from pages.answers.beliefs import show_beliefs
from pages.answers.scenarios import show_scenarios
from pages.answers.trial import show_trial
from pages.common import session
from pages.common.widgets import views

if not session.current_study().table.criteria:
    st.info("Add a criterion on the Workbench first.")
    st.stop()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    view = views("what-if-view", "Try a change", "Beliefs", "Scenarios")
if view == "Try a change":
    show_trial(bar)
elif view == "Beliefs":
    show_beliefs()
else:
    show_scenarios()
