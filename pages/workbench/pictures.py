"""The model as profiles and as a Hasse diagram. Only the open tab is drawn."""

from typing import Any

import numpy as np
import streamlit as st

from ncs_core.analysis import Outlook
from ncs_core.budget import Budget
from ncs_core.figures import criterion_stars, hasse, profiles_figure, projects_on
from ncs_core.learning import as_votes
from ncs_core.model import Model
from ncs_core.study import Study
from ncs_core.text import some_of
from ncs_core.words.rule import coalition_name
from pages.common import work
from pages.common.charts import chart
from pages.common.widgets import (
    escape_markdown,
    is_dark,
    name_width,
    pick_boundary,
    pick_projects_from,
    show_rule,
    views,
)

_MOST_CHOSEN = 8
_STAR_ROWS = 1000
_STAR_COLUMNS = 4


def show_pictures(study: Study, model: Model, outlook: Outlook | None) -> None:
    table, overruled = study.table, study.result.overruled if study.result else []
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = views("picture", "Profiles", "Hasse diagram")
        boundary = pick_boundary(model) if view == "Hasse diagram" else None
        chosen = _chosen_projects(study)
    if boundary is not None:
        _show_hasse(study, model, boundary, chosen, overruled)
        return
    marks: dict[str, Any] = {"chosen": chosen, "overruled": overruled, "dark": is_dark()}
    chart(
        profiles_figure(model, table, ranges=outlook.ranges if outlook else None, plausible=True, **marks),
        key="profiles",
    )
    st.markdown("**Stars per criterion**", help="The category that each score would earn on its criterion alone.")
    first = dict.fromkeys([*chosen, *overruled[:_STAR_ROWS], *table.names[:_STAR_ROWS]])
    rows = sorted(map(table.row, first)) if len(table) > _STAR_ROWS else np.arange(len(table))
    stars = criterion_stars(model, table.take(rows))
    if (count := len(model.criteria)) > _STAR_COLUMNS:
        stars = stars[[*stars.columns[count:], *stars.columns[:count]]]  # the verdict stays in view
    names = st.column_config.Column(width=name_width(stars.index))
    st.dataframe(stars, row_height=27, column_config={"_index": names})
    if len(rows) < len(table):
        st.caption(f"{len(rows):,} of {len(table):,} projects: the first, the chosen and the first overruled ones.")


def _chosen_projects(study: Study) -> list[str]:
    chosen = st.session_state.get("chosen", [])
    if (kept := [name for name in chosen if name in study.table]) != chosen:
        st.session_state["chosen"] = kept
    return st.multiselect(
        "Projects to draw",
        pick_projects_from(study.table, kept),
        key="chosen",
        max_selections=_MOST_CHOSEN,
        placeholder="Projects to draw",
        label_visibility="collapsed",
        select_all=False,
        persist_state="session",
    )


def _show_hasse(study: Study, model: Model, boundary: int, chosen: list[str], overruled: list[str]) -> None:
    table = study.table
    forced = study.forced(model)
    diagram = hasse(model, table, boundary, forced=forced, chosen=chosen, overruled=overruled, dark=is_dark())
    # A mask means something only under the criteria that it was clicked under.
    chart(diagram.figure, key="hasse", on_click=lambda mask: st.session_state.update(clicked=(model.criteria, mask)))
    criteria, mask = st.session_state.get("clicked", (None, ""))
    with st.container(key="coalition"):
        if criteria == model.criteria:
            names = some_of(projects_on(model, table, boundary, int(mask)), 20) or "no project"
            st.info(
                escape_markdown(
                    f"Reaching the threshold on exactly {coalition_name(model.criteria, int(mask))}: {names}."
                )
            )
        st.caption(escape_markdown(f"{diagram.note} Click a coalition to list its projects."))
    _show_weights(model)


def _show_weights(model: Model) -> None:
    if model.family.additivity == 1:
        st.caption("Weights can express this rule: each criterion has points.")
        return
    match work.answer(_weighed, model, label="Looking for weights", wait=0.2):
        case (None,):
            st.markdown("**No weights can express these sufficient coalitions.**")
        case (Model() as weighted,):
            with st.expander("Weights can express this rule"):
                show_rule(weighted)


def _weighed(model: Model, *, budget: Budget) -> tuple[Model | None]:
    """In a tuple, so that "no weights" differs from "no answer yet"."""
    return (as_votes(model, time_limit=budget),)
