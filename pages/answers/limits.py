"""Entering and listing limits: the portfolio's own, and quotas on learning."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from ncs_core.constraints import Constraint, Limit
from ncs_core.methods import METHODS
from ncs_core.model.edits import blank_model
from ncs_core.problem import Table
from ncs_core.study import Study
from ncs_core.tables import column_cells, number_columns
from ncs_core.tables.typed_input import parse_amount
from pages.common import session
from pages.common.widgets import escape_markdown

T = TypeVar("T")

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
        at_least, at_most = (parse_amount(text) if text.strip() else None for text in ends)
        limit = Limit(at_least=at_least, at_most=at_most, weight=weight, group=group)
        limit.scaled_integers(table)
        return limit

    return read


def show_removable(items: Sequence[T], key: str, keep: Callable[[list[T]], Any], shown: type = object) -> None:
    """A line for each item of type `shown`. `keep` gets all that are left when one is removed."""
    for number, item in enumerate(items):
        if isinstance(item, shown):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(escape_markdown(str(item)), width="stretch")
                rest = [*items[:number], *items[number + 1 :]]
                st.button("Remove", key=f"remove-{key}-{number}", type="tertiary", on_click=keep, args=(rest,))


def show_constraints(study: Study, shown: type = object) -> None:
    show_removable(study.constraints, "constraint", lambda rest: session.save(study.with_constraints(rest)), shown)


def add_constraint(study: Study, constraint: Constraint) -> None:
    """From a page's body. Only the exact methods take constraints, so another gives way to the automatic one."""
    settings = study.settings
    if not METHODS[settings.method].constraints:
        settings = replace(settings, method="auto")
    settings.check(study.table, [constraint])
    constraint.holds(blank_model(study.table), study.table)  # refuses one that makes no sense for this table
    if session.save(study.with_settings(settings).with_constraints([*study.constraints, constraint])):
        st.rerun()
