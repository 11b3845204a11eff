"""In place of the headline while there is a draft: what it would do, and the ways to end it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core.analysis import Comparison
from ncs_core.study import actions
from ncs_core.text import some_of
from ncs_core.words.answers import comparison_headline, moves_phrase
from pages.common import bound, session
from pages.common.differences import change_lines
from pages.common.draft import Draft
from pages.common.widgets import escape_markdown

_NAMED, _MOVES_NAMED = 3, 5


def show_draft_bar(
    draft: Draft, change: Comparison, headline: DeltaGenerator, changes: DeltaGenerator, rest: DeltaGenerator
) -> None:
    with headline, st.container(key="drafting"):
        st.header(f"Draft: {escape_markdown(comparison_headline(change))}", anchor=False)
    lines = change_lines(draft.trial, draft.study.trial.model)[::-1]
    more = f" And {len(lines) - _NAMED} more, under **What if**." if len(lines) > _NAMED else ""
    changes.markdown(escape_markdown(". ".join(lines[:_NAMED]) + ".") + more, wrap=False)
    moves = change.moved.iloc[:_MOVES_NAMED, [0, 2]].to_numpy().tolist()
    parts = [f"**Moves:** {escape_markdown(moves_phrase(moves, len(change.moved)))}."] if moves else []
    if change.broken:
        parts.append(f":red[**Would break (≠):**] {escape_markdown(some_of(change.broken, _NAMED))}.")
    with rest, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.container(key="moves").markdown(" ".join(parts) or "Every project keeps its category.")
        _show_buttons(draft, breaks=bool(change.broken))


def _show_buttons(draft: Draft, breaks: bool) -> None:
    act = session.actor()

    def adopt(nearest: bool) -> None:
        act(actions.adopt, draft.changes, nearest)

    # The button that comes and goes stands first, so that the others stay under the pointer.
    with st.container(horizontal=True, width="content"):
        if breaks:
            hint = "Learn the rule nearest to the draft that fits the ratings. That may take some of the draft back."
            bound.button("Adopt the nearest fit", adopt, True, then=draft.close, help=hint)
    bound.button("Drop", draft.become, ())
    with st.popover("Keep as a scenario"), st.form("scenario", border=False):
        # A form that clears itself would send a blank name with a second click, in place of the first's.
        name = st.text_input("Name", max_chars=60, placeholder="Optional", key=f"name-{len(draft.study.scenarios)}")
        bound.submit("Keep", lambda: act(actions.keep_scenario, name, draft.changes), then=draft.close)
    hint = "Make these changes to the study. A changed rule is then fixed, and marks the ratings that it breaks."
    bound.button("Adopt", adopt, False, then=draft.close, type="primary", help=hint)
