"""Step 7: the kinds of model, and an upset without weights."""

import pandas as pd
import streamlit as st

from ncs_core.figures import hasse
from ncs_core.learning.result import Result, Status
from ncs_core.lesson import worked
from ncs_core.lesson.variants import KINDS, fits_of, misjudged, trade
from ncs_core.text import listed
from pages.common.charts import chart
from pages.common.widgets import is_dark, show_sentences
from pages.teaching.steps.parts import criterion_sliders


def variants() -> None:
    tables, weights = st.tabs(["A table that needs each variant", "Why Tmax has no weights"])
    with weights:
        _no_weights()
    with tables:
        _tiny_tables()


def _verdict(result: Result) -> str:
    if result.status is Status.IMPOSSIBLE:
        return f"✗ No: {listed(result.conflict)} conflict"
    return "✓ Yes" if result.model else "Undecided"


def _tiny_tables() -> None:
    name = st.radio("Variant", list(KINDS), horizontal=True, label_visibility="collapsed")
    kind, table = KINDS[name], KINDS[name].table
    st.markdown(f"**{name}.** {kind.idea} **Change a rating** to see which variants still fit.")
    left, middle, right = st.columns([4, 4, 4], gap="medium")
    with left:
        rating = st.column_config.SelectboxColumn(options=table.categories, required=True)
        fixed = [table.name_header, *(criterion.name for criterion in table.criteria)]
        edited = st.data_editor(table.to_frame(), column_config={"Rating": rating}, disabled=fixed, key=f"tiny-{name}")
    current = table.with_ratings(dict(zip(table.names, edited["Rating"], strict=True)))
    results = fits_of(current)
    verdicts = pd.DataFrame({"Variant": list(results), "Does a rule fit?": list(map(_verdict, results.values()))})
    middle.table(verdicts, border="horizontal", hide_index=True)
    with right:
        if current == table:
            st.info(kind.why)
        if model := results[name].model:
            with st.container(key="sentences"):
                show_sentences(model)


def _no_weights() -> None:
    model = worked.completions(0)["Tmax"]
    upset = model.upsets[0]
    left, right = st.columns(2, gap="large")
    with left:
        chart(hasse(model, worked.rated().take([]), 0, whole=True, dark=is_dark(), width=560).figure, key="no-weights")
    with right:
        st.markdown("This is Tmax from step 6. **Try to find points** that make exactly these coalitions sufficient.")
        weights = criterion_sliders("votes", "Points of **{}**", [1] * 4, 5.0, 1.0)
        needed = st.slider("Points needed", 0, 20, 2)
        wrong = misjudged(upset, list(map(int, weights)), needed)
        st.warning(f"These points misjudge {listed(map(worked.braces, wrong))}.")
        if proof := trade(upset):
            passing, failing = (listed(map(worked.braces, pair)) for pair in proof)
            st.markdown(
                f"No points can work. {passing} are sufficient, so together they hold at least twice the points "
                f"needed. {failing} are insufficient, so together they hold less. But both pairs are made of the "
                "same criteria. Tmax is an NCS rule that is not MR-Sort."
            )
