"""Try a change, and see at once which projects move."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.figures import hasse, profiles_figure
from ncs_core.learning import Result
from ncs_core.model.edits import blank_model, with_coalition
from ncs_core.study import Study
from ncs_core.study.study import Scenario, Standing
from pages.answers import controls
from pages.answers.draft import Draft
from pages.answers.scenarios import show_differences
from pages.common import session, work
from pages.common.widgets import chart, escape_markdown, is_dark, pick_boundary, show_rule, views


def show_trial(bar: DeltaGenerator) -> None:
    model = work.current_model()
    study = session.current_study()
    if not study.has_evidence:
        model = blank_model(study.table)
    if model is None:
        return
    draft = Draft.of(study.table, model)
    change = analysis.compare_models(model, draft.model, study.table, draft.table)
    with bar:
        _show_actions(study, draft, change)
    idle = "What if the rule or a score were different?" if study.has_evidence else "Enter a rule by hand"
    st.header(change.headline if draft.changed else idle, anchor=False)
    left, right = st.columns(2, gap="medium")
    with right:
        boundary = _show_picture(draft)
    with left:
        match views("what-if-control", "Threshold", "Coalition", "Votes", "Veto", "Score or rating"):
            case "Threshold":
                controls.threshold_controls(draft)
            case "Veto":
                controls.threshold_controls(draft, veto=True)
            case "Coalition":
                controls.coalition_controls(draft, boundary)
            case "Votes":
                controls.votes_controls(draft)
            case _:
                controls.project_controls(draft)
        show_differences(change)
        with st.container(key="rule"):
            show_rule(draft.model)


def _show_picture(draft: Draft) -> int | None:
    """Returns the boundary that a change of coalition applies to, or None for all."""
    model, table = draft.model, draft.table
    broken = Result.of(model, table).overruled
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = views("what-if-picture", "Hasse diagram", "Profiles")
        shown = pick_boundary(model)
        hint = "Whether a change of coalition applies to every category, or to this one."
        together = len(model.boundaries) == 1 or st.checkbox(
            "All categories", len(set(draft.base[1].upsets)) == 1, help=hint
        )
    boundary = None if together else shown

    def flip(text: str) -> None:
        mask = int(text)
        draft.change(partial(with_coalition, model, boundary, mask, mask not in model.upsets[shown]))

    if view == "Profiles":
        chart(profiles_figure(model, table, overruled=broken, dark=is_dark()), key="profiles")
    else:
        diagram = hasse(model, table, shown, overruled=broken, dark=is_dark())
        chart(diagram.figure, key="what-if-hasse", on_click=flip)
        st.caption(escape_markdown(f"Click a coalition to make it enough, or not. {diagram.note}"))
    return boundary


def _adopt(study: Study) -> None:
    session.save(study)


def _show_actions(study: Study, draft: Draft, change: analysis.Comparison) -> None:
    tried = study.with_table(draft.table).with_model(draft.model)
    st.space("stretch")
    st.button("Reset", disabled=not draft.changed, on_click=draft.reset)
    with st.popover("Keep as a scenario"), st.form("scenario", border=False, clear_on_submit=True):
        name = " ".join(st.text_input("Name", max_chars=60, placeholder=f"Scenario {len(study.scenarios) + 1}").split())
        if st.form_submit_button("Keep"):
            scenario = Scenario(name or f"Scenario {len(study.scenarios) + 1}", draft.table, draft.model)
            if any(each.name == scenario.name for each in study.scenarios):
                st.error("A scenario has this name already.")
            elif session.save(study.with_scenarios([*study.scenarios, scenario])):
                st.success("Kept. Compare it under Scenarios.")
    if change.broken:
        hint = "Adopt the changes, then move the rule as little as it takes to fit the ratings."
        st.button("Adopt the nearest fit", help=hint, on_click=_adopt, args=(replace(tried, standing=Standing.EDITED),))
    hint = "Make this the study's table and rule. Undo on the Workbench takes it back."
    st.button("Adopt", type="primary", help=hint, disabled=not draft.changed, on_click=_adopt, args=(tried,))
