"""Try a change, and see at once which projects move."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.figures import hasse, profiles_figure
from ncs_core.learning import Result
from ncs_core.study import actions
from ncs_core.study.changes import SetCoalition, Trial
from ncs_core.upsets import members
from ncs_core.words.answers import comparison_headline
from pages.answers import controls
from pages.answers.draft import Draft, current_draft
from pages.answers.scenarios import show_changes, show_differences
from pages.common import bound, session, work
from pages.common.charts import chart
from pages.common.widgets import escape_markdown, is_dark, pick_boundary, show_rule, views


def show_trial(bar: DeltaGenerator) -> None:
    model, draft = work.current_model(), current_draft()
    if model is None and draft.study.learnable:
        return
    start, trial = draft.study.trial, draft.trial
    change = analysis.compare_models(start.model, trial.model, start.table, trial.table)
    with bar:
        _show_buttons(draft, change)
    idle = "What if the rule or a score were different?" if model else "Enter a rule by hand"
    st.header(comparison_headline(change) if draft.changes else idle, anchor=False)
    left, right = st.columns(2, gap="medium")
    with right:
        category = _show_picture(draft, trial)
    with left:
        match views("what-if-control", "Threshold", "Coalition", "Points", "Veto", "Score or rating"):
            case "Threshold":
                controls.threshold_controls(draft, trial)
            case "Veto":
                controls.threshold_controls(draft, trial, veto=True)
            case "Coalition":
                controls.coalition_controls(draft, trial, category)
            case "Points":
                controls.points_controls(draft, trial)
            case _:
                controls.project_controls(draft, trial)
        show_changes(trial)
        show_differences(change)
        with st.container(key="rule"):
            show_rule(trial.model)


def _show_picture(draft: Draft, trial: Trial) -> str | None:
    """Returns the category that a change of coalition applies to, or None for all."""
    model, table = trial.model, trial.table
    broken = Result.of(model, table).overruled
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = views("what-if-picture", "Hasse diagram", "Profiles")
        shown = pick_boundary(model)
        hint = "Whether a change of coalition applies to every category, or to this one."
        shared = draft.study.trial.model.family.shares_upset
        together = len(model.boundaries) == 1 or st.checkbox("All categories", shared, help=hint)
    category = None if together else model.categories[shown + 1]

    def flip(mask: str) -> None:
        criteria = tuple(model.criteria[i].name for i in members(int(mask)))
        draft.add(SetCoalition(criteria, category, int(mask) not in model.upsets[shown]))

    if view == "Profiles":
        chart(profiles_figure(model, table, overruled=broken, dark=is_dark()), key="profiles")
    else:
        diagram = hasse(model, table, shown, overruled=broken, dark=is_dark())
        chart(diagram.figure, key="what-if-hasse", on_click=flip)
        st.caption(escape_markdown(f"Click a coalition to make it enough, or not. {diagram.note}"))
    return category


def _show_buttons(draft: Draft, change: analysis.Comparison) -> None:
    """They stay enabled and in place, since the click that leaves a typed box comes before the page shows its value."""
    act = session.actor()

    def adopt(nearest: bool) -> None:
        act(actions.adopt, draft.changes, nearest)

    st.space("stretch")
    with st.container(width="content"):
        if change.broken:
            hint = "Adopt the changes, then let the rule move as few projects as it takes to fit the ratings."
            bound.button("Adopt the nearest fit", adopt, True, then=draft.reset, help=hint)
    bound.button("Reset", draft.reset)
    with st.popover("Keep as a scenario"), st.form("scenario", border=False):
        # A form that clears itself would send a blank name with a second click, in place of the first's.
        name = st.text_input("Name", max_chars=60, placeholder="Optional", key=f"name-{len(draft.study.scenarios)}")
        bound.submit("Keep", lambda: act(actions.keep_scenario, name, draft.changes))
    hint = "Make these changes to the study. A changed rule is then fixed."
    bound.button("Adopt", adopt, False, then=draft.reset, type="primary", help=hint)
