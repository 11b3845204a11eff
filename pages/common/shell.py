"""What happens around every page: the role check, catching up with the store, actions, and messages."""

from contextlib import nullcontext, suppress
from pathlib import Path

import streamlit as st
from streamlit.delta_generator_singletons import context_dg_stack, get_default_dg_stack_value

from ncs_core.card.html import card_css
from ncs_core.server.jobs import Busy
from ncs_core.server.visitors import Visitor
from ncs_core.store.database import StoreError
from pages.common import bound, going, services, session, work
from pages.common.change_line import ask_first, show_change_line
from pages.common.downloads import study_download
from pages.common.guests import show_guests_notice
from pages.common.widgets import escape_markdown, reporting, show_error

_WITHOUT_STUDY = ("lesson", "class", "experiments")
_HERE = Path(__file__).parent
_WATCH_SECONDS, _GUESTS_WATCH_SECONDS = 1, 4


def enter() -> Visitor:
    # A run that starts just as a fragment's ends would be drawn inside that fragment, and leave a blank page.
    context_dg_stack.set(get_default_dg_stack_value())
    st.set_page_config(page_title="NCS Workbench", page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.html(f"<style>{(_HERE / 'style.css').read_text('utf-8')}{card_css()}</style>")
    with st.container(key="pointer"):
        scripts = "".join((_HERE / name).read_text("utf-8") for name in ("pointer.js", "grid.js"))
        st.html(f"<script>{scripts}</script>", unsafe_allow_javascript=True)
    try:
        visitor = session.visitor()
    except StoreError:
        # The link cannot be checked. A tab that was let in keeps its download, and nothing else.
        st.error("The server cannot read its store, so it cannot check your link. Reload to try again.")
        if desk := session.tab().desk:
            study_download(desk.study.name, desk.file)
        st.stop()
    if (desk := session.tab().desk) and desk.owner != visitor.owner:
        st.session_state.clear()  # whatever it queued as an owner is no longer allowed
    return visitor


def run(page: st.Page, visitor: Visitor) -> None:
    """Run one of an owner's pages. Nothing can be drawn after it, because it may end with `st.stop()`."""
    with work.guests_turn(visitor.owner) if visitor.owner and visitor.guest else nullcontext():
        _draw(page, visitor)


def _draw(page: st.Page, visitor: Visitor) -> None:
    tab, desk = session.tab(), session.desk()
    desk.refresh()
    if tab.page != page.url_path:
        tab.page, tab.going, tab.grid, tab.error = page.url_path, None, None, None
    st.logo(str(_HERE / "logo.svg"))
    tab.asked, tab.drawing = set(), True
    try:
        with bound.acting():
            with st.container(key="watch"):
                seconds = _GUESTS_WATCH_SECONDS if visitor.guest else _WATCH_SECONDS
                st.fragment(_watch, run_every=seconds)(visitor, fault_shown=desk.fault is not None)
            work.await_solve(desk)
            if study_shown := page.url_path not in _WITHOUT_STUDY:
                show_change_line(tab, desk)
            with st.container(key="guest"):
                show_guests_notice(visitor, desk, study_shown=study_shown)
            with st.container(key="messages"):
                if tab.error:
                    show_error(tab.error)
                if desk.fault:
                    reason = escape_markdown(str(desk.fault))
                    st.error(f"**Your changes are not being saved.** {reason} Keep this tab open, or:")
                    study_download(desk.study.name, desk.file, key="rescue")
            if tab.held:
                ask_first(tab)
            if tab.going is not None:
                return going.show_the_way(tab.going)
            with reporting():
                page.run()
    finally:
        tab.drawing = False


def run_ballot(page: st.Page) -> None:
    with bound.acting():
        page.run()


def _watch(shown: Visitor, fault_shown: bool) -> None:
    """Between runs: stop the work that the page no longer asks for, start a proof, and follow the stored study."""
    tab = session.tab()
    if tab.drawing or tab.desk is None:
        return
    for job in tab.started - tab.asked:
        if not job.done:
            services.workers(tab.desk.owner).answers.drop(job)
    tab.started = set(tab.asked)
    if shown.classroom and session.visitor().classroom != shown.classroom:
        st.rerun()
    with suppress(Busy):
        tab.desk.proving()
    if fault_shown != (tab.desk.fault is not None) or tab.desk.behind():
        session.show_news()
