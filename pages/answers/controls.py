"""The controls that change a draft."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ncs_core.model import Model
from ncs_core.model.edits import blank_model, with_coalition, with_threshold, with_veto, with_votes
from ncs_core.model.words import effective_upset
from ncs_core.problem import ALWAYS, Direction
from ncs_core.tables.typed_input import parse_score, parse_span, score_text, span_text
from ncs_core.upsets import Votes, coalition, members
from pages.answers.draft import Draft
from pages.common.widgets import escape_markdown, pick_projects_from

_NOT_RATED = "not rated"


def threshold_controls(draft: Draft, *, veto: bool = False) -> None:
    model, names = draft.model, [each.name for each in draft.model.criteria]
    if st.session_state.get("criterion") not in names:
        # Start on a criterion that matters, so that the first change moves something.
        roots = effective_upset(model, model.boundaries[-1]).minimal() or (0,)
        st.session_state["criterion"] = names[next(iter(members(roots[0])), 0)]
    with st.container(horizontal=True):
        width: Any = "stretch" if len(model.boundaries) <= 2 else 600
        i = names.index(st.selectbox("Criterion", names, key="criterion", persist_state="session", width=width))
        criterion = model.criteria[i]
        bound = {Direction.MAX: "at least", Direction.MIN: "at most", Direction.PEAK: "within"}[criterion.direction]

        def moved(boundary: int, text: str) -> Model:
            if veto:
                return with_veto(model, boundary, i, parse_span(criterion, text) if text.strip() else ALWAYS)
            return with_threshold(model, boundary, i, parse_span(criterion, text))

        for boundary, label in enumerate(model.categories[1:]):
            span = (
                (model.tolerated[boundary][i] if model.tolerated else ALWAYS) if veto else model.profiles[boundary][i]
            )
            text = "" if veto and span == ALWAYS else span_text(criterion, span)
            title = f"No {escape_markdown(label)} unless {bound}" if veto else f"For {escape_markdown(label)}, {bound}"
            draft.text_input(title, text, f"span-{veto}-{i}-{boundary}", partial(moved, boundary))
    example = " < ".join(criterion.levels) or ("2 to 5" if criterion.direction is Direction.PEAK else "a number")
    hint = (
        "Leave it blank for no veto. A score that reaches the threshold is never vetoed."
        if veto
        else "Or click a coalition in the diagram."
    )
    st.caption(escape_markdown(f"Type {example}{'' if veto else ', always or never'}, and press Enter. {hint}"))


def coalition_controls(draft: Draft, boundary: int | None) -> None:
    names = [each.name for each in draft.model.criteria]
    mask = coalition(map(names.index, st.multiselect("These criteria together", names, select_all=False)))
    with st.container(horizontal=True):
        for label, sufficient in (("are enough", True), ("are not enough", False)):
            edit = partial(with_coalition, draft.model, boundary, mask, sufficient)
            st.button(label, on_click=draft.change, args=(edit,), disabled=not mask)
        hint = "Clear every threshold and coalition, to enter a whole rule by hand."
        st.button(
            "Start from a blank rule", help=hint, on_click=draft.change, args=(partial(blank_model, draft.table),)
        )


def votes_controls(draft: Draft) -> None:
    model = draft.model
    votes = [each for each in model.upsets if isinstance(each, Votes)]
    with st.form(f"votes-{draft.version}", border=False):
        current = {"Criterion": [each.name for each in model.criteria], "Votes": votes[0].weights if votes else 1}
        typed = st.data_editor(
            pd.DataFrame(current),
            key=f"weights-{draft.version}",
            hide_index=True,
            disabled=["Criterion"],
            row_height=27,
            height=38 + 27 * min(6, len(model.criteria)),
            column_config={"Votes": st.column_config.NumberColumn(min_value=0, max_value=10**9, step=1, required=True)},
        )
        weights = typed["Votes"].fillna(0).astype(int).tolist()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            majority = len(weights) // 2 + 1
            needed = [
                st.number_input(
                    escape_markdown(f"Needed for {label}"),
                    0,
                    10**11,
                    max(0, votes[h].needed) if votes else majority,
                    width=130,
                )
                for h, label in enumerate(model.categories[1:])
            ]
            if st.form_submit_button("Use these votes"):
                draft.change(partial(with_votes, model, weights, needed))
                st.rerun()


def project_controls(draft: Draft) -> None:
    table, names = draft.table, [each.name for each in draft.table.criteria]
    if not len(table):
        st.caption("Add a project on the Workbench first.")
        return
    with st.container(horizontal=True):
        project = st.selectbox("Project", pick_projects_from(table), key="tried-project")
        i, row = (
            names.index(st.selectbox("Criterion", names, key="criterion", persist_state="session")),
            table.row(project),
        )
        criterion = table.criteria[i]
        draft.text_input(
            "Score",
            score_text(criterion, table.scores[row, i]),
            f"score-{row}-{i}",
            lambda text: table.with_score(project, criterion.name, parse_score(criterion, text)),
        )
        rating, key = table.rating_label(row) or _NOT_RATED, f"rating-{row}-{draft.version}"
        labels = list(dict.fromkeys([*table.categories, _NOT_RATED, rating]))

        def rate() -> None:
            label = st.session_state[key]
            draft.change(lambda: table.with_ratings({project: label if label in table.categories else None}))

        st.selectbox("Rating", labels, labels.index(rating), key=key, on_change=rate)
