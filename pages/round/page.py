"""A funding round, in the order of its steps."""

import streamlit as st

from pages.common.widgets import views
from pages.round.agenda import show_agenda, show_members
from pages.round.approval import show_approval
from pages.round.ballots import show_ballots
from pages.round.letters import show_letters
from pages.round.next_year import show_next_year
from pages.round.record import show_record
from pages.round.reviews import show_reviews

steps = {
    "Ballots": show_ballots,
    "Reviews": show_reviews,
    "Agenda": show_agenda,
    "Members": show_members,
    "Approve": show_approval,
    "Letters": show_letters,
    "Record": show_record,
    "Next year": show_next_year,
}
step = views("round-step", *steps)
with st.container(key=f"round-{list(steps).index(step)}"):
    steps[step]()
