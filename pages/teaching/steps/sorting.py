"""Steps 1 to 3: how a model sorts."""

import pandas as pd
import streamlit as st

from ncs_core.examples import intro_model
from ncs_core.figures import hasse, profiles_figure
from ncs_core.lesson import worked
from pages.common.charts import chart, clickable_hasse
from pages.common.widgets import is_dark
from pages.teaching.steps.parts import boundary_choice, criterion_sliders, scored_stars, show_table, threshold_sliders


def projects() -> None:
    table = worked.keeping([])
    st.markdown(
        "A committee must give each project ★, ★★ or ★★★. It has scored them on four criteria, and more is better. "
        "No project is best everywhere, so it needs a rule. The usual one is a weighted mean: **move the weights**."
    )
    means = worked.ranking(table, criterion_sliders("weights", "Weight of **{}**", [1] * 4, 5.0, 1.0))
    left, right = st.columns(2, gap="large")
    with left:
        show_table(table.to_frame().drop(columns=table.rating_header).assign(Rating="?"))
    with right:
        bar = st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=worked.HIGHEST, width="large")
        ranked = pd.DataFrame({"Project": means.index, "Weighted mean": means.to_numpy()})
        st.dataframe(ranked, hide_index=True, column_config={"Weighted mean": bar})
    st.markdown(
        "A mean **compensates**: enough points on one criterion pay for any weakness on another, and that needs an "
        "exchange rate between euros, jobs and opinions. **Noncompensatory sorting (NCS)** does without one. "
        "It only asks whether a score is good enough, and on which criteria."
    )


def stars() -> None:
    table = worked.keeping([])
    st.markdown(
        "Each criterion awards stars on its own, by two thresholds. The four thresholds of one level are its "
        "**profile**. **Move a threshold**: nothing happens until it passes a score."
    )
    model = worked.built(threshold_sliders("stars", worked.thresholds_of(intro_model())))
    left, right = st.columns(2, gap="large")
    with right:
        show_table(scored_stars(model, table).iloc[:, : len(table.criteria)])
        chosen = st.pills("Draw across the profiles", table.names, selection_mode="multi", default=["p1"])
    with left:
        chart(
            profiles_figure(model, table, chosen=chosen, as_stars=True, dark=is_dark(), width=560), key="stars-profiles"
        )


def coalitions() -> None:
    model = st.session_state.setdefault("coalitions-model", intro_model())

    def click(mask: int) -> None:
        st.session_state["coalitions-model"] = worked.toggled(st.session_state["coalitions-model"], mask)

    st.markdown(
        "A project gets ★★ when the criteria on which it reaches ★★ form a **sufficient coalition**, and ★★★ likewise. "
        "More support never hurts, so all that lies above a sufficient coalition is sufficient: they form an "
        "**upset**. **Click a coalition** to change its side."
    )
    left, right = st.columns(2, gap="large")
    with right:
        above = st.container()
        boost = st.select_slider(
            "Can a huge score make up for the rest? Raise p6 on **a**",
            [8, 10, 100, 1000, 10**6],
            format_func="{:,}".format,
        )
        table = worked.keeping([]).with_score("p6", "a", boost)
        mean, rating = worked.ranking(table, [1] * 4)["p6"], model.assign(table)["p6"]
        st.markdown(f"The mean of p6 is {mean:,.2f}, and its rating {rating}. Past a threshold, more is worth nothing.")
    with above:
        show_table(scored_stars(model, table).drop(columns=["Committee", "Verdict"]))
    with left:
        diagram = hasse(model, table, boundary_choice("coalitions"), whole=True, dark=is_dark(), width=560)
        clickable_hasse(diagram, click, key="coalitions-diagram")
        st.caption(diagram.note)
