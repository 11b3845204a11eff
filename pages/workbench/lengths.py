"""Walk from the shortest rule to the closest."""

import streamlit as st

from ncs_core.analysis import Question
from ncs_core.budget import Budget
from ncs_core.learning import Patience, Result, Settings, trade_off
from ncs_core.study import Study, actions
from ncs_core.words.results import size_label
from pages.common import bound, session, work


def show_lengths(study: Study) -> None:
    asked, act = study.asked, session.actor()
    if not (found := work.answer(_lengths, asked, label="Looking for shorter and closer rules")):
        return
    # The rule on screen stands in for its like, so that the handle starts where the committee is.
    rules = {size_label(each): each for each in (*found, study.current) if each and each.model}
    labels = sorted(rules, key=lambda label: ((model := rules[label].model) and model.size, -rules[label].cost))
    if len(labels) == 1:
        st.markdown(f"This rule has {labels[0]}. No shorter or closer one was found.")
        return
    shown = size_label(study.current) if study.current and study.current.model else labels[-1]
    key = bound.value(("length", tuple(labels)), shown, lambda label: act(actions.choose_length, rules[label], asked))
    st.select_slider("A shorter rule, or one that is closer to the ratings", labels, shown, key=key)
    st.caption(f"From “{labels[0]}” to “{labels[-1]}”.")
    st.caption("The rule that you stop on is fixed: later edits do not replace it. Undo or “Learn again” releases it.")


def _lengths(question: Question, *, budget: Budget) -> list[Result]:
    return trade_off(question.table, Settings.of(question.family), question.constraints, budget, Patience.FIRST_RULE)
