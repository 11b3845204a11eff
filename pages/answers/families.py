"""Which kind of rule do these ratings need?"""

from dataclasses import replace

import streamlit as st

from ncs_core import analysis
from ncs_core.analysis.families import FamilyFit
from ncs_core.figures import confusion_figure
from ncs_core.study import Standing, Study, actions
from ncs_core.text import counted
from ncs_core.words.families import family_about, recommendation
from pages.common import bound, session, work
from pages.common.charts import chart
from pages.common.widgets import is_dark, show_rule

_WIDTHS = [5.2, 2.6, 2.2, 2.4, 2]


def show_rows(study: Study, fits: list[FamilyFit]) -> None:
    for fit in fits:
        family = fit.settings.rule_family
        name, changed, size, accuracy, action = st.columns(_WIDTHS, vertical_alignment="center")
        name.markdown(str(family), help=family_about(family))
        changed.markdown(f"{len(fit.result.overruled):,}")
        size.markdown(str(fit.size))
        accuracy.markdown(f"{fit.accuracy:.0%}" + ("" if fit.finished else " :orange[cut short]"))
        in_use = family == study.settings.rule_family and study.standing is Standing.LEARNED
        with action:
            bound.action(
                "In use" if in_use else "Adopt", actions.choose_family, family, disabled=in_use, width="stretch"
            )


study = session.current_study()
table, heading = study.table, st.empty()
heading.header("Which kind of rule do these ratings need?", anchor=False)
if table.rated.sum() < 2:
    st.info("Rate at least two projects on the Workbench first.")
    st.stop()
question = analysis.Question(table, constraints=study.constraints)
fits = work.answer(analysis.families_of, question, label="Comparing", seconds=2 * study.settings.time_limit, wait=0.1)
if not fits:
    if fits is not None:
        st.info("No kind of rule was found that keeps the locked ratings and constraints. See the Conflicts page.")
    st.stop()

if study.standing is Standing.LEARNED and study.current and study.model:
    # The row that is in use shows the rule on screen, and not another of its kind.
    own, in_use = study.current, study.settings.rule_family
    fits = [replace(fit, result=own) if fit.settings.rule_family == in_use else fit for fit in fits]
current = analysis.fit_in_use(fits, study.settings.rule_family)
better = analysis.recommended(fits, current)
with heading.container(horizontal=True, vertical_alignment="center"):
    st.header(recommendation(fits, current, better), anchor=False, width="content")
    if better:
        family = better.settings.rule_family
        bound.action(f"Use {family}", actions.choose_family, family, type="primary")
folded = [fit for fit in fits if fit.repeats and fit is not current and fit is not better]

left, right = st.columns([3, 2], gap="large")
with left:
    with st.container(gap="xxsmall"):
        titles = ("Kind of rule, simplest first", "Ratings overruled", "Thresholds", "Right on unseen")
        for column, title in zip(st.columns(_WIDTHS, vertical_alignment="bottom"), titles, strict=False):
            column.markdown(f"**{title}**")
        show_rows(study, [fit for fit in fits if not any(fit is each for each in folded)])
    if folded:
        with st.expander(f"{counted(len(folded), 'more kind')}, which rate every project as one above does"):
            show_rows(study, folded)
    st.caption(
        f"“Right on unseen” hides a fifth of the ratings at a time, {len(current.hits):,} in all, and predicts them "
        "from the rest, so it can differ from the Workbench's estimate. "
        "A kind is recommended only when its gain is too large to be chance."
    )
with right:
    by_name = {fit.settings.family: fit for fit in fits}
    fit = by_name[st.selectbox("Look closer at", by_name, list(by_name).index((better or current).settings.family))]
    st.caption(family_about(fit.settings.rule_family))
    chart(confusion_figure(fit.confusion, table.categories, dark=is_dark()), key="confusion")
    if fit.result.model:
        show_rule(fit.result.model)
