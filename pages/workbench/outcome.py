"""The first lines of the Workbench: what was found, and how sure that is."""

import streamlit as st

from ncs_core.text import counted
from ncs_core.workshop import Study
from pages.common.widgets import literal, some_of

_NAMED = 8


def show_headline(study: Study) -> None:
    result = study.result
    if not study.has_evidence:
        headline = "Rate a few projects to get a rule" if len(study.table) else "Type your projects into the table"
    elif result is None or not study.current:
        headline = "No rule for this table yet"
    else:
        headline = result.headline
    st.header(literal(headline), anchor=False)
    st.caption(f"{literal(study.name)} · {_origin(study)}")


def _origin(study: Study) -> str:
    if study.given:
        return (
            "This rule was given. **Learn the rule** finds one from the ratings; **Open…** takes your own spreadsheet. "
            "Double-click a cell to edit it."
        )
    if not study.has_evidence:
        return "Double-click a cell to edit it. **Criteria** names the columns and the categories."
    parts = [study.settings.family]
    if study.constraints:
        parts.append(f"under {counted(len(study.constraints), 'constraint')}")
    if study.current and study.result and not study.result.finished:
        parts.append("**the search was cut short**, by Stop or by the time limit in Settings")
    return " · ".join(parts)


def show_findings(study: Study) -> None:
    """The ratings that the rule overrules, and why some must give way."""
    result = study.result
    if result is None or not study.current:
        return
    lines = []
    if result.overruled:
        lines.append(f"**Overruled (≠):** {literal(some_of(result.overruled, _NAMED))}.")
    if result.conflict and result.model:
        lines.append(f"**One reason:** {literal(some_of(result.conflict, _NAMED))} cannot all hold.")
    if result.model is None:
        lines.append("Turn off **Strict** in the settings to get the rule that overrules the fewest ratings.")
    if lines:
        st.warning(" ".join(lines))
        st.page_link("pages/answers/conflicts.py", label="See the conflicts and the ways out", icon=":material/rule:")
