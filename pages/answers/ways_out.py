"""Repairs, locks and richer kinds of rule: each one click away."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.analysis import Question, Repair
from ncs_core.constraints import Constraint
from ncs_core.problem import Table
from ncs_core.study import actions
from ncs_core.text import counted, listed
from ncs_core.words.conflicts import repair_lines
from ncs_core.words.families import family_about
from pages.common import bound, work
from pages.common.widgets import escape_markdown

_REPAIRS_IN_VIEW = 3
_MOST_REPAIRS = 60
_MOST_LOCKS = 16


def show_repairs(question: Question, top: DeltaGenerator) -> list[Repair]:
    st.subheader("Ways out", anchor=False)
    repairs = work.answer(analysis.repairs_of, question, label="Looking for the smallest repairs") or []
    if repairs:
        sizes = listed(map(str, sorted({len(each.changes) for each in repairs})), "or")
        common = escape_markdown(listed(map(str, analysis.in_every_repair(repairs))))
        always = f" Each of these changes **{common}**." if common and len(repairs) > 1 else ""
        top.markdown(f"The smallest repair makes {sizes} {'change' if sizes == '1' else 'changes'}.{always}")
        st.caption(f"{counted(len(repairs), 'smallest repair')}, the likeliest first")
        for repair in repairs[:_REPAIRS_IN_VIEW]:
            _show_repair(question.table, repair, "primary" if repair is repairs[0] else "secondary")
        if rest := repairs[_REPAIRS_IN_VIEW:_MOST_REPAIRS]:
            with st.expander(f"The next {counted(len(rest), 'repair')}"):
                for repair in rest:
                    _show_repair(question.table, repair, "secondary")
    return repairs


def _show_repair(table: Table, repair: Repair, kind: str) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown("  \n".join(map(escape_markdown, repair_lines(table, repair))), width="stretch")
        bound.action("Apply", actions.apply_repair, repair, type=kind)


def show_locks(question: Question, repairs: list[Repair], conflicts: analysis.Conflicts) -> None:
    """Locking a rating rules out the repairs that change it."""
    table = question.table
    disputed: list[str | Constraint] = [each for repair in repairs for each in repair.changes]
    disputed = disputed or [each for conflict in conflicts for each in conflict.projects + conflict.constraints]
    locked: list[str | Constraint] = [each for each in question.constraints if each.locked]
    locked += table.names_of(np.flatnonzero(table.locked)[:_MOST_LOCKS])
    st.markdown("**Sure of a rating? Lock it,** and no repair will change it.")
    with st.container(horizontal=True, gap="xsmall", key="locks"):
        for each in dict.fromkeys([*locked, *list(dict.fromkeys(disputed))[:_MOST_LOCKS]]):
            label, icon = (f"Unlock {each}", "lock") if each in locked else (str(each), "lock_open")
            bound.action(escape_markdown(label), actions.lock, each, each not in locked, icon=f":material/{icon}:")


def show_richer_families(question: Question) -> None:
    if families := work.answer(analysis.richer_families, question, label="Trying richer kinds of rule"):
        st.markdown("**Or keep every rating** with a richer kind of rule.")
        with st.container(horizontal=True, gap="xsmall"):
            for family in families:
                bound.action(f"Use {family}", actions.choose_family, family, help=family_about(family))
