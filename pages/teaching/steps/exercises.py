"""The exercises, beside the student's own rule and projects."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from ncs_core.lesson import worked
from ncs_core.lesson.cases import Case, case_of
from ncs_core.lesson.exercises import TOPICS, Exercise, Verdict
from ncs_core.lesson.exercises import exercises as all_exercises
from ncs_core.store.classes import Progress
from ncs_core.text import listed
from pages.common import bound, session
from pages.common.widgets import escape_markdown
from pages.teaching.steps.parts import scored_stars, show_table
from pages.teaching.steps.progress import Student

Answers = dict[str, tuple[str, ...]]


def exercises() -> None:
    student = Student.here()
    case = case_of(student.progress.seed)
    left, right = st.columns([2, 3], gap="large")
    with left, st.container(key="case"):
        _show_case(case)
    with right:
        classroom = session.visitor().classroom
        where = f" in {escape_markdown(classroom.name)}" if classroom else ""
        st.markdown(f"**{len(student.progress.solved)} of {len(TOPICS)} solved**{where}. The numbers are your own.")
        for number, exercise in enumerate(all_exercises(case), 1):
            with st.container(border=True, key=f"exercise-{number}"):
                _ask(student, number, exercise)


def _show_case(case: Case) -> None:
    model, table = case.model, case.table
    st.markdown("**The profiles**")
    thresholds = [
        [each.show(span.low) for each, span in zip(table.criteria, row, strict=True)] for row in model.profiles
    ]
    st.table(
        pd.DataFrame(thresholds, [f"{label} from" for label in table.categories[1:]], [c.name for c in table.criteria]),
        border="horizontal",
    )
    ways = listed(map(worked.braces, model.upsets[0].minimal() or ()), "or")
    st.markdown(f"**The rule.** A coalition is sufficient if it includes {ways}.")
    st.markdown("**The projects,** with the stars that each score earns")
    show_table(scored_stars(model, table).iloc[:, : len(table.criteria)].assign(Rating=table.decision_labels()))


def _verdict(exercise: Exercise, answers: Answers) -> Verdict | None:
    """None until each field is filled."""
    given = [answers.get(label, ()) for label in exercise.fields]
    return exercise.check(*(each for own in given for each in own)) if all(given) else None


def _answered(number: int, exercise: Exercise, label: str, chosen: tuple[str, ...], progress: Progress) -> Progress:
    answers = progress.answers.get(number, {}) | {label: chosen}
    right = (verdict := _verdict(exercise, answers)) and verdict.right
    solved = progress.solved | {number} if right else progress.solved
    return replace(progress, answers=progress.answers | {number: answers}, solved=solved)


def _ask(student: Student, number: int, exercise: Exercise) -> None:
    def answer(label: str, chosen: tuple[str, ...]) -> None:
        student.advance(partial(_answered, number, exercise, label, chosen))

    answers = student.progress.answers.get(number, {})
    st.markdown(
        f"**{number}.** {exercise.question}{' :green-badge[solved]' if number in student.progress.solved else ''}"
    )
    for (label, options), column in zip(exercise.fields.items(), st.columns(len(exercise.fields)), strict=True):
        own = tuple(each for each in answers.get(label, ()) if each in options)
        key = bound.value(("answer", number, label), own, partial(answer, label), _as_tuple)
        if exercise.several:
            column.pills(
                label, options, selection_mode="multi", default=own, key=key, label_visibility="collapsed", wrap=True
            )
        else:
            column.selectbox(label, options, options.index(own[0]) if own else None, placeholder="Choose", key=key)
    if verdict := _verdict(exercise, answers):
        (st.success if verdict.right else st.warning)(f"**{'Right' if verdict.right else 'Not yet'}.** {verdict.words}")


def _as_tuple(chosen: str | Sequence[str] | None) -> tuple[str, ...]:
    return (chosen,) if isinstance(chosen, str) else tuple(chosen or ())
