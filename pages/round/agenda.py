"""What the members' ratings add up to: the agenda, and each member beside the others."""

from functools import partial

import pandas as pd
import streamlit as st

from ncs_core.analysis.meeting import agenda_of, agreed_ratings
from ncs_core.analysis.members import members_of
from ncs_core.room.votes import Voting
from ncs_core.study import panel_actions
from ncs_core.text import counted
from pages.answers.opening import study_with_model
from pages.common import bound, session, work
from pages.common.going import to_room
from pages.common.widgets import escape_markdown, show_rows
from pages.room.buttons import in_room, rooms

_AGREED = "Most members gave the rule's rating, and none is more than one category away."
_NUMBERS = {
    "Apart": st.column_config.NumberColumn(format="%.1f", help="How many categories two votes lie apart, on average"),
    "Would teach": st.column_config.NumberColumn(format="%.1f", help="In bits: how open the other ratings leave it"),
}


def show_agenda() -> None:
    desk = session.desk()
    voting = desk.study.voting(rooms.ballots(desk.owner, desk.saved.id))
    if hidden := len(voting.hidden):
        st.info(f"This leaves out {counted(hidden, 'hidden vote')}. Reveal them under **Ballots**.")
    study, model = study_with_model()
    agreed = agreed_ratings(study.table, model)
    if study.table.decided.all():
        st.header("The committee has rated every project", anchor=False)
        return
    if agreed:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.header(
                f"The members and the rule agree on {counted(len(agreed), 'project')}",
                anchor=False,
                help=_AGREED,
                width="content",
            )
            bound.action(
                "Adopt them together" if len(agreed) > 1 else "Adopt it",
                panel_actions.adopt_agreed,
                agreed,
                type="primary",
            )
        with st.expander("Which ones"):
            _show(pd.DataFrame({"Project": list(agreed), "Rating": list(agreed.values())}), voting)
    found = work.answer(agenda_of, study.question, label="Ordering the rest")
    if found is None or found.to_discuss.empty:
        return
    rest = found.to_discuss
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(f"{counted(len(rest), 'project')} to discuss, in this order", anchor=False, width="content")
        discuss = partial(in_room(rooms.discuss), rest.index[0])
        bound.submit(f"Take up {escape_markdown(rest.index[0])} in the Room", discuss, form=False, then=to_room)
    columns = {"Project": rest.index, "Rule": rest["rule"], "Apart": rest["apart"], "Would teach": rest["teach"]}
    _show(pd.DataFrame(columns), voting)


def _show(frame: pd.DataFrame, voting: Voting) -> None:
    names = frame["Project"].tolist()
    frame.insert(1, "Members' votes", [spread.tally if (spread := voting.spread(name)) else "none" for name in names])
    notes = {
        "Stood aside": [", ".join(voting.aside(name)) for name in names],
        "Comments": [" · ".join(f"{v.member}: {v.comment}" for v in voting.comments.get(name, ())) for name in names],
    }
    frame = frame.assign(**{header: cells for header, cells in notes.items() if any(cells)})
    show_rows(frame, 400, column_config=_NUMBERS)


def show_members() -> None:
    st.header("Each member beside the rule and the others", anchor=False)
    if not (session.current_study().table.votes >= 0).any():
        st.info("Once members' ratings are revealed, this shows who agrees with the rule, and who is harsh or lenient.")
        return
    st.write("This is for you alone. It is on no phone, and in no report or letter.")
    # Off again each time that the page is opened, since the screen may be projected by then.
    if not st.toggle("Show it: this screen is not projected"):
        return
    study, model = study_with_model()
    frame = members_of(study.table, model).rename(columns=str.capitalize)
    frame["Agreement"] *= 100
    config = {
        "Agreement": st.column_config.ProgressColumn(
            "Agreement with the rule", format="%.0f%%", min_value=0, max_value=100
        ),
        "Leniency": st.column_config.NumberColumn(format="%+.2f"),
    }
    st.dataframe(frame, column_config=config, row_height=30, height=38 + 30 * min(15, len(frame)))
    st.caption(
        "Leniency is how many categories above the middle member they rate the same project. "
        "A member is called harsh or lenient only where that is clearly more than chance."
    )
