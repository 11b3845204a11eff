"""Which kind of rule do these ratings need?"""

import streamlit as st

from ncs_core import analysis
from ncs_core.figures import confusion_figure
from ncs_core.learning import Status
from pages.answers.ways_out import adopt_family
from pages.common import session, work
from pages.common.widgets import chart, is_dark, show_rule

_WIDTHS = [5.6, 2.6, 1.6, 2.4, 2]

study = session.current_study()
table, constraints = study.table, study.constraints
st.header("Which kind of rule do these ratings need?", anchor=False)
if table.rated.sum() < 2:
    st.info("Rate at least two projects on the Workbench first.")
    st.stop()
fits = work.answer(
    ("families", table, constraints),
    lambda budget: analysis.compare_families(table, constraints=constraints, time_limit=budget),
    label="Comparing",
    seconds=2 * study.settings.time_limit,
    wait=0.1,
)
if not fits:
    if fits is not None:
        st.info("No kind of rule was found that keeps the locked ratings and constraints. See the Conflicts page.")
    st.stop()

left, right = st.columns([3, 2], gap="large")
with left, st.container(gap="xxsmall"):
    titles = ("Kind of rule, simplest first", "Ratings overruled", "Lines", "Right on unseen", "")
    for column, title in zip(st.columns(_WIDTHS, vertical_alignment="bottom"), titles, strict=True):
        column.markdown(f"**{title}**" if title else "")
    for fit in fits:
        name, changed, size, accuracy, action = st.columns(_WIDTHS, vertical_alignment="center")
        name.markdown(fit.settings.family, help=fit.settings.about)
        changed.markdown(f"{len(fit.result.overruled):,}{' at most' * (fit.result.status is Status.BEST_FOUND)}")
        size.markdown(str(fit.size))
        accuracy.markdown(f"{fit.accuracy:.0%}")
        in_use = fit.settings.family == study.settings.family and not study.given
        label, key = "In use" if in_use else "Adopt", f"adopt-{fit.settings.family}"
        action.button(
            label, key=key, disabled=in_use, on_click=adopt_family, args=(study, fit.settings), width="stretch"
        )
left.caption(
    "“Right on unseen” hides a fifth of the ratings at a time and predicts them from the rest. With few ratings, small "
    "differences are chance: prefer the simplest kind that overrules little."
)
with right:
    by_name = {fit.settings.family: fit for fit in fits}
    current = list(by_name).index(study.settings.family) if study.settings.family in by_name else 0
    fit = by_name[st.selectbox("Look closer at", by_name, current)]
    st.caption(fit.settings.about)
    chart(confusion_figure(fit.confusion, table.categories, dark=is_dark()), key="confusion")
    if fit.result.model:
        with st.container(key="rule"):
            show_rule(fit.result.model)
