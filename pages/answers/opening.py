"""How every page of answers begins."""

from typing import Any

import streamlit as st

from ncs_core.model import Model
from ncs_core.study import Study
from pages.common import session, work


def study_with_model() -> tuple[Study, Model]:
    """The open study and its rule. Without a rule the page ends here, having said why."""
    model = work.current_model()
    study = session.current_study()
    if not len(study.table) or not study.has_evidence:
        st.info("There is no rule yet. Rate a few projects on the Workbench, or enter a rule by hand under What if.")
        st.page_link("pages/workbench/page.py", label="Go to the Workbench", icon=":material/arrow_forward:")
        st.stop()
    if model is None:
        st.stop()
    return study, model


def question(study: Study) -> dict[str, Any]:
    """The keywords of a question about all fitting rules, resting on the ratings that the rule on screen keeps."""
    return study.question | {"model": study.model}


def overruled(study: Study) -> list[str]:
    return study.result.overruled if study.result and study.current else []
