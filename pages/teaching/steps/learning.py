"""Step 4: find a model by hand, then let the solver do it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ncs_core.figures import hasse
from ncs_core.learning import learn
from ncs_core.learning.result import Result
from ncs_core.lesson import worked
from ncs_core.lesson.hints import hint
from ncs_core.model import Model
from ncs_core.upsets import Roots
from pages.common.charts import clickable_hasse
from pages.common.widgets import is_dark
from pages.teaching.steps.parts import boundary_choice, scored_stars, show_table, threshold_sliders
from pages.teaching.steps.progress import Student


def _keep(model: Model, *, move_sliders: bool = False) -> None:
    st.session_state["learning-model"] = model
    if move_sliders:
        # New keys make new sliders, which start from the model.
        st.session_state["learning-version"] = st.session_state.get("learning-version", 0) + 1


def _solve() -> None:
    if model := learn(worked.rated(), strict=True).model:
        _keep(model, move_sliders=True)


def by_hand() -> None:
    state, table = st.session_state, worked.rated()
    student = Student.here()
    thresholds, roots = student.progress.rule or (worked.FIRST_TRY, None)
    kept = state.setdefault(
        "learning-model", worked.built(thresholds, None if roots is None else Roots(len(thresholds), roots))
    )
    sliders = f"learning-{state.get('learning-version', 0)}"
    if f"{sliders}-a" not in state:  # the sliders are new
        state["learning-start"] = worked.thresholds_of(kept)
    st.markdown(
        "A real committee gives ratings, not a rule. **Move thresholds and click coalitions** until the rule "
        "restores all six."
    )
    model = worked.built(threshold_sliders(sliders, state["learning-start"]), kept.upsets[0])
    _keep(model)
    if (rule := (tuple(worked.thresholds_of(model)), model.upsets[0].minimal() or ())) != student.progress.rule:
        student.advance(partial(replace, rule=rule))
    result = Result.of(model, table)

    def click(mask: int) -> None:
        _keep(worked.toggled(state["learning-model"], mask))

    left, right = st.columns(2, gap="large")
    with left:
        boundary = boundary_choice("learning")
        diagram = hasse(model, table, boundary, overruled=result.overruled, whole=True, dark=is_dark(), width=560)
        clickable_hasse(diagram, click, key="learning-diagram")
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{len(table) - len(result.overruled)} of {len(table)} restored**", width="stretch")
            asked = st.button("Hint", disabled=not result.overruled)
            st.button("Start again", on_click=lambda: _keep(worked.built(worked.FIRST_TRY), move_sliders=True))
            st.button("Let the solver do it", on_click=_solve, type="primary")
        if asked and (advice := hint(model)):
            st.info(advice.words)
        elif not result.overruled:
            st.success("This rule restores every rating. It need not be the rule of step 3: many fit.")
        show_table(scored_stars(model, table))
