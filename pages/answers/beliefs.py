"""Turn a belief into a constraint on learning."""

from collections.abc import Callable

import streamlit as st

from ncs_core.constraints import Coalition, Constraint, Heavier, Required, Threshold
from ncs_core.problem import Table
from ncs_core.study import actions
from ncs_core.tables.typed_input import parse_amount
from ncs_core.text import some_of
from pages.answers.limits import show_removable
from pages.common import bound, session, work
from pages.common.widgets import escape_markdown, show_rule

Reader = Callable[[], Constraint]


def show_beliefs() -> None:
    study, act = session.current_study(), session.actor()
    st.header("What does the committee believe about its rule?", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        kinds = {"Required criterion": _required, "Threshold": _threshold, "Coalition": _coalition, "Weights": _heavier}
        kind = st.segmented_control(
            "Belief", kinds, default="Required criterion", required=True, label_visibility="collapsed"
        )
        if kind == "Weights" and not study.settings.additivity:
            st.info("Only a rule with weights has any to compare. Adopt MR-Sort under Kinds of rule first.")
        else:
            with st.form(f"belief-{kind}"):
                read = kinds[kind](study.table)
                bound.submit("Add the belief", lambda: act(actions.add_constraint, read()), type="primary")
        show_removable(study.constraints, actions.withdraw, study.question.broken)
    with right:
        if (model := work.current_model()) and (result := study.current):
            st.subheader(escape_markdown(study.headline), anchor=False)
            if result.overruled:
                st.markdown(f":red[**Overruled:**] {escape_markdown(some_of(result.overruled, 8))}")
                st.page_link("pages/answers/conflicts.py", label="See the ways out", icon=":material/arrow_forward:")
            with st.container(key="rule"):
                show_rule(model)


def _names(table: Table) -> list[str]:
    return [each.name for each in table.criteria]


def _category(table: Table) -> str | None:
    return st.selectbox("For", table.categories[1:], index=None, placeholder="Every category")


def _required(table: Table) -> Reader:
    criterion, category = (
        st.selectbox("No project gets by without reaching its threshold on", _names(table)),
        _category(table),
    )
    return lambda: Required(criterion, category=category)


def _threshold(table: Table) -> Reader:
    with st.container(horizontal=True):
        criterion, category = st.selectbox("The threshold on", _names(table)), st.selectbox("For", table.categories[1:])
    with st.container(horizontal=True):
        ends = [st.text_input("Is at least").strip(), st.text_input("Is at most").strip()]
    st.caption("Fill in one bound or both. The same value in both fixes the threshold.")

    def read() -> Threshold:
        in_words = table.criteria[table.column(criterion)].levels
        low, high = (None if not text else text if in_words else parse_amount(text) for text in ends)
        return Threshold(criterion, category, at_least=low, at_most=high)

    return read


def _coalition(table: Table) -> Reader:
    criteria = st.multiselect("These criteria together", _names(table), select_all=False)
    verdict = st.radio("Verdict", ["are enough", "are not enough"], horizontal=True, label_visibility="collapsed")
    category = _category(table)
    return lambda: Coalition(tuple(criteria), verdict == "are enough", category=category)


def _heavier(table: Table) -> Reader:
    names = _names(table)
    first, second = (
        st.selectbox("This criterion", names),
        st.selectbox("Weighs at least as much as", names, len(names) - 1),
    )
    return lambda: Heavier(first, second)
