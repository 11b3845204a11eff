"""Which kind of rule do these ratings need?"""

import streamlit as st

from ncs_core import analysis
from ncs_core.figures import confusion_figure
from ncs_core.learning import Status
from ncs_core.study import Standing, actions
from ncs_core.words.families import family_about
from pages.common import bound, session, work
from pages.common.charts import chart
from pages.common.widgets import is_dark, show_rule

_WIDTHS = [5.6, 2.6, 1.6, 2.4, 2]

study = session.current_study()
table = study.table
st.header("Which kind of rule do these ratings need?", anchor=False)
if table.rated.sum() < 2:
    st.info("Rate at least two projects on the Workbench first.")
    st.stop()
question = analysis.Question(table, constraints=study.constraints)
fits = work.answer(analysis.families_of, question, label="Comparing", seconds=2 * study.settings.time_limit, wait=0.1)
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
        name.markdown(fit.settings.family, help=family_about(fit.settings.rule_family))
        changed.markdown(f"{len(fit.result.overruled):,}{' at most' if fit.result.status is Status.BEST_FOUND else ''}")
        size.markdown(str(fit.size))
        accuracy.markdown(f"{fit.accuracy:.0%}")
        family = fit.settings.rule_family
        in_use = family == study.settings.rule_family and study.standing is Standing.LEARNED
        with action:
            bound.action(
                "In use" if in_use else "Adopt", actions.choose_family, family, disabled=in_use, width="stretch"
            )
left.caption(
    "“Right on unseen” hides a fifth of the ratings at a time and predicts them from the rest. With few ratings, small "
    "differences are chance: prefer the simplest kind that overrules little."
)
with right:
    by_name = {fit.settings.family: fit for fit in fits}
    current = list(by_name).index(study.settings.family) if study.settings.family in by_name else 0
    fit = by_name[st.selectbox("Look closer at", by_name, current)]
    st.caption(family_about(fit.settings.rule_family))
    chart(confusion_figure(fit.confusion, table.categories, dark=is_dark()), key="confusion")
    if fit.result.model:
        with st.container(key="rule"):
            show_rule(fit.result.model)
