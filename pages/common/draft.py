"""The changes that a tab is trying out. The study stays as it is until they are adopted."""

from dataclasses import dataclass, replace

import streamlit as st

from ncs_core.study import Study
from ncs_core.study.changes import Change, SetRule, Trial
from ncs_core.study.renaming import Renames
from pages.common import session

_KEPT = 100


@dataclass
class Draft:
    """Like a scenario, it outlasts edits and renames of the study that it is tried on.

    `past` has its earlier changes, back to the study's last edit: Undo takes those back first, into `undone`.
    """

    study: Study
    revision: int
    changes: tuple[Change, ...] = ()
    past: tuple[tuple[Change, ...], ...] = ()
    undone: tuple[tuple[Change, ...], ...] = ()

    @property
    def trial(self) -> Trial:
        return self.study.trial.after(self.changes)

    def add(self, change: Change) -> None:
        start, changes = self.study.trial, self.changes
        if self.study.last_model is None and start.then(change).sets_rule and not self.trial.sets_rule:
            changes = (SetRule(start.model), *changes)  # so that a rule learned later adds nothing to it
        self.become(start.amended(changes, change))

    def become(self, changes: tuple[Change, ...]) -> None:
        if changes != self.changes:
            self.changes, self.past, self.undone = changes, (*self.past[-_KEPT:], self.changes), ()

    def travel(self, steps: int) -> bool:
        """Undo (-1) or redo (+1). False if the draft has no such step."""
        versions, at = (*self.past, self.changes, *self.undone), len(self.past) + steps
        if not 0 <= at < len(versions):
            return False
        self.past, self.changes, self.undone = versions[:at], versions[at], versions[at + 1 :]
        return True

    def close(self) -> None:
        """Once it is adopted or kept."""
        self.changes = self.past = self.undone = ()


_latest: dict[tuple[str, int], Draft] = {}  # by owner and study, for a tab to start from after a reload


def current_draft() -> Draft:
    desk = session.desk()
    latest = _latest.pop((desk.owner, desk.saved.id), None) or Draft(desk.study, desk.saved.revision)
    draft: Draft = st.session_state.setdefault(f"draft-{desk.saved.id}", replace(latest))
    _latest[desk.owner, desk.saved.id] = draft
    for old in list(_latest)[:-_KEPT]:
        _latest.pop(old, None)
    if draft.changes and draft.study.table != desk.study.table:
        renames = Renames.between(draft.study.table, desk.study.table)
        draft.changes = tuple(renames.followed(each, desk.study.table) for each in draft.changes)
    if draft.revision != desk.saved.revision:
        draft.past = draft.undone = ()
    draft.study, draft.revision = desk.study, desk.saved.revision
    return draft
