"""Quotas, a budget, and the selection."""

from functools import partial

import streamlit as st

from ncs_core.analysis import spending_limit
from ncs_core.constraints import Quota
from ncs_core.study import actions
from ncs_core.tables import column_numbers, number_columns
from ncs_core.tables.typed_input import amount_text, parse_amount
from ncs_core.text import some_of
from pages.answers.limits import ask_limit, show_removable
from pages.answers.opening import study_with_model
from pages.answers.selection import show_selection
from pages.common import bound, session
from pages.common.widgets import escape_markdown

study, act = session.current_study(), session.actor()
table, cap = study.table, spending_limit(study.limits)
others = [each for each in study.limits if each is not cap]
top = st.container()
left, right = st.columns([2, 5], gap="medium")

# The controls come first, so that a quota which no rule can meet can still be removed.
with left:
    if columns := number_columns(table):
        costs = [each.name for each in table.criteria if each.direction == "min" and each.name in columns]
        usual = cap.weight if cap and cap.weight in columns else next(iter(costs), columns[-1])
        with st.form("budget"):
            column = st.selectbox("Budget on", columns, columns.index(usual or ""))
            amount = st.text_input("Amount", amount_text(cap.at_most or 0) if cap else "", placeholder="No budget")
            costs_in = partial(column_numbers, table, column)
            bound.submit(
                "Set the budget",
                lambda: act(actions.set_budget, column, parse_amount(amount, costs_in()) if amount.strip() else None),
                type="primary",
            )

    lowest = study.lowest_funded or table.categories[1]
    key = bound.value("lowest", lowest, partial(act, actions.set_lowest_funded))
    st.selectbox("Lowest rating that may be selected", table.categories, table.category(lowest), key=key)

    show_removable(others, actions.remove_limit)
    with st.popover("Limit the selection", icon=":material/add:", width="stretch"), st.form("limit", border=False):
        read_limit = ask_limit(table, "limit")
        bound.submit("Add the limit", lambda: act(actions.add_limit, read_limit()))

    quotas = [each for each in study.constraints if isinstance(each, Quota)]
    show_removable(quotas, actions.withdraw, study.question.broken)
    if (result := study.current) and result.quotas:
        overruled = f"To keep the quota, the rule overrules {some_of(result.overruled, 6)}."
        st.warning(f"{escape_markdown(overruled)} The selection still counts them as the committee rated them.")
    with st.popover("Set a quota on the rule", icon=":material/add:", width="stretch"), st.form("quota", border=False):
        st.caption("Unless it is fixed, the rule moves so that its ratings, of all projects, meet the quota.")
        category = st.selectbox("For the projects that reach", table.categories[:0:-1])
        read_quota = ask_limit(table, "quota")
        bound.submit("Add the quota", lambda: act(actions.add_constraint, Quota(category, **vars(read_quota()))))

with right:
    show_selection(*study_with_model(), top)
