"""What a guest is told above every page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ncs_core.server.desk import Desk
from ncs_core.server.visitors import Visitor
from ncs_core.store.classes import Classroom
from ncs_core.store.keys import PASSING_GUEST
from ncs_core.study.study import INTRODUCTION
from ncs_core.text import free_name
from pages.common import bound, services
from pages.common.downloads import study_download
from pages.common.going import to_workbench
from pages.common.widgets import escape_markdown, reporting

classes = services.store.classes


def show_guests_notice(visitor: Visitor, desk: Desk, *, study_shown: bool) -> None:
    if desk.owner.startswith(PASSING_GUEST):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":orange[**Your work is not kept.**] It lasts until you close or reload this tab.")
            study_download(desk.study.name, desk.file, key="passing")
    elif classroom := visitor.classroom:
        with reporting():
            _offer_handout(classroom, desk, study_shown)


def _offer_handout(classroom: Classroom, desk: Desk, study_shown: bool) -> None:
    progress = classes.attend(desk.owner, classroom.id)
    if classroom.handout in (None, progress.handout):
        return

    def take() -> None:
        study = classes.handout(classroom.id)
        name = free_name(study.name, {each.name for each in desk.store.studies(desk.owner)})
        desk.create(replace(study, name=name), "Opened the table that was handed out.")
        classes.advance(desk.owner, classroom.id, partial(replace, handout=classroom.handout))

    if desk.study.name == INTRODUCTION and not desk.saved.revision and len(desk.store.studies(desk.owner)) == 1:
        # They have no work to put aside. But another study replaces every widget, so it waits until they look at it.
        if study_shown:
            take()
            st.rerun()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        name = escape_markdown(classroom.handout_name or "")
        st.markdown(f"The lecturer has handed out a new table, **{name}**. Your own work stays, under **Studies**.")
        bound.submit("Open it on the Workbench", take, form=False, then=to_workbench, type="primary")
