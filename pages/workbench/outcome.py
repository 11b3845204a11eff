"""The first two lines of the Workbench: what was found, and what to make of it."""

import streamlit as st

from ncs_core.learning import Result, Status
from ncs_core.study import Study
from ncs_core.text import counted
from pages.common.widgets import escape_markdown, some_of

_NAMED = 4


def show_headline(study: Study) -> None:
    result = study.result
    if not study.has_evidence:
        headline = "Rate a few projects to get a rule" if len(study.table) else "Type your projects into the table"
    elif result is None or not study.current:
        headline = "No rule for this table yet"
    elif result.status is Status.IMPOSSIBLE:
        headline = result.headline.partition(":")[0]  # the conflict may be long, and has the next line
    else:
        headline = result.headline
    st.header(escape_markdown(headline), anchor=False, width="content")
    about = [escape_markdown(study.name), "a given rule" if study.given else study.settings.family]
    if study.constraints:
        about.append(counted(len(study.constraints), "constraint"))
    st.caption(" · ".join(about), text_alignment="right", wrap=False)


def show_findings(study: Study) -> None:
    result = study.result
    if result is None or not study.current:
        return
    if not study.has_evidence:
        st.markdown("Double-click a cell to edit it. **Criteria** names the columns and the categories.")
    elif findings := _findings(result):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(" ".join(findings), width="stretch")
            if result.overruled or result.conflict:
                st.page_link("pages/answers/conflicts.py", label="See the ways out", icon=":material/arrow_forward:")
    elif study.given:
        st.markdown(
            "This app finds the rule behind a committee's ratings. **Open…** your own spreadsheet, "
            "press **Learn the rule**, or double-click a cell to change it."
        )
    elif study.table.rated.sum() <= len(study.table.criteria) or len(set(study.table.lowest[study.table.rated])) < 2:
        st.markdown("These ratings say little, so **this rule is mostly a guess**. Rate more projects, good and bad.")
    else:
        st.markdown("Double-click a cell to change it, and the rule follows. Other rules may fit these ratings too.")


def _findings(result: Result) -> list[str]:
    findings = []
    if not result.finished:
        findings.append("**The search was cut short,** by Stop or by the time limit in Settings.")
    if result.overruled:
        findings.append(f":red[**Overruled (≠):**] {escape_markdown(some_of(result.overruled, _NAMED))}.")
    if result.conflict:
        together = {1: "", 2: "both "}.get(len(result.conflict), "all ")
        findings.append(f"**Why:** {escape_markdown(some_of(result.conflict, 2 * _NAMED))} cannot {together}hold.")
    if result.model is None:
        findings.append("Turn off **Strict** in Settings to get the best fit.")
    return findings
