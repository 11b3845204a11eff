"""Controls and tables that several steps share."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from ncs_core.colors import ON_LEVEL, level_color
from ncs_core.figures import criterion_stars
from ncs_core.lesson import worked
from ncs_core.model import Model
from ncs_core.problem import Table


def scored_stars(model: Model, table: Table) -> pd.DataFrame:
    """The stars per criterion, each before the score that earns it."""
    frame = criterion_stars(model, table)
    for criterion, scores in zip(table.criteria, table.scores.T, strict=True):
        frame[criterion.name] += [f" {criterion.show(score)}" for score in scores]
    return frame


def show_table(frame: pd.DataFrame) -> None:
    """A small table in which every rating has its level's colour."""
    levels = worked.rated().categories
    fills = {
        label: f"background-color: {level_color(i, len(levels))}; color: {ON_LEVEL}" for i, label in enumerate(levels)
    }
    st.table(
        frame.style.map(lambda cell: fills.get(str(cell).partition(" ")[0], "")).format(precision=1),
        border="horizontal",
    )


def threshold_sliders(step: str, start: worked.Thresholds) -> list[tuple[float, float]]:
    """A slider a criterion. Its two handles cannot cross, just as profiles cannot."""
    criteria, scale = worked.rated().criteria, (worked.LOWEST, worked.HIGHEST)
    return [
        column.slider(
            f"**{each.name}**: ★★ and ★★★ from",
            *scale,
            pair,
            worked.GRID,
            "%g",
            key=f"{step}-{each.name}",
            persist_state="session",
        )
        for each, pair, column in zip(criteria, start, st.columns(len(criteria), gap="medium"), strict=True)
    ]


def criterion_sliders(step: str, label: str, start: Sequence[float], most: float, grid: float) -> list[float]:
    """`label` has a place for the criterion's name."""
    criteria = worked.rated().criteria
    return [
        column.slider(
            label.format(criterion.name),
            0.0,
            most,
            float(value),
            grid,
            "%g",
            key=f"{step}-{criterion.name}",
            persist_state="session",
        )
        for criterion, value, column in zip(criteria, start, st.columns(len(criteria), gap="medium"), strict=True)
    ]


def boundary_choice(step: str) -> int:
    levels = worked.rated().categories
    return st.radio(
        "Boundary",
        range(len(levels) - 1),
        format_func=lambda boundary: f"Where projects reach {levels[boundary + 1]}",
        key=f"{step}-boundary",
        horizontal=True,
        label_visibility="collapsed",
    )
