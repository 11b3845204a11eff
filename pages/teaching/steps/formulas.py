"""Step 5: the two formulas of the example, and the lazy loop."""

import pandas as pd
import streamlit as st

from ncs_core.figures import profiles_figure
from ncs_core.lesson import worked
from ncs_core.lesson.clauses import lazy_rounds, pair_count, written_out
from ncs_core.problem import Table
from ncs_core.text import counted
from pages.common.charts import chart
from pages.common.widgets import is_dark

_IDEAS = {
    "coalitions": (
        "**x(a,★★,5)** says that 5 on a reaches ★★, and **y{a, d}** that this coalition is sufficient. Each rating is "
        "checked against every coalition, so the formula **doubles with each criterion**."
    ),
    "separation": (
        "An upset exists unless a passing project's coalition lies inside a failing one's. So drop the y: "
        "**z(a,p1,p2)** says that on a, p1 reaches the level that it must get, and p2 misses the level that it must "
        "miss. Every such pair needs a true z, so the formula grows with **the square of the ratings**."
    ),
}
_ASIDES = {
    "coalitions": "A ★★ project passes one boundary and fails the next, so it is in the last two families.",
    "separation": "A ★★ project must get ★★ and miss ★★★ under the same upset, so it is also paired with itself.",
}


def formulas() -> None:
    names = worked.rated().names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(
            "A SAT solver sets true-or-false variables so that every **clause** holds. A clause lists alternatives: "
            "∨ is “or” and ¬ is “not”. **Take ratings out**, and watch the counts.",
            width="stretch",
        )
        table = worked.keeping(st.pills("Ratings in the formula", names, selection_mode="multi", default=names))
    coalitions, separation, lazy = st.tabs(["Coalitions (SAT-C)", "Pairwise separation (SAT-P)", "The lazy loop"])
    with coalitions:
        _formula(table, "coalitions")
    with separation:
        _formula(table, "separation")
    with lazy:
        _lazy_loop(table)


def _formula(table: Table, method: str) -> None:
    formula = written_out(table, method)
    st.markdown(_IDEAS[method])
    left, right = st.columns([1, 3])
    family = left.radio(
        f"**{formula.variables} variables, {formula.clauses} clauses**",
        list(formula.families),
        index=min(2, len(formula.families) - 1),
        format_func=str.capitalize,
        captions=[counted(len(clauses), "clause") for clauses in formula.families.values()],
        key=f"family-{method}",
    )
    clauses = pd.DataFrame(formula.families[family], columns=["In symbols", "In words"])
    with right.container(height=310, border=False):
        st.table(clauses, border="horizontal", hide_index=True)
    st.caption(f"{_ASIDES[method]} Scroll for the rest. Left out: the switch that lets each rating be overruled.")


def _lazy_loop(table: Table) -> None:
    rounds = lazy_rounds(table)
    left, right = st.columns(2, gap="large")
    with right:
        st.markdown(
            "Profiles that separate a few hard pairs tend to separate the rest. So start with no pair, "
            "let the solver propose profiles, add a few of "
            "the pairs that they fail to separate, and ask again."
        )
        number = st.radio(
            "Round",
            range(len(rounds)),
            format_func=lambda each: f"Round {each + 1}",
            horizontal=True,
            label_visibility="collapsed",
        )
        shown = rounds[number]
        held = f"Given {shown.pairs_before} of the {pair_count(table)} pairs, the solver proposes these profiles."
        if shown.clashes:
            st.markdown(
                "\n".join(
                    [f"{held} These pairs clash, so the loop adds them:", *(f"- {clash}" for clash in shown.clashes)]
                )
            )
        else:
            st.success(f"{held} They separate every pair, so an upset exists and the loop ends.")
    with left:
        chart(profiles_figure(shown.model, table, as_stars=True, dark=is_dark(), width=560), key="lazy-profiles")
