"""One's studies: open, rename, copy, download and delete them."""

from functools import partial

import streamlit as st

from ncs_core.store.guests import DAYS_KEPT
from ncs_core.store.keys import PASSING_GUEST, is_guest
from ncs_core.store.store import Listing
from ncs_core.study.file import study_to_json
from ncs_core.study.study import LONGEST_NAME
from ncs_core.text import counted
from pages.common import bound, session
from pages.common.downloads import study_download
from pages.common.going import to_workbench
from pages.common.widgets import escape_markdown
from pages.workbench import dialogs

_A_PAGE = 20
desk = session.desk()


def show_study(listing: Listing) -> None:
    number, is_open = listing.id, listing.id == desk.saved.id
    with st.container(width="stretch", gap=None):
        st.markdown(f"**{escape_markdown(listing.name)}** {':blue-badge[open now]' if is_open else ''}")
        st.caption(f"{counted(listing.projects, 'project')} · changed {listing.changed:%d %B %Y, %H:%M}")
    bound.submit("Open", partial(desk.open, number), name=f"open-{number}", form=False, then=to_workbench)
    with st.popover("Rename"), st.form(f"rename-{number}", border=False):
        name = st.text_input("New name", listing.name, max_chars=LONGEST_NAME)
        bound.submit("Save the name", partial(desk.store.rename, desk.owner, number, name), name=f"rename-{number}")
    bound.button("Copy", desk.copy, number)
    build = desk.file if is_open else lambda: study_to_json(desk.store.dossier(desk.owner, number))
    study_download(listing.name, build, key=f"file-{number}")
    with st.popover("Delete"):
        st.write("Its table, history, votes, record and approved versions go too. This cannot be undone.")
        bound.button("Delete for good", desk.delete, number)


with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Your studies", anchor=False)
    label, show = "Open a table or a study file", dialogs.current().show
    bound.button(label, show, "open", then=to_workbench, type="primary", icon=":material/folder_open:")
kept = "Every edit is saved as you make it."
if desk.owner.startswith(PASSING_GUEST):
    kept = "These last as long as this tab."
elif is_guest(desk.owner):
    kept = f"They are kept for this browser, until {DAYS_KEPT} days after you last opened them."
st.caption(f"{kept} To move a study to another machine, download its study file.")

studies = desk.store.studies(desk.owner)
page = st.pagination(-(-len(studies) // _A_PAGE)) if len(studies) > _A_PAGE else 1
for listing in studies[(page - 1) * _A_PAGE : page * _A_PAGE]:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"study-{listing.id}"):
        show_study(listing)
