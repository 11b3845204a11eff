"""What happens around every page: the role check, catching up with the store, and messages."""

from pathlib import Path

import streamlit as st

from ncs_core.server.access import Visitor
from ncs_core.store.database import StoreError
from pages.common import services, session
from pages.common.downloads import study_download
from pages.common.widgets import escape_markdown

_HERE = Path(__file__).parent
_WATCH_SECONDS = 1


def enter() -> Visitor:
    st.set_page_config(page_title="NCS Workbench", page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.html(_HERE / "style.css")
    try:
        return session.visitor()
    except StoreError:
        # The link cannot be checked. A tab that was let in keeps its download, and nothing else.
        st.error("The server cannot read its store, so it cannot check your link. Reload to try again.")
        if desk := session.tab().desk:
            study_download(desk.study.name, desk.file)
        st.stop()


def run(page: st.Page) -> None:
    """Run one of an owner's pages. Nothing can be drawn after it, because it may end with `st.stop()`."""
    tab, desk = session.tab(), session.desk()
    desk.refresh()
    st.logo(str(_HERE / "logo.svg"))
    tab.asked, tab.drawing = set(), True
    try:
        with st.container(key="watch"):
            _watch(fault_shown=desk.fault is not None)
        with st.container(key="messages"):
            session.show_errors()
            if desk.fault:
                st.error(
                    f"**Your changes are not being saved.** {escape_markdown(str(desk.fault))} Keep this tab open, or:"
                )
                study_download(desk.study.name, desk.file, key="rescue")
        with session.reporting():
            page.run()
    finally:
        tab.drawing = False
        desk.mark_seen()
        services.warm_up()


@st.fragment(run_every=_WATCH_SECONDS)
def _watch(fault_shown: bool) -> None:
    """Between runs: stop the work that the page no longer asks for, and follow what other tabs do to the study."""
    tab = session.tab()
    if tab.drawing or tab.desk is None:
        return
    for job in tab.started - tab.asked:
        if not job.done:
            services.answers.drop(job)
    tab.started = set(tab.asked)
    if tab.errors or fault_shown != (tab.desk.fault is not None) or tab.desk.behind():
        st.rerun()
