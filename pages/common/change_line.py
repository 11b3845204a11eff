"""The line above every page: what was last done and who moved, with Undo. And the question before a doubtful action."""

import html
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from ncs_core.server.desk import Desk
from ncs_core.store.database import StoreError
from ncs_core.store.keys import is_guest
from ncs_core.study import actions
from ncs_core.text import counted
from ncs_core.words.changes import outcome_sentences
from pages.common import bound
from pages.common.draft import current_draft
from pages.common.session import WORKBENCH, Tab
from pages.common.widgets import escape_markdown

_DRAFTING = "The study is unchanged until you adopt the draft. Undo takes back the draft's last change."
_FIXED = (
    "It was entered, adopted or opened. Ratings and beliefs that disagree with it are marked, and never replace it."
)


def show_change_line(tab: Tab, desk: Desk) -> None:
    saved, study, outcome = desk.saved, desk.study, desk.outcome
    refused = tab.grid is not None and tab.grid.last_refused and tab.grid.table == study.table
    held = outcome.held[0] if outcome and outcome.held and not saved.travelled else None
    text = "The last cell that you typed cannot be read, and is not saved." if refused else _line(desk)
    draft = current_draft()
    here = tab.page == WORKBENCH
    drafting = here and bool(draft.past)
    if drafting and not refused:
        held, text = (
            None,
            _DRAFTING
            if draft.changes
            else "The draft is dropped, and the study is as it was. Undo brings the draft back.",
        )
    if held and not refused:
        rating = study.table.rating_label(study.table.row(held[0]))
        text += f" These scores earned {held[0]} {held[1]}, but its rating of {rating} holds it down."

    def travel(steps: int, epoch: int) -> None:
        if steps < 0 and tab.grid and tab.grid.last_refused and tab.grid.table == desk.study.table:
            tab.grid = None
        elif not (here and draft.travel(steps)):
            desk.travel(steps, epoch)

    with st.container(key="change", horizontal=True, vertical_alignment="center", wrap=False, gap="small"):
        back, forth = saved.can_undo or refused or drafting, saved.can_redo or (here and bool(draft.undone))
        for label, steps, possible in (("Undo", -1, back), ("Redo", 1, forth)):
            options: dict[str, Any] = {
                "icon": f":material/{label.lower()}:",
                "type": "tertiary",
                "disabled": not possible,
            }
            bound.button(label, travel, steps, desk.epoch, repeatable=True, **options)
        st.html(f'<p class="change" role="status" title="{html.escape(text)}">{html.escape(text)}</p>')
        if held and outcome:
            label = f"Try the way up: rate it {escape_markdown(held[1])}"
            hint = "The rule goes back to what it was before these scores."
            bound.action(f":primary[**{label}**]", actions.lift, *held, outcome.earlier, type="tertiary", help=hint)
        if saved.before and saved.entry and not (drafting or refused):
            with st.popover("Reason", icon=":material/edit_note:", type="tertiary", key=f"reason-{saved.entry}"):
                ask_reason(desk, saved.entry, "line")
        if not is_guest(desk.owner):
            _show_waiting_phones(desk)
            _show_approval(desk)
        if study.fixed:
            st.badge("Fixed rule", icon=":material/push_pin:", color="orange", help=_FIXED)
            if study.learnable:
                hint = "Let the rule follow the ratings again."
                bound.action("Learn again", actions.learn_again, type="tertiary", help=hint)


def ask_reason(desk: Desk, entry: int, place: str) -> None:
    """For the record's entry of this number."""
    name = f"reason-{place}-{desk.saved.id}-{entry}"
    with st.form(name, border=False, clear_on_submit=True, width=420):
        reason = st.text_input("Why was this done? It goes on the record.", key=f"{name}-text")
        give = partial(desk.store.give_reason, desk.owner, desk.saved.id, entry, reason)
        bound.submit("Add the reason", give, name=name, then=partial(st.toast, "The reason is on the record."))


def _show_approval(desk: Desk) -> None:
    if version := (dossier := desk.approvals()).version():
        changes, about = dossier.changes, escape_markdown(str(version))
        if changes:
            hint = f"{about}. The differences are on the Round page, under Approve."
            st.badge("Changed since approval", icon=":material/difference:", color="orange", help=hint)
        else:
            st.badge("Approved", icon=":material/verified:", color="green", help=about)


def _show_waiting_phones(desk: Desk) -> None:
    rooms = desk.store.rooms
    with suppress(StoreError):
        if room := rooms.elsewhere(desk.owner, desk.saved.id):
            label = f":red[{counted(room.present, 'phone')} left behind]"
            with st.popover(label, icon=":material/smartphone:", type="tertiary"):
                st.markdown(f"They are in the room of **{escape_markdown(room.name)}**, and see nothing of this study.")
                with st.container(horizontal=True):
                    bound.button("Bring them here", rooms.bring, desk.owner, desk.saved.id, room.study, type="primary")
                    bound.button("Close that room", rooms.close, desk.owner, room.study)


def _line(desk: Desk) -> str:
    saved, outcome = desk.saved, desk.outcome
    if saved.before is None:
        return f"{desk.study.name}: nothing has been changed yet."
    same_question = saved.before.question == desk.study.question and saved.before.settings == desk.study.settings
    if outcome and not (same_question and saved.before.result == desk.study.result):
        return f"{saved.done} {outcome_sentences(outcome)}"
    return saved.done


@st.dialog("Go ahead?", dismissible=False)
def ask_first(tab: Tab) -> None:
    def go_ahead() -> None:
        held, tab.held = tab.held, None
        if held:
            tab.attempt(held[0].go_ahead, held[1])

    def cancel() -> None:
        tab.held = None

    with bound.acting("question"):
        reasons = tab.held[0].reasons if tab.held else ()
        st.markdown("\n".join(f"- {escape_markdown(reason)}" for reason in reasons))
        with st.container(horizontal=True):
            bound.button("Cancel", cancel, type="primary")
            bound.button("Go ahead", go_ahead)
