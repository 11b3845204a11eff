"""The record of a study. It is only ever added to: what comes later about an action is an entry of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

import numpy as np

from ncs_core.errors import InputError
from ncs_core.study.differences import capped, differences, rule_differences
from ncs_core.study.outcome import outcome_of
from ncs_core.study.study import Study
from ncs_core.tables.spelling import one_line

FACILITATOR = "Facilitator"
_LONGEST_REASON = 2000


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


@dataclass(frozen=True)
class Entry:
    """kind: an "edit" of the study, a member's "vote", another "event", or a "note" `about` the entry of that number.

    changed, moved: a line for each difference, and for each project to which the rule gives another rating.
    rated: the projects that the committee rated by this action.
    """

    who: str
    line: str
    kind: Literal["edit", "vote", "event", "note"] = "event"
    when: datetime = field(default_factory=now)
    changed: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()
    rated: tuple[str, ...] = ()
    reason: str = ""
    about: int | None = None


def edit_entry(who: str, line: str, before: Study, after: Study) -> Entry:
    old, new = before.table, after.table
    rated: list[str] = []
    if old.names == new.names:
        fresh = ~old.decided | (old.lowest != new.lowest) | (old.highest != new.highest)
        rated = capped(iter(new.names_of(np.flatnonzero(new.decided & fresh))))
    changed = tuple(differences(before, after))
    return Entry(who, line, "edit", changed=changed, moved=_moved(before, after), rated=tuple(rated))


def outcome_entry(who: str, about: int, before: Study, after: Study) -> Entry | None:
    """For a rule that was learned after its action. None if it changed nothing."""
    changed, moved = tuple(rule_differences(before.last_model, after.model)), _moved(before, after)
    return Entry(who, "", "note", changed=changed, moved=moved, about=about) if changed or moved else None


def reason_entry(who: str, about: int, reason: str) -> Entry:
    if not 0 < len(reason := one_line(reason)) <= _LONGEST_REASON:
        raise InputError(f"Give a reason of 1 to {_LONGEST_REASON:,} characters.")
    return Entry(who, "", "note", reason=reason, about=about)


def _moved(before: Study, after: Study) -> tuple[str, ...]:
    outcome = outcome_of(before, after)
    return tuple(capped(f"{name} to {label}" for name, label in outcome.moved)) if outcome else ()


def folded(record: Sequence[Entry]) -> dict[int, Entry]:
    """The actions by number, each with its notes. A member's votes between two other actions are one."""
    actions: dict[int, Entry] = {}
    runs: dict[str, list[int]] = {}
    for number, entry in enumerate(record, 1):
        if entry.kind == "note":
            if entry.about in actions:
                actions[entry.about] = _with_note(actions[entry.about], entry)
        elif entry.kind == "vote":
            (run := runs.setdefault(entry.who, [])).append(number)
            actions.setdefault(run[0], entry)
        else:
            _fold_runs(record, runs, actions)
            actions[number] = entry
    _fold_runs(record, runs, actions)
    return actions


def _with_note(action: Entry, note: Entry) -> Entry:
    reason = (
        f"{action.reason} Added on {note.when:%Y-%m-%d %H:%M}: " if action.reason and note.reason else action.reason
    )
    return replace(
        action, changed=action.changed + note.changed, moved=action.moved + note.moved, reason=reason + note.reason
    )


def _fold_runs(record: Sequence[Entry], runs: dict[str, list[int]], actions: dict[int, Entry]) -> None:
    for run in (run for run in runs.values() if len(run) > 1):
        line = f"Made {len(run):,} entries on their ballot, until {record[run[-1] - 1].when:%Y-%m-%d %H:%M}."
        actions[run[0]] = replace(actions[run[0]], line=line, changed=tuple(record[n - 1].line for n in run))
    runs.clear()


def reason_for(record: Sequence[Entry], project: str) -> str:
    """What was noted when the committee last rated this project alone."""
    actions = (each for each in reversed(folded(record).values()) if project in each.rated)
    return last.reason if (last := next(actions, None)) and len(last.rated) == 1 else ""
