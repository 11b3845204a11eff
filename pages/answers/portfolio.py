"""Quotas, a budget, and the selection."""

from dataclasses import replace

import streamlit as st

from ncs_core.analysis import spending_limit
from ncs_core.constraints import Limit, Quota
from ncs_core.tables import number_columns
from ncs_core.tables.numbers import number_text
from ncs_core.tables.typed_input import parse_amount
from pages.answers.limits import add_constraint, ask_limit, show_constraints, show_removable
from pages.answers.opening import study_with_model
from pages.answers.selection import show_selection
from pages.common import session

study = session.current_study()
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
            amount = st.text_input("Amount", number_text(cap.at_most or 0) if cap else "", placeholder="No budget")
            if st.form_submit_button("Set the budget", type="primary"):
                with session.reporting():
                    budget = (
                        [replace(cap or Limit(), weight=column, at_most=parse_amount(amount))] if amount.strip() else []
                    )
                    if session.save(study.with_limits([*budget, *others])):
                        st.rerun()

    show_removable(others, "limit", lambda rest: session.save(study.with_limits([*([cap] if cap else []), *rest])))
    with st.popover("Limit the selection", icon=":material/add:", width="stretch"), st.form("limit", border=False):
        read_limit = ask_limit(table, "limit")
        if st.form_submit_button("Add the limit"):
            with session.reporting():
                if session.save(study.with_limits([*study.limits, read_limit()])):
                    st.rerun()

    show_constraints(study, Quota)
    with st.popover("Set a quota on the rule", icon=":material/add:", width="stretch"), st.form("quota", border=False):
        st.caption("The rule is learned again so that its ratings, of rated and unrated projects, meet the quota.")
        category = st.selectbox("For the projects that reach", table.categories[:0:-1])
        read_quota = ask_limit(table, "quota")
        if st.form_submit_button("Add the quota"):
            with session.reporting():
                add_constraint(study, Quota(category, **vars(read_quota())))

with right:
    show_selection(*study_with_model(), top)
