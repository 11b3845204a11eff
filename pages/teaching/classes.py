"""The lecturer's side of a class: its link, the table that it is handed, and how far it has got."""

from functools import partial

import pandas as pd
import streamlit as st

from ncs_core.lesson.exercises import TOPICS
from ncs_core.room.ballots import LONGEST_NAME
from ncs_core.server import caps
from ncs_core.server.visitors import class_link
from ncs_core.store.classes import Classroom, Tally
from ncs_core.study import Study
from ncs_core.text import counted
from pages.common import bound, services, session
from pages.common.addresses import chosen_base, pick_base, show_link
from pages.common.downloads import download
from pages.common.widgets import escape_markdown, reporting
from pages.teaching.steps import STEPS

classes, desk = services.store.classes, session.desk()


def new_class(known: int) -> None:
    with st.form(f"class-{known}", border=False, width=420):
        name = st.text_input("The class's name", f"Class {known + 1}", max_chars=LONGEST_NAME)
        bound.submit("Open the class", partial(classes.start, desk.owner, name), type="primary")


def show_invitation(classroom: Classroom) -> None:
    if not classroom.open:
        st.info("This class is closed. Its link lets nobody in, and its students' work is kept.")
        bound.button("Open it again", classes.set_open, desk.owner, classroom.id, True)
        with st.popover("Delete"):
            st.write("Its link and its students' progress go for good.")
            bound.button("Delete for good", classes.delete, desk.owner, classroom.id)
        return
    place = st.container()
    step = st.selectbox(
        "For a slide, link to",
        STEPS,
        None,
        lambda each: f"Step {each}: {STEPS[each][0]}",
        placeholder="Where they stopped",
    )
    pick_base()
    with place:
        show_link(class_link(chosen_base(), classroom.link, step))
    bound.button("Close the class", classes.set_open, desk.owner, classroom.id, False, help="You can open it again.")


def tally_frame(tally: Tally) -> pd.DataFrame:
    rows = [(n, topic, tally.solved[n], tally.tried[n], tally.students) for n, topic in enumerate(TOPICS, 1)]
    return pd.DataFrame(rows, columns=["Exercise", "Topic", "Solved", "Tried", "Students"])


@st.fragment(run_every=3)
def show_tally(number: int) -> None:
    with reporting():
        tally = classes.tally(desk.owner, number)
        st.subheader(f"{counted(tally.students, 'student has', 'students have')} come", anchor=False)
        bar = st.column_config.ProgressColumn(format="%d", min_value=0, max_value=max(1, tally.students), width="large")
        st.dataframe(tally_frame(tally).drop(columns="Students"), hide_index=True, column_config={"Solved": bar})


def show_handout(classroom: Classroom) -> None:
    study = Study(desk.study.name, desk.study.table)

    def hand_out(_fingerprint: str) -> None:
        caps.check_study(study)
        classes.hand_out(desk.owner, classroom.id, study)

    st.subheader(f"Hand out a table to {escape_markdown(classroom.name)}", anchor=False)
    if classroom.handout_name:
        st.markdown(f"Each student gets a copy of **{escape_markdown(classroom.handout_name)}**.")
    with st.container(horizontal=True):
        if not classroom.holds(study):
            bound.button(f"Hand out “{escape_markdown(study.name)}”", hand_out, study.table.fingerprint)
        if classroom.handout:
            bound.button("Take it back", classes.hand_out, desk.owner, classroom.id, None, help="Copies stay.")
    st.caption(
        "You can hand out the table of your open study as it is then, with all its columns and ratings. "
        "Your rule, beliefs, members' votes and reviewers' scores stay with you."
    )


own = {each.id: each for each in classes.of(desk.owner)}
if not session.hosting().shared:
    st.info("Only this computer can reach the app. To let students in, start it with `ncs app --share`.")
if not own:
    st.header("Teach a class", anchor=False)
    st.write(
        "A class link gives each student the lesson, exercises with their own numbers, and a private Workbench. "
        "They see nothing of your studies, or of each other's."
    )
    new_class(0)
    st.stop()
with st.container(horizontal=True, vertical_alignment="center"):
    # Apart from the widget, which forgets on another page. A new class takes the place of the chosen one.
    memory = st.session_state.setdefault(f"chosen-class-{max(own)}", {})
    chosen = own.get(memory.get("id")) or own[max(own)]
    st.selectbox(
        "Class",
        own,
        list(own).index(chosen.id),
        lambda each: own[each].name,
        bound.value("class", chosen.id, partial(memory.__setitem__, "id")),
        label_visibility="collapsed",
        width=300,
    )
    with st.popover("Another class", type="tertiary", key=f"another-class-{max(own)}"):
        new_class(max(own))
side, main = st.columns([1, 3], gap="large")
with side:
    show_invitation(chosen)
with main:
    show_tally(chosen.id)
    download(
        "Progress (CSV)",
        chosen.name,
        "-progress.csv",
        lambda: tally_frame(classes.tally(desk.owner, chosen.id)).to_csv(index=False),
    )
    show_handout(chosen)
