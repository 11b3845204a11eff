"""How every page of answers begins."""

import streamlit as st

from ncs_core.model import Model
from ncs_core.study import Study
from pages.common import session, work


def study_with_model() -> tuple[Study, Model]:
    """The open study and its rule. Without a rule the page ends here, having said why."""
    model = work.current_model()
    study = session.current_study()
    if not len(study.table) or not (study.learnable or study.fixed):
        st.info("There is no rule yet. On the Workbench, rate a few projects or enter a rule by hand.")
        st.page_link("pages/workbench/page.py", label="Go to the Workbench", icon=":material/arrow_forward:")
        st.stop()
    if model is None:
        st.stop()
    return study, model
