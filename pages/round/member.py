"""A member's own ballot, made for a phone."""

from functools import partial

import streamlit as st

from ncs_core.problem import ASIDE, UNRATED
from ncs_core.problem.frames import vote_labels
from ncs_core.room.ballots import LONGEST_COMMENT
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.store.panels import Ballot
from pages.common import bound, services, session
from pages.common.widgets import escape_markdown, show_error
from pages.room.spread import show_choices, show_scores

panels, link = services.store.panels, session.visitor().link or ""
place: dict[str, str] = st.session_state.setdefault("ballot-place", {})
go_to = partial(place.__setitem__, "project")


def find_ballot() -> Ballot | str:
    """The ballot, or why there is none."""
    try:
        return panels.ballot(link)
    except Denied:
        return "This browser has no ballot. Open your personal link, or ask the facilitator for a new one."
    except StoreError:
        return "The server cannot read its store. Tell the facilitator."


def state(ballot: Ballot | str) -> object:
    return (
        ballot
        if isinstance(ballot, str)
        else (ballot.live, ballot.voting_now, ballot.voting.table, ballot.voting.ballots.assigned)
    )


@st.fragment(run_every=3)
def follow(shown: object) -> None:
    if state(find_ballot()) != shown:
        st.rerun()


def show_ballot(ballot: Ballot, projects: list[str]) -> None:
    voting, table = ballot.voting, ballot.voting.table
    answered, labels = voting.answered(ballot.member), vote_labels(table)
    left = [each for each in projects if each not in answered]
    if place.get("project") not in projects:
        go_to((left or projects)[0])
    at = projects.index(project := place["project"])
    done = len(projects) - len(left)
    with st.container(key="done"):
        st.progress(done / len(projects), f"{done:,} of {len(projects):,} done" + ("" if left else ". Thank you!"))
    st.header(escape_markdown(project), anchor=False)
    show_scores(table, project)
    vote = voting.entered(ballot.member, project)
    with st.container(key="own-vote"):
        if (shown := voting.shown(ballot.member, project)) == UNRATED:
            show_choices(table, vote, partial(panels.rate, link, project), partial(panels.stand_aside, link, project))
            key = bound.value(("comment", project), vote.comment, partial(panels.comment, link, project))
            hint = "Optional. It is revealed with your rating, under your name."
            st.text_area("Comment", vote.comment, key=key, max_chars=LONGEST_COMMENT, placeholder=hint, height=80)
            if vote.comment.strip() and project not in answered:
                st.caption("Rate it or stand aside, or nobody will read your comment.")
        else:
            own = "You stood aside." if shown == ASIDE else f"Your rating: {escape_markdown(vote.label)}."
            st.info(f"{own} It has been revealed, and can no longer be changed.")
            st.text(vote.comment)
    ahead = [each for each in projects[at + 1 :] + projects[:at] if each not in answered] or projects[at + 1 :]
    with st.container(horizontal=True, wrap=False):
        bound.button("Previous", go_to, projects[max(0, at - 1)], disabled=not at, width="stretch")
        kind = "primary" if project in answered else "secondary"
        bound.button("Next", go_to, (ahead or projects)[0], disabled=not ahead, width="stretch", type=kind)
    st.caption(
        "What you tap and type is saved as you go. Stop when you like, and come back by your link on any device."
    )
    st.selectbox(
        "Your projects",
        projects,
        at,
        lambda each: f"{each}: {labels[answered[each]]}" if each in answered else each,
        key=bound.value(("project", done, answered.get(project)), project, go_to),
    )


found = find_ballot()
with st.container(key="follow"):
    follow(state(found))
with st.container(horizontal_alignment="center"), st.container(width=520, gap="xsmall"):
    with st.container(key="refusals"):
        if error := session.tab().error:
            show_error(error)
    if isinstance(found, str):
        st.header("NCS Workbench", anchor=False)
        st.info(found)
    else:
        st.caption(f"You are {escape_markdown(found.member)} · {escape_markdown(found.study)}")
        with st.container(key="away"):
            if found.live:
                label = "**The meeting is voting. Join in**" if found.voting_now else "Follow the meeting"
                st.page_link("pages/room/vote.py", label=label, icon=":material/groups:")
        if own_projects := found.voting.projects_of(found.member):
            show_ballot(found, own_projects)
        else:
            st.info("No project is assigned to you yet.")
