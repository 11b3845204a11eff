"""One project: why this rating, what it would take, how sure. And which project to discuss next."""

import streamlit as st

from pages.answers.one_project import show_project
from pages.answers.opening import study_with_model
from pages.answers.unrated import show_unrated
from pages.common.widgets import views

study, model = study_with_model()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    view = views("projects-view", "One project", "What to discuss next")
if view == "One project":
    show_project(study, model, bar)
else:
    show_unrated(study, model)
