"""Start next year's round, and compare or pool two studies."""

import streamlit as st

from ncs_core.analysis.years import comparison_of
from ncs_core.study.next_round import own_questions, pooled
from ncs_core.text import listed
from ncs_core.words.rounds import policy_headline, policy_sentences
from pages.common import bound, session, work
from pages.common.going import to_workbench
from pages.common.widgets import escape_markdown, show_rows
from pages.workbench import dialogs


def show_next_year() -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        _start()
    with right:
        _compare()


def _start() -> None:
    last, dialog = session.desk().approvals(), dialogs.current()

    def ask_for_table() -> None:
        dialog.show("open")
        dialog.memory["last round"] = last

    st.subheader("Start the next round", anchor=False)
    if (version := last.version()) is None:
        st.write("A new round starts from an approved version. Approve this one first, under **Approve**.")
        return
    st.write(
        f"A new study gets your new table, with the rule and the beliefs of “{escape_markdown(version.name)}” and the "
        "letters' template. The rule stays fixed until you press **Learn again**."
    )
    bound.submit("Choose the new table…", ask_for_table, form=False, then=to_workbench, type="primary")


def _compare() -> None:
    desk = session.desk()
    st.subheader("Compare with another study", anchor=False)
    others = {each.id: each for each in desk.store.studies(desk.owner) if each.id != desk.saved.id}
    number = st.selectbox(
        "Study",
        others,
        None,
        lambda each: f"{others[each].name} ({others[each].changed:%d %B %Y, %H:%M})",
        key=f"compared-{desk.saved.id}",
        placeholder="Choose a study",
        label_visibility="collapsed",
    )
    if number is None:
        return
    other = desk.store.load(desk.owner, number).study
    first, second = (other, desk.study) if number < desk.saved.id else (desk.study, other)
    names = (first.name, second.name)
    questions = own_questions(first, second)
    if not (found := work.answer(comparison_of, *questions, names, label="Comparing the rounds")):
        return
    st.header(policy_headline(found), anchor=False)
    st.markdown(escape_markdown(policy_sentences(found, names)))
    if relearned := [name for name, each in zip(names, questions, strict=True) if each.model is None]:
        st.caption(f"For this comparison, a rule was learned from the ratings of {escape_markdown(listed(relearned))}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        bound.submit("Pool their ratings", lambda: desk.create(pooled(first, second)), form=False, then=to_workbench)
        st.caption("A new study learns one rule from both. These two stay as they are.")
    if len(found.verdicts):
        show_rows(found.verdicts, 280)
