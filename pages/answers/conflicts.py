"""Which ratings disagree, and the smallest ways out."""

import pandas as pd
import streamlit as st

from ncs_core import analysis
from ncs_core.model import Model
from ncs_core.study import Study, actions
from ncs_core.tables import table_cells
from ncs_core.text import counted, listed
from ncs_core.words.results import NO_RULE_FITS
from pages.answers.suspects import show_suspects
from pages.answers.ways_out import show_locks, show_repairs, show_richer_families
from pages.common import bound, session, work
from pages.common.widgets import escape_markdown, name_width


def show_disagreements(study: Study, model: Model) -> None:
    """What the rule on screen goes against, though another rule might not."""
    table, overruled, broken = study.table, study.question.overruled, study.question.broken
    against = listed(counted(len(each), noun) for each, noun in ((overruled, "rating"), (broken, "belief")) if each)
    st.header(f"{'The fixed' if study.fixed else 'This'} rule goes against {against}", anchor=False)
    if overruled:
        rows = table.take([*map(table.row, overruled)])
        ratings = {
            "Rated" if rows.provisional.any() else "The committee gave": [*map(rows.rating_label, range(len(rows)))],
            "The rule gives": model.assign(rows),
        }
        st.dataframe(pd.DataFrame(ratings), row_height=27, height=min(200, 38 + 27 * len(rows)), width="content")
    for each in broken:
        st.markdown(f":red[**Broken:**] {escape_markdown(str(each))}")
    hint = "The rule then follows the ratings. Undo brings this one back."
    bound.action("Learn the rule again", actions.learn_again, type="primary", help=hint)


# The rule itself is not needed here, and is missing when locked ratings contradict each other.
study = session.current_study()
table, question = study.table, study.question.about_ratings
limit = st.session_state.get("conflict-limit", 6)
rule, top = st.container(), st.container()
many = study.many_conflicts
if many:
    top.header(escape_markdown(study.headline), anchor=False)
    show_suspects(study)
left, right = st.columns([5, 6], gap="medium")
with right:
    conflicts = work.answer(analysis.conflicts_of, question, limit, label="Looking for conflicts")
none = conflicts is not None and conflicts.complete and not conflicts
disagrees = bool(study.question.overruled or study.question.broken)
if study.model and disagrees and (study.fixed or none):
    with rule:
        show_disagreements(study, study.model)
if none:
    if not disagrees:
        top.header("No ratings conflict", anchor=False)
    top.markdown(f"Some {question.family} rule fits every rating and keeps every belief.")
    top.page_link("pages/workbench/page.py", label="See the rule", icon=":material/arrow_forward:")
if not conflicts:
    st.stop()
if not many:
    top.header(NO_RULE_FITS, anchor=False)

with right:
    count = counted(len(conflicts), "conflict")
    st.subheader(f"Why: {count}" if conflicts.complete else f"Why: the first {count}", anchor=False)
    for number, conflict in enumerate(conflicts):
        with st.expander(escape_markdown(conflict.sentence), expanded=number == 0):
            if conflict.projects:
                rows = table.take(sorted(map(table.row, conflict.projects), key=lambda row: -table.lowest[row]))
                order = [table.name_header, table.rating_header, *(each.name for each in table.criteria)]
                width = {table.name_header: st.column_config.Column(width=name_width(conflict.projects))}
                st.dataframe(table_cells(rows)[order], hide_index=True, row_height=27, column_config=width)
            st.markdown("\n".join(f"- {escape_markdown(reason)}" for reason in conflict.reasons))
    if not conflicts.complete:
        st.button("Show more conflicts", on_click=lambda: st.session_state.update({"conflict-limit": 2 * limit}))
with left:
    repairs = [] if many else show_repairs(question, top)
    show_locks(question, repairs, conflicts)
    show_richer_families(question)
