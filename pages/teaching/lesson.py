"""The lesson: the introductory example, step by step. It never reads or writes the user's study."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.common import bound
from pages.teaching.steps import STEPS
from pages.teaching.steps.progress import Student


def go_to(step: str) -> None:
    st.query_params["step"] = step


student = Student.here()
current = st.query_params.get("step", student.progress.step)
current = current if current in STEPS else "1"
if current != student.progress.step:
    student.advance(partial(replace, step=current))
st.segmented_control(
    "Step",
    list(STEPS),
    format_func=lambda step: f"{step} · {STEPS[step][0]}",
    default=current,
    key=bound.value("lesson-step", current, go_to),
    required=True,
    label_visibility="collapsed",
    width="stretch",
)
_, title, draw = STEPS[current]
st.subheader(title, anchor=False)
draw()
if (following := str(int(current) + 1)) in STEPS:
    st.button(
        f"Next: {STEPS[following][0]}",
        key="next-step",
        on_click=go_to,
        args=(following,),
        icon=":material/arrow_forward:",
    )
