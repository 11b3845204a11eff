"""The facilitator's side of a vote: invite, discuss, reveal, adopt, and take the report away."""

import streamlit as st

from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.store.rooms import Room
from pages.common import session, work
from pages.common.downloads import report_downloads, study_download
from pages.common.widgets import escape_markdown
from pages.room.ballot import propose_next, show_ballot
from pages.room.buttons import rooms
from pages.room.division import show_division
from pages.room.invitation import show_invitation, show_requests

desk = session.desk()


@st.fragment(run_every=0.5)
def follow(number: int, shown: Room) -> None:
    """Redraw as people join and vote."""
    try:
        changed = not session.tab().drawing and rooms.room(desk.owner, number) != shown
    except Denied, StoreError:
        changed = True
    if changed:
        st.rerun()


room = rooms.room(desk.owner, desk.saved.id)
with st.container(key="follow"):
    follow(desk.saved.id, room)

side, main = st.columns([1, 3], gap="large")
with side:
    show_invitation(room)
with main:
    with st.container(key="request"):
        show_requests(room)
    voting, division, report = st.tabs(["Vote", "Where the group divides", "Report"], key="room", on_change="rerun")
    if voting.open:
        with voting:
            show_ballot(desk.study, room)
    # After the ballot, so that a long solve never holds the votes back.
    proposal = voting.container()
    model = work.current_model()
    study = desk.study
    if not study.due:
        st.caption(escape_markdown(study.headline) if study.current else "There is no rule until a project is rated.")

if voting.open:
    with proposal:
        propose_next(study, room)
if division.open:
    with division:
        show_division(study, model)
if report.open:
    with report:
        st.write(
            "The **report** has the rule, the reason for each rating, the revealed votes and the record. "
            "The **workbook** sorts next year's projects without this app. "
            "The **study file** opens this study, hidden votes included, on another machine."
        )
        with st.container(horizontal=True):
            report_downloads(study)
            study_download(study.name, desk.file)
