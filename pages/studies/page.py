"""One's studies: open, rename, copy, download and delete them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ncs_core.text import counted
from ncs_core.workshop.store import Listing
from ncs_core.workshop.study import LONGEST_NAME
from pages.common import session
from pages.common.downloads import study_download
from pages.common.widgets import literal
from pages.workbench import dialogs

_A_PAGE = 20
desk = session.desk()


def attempt(action: Callable[[], None]) -> bool:
    with session.reporting():
        action()
        return True
    return False


def show_study(listing: Listing) -> None:
    number, is_open = listing.id, listing.id == desk.saved.id
    with st.container(width="stretch", gap=None):
        st.markdown(f"**{literal(listing.name)}\u2060** {':blue-badge[open now]' * is_open}")
        st.caption(f"{counted(listing.projects, 'project')} · changed {listing.changed:%d %B %Y, %H:%M}")
    if st.button("Open", key=f"open-{number}") and attempt(lambda: session.desk().open(number)):
        st.switch_page("pages/workbench/page.py")
    with st.popover("Rename"), st.form(f"rename-{number}", border=False):
        key = f"name-{number}"
        st.text_input("New name", listing.name, key=key, max_chars=LONGEST_NAME)
        rename = lambda: session.desk().rename(number, st.session_state[key])  # noqa: E731
        st.form_submit_button("Save the name", on_click=attempt, args=(rename,))
    st.button("Copy", key=f"copy-{number}", on_click=attempt, args=(lambda: session.desk().copy(number),))
    build = desk.file if is_open else partial(desk.store.export, desk.owner, number)
    study_download(listing.name, build, key=f"file-{number}")
    with st.popover("Delete"):
        st.write("Its table, history and votes go too. This cannot be undone.")
        delete = partial(attempt, lambda: session.desk().delete(number))
        st.button("Delete for good", key=f"delete-{number}", type="primary", on_click=delete)


with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Your studies", anchor=False)
    if st.button("Open a table or a study file", type="primary", icon=":material/folder_open:"):
        dialogs.show("open")
        st.switch_page("pages/workbench/page.py")
st.caption("Every edit is saved as you make it. To move a study to another machine, download its study file.")

studies = desk.store.studies(desk.owner)
page = st.pagination(-(-len(studies) // _A_PAGE)) if len(studies) > _A_PAGE else 1
for listing in studies[(page - 1) * _A_PAGE : page * _A_PAGE]:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"study-{listing.id}"):
        show_study(listing)
