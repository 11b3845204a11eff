"""The changes to a draft that are typed or picked, and all that the draft would do."""

from functools import partial
from typing import Any

import streamlit as st

from ncs_core.analysis import Comparison
from ncs_core.model.edits import blank_model
from ncs_core.problem import ALWAYS, Direction
from ncs_core.study.changes import SetCoalition, SetRating, SetRule, SetScore, SetThreshold, Trial
from ncs_core.tables.typed_input import score_text, span_text
from ncs_core.upsets import members
from pages.common import bound
from pages.common.differences import show_changes, show_differences
from pages.common.draft import Draft
from pages.common.widgets import escape_markdown, pick_projects_from, views

_NOT_RATED = "not rated"


def show_what_if(draft: Draft, change: Comparison | None) -> None:
    start, trial = draft.study.trial, draft.trial
    match views("what-if", "Score or rating", "Threshold", "Veto", "Coalition"):
        case "Threshold":
            _threshold(draft, trial)
        case "Veto":
            _threshold(draft, trial, veto=True)
        case "Coalition":
            _coalition(draft, trial)
        case _:
            _project(draft, trial)
    if change:
        show_changes(trial, start.model)
        show_differences(change)


def _threshold(draft: Draft, trial: Trial, *, veto: bool = False) -> None:
    model = trial.model
    with st.container(horizontal=True):
        i = _pick_criterion(trial, "stretch" if len(model.boundaries) <= 2 else 600)
        criterion = model.criteria[i]
        side = {Direction.MAX: "at least", Direction.MIN: "at most", Direction.PEAK: "within"}[criterion.direction]

        def move(label: str, text: str) -> None:
            draft.add(SetThreshold(criterion.name, label, text.strip() or ("always" if veto else ""), veto))

        for boundary, label in enumerate(model.categories[1:]):
            spans = model.tolerated if veto else model.profiles
            span = spans[boundary][i] if spans else ALWAYS
            text = "" if veto and span == ALWAYS else span_text(criterion, span)
            title = f"No {escape_markdown(label)} unless {side}" if veto else f"For {escape_markdown(label)}, {side}"
            st.text_input(title, text, key=bound.value((veto, criterion.name, label), text, partial(move, label)))
    example = " < ".join(criterion.levels) or ("2 to 5" if criterion.direction is Direction.PEAK else "a number")
    if veto:
        hint = ", and press Enter. Leave it blank for no veto. A score that reaches the threshold is never vetoed."
    else:
        hint = ", always or never, and press Enter."
    st.caption(escape_markdown(f"Type {example}{hint}"))


def _coalition(draft: Draft, trial: Trial) -> None:
    names = [each.name for each in trial.model.criteria]
    chosen = st.multiselect("These criteria together", names, select_all=False)
    category = st.selectbox("For", trial.model.categories[1:], index=None, placeholder="Every category")
    criteria = tuple(name for name in names if name in chosen)
    with st.container(horizontal=True):
        for label, sufficient in (("are enough", True), ("are not enough", False)):
            change = SetCoalition(criteria, category, sufficient)
            bound.submit(label, partial(draft.add, change), form=False, disabled=not criteria)
        hint = "Clear every threshold and coalition, to enter a whole rule by hand."
        bound.button("Start from a blank rule", draft.add, SetRule(blank_model(trial.table)), help=hint)


def _project(draft: Draft, trial: Trial) -> None:
    table = trial.table
    if not len(table):
        st.caption("Add a project to the table first.")
        return
    with st.container(horizontal=True):
        project = st.selectbox("Project", pick_projects_from(table), key="tried-project")
        i, row = _pick_criterion(trial, "stretch"), table.row(project)
        name, text = table.criteria[i].name, score_text(table.criteria[i], table.scores[row, i])
        key = bound.value(
            ("score", project, name), text, lambda x: draft.add(SetScore(project, name, x.strip() or "?"))
        )
        st.text_input("Score", text, key=key)
        rating = table.rating_label(row) or _NOT_RATED
        labels = list(dict.fromkeys([*table.categories, _NOT_RATED, rating]))

        def rate(label: str) -> None:
            draft.add(SetRating(project, (label, label) if label in table.categories else None))

        st.selectbox("Rating", labels, labels.index(rating), key=bound.value((project, *labels), rating, rate))


def _pick_criterion(trial: Trial, width: Any) -> int:
    model, names = trial.model, [each.name for each in trial.model.criteria]
    if st.session_state.get("criterion") not in names:
        # Start on a criterion that matters, so that the first change moves something.
        roots = model.effective_upset(model.boundaries[-1]).minimal() or (0,)
        st.session_state["criterion"] = names[next(iter(members(roots[0])), 0)]
    return names.index(st.selectbox("Criterion", names, key="criterion", persist_state="session", width=width))
