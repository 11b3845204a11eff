"""Repairs, locks and richer kinds of rule: each one click away."""

from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core import analysis
from ncs_core.analysis.repairs import Repair
from ncs_core.analysis.wording import repair_lines
from ncs_core.learning import Settings
from ncs_core.study import Study
from ncs_core.text import counted, listed
from pages.common import session, work
from pages.common.widgets import escape_markdown

_REPAIRS_IN_VIEW = 3
_MOST_REPAIRS = 60
_MOST_LOCKS = 16


def show_repairs(study: Study, top: DeltaGenerator) -> list[Repair]:
    table, asked = study.table, study.question
    st.subheader("Ways out", anchor=False)
    found = work.answer(
        ("repairs", table, asked),
        lambda budget: analysis.find_repairs(table, time_limit=budget, **asked),
        label="Looking for the smallest repairs",
    )
    repairs = found or []
    top.header("No rule of this kind restores every rating", anchor=False)
    if repairs:
        sizes = listed(map(str, sorted({len(each) for each in repairs})), "or")
        common = analysis.in_every_repair(repairs)
        always = f" Each of these changes **{escape_markdown(listed(common))}**." if common and len(repairs) > 1 else ""
        top.markdown(f"The smallest repair makes {sizes} change{'s' * (sizes != '1')}.{always}")
        st.caption(f"{counted(len(repairs), 'smallest repair')}, the likeliest first")
        for number, repair in enumerate(repairs[:_REPAIRS_IN_VIEW]):
            _show_repair(study, number, repair)
        if rest := repairs[_REPAIRS_IN_VIEW:_MOST_REPAIRS]:
            with st.expander(f"The next {counted(len(rest), 'repair')}"):
                for number, repair in enumerate(rest, _REPAIRS_IN_VIEW):
                    _show_repair(study, number, repair)
    return repairs


def _show_repair(study: Study, number: int, repair: Repair) -> None:
    def apply() -> None:
        table, constraints = analysis.apply_repair(study.table, study.constraints, repair)
        session.save(study.with_table(table).with_constraints(constraints))

    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown("  \n".join(map(escape_markdown, repair_lines(study.table, repair))), width="stretch")
        st.button("Apply", key=f"apply-{number}", type="secondary" if number else "primary", on_click=apply)


def show_locks(study: Study, repairs: list[Repair], conflicts: analysis.Conflicts) -> None:
    """Locking a rating rules out the repairs that change it."""
    table = study.table
    disputed = [name for repair in repairs for name in repair] or [
        name for conflict in conflicts for name in conflict.projects + conflict.constraints
    ]
    beliefs = {str(each): each for each in study.constraints}
    locked = table.names_of(np.flatnonzero(table.locked)[:_MOST_LOCKS]) + [
        name for name in beliefs if beliefs[name].locked
    ]

    def toggle(name: str) -> None:
        if name in beliefs:
            flipped = replace(beliefs[name], locked=name not in locked)
            session.save(study.with_constraints((beliefs | {name: flipped}).values()))
        else:
            session.save(study.with_table(table.with_lock(name, name not in locked)))

    st.markdown("**Sure of a rating? Lock it,** and no repair will change it.")
    with st.container(horizontal=True, gap="xsmall", key="locks"):
        for name in dict.fromkeys([*locked, *list(dict.fromkeys(disputed))[:_MOST_LOCKS]]):
            label, icon = (f"Unlock {name}", "lock") if name in locked else (name, "lock_open")
            st.button(
                escape_markdown(label), key=f"lock-{name}", icon=f":material/{icon}:", on_click=toggle, args=(name,)
            )


def show_richer_families(study: Study) -> None:
    table, constraints = study.table, study.constraints
    families = work.answer(
        ("richer", table, constraints),
        lambda budget: analysis.richer_families(table, constraints=constraints, time_limit=budget),
        label="Trying richer kinds of rule",
    )
    if families:
        st.markdown("**Or keep every rating** with a richer kind of rule.")
        with st.container(horizontal=True, gap="xsmall"):
            for family in families:
                st.button(f"Use {family.family}", help=family.about, on_click=adopt_family, args=(study, family))


def adopt_family(study: Study, family: Settings) -> None:
    session.save(study.with_settings(replace(family, time_limit=study.settings.time_limit)))
