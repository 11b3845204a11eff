"""The plots and tables of a frame of runs."""

import pandas as pd
import streamlit as st

from ncs_core.experiments import method_label, summarise
from ncs_core.experiments.design import FACTORS
from ncs_core.experiments.summary import Sweep, overview
from ncs_core.experiments.trial import FRESH_PROJECTS
from ncs_core.figures import sweep_figure
from pages.common.charts import chart
from pages.common.downloads import download
from pages.common.widgets import escape_markdown, is_dark

_DRAWING = f"""
Each iteration draws a hidden Uc-NCS model, and every method learns from the same table rated by it. The
**restoration rate** is the share of {FRESH_PROJECTS:,} fresh projects that the learned model rates as the
hidden one does.

Scores and thresholds are uniform from 0 to 1. Hidden weights are uniform on the simplex, with a majority level from
0.5 to 0.8; hidden rules are four coalitions of two to four criteria. A model is drawn again until each category takes
a third of an even share of the projects. The talk does not say how it drew its own.

A band holds the middle half of the runs. An unfinished run counts as slower than every finished one, so a median that
falls on such runs is not drawn. Restoration is averaged over the runs that returned a model. Growth is a least-squares
fit to the logarithm of three medians or more; fixed costs flatten it on small tables.

**Automatic** is the default learner: its time includes the search for a central model. **Lazy, Tmin** is the lazy
schedule alone.
"""


def show(runs: pd.DataFrame, origin: str) -> None:
    if runs.empty:
        st.info("There are no runs in this file yet.")
        return
    st.markdown(f"**{origin}.** {overview(runs)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        factor = st.radio(
            "Against", FACTORS, format_func="Against {}".format, horizontal=True, label_visibility="collapsed"
        )
        sweeps = {sweep.title: sweep for sweep in summarise(runs).sweeps(factor)}
        sweep = sweeps[st.selectbox("With", list(sweeps), label_visibility="collapsed", width=340)]
        cost = "clauses" if st.toggle("Clauses in place of time") else "seconds"
    for measure, column in zip((cost, "restoration"), st.columns(2, gap="medium"), strict=True):
        with column:
            chart(sweep_figure(sweep, measure, dark=is_dark(), width=600), key=f"runs-{measure}")
    st.table(_growth(sweep), border="horizontal", hide_index=True)
    with st.expander("How this is measured"):
        st.markdown(_DRAWING)
    with st.expander("The numbers behind the plots"):
        st.dataframe(sweep.cells, hide_index=True)
    download("All runs (CSV)", "runs", ".csv", lambda: runs.to_csv(index=False))


def _growth(sweep: Sweep) -> pd.DataFrame:
    def fitted(method: str, measure: str) -> str:
        fits = [f"{growth.words(sweep.factor)} (R² {growth.fit:.2f})" for growth in sweep.growths(method, measure)]
        return "  \nor ".join(fits) or "needs three sizes"

    rows = [
        (
            escape_markdown(method_label(method)),
            fitted(method, "seconds"),
            fitted(method, "clauses"),
            sweep.unfinished(method),
        )
        for method in sweep.methods
    ]
    return pd.DataFrame(rows, columns=["Method", "Time grows", "Clauses grow", "Unfinished runs"])
