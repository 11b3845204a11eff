"""Entering and listing limits: the portfolio's own, and quotas on learning."""

from collections.abc import Callable, Container, Iterable

import streamlit as st

from ncs_core.constraints import Constraint, Limit
from ncs_core.problem import Table
from ncs_core.study.actions import Action
from ncs_core.tables import column_cells, column_numbers, number_columns
from ncs_core.tables.typed_input import parse_amount
from pages.common import bound
from pages.common.widgets import escape_markdown

_MOST_GROUPS = 40


def ask_limit(table: Table, key: str) -> Callable[[], Limit]:
    """Draw the fields of a limit. The returned function reads them, or raises InputError."""
    totals = {"The number of projects": None} | {f"Their total {name}": name for name in number_columns(table)}
    groups: dict[str, tuple[str, str] | None] = {"All projects": None}
    for header in [*table.extras, *(each.name for each in table.criteria if each.levels)]:
        if len(values := sorted(set(column_cells(table, header)) - {""})) <= _MOST_GROUPS:
            groups |= {f"{header} = {value}": (header, value) for value in values}
    weight = totals[st.selectbox("What is limited", totals, key=f"{key}-weight")]
    group = groups[st.selectbox("Among", groups, key=f"{key}-group")] if len(groups) > 1 else None
    low, high = st.columns(2)
    ends = (low.text_input("At least", key=f"{key}-low"), high.text_input("At most", key=f"{key}-high"))

    def read() -> Limit:
        parts = column_numbers(table, weight) if weight else None
        at_least, at_most = (parse_amount(text, parts) if text.strip() else None for text in ends)
        return Limit(at_least=at_least, at_most=at_most, weight=weight, group=group)

    return read


def show_removable(items: Iterable[Constraint | Limit], remove: Action, broken: Container[object] = ()) -> None:
    for item in items:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            mark = " :red-badge[broken by the fixed rule]" if item in broken else ""
            st.markdown(escape_markdown(str(item)) + mark, width="stretch")
            bound.action("Remove", remove, item, type="tertiary")
