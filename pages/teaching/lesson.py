"""The lesson: the introductory example, step by step. It never reads or writes the user's study."""

import streamlit as st

from pages.common import bound
from pages.teaching.steps import completing, exercises, formulas, learning, sorting, variants

STEPS = {
    "1": ("Projects", "Six projects, four criteria", sorting.projects),
    "2": ("Stars", "First, stars on each criterion", sorting.stars),
    "3": ("Coalitions", "Then, is the coalition sufficient?", sorting.coalitions),
    "4": ("Learning", "The reverse problem: from ratings to a rule", learning.by_hand),
    "5": ("Formulas", "How the solver is asked", formulas.formulas),
    "6": ("Many rules", "Many rules fit the same ratings", completing.many_models),
    "7": ("Variants", "The variants, and what each one adds", variants.variants),
    "8": ("Exercises", "Exercises", exercises.exercises),
}


def go_to(step: str) -> None:
    st.query_params["step"] = step


current = st.query_params.get("step", "1")
current = current if current in STEPS else "1"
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
    st.button(f"Next: {STEPS[following][0]}", on_click=go_to, args=(following,), icon=":material/arrow_forward:")
