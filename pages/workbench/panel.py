"""What stands beside the card. Only the chosen view is drawn."""

import streamlit as st

from ncs_core.analysis import Comparison, Outlook
from pages.common.draft import Draft
from pages.common.widgets import show_sentences, views
from pages.workbench.beliefs import show_beliefs
from pages.workbench.diagram import show_diagram
from pages.workbench.lengths import show_lengths
from pages.workbench.profiles import show_profiles
from pages.workbench.what_if import show_what_if


def show_panel(draft: Draft, *, outlook: Outlook | None = None, change: Comparison | None = None) -> None:
    if not draft.study.table.criteria:
        st.caption("The rule appears here once the table has a criterion.")
        return
    match views("picture", "Profiles", "Hasse diagram", "In words", "Length", "Beliefs", "What if"):
        case "Profiles":
            show_profiles(draft, outlook)
        case "Hasse diagram":
            show_diagram(draft)
        case "In words":
            with st.container(key="sentences"):
                show_sentences(draft.trial.model)
        case "Length":
            show_lengths(draft.study)
        case "Beliefs":
            show_beliefs(draft.study)
        case _:
            show_what_if(draft, change)
