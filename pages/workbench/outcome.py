"""The first lines of the Workbench: what was found, and what to make of it."""

import streamlit as st

from ncs_core.analysis import Outlook
from ncs_core.constraints import Constraint
from ncs_core.learning import Result, Status
from ncs_core.study import Standing, Study
from ncs_core.text import counted, some_of
from ncs_core.words.outlook import outlook_sentence
from ncs_core.words.results import NO_RULE_FITS, caveats
from pages.common import bound, session
from pages.common.widgets import escape_markdown

_NAMED = 4
_ESTIMATE = (
    "An estimate from the ratings so far, with a range that holds the truth about four times in five. "
    "A project is settled when every rule that restores the same ratings as this one agrees on it."
)


def show_headline(study: Study) -> None:
    headline = study.headline
    if not (study.learnable or study.fixed):
        headline = (
            "Rate a few projects to get a rule" if len(study.table) else "Type or paste your projects into the table"
        )
    elif study.current and study.current.status is Status.IMPOSSIBLE:
        headline = NO_RULE_FITS  # the conflict may be long, and has the next line
    st.header(escape_markdown(headline), anchor=False, width="content")
    about = [escape_markdown(study.name), str(study.question.family)]
    if study.constraints:
        about.append(counted(len(study.constraints), "belief"))
    st.caption(" · ".join(about), text_alignment="right", wrap=False)


def show_findings(study: Study) -> None:
    result, broken = study.current, study.question.broken
    if result is None:
        if not study.due:
            st.markdown("Type in the table below, or enter a rule by hand on the card. **Criteria** names the columns.")
    elif findings := _findings(study, result, broken):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.container(key="finding").markdown(" ".join(findings))
            if study.proof_due:
                bound.button("Stop", session.desk().stop_proof, icon=":material/stop_circle:", type="tertiary")
            if result.overruled or result.conflict or broken:
                st.page_link("pages/answers/conflicts.py", label="See the ways out", icon=":material/arrow_forward:")
    elif study.fixed:
        st.markdown(
            "**This rule is fixed.** Ratings and beliefs that disagree with it are marked, and never replace it."
        )
    elif study.standing is Standing.EXAMPLE:
        st.markdown(
            "This app finds the rule behind a committee's ratings. **Open…** your own spreadsheet, "
            "press **Learn the rule**, or change a rating in the table below."
        )
    else:
        st.markdown("Change a cell in the table below, and the rule follows. Other rules may fit these ratings too.")


def show_outlook(outlook: Outlook | None) -> None:
    if outlook:
        st.markdown(escape_markdown(outlook_sentence(outlook)), help=_ESTIMATE)


def _findings(study: Study, result: Result, broken: list[Constraint]) -> list[str]:
    findings = []
    if not result.finished:
        findings.append("**The search was cut short,** by Stop or by the time limit in Settings.")
    if study.proof_due:
        findings.append("*Still searching for a closer rule.*")
    if medians := int(study.table.provisional.sum()):
        less = ", each with a quarter of the confidence" if study.table.decided.any() else ""
        findings.append(f"**Members' medians** stand in for {counted(medians, 'rating')} of the committee{less}.")
    if result.overruled:
        findings.append(f":red[**Overruled (≠):**] {escape_markdown(some_of(result.overruled, _NAMED))}.")
    if broken:
        findings.append(f":red[**Broken:**] {escape_markdown(some_of([f'“{each}”' for each in broken], 2))}.")
    if result.conflict and not study.many_conflicts:
        together = {1: "", 2: "both "}.get(len(result.conflict), "all ")
        names = [name for name in result.conflict if name in study.table]
        beliefs = [f"“{each}”" for each in result.conflict if each not in names]
        beliefs = [counted(len(beliefs), "belief")] if len(beliefs) > 1 else beliefs
        findings.append(f"**Why:** {escape_markdown(some_of(names + beliefs, 2 * _NAMED))} cannot {together}hold.")
    findings += map(escape_markdown, caveats(result))
    if result.model is None:
        findings.append("Turn off **Strict** in Settings to get the best fit.")
    return findings
