"""Walk from the shortest rule to the closest."""

import streamlit as st

from ncs_core.analysis import Question
from ncs_core.budget import Budget
from ncs_core.learning import Patience, Result, trade_off
from ncs_core.study import Standing, Study, actions
from ncs_core.words.results import size_label
from pages.common import bound, session, work


def show_lengths(study: Study) -> None:
    if not study.learnable:
        st.caption("Rate a few projects first.")
        return
    asked, act = study.asked, session.actor()
    if not (found := work.answer(_lengths, asked, label="Looking for shorter and closer rules")):
        return
    # The learned rule keeps its stop while another is tried, so that the slider stays as it is, and leads back.
    if study.standing is Standing.LEARNED:
        st.session_state["learned"] = (asked, study.settings, study.current)
    *about, learned = st.session_state.get("learned", (None, None, None))
    learned = learned if about == [asked, study.settings] else None
    rules = {size_label(each): each for each in (*found, study.current, learned) if each and each.model}
    labels = sorted(rules, key=lambda label: ((model := rules[label].model) and model.size, -rules[label].cost))
    if len(labels) == 1:
        st.markdown(f"This rule has {labels[0]}. No shorter or closer one was found.")
        return

    def choose(label: str) -> None:
        act(actions.choose_length, rules[label], asked, rules[label] is learned)

    shown = size_label(study.current) if study.current and study.current.model else labels[-1]
    key = bound.value(("length", tuple(labels)), shown, choose)
    st.select_slider("Shorter, or closer to the ratings", labels, shown, key=key)
    back = f"“{size_label(learned)}”" if learned and learned.model else "Learn again"
    st.caption(f"The rule that you stop on is fixed. {back} gives you one that follows the ratings.")


def _lengths(question: Question, *, budget: Budget) -> list[Result]:
    return trade_off(question.table, question.family, question.constraints, budget, Patience.FIRST_RULE)
