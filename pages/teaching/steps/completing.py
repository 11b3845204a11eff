"""Step 6: the upsets that the ratings leave to choose from."""

from itertools import count

import streamlit as st

from ncs_core.figures import hasse
from ncs_core.learning import forced_upsets
from ncs_core.lesson import worked
from ncs_core.text import listed
from pages.common.charts import chart
from pages.common.widgets import is_dark
from pages.teaching.steps.parts import criterion_sliders

_FIRST_DRAW = next(seed for seed in count() if not worked.twin_of_trand(seed))
_READINGS = {"Tmin": "none of them", "Trand": "some at random", "Tmax": "all of them"}


def many_models() -> None:
    models = worked.completions(seed := st.session_state.setdefault("completion-seed", _FIRST_DRAW))
    twin = worked.twin_of_trand(seed)
    readings = _READINGS | ({"Trand": f"some at random, which this time is the same as {twin}"} if twin else {})
    left_open = listed(map(worked.braces, worked.open_coalitions(models["Tmin"], worked.rated())))
    st.markdown(
        f"With the profiles of step 3, the ratings settle every coalition but "
        f"{left_open}. Every upset that differs only on these restores all six ratings, "
        "yet the choices can disagree on a new project. **Move its scores.**"
    )
    project = worked.newcomer(
        criterion_sliders("new", "New project on **{}**", (5, 1, 3, 1), worked.HIGHEST, worked.GRID)
    )
    for (name, model), column in zip(models.items(), st.columns(len(models)), strict=True):
        with column:
            st.markdown(
                f"**{name}** accepts {readings[name]}: the new project gets **{model.assign(project).iloc[0]}**"
            )
            forced = forced_upsets(model, worked.rated())
            diagram = hasse(
                model,
                project,
                0,
                forced=forced,
                chosen=project.names,
                whole=True,
                dark=is_dark(),
                width=400,
                legend=False,
            )
            chart(diagram.figure, key=f"completion-{name}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Filled: sufficient. Bold rim: minimal. ?: left open. "
            "Thick blue frame: where the new project reaches ★★; thin frame: ★★★."
        )
        st.button("Draw Trand again", on_click=_draw_again, icon=":material/casino:")


def _draw_again() -> None:
    st.session_state["completion-seed"] = worked.next_draw(st.session_state["completion-seed"])
