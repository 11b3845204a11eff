"""The Hasse diagram, whose coalitions can be clicked."""

from typing import Any

import streamlit as st

from ncs_core.budget import Budget
from ncs_core.figures import hasse
from ncs_core.figures.lattice import OPENS_WHOLE, Lattice
from ncs_core.learning import as_votes
from ncs_core.model import Model
from ncs_core.study.changes import SetCoalition
from ncs_core.upsets import everyone, members
from pages.common import work
from pages.common.charts import clickable_hasse
from pages.common.draft import Draft
from pages.common.widgets import escape_markdown, pick_boundary
from pages.workbench.marked import marked_projects, show_reasons


def show_diagram(draft: Draft) -> None:
    study, trial = draft.study, draft.trial
    model, start = trial.model, study.trial.model
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        boundary = pick_boundary(model)
        # A criterion stays in the diagram while the draft lasts, even if a click leaves it no part.
        also = start.playing[boundary] | model.differing(start) if start.in_play else everyone(len(model.criteria))
        opening, fullest = (Lattice.of(model, boundary, whole=each, also=also).size for each in (False, True))
        whole = min(opening, OPENS_WHOLE) < fullest and st.toggle("Whole lattice", key="whole", persist_state="session")
        shared = len(model.boundaries) == 1 or st.checkbox("Same for every category", start.family.shares_upset)
    place = st.container(gap=None)
    marks = marked_projects(trial)
    show_reasons(trial, marks["chosen"])
    forced = study.forced(model) if study.model and not draft.changes else None
    diagram = hasse(model, trial.table, boundary, forced=forced, whole=whole, also=also, **marks)
    category = None if shared else model.categories[boundary + 1]

    def flip(mask: int) -> list[Any]:
        names = [model.criteria[i].name for i in members(mask)]
        return [names, category, mask not in diagram.lattice.upset]

    def clicked(sent: list[Any]) -> None:
        draft.add(SetCoalition(tuple(sent[0]), sent[1], sent[2], as_met=True))

    with place:
        clickable_hasse(diagram, clicked, key="hasse", value=flip)
        st.caption(escape_markdown(f"{diagram.note} Click a box to try it the other way."))
    if model.size and model.family.additivity != 1:
        _show_weights(model)


def _show_weights(model: Model) -> None:
    match work.answer(_weighed, model, label="Looking for points", wait=0.2):
        case (None,):
            st.caption("No points can give exactly this rule.")
        case (Model(),):
            st.caption("Points can express this rule: press **Use points instead**, under the card.")


def _weighed(model: Model, *, budget: Budget) -> tuple[Model | None]:
    """In a tuple, so that "no weights" differs from "no answer yet"."""
    return (as_votes(model, time_limit=budget),)
