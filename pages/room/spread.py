"""A project's scores and its votes, as the projector and the phones both show them."""

import html

import streamlit as st

from ncs_core.colors import level_color
from ncs_core.problem import Table
from ncs_core.room.votes import Spread
from ncs_core.text import counted


def show_scores(table: Table, project: str) -> None:
    scores = zip(table.criteria, table.scores[table.row(project)], strict=True)
    items = [f"<div><dt>{html.escape(each.name)}</dt><dd>{html.escape(each.show(x))}</dd></div>" for each, x in scores]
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
