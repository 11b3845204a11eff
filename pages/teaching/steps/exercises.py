"""The exercises, beside the model that they are about."""

import streamlit as st

from ncs_core.examples import intro_model
from ncs_core.lesson import worked
from ncs_core.lesson.exercises import Exercise
from ncs_core.lesson.exercises import exercises as all_exercises
from pages.common.widgets import show_sentences
from pages.teaching.steps.parts import show_table


def exercises() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_table(worked.rated().to_frame())
        with st.container(key="rule"):
            show_sentences(intro_model())
    with right:
        for number, exercise in enumerate(all_exercises(), 1):
            with st.container(border=True, key=f"exercise-{number}"):
                _ask(number, exercise)


def _ask(number: int, exercise: Exercise) -> None:
    st.markdown(f"**{number}.** {exercise.question}")
    answers: list[str | None] = []
    for (label, options), column in zip(exercise.fields.items(), st.columns(len(exercise.fields)), strict=True):
        key = f"answer-{number}-{label}"
        if exercise.several:
            answers += column.pills(
                label, options, selection_mode="multi", key=key, label_visibility="collapsed", wrap=True
            )
        else:
            answers.append(column.selectbox(label, options, index=None, placeholder="Choose", key=key))
    if answers and all(answers):
        verdict = exercise.check(*answers)
        (st.success if verdict.right else st.warning)(f"**{'Right' if verdict.right else 'Not yet'}.** {verdict.words}")
