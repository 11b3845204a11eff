"""Two kept scenarios, side by side."""

from functools import partial

import streamlit as st

from ncs_core import analysis
from ncs_core.study import actions
from ncs_core.words.answers import comparison_headline
from pages.common import bound, session, work
from pages.common.differences import show_changes, show_differences
from pages.common.draft import current_draft
from pages.common.going import to_workbench
from pages.common.widgets import show_rule

work.current_model()
study = session.current_study()
if not study.scenarios:
    st.header("No scenario is kept yet", anchor=False)
    st.markdown(
        "To ask “what if”, drag a threshold or change the card on the Workbench. "
        "Press **Keep as a scenario** there, and any two can be compared here."
    )
    st.page_link("pages/workbench/page.py", label="Go to the Workbench", icon=":material/arrow_forward:")
    st.stop()
choices = {"The study as it stands": None} | {f"“{each.name}”": each for each in study.scenarios}
headline, columns, trials = st.container(), st.columns(2, gap="medium"), []
for column, side, index in zip(columns, ("Before", "After"), (0, len(choices) - 1), strict=True):
    with column:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            scenario = choices[st.selectbox(side, choices, index)]
            if scenario:
                bound.action("Adopt", actions.adopt, scenario.changes, name=side, type="primary")
                draft = partial(current_draft().become, scenario.changes)
                bound.submit("Open as a draft", draft, name=f"{side} {scenario.name}", form=False, then=to_workbench)
                bound.action("Delete", actions.delete_scenario, scenario.name, name=side)
        trials.append(trial := study.trial.after(scenario.changes if scenario else ()))
        show_rule(trial.model, trials[0].model)
        show_changes(trial, study.trial.model)
change = analysis.compare_models(trials[0].model, trials[1].model, trials[0].table, trials[1].table)
headline.header(comparison_headline(change), anchor=False)
show_differences(change)
