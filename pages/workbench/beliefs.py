"""Turn a belief into a constraint on learning."""

from collections.abc import Callable

import streamlit as st

from ncs_core.constraints import AtLeast, Coalition, Constraint, Heavier, Required, SameThreshold, Threshold
from ncs_core.problem import Table
from ncs_core.study import Study, actions
from ncs_core.tables.typed_input import parse_amount
from pages.answers.limits import show_removable
from pages.common import bound, session

Reader = Callable[[], Constraint]


def show_beliefs(study: Study) -> None:
    act = session.actor()
    kinds = {"Required criterion": _required, "Threshold": _threshold, "One pass mark": _same_threshold}
    kinds |= {"Group": _at_least, "Coalition": _coalition, "Weights": _heavier}
    kind = st.radio("What does the committee believe? Every learned rule will keep to it.", kinds, horizontal=True)
    if kind == "Weights" and not study.settings.additivity:
        st.info("Only a rule with weights has any to compare. Choose **Points** under Settings first.")
    else:
        with st.form(f"belief-{kind}-{len(study.constraints)}"):
            read = kinds[kind](study.table)
            bound.submit("Add the belief", lambda: act(actions.add_constraint, read()), type="primary")
    show_removable(study.constraints, actions.withdraw, study.question.broken)


def _names(table: Table) -> list[str]:
    return [each.name for each in table.criteria]


def _category(table: Table) -> str | None:
    return st.selectbox("For", table.categories[1:], index=None, placeholder="Every category")


def _required(table: Table) -> Reader:
    with st.container(horizontal=True):
        criterion, category = (
            st.selectbox("No project gets by without the threshold on", _names(table)),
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


def _some_criteria(table: Table, label: str, placeholder: str) -> tuple[str, ...]:
    """A group stands for its criteria."""
    options = {f"{name} (group)": own for name, own in table.groups.items()} | {name: (name,) for name in _names(table)}
    chosen = st.multiselect(label, options, select_all=False, placeholder=placeholder)
    return tuple(name for each in chosen for name in options[each])


def _same_threshold(table: Table) -> Reader:
    criteria = _some_criteria(table, "For each category, these criteria share one pass mark", "All of them")
    return lambda: SameThreshold(criteria or tuple(_names(table)))


def _at_least(table: Table) -> Reader:
    with st.container(horizontal=True):
        count = st.number_input("A project needs at least", 1, len(table.criteria), width=170)
        criteria = _some_criteria(table, "Of these thresholds", "Choose a group, or criteria")
    category = _category(table)
    st.caption("Name the groups under **Criteria**, or in a row above your table's header, to see them on the card.")
    return lambda: AtLeast(count, criteria, category=category)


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
