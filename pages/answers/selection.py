"""The best selection, why a project is not in it, and what another budget would buy."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.figures import budget_figure
from ncs_core.model import Model
from ncs_core.study import Study
from ncs_core.tables import column_cells, column_numbers
from ncs_core.words.answers import portfolio_headline
from pages.common import work
from pages.common.charts import chart
from pages.common.widgets import escape_markdown, is_dark, name_width, pick_projects_from


def show_selection(study: Study, model: Model, top: DeltaGenerator) -> None:
    table, limits = study.table, study.limits
    if not limits:
        top.header("Which projects should be funded?", anchor=False)
        st.info(
            "Set a budget or a limit. The selection takes the most top-rated projects, then the most of the next level."
        )
        return
    inputs = (model, table, limits)
    best = work.answer(analysis.select_portfolio, *inputs, study.lowest_funded, keyword="time_limit")
    if best is None:
        return
    top.header(escape_markdown(portfolio_headline(best, table.categories)), anchor=False)
    cap, levels = analysis.spending_limit(limits), analysis.standing(model, table)
    rows = sorted(map(table.row, best.selected), key=lambda row: -levels[row])
    frame = pd.DataFrame({"Selected": table.names_of(rows), "Rating": [table.categories[levels[row]] for row in rows]})
    spent = ""
    if cap and cap.weight:
        frame[f"{cap.weight} "] = column_cells(table.take(rows), cap.weight)
        spent = f"It spends {np.nansum(column_numbers(table, cap.weight)[rows]):,.14g} of {cap.at_most:,.14g}. "
    top.caption(
        f"{spent}Proven optimal. Rated projects count with the committee's rating, the others with this rule's."
    )
    left, right = st.columns([6, 7])
    narrow = {"Selected": st.column_config.Column(width=name_width(best.selected))}
    left.dataframe(frame, hide_index=True, row_height=30, height=min(500, 38 + 30 * len(frame)), column_config=narrow)
    with right:
        taken = set(best.selected)
        out = sorted(
            (name for name in pick_projects_from(table) if name not in taken), key=lambda n: -levels[table.row(n)]
        )
        if out:
            project = st.selectbox("Why is a project left out?", out)
            why = work.answer(analysis.why_left_out, *inputs, project, study.lowest_funded, keyword="time_limit")
            st.markdown(escape_markdown(why or ""))
        if cap and cap.weight:
            curve = work.answer(analysis.budget_curve, *inputs, study.lowest_funded, keyword="time_limit")
            if curve:
                figure = budget_figure(curve, table.categories, budget=cap.at_most, title=cap.weight, dark=is_dark())
                st.markdown("What would another budget buy?")
                chart(figure, key="curve")
