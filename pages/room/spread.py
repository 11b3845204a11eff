"""A project's scores, its votes and the buttons to vote, as the projector, the phones and the ballots show them."""

import html
from collections.abc import Callable
from typing import Any

import streamlit as st

from ncs_core.colors import level_color
from ncs_core.problem import Table
from ncs_core.room.votes import Spread, Vote
from ncs_core.tables.vocabulary import says_applicant
from ncs_core.text import counted, listed
from pages.common import bound
from pages.common.widgets import escape_markdown

_FITS_ONE_ROW = 15  # characters


def show_scores(table: Table, project: str, *, singles: bool = False) -> None:
    """With `singles`, also the reviewers' own scores where they differ, without their names."""
    row, items = table.row(project), []
    for criterion, score in zip(table.criteria, table.scores[row], strict=True):
        own = [text for _, text in table.reviews[criterion.name][row]] if criterion.name in table.reviews else []
        behind = f" <small>from {html.escape(listed(own))}</small>" if singles and len(set(own)) > 1 else ""
        items.append(
            f"<div><dt>{html.escape(criterion.name)}</dt><dd>{html.escape(criterion.show(score))}{behind}</dd></div>"
        )
    about = [f"{name}: {cells[row]}" for name, cells in table.extras.items() if cells[row] and says_applicant(name)]
    if about:  # so that a member can tell whether they have an interest
        st.text(" · ".join(about))
    st.html(f'<dl class="scores">{"".join(items)}</dl>')


def show_spread(spread: Spread) -> None:
    """A bar for each category, best first, with who chose it."""
    rows = []
    for level, (label, names) in reversed(list(enumerate(spread.voters.items()))):
        style = f"width: {len(names) / spread.count:.0%}; background: {level_color(level, len(spread.voters))}"
        voters = html.escape(f"{counted(len(names), 'vote')}: {', '.join(names)}")
        bar = f'<div style="{style}"></div>{voters}' if names else "no votes"
        rows.append(f"<dt>{html.escape(label)}</dt><dd>{bar}</dd>")
    st.html(f'<dl class="spread">{"".join(rows)}</dl>')


def show_choices(table: Table, vote: Vote, rate: Callable[[str], None], stand_aside: Callable[[bool], None]) -> None:
    """A member's buttons, for the project and the round of their `vote`."""
    known = f"{vote.project} {vote.round}"
    if vote.aside:
        st.info("You stand aside from this project.")
        bound.button("Rate it after all", stand_aside, False, name=known)
        return
    with st.container(key="ballot", horizontal=len("".join(table.categories)) <= _FITS_ONE_ROW, gap="xsmall"):
        for label in table.categories:
            chosen: dict[str, Any] = {"type": "primary", "icon": ":material/check:"} if label == vote.label else {}
            bound.button(escape_markdown(label), rate, label, name=known, width="stretch", **chosen)
    bound.button(
        "I have an interest: stand aside", stand_aside, True, name=known, icon=":material/front_hand:", type="tertiary"
    )
