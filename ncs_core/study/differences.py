"""All that differs between two states of a study, a line each: for the record, and against an approved version."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from ncs_core.analysis.comparison import threshold_phrases
from ncs_core.model import Model
from ncs_core.problem import UNRATED, Table
from ncs_core.problem.frames import vote_labels
from ncs_core.study.renaming import Renames
from ncs_core.study.study import Study
from ncs_core.tables.cells import scale_of
from ncs_core.text import quoted
from ncs_core.upsets import includes
from ncs_core.words.changes import settings_in_words

MOST_LINES = 2000


def differences(before: Study, after: Study) -> list[str]:
    """Of the table, the beliefs, the limits, the settings and the rule. Scenarios and letters decide nothing."""
    old, new = before.last_model, after.model
    lines = chain(_asked(before, after), _table(before.table, after.table), rule_differences(old, new))
    return capped(lines)


def capped(lines: Iterator[str]) -> list[str]:
    found = list(islice(lines, MOST_LINES + 1))
    return [*found[:-1], "And more, too many to list"] if len(found) > MOST_LINES else found


def rule_differences(old: Model | None, new: Model | None) -> Iterator[str]:
    if old is None or new is None or old == new:
        return
    was, now = threshold_phrases(old), threshold_phrases(new)
    for criterion, label in was | now:
        if (first := was.get((criterion, label), "none")) != (second := now.get((criterion, label), "none")):
            yield f"The rule's {criterion} for {quoted(label)}: from {first} to {second}"
    alike = (old.criteria, old.categories) == (new.criteria, new.categories)
    pairs = zip(old.upsets, new.upsets, strict=False)
    if alike and not all(includes(one, other) and includes(other, one) for one, other in pairs):
        yield "The rule: other sets of thresholds are enough"


def _asked(before: Study, after: Study) -> Iterator[str]:
    def stated(study: Study) -> dict[str, str]:
        beliefs = {f"“{each}”": "locked" if each.locked else "stated" for each in study.constraints}
        lowest = {"Lowest category selected": study.lowest_funded or "the second"}
        return beliefs | {f"“{each}”": "stated" for each in study.limits} | settings_in_words(study.settings) | lowest

    return _changed(stated(before), stated(after))


def _changed(was: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for name in was | now:
        if name not in was or name not in now:
            yield f"{name}: {'added' if name in now else 'removed'}"
        elif was[name] != now[name]:
            yield f"{name}: from {was[name]} to {now[name]}"


def _table(old: Table, new: Table) -> Iterator[str]:
    if old == new:
        return
    yield from _changed(_columns(old), _columns(new))
    if old.names != new.names:
        renamed = Renames.between(old, new).projects
        yield from (f"{was}: renamed to {now}" for was, now in renamed.items())
        rows = {renamed.get(name, name): row for row, name in enumerate(old.names)}
        yield from (f"{name}: removed" for name in rows if name not in new)
        yield from (f"{name}: added" for name in new.names if name not in rows)
        kept = [name for name in new.names if name in rows]
        old, new = old.take([rows[name] for name in kept]), new.take(list(map(new.row, kept)))
    yield from _ratings(old, new)
    columns = {each.name: i for i, each in enumerate(old.criteria)}
    for criterion, now in zip(new.criteria, new.scores.T, strict=True):
        if (i := columns.get(criterion.name)) is not None:
            was = old.scores[:, i]
            for row in np.flatnonzero((was != now) & ~(np.isnan(was) & np.isnan(now))).tolist():
                if (first := old.criteria[i].show(was[row])) != (second := criterion.show(now[row])):
                    yield f"{new.names[row]}: {criterion.name} from {first} to {second}"
    for header, cells in new.extras.items():
        if (earlier := old.extras.get(header, cells)) != cells:
            triples = zip(new.names, earlier, cells, strict=True)
            yield from (f"{name}: {header} from {a or 'blank'} to {b or 'blank'}" for name, a, b in triples if a != b)
    yield from _votes(old, new)


def _columns(table: Table) -> dict[str, str]:
    headers = [*(each.name for each in table.criteria), *table.extras, table.rating_header]
    groups = {each.name: f", in {each.group}" for each in table.criteria if each.group}
    columns = {f"The column {header}": scale_of(table, header) + groups.get(header, "") for header in headers}
    return columns | ({"The reviewers' single scores": f"their {table.merge}"} if table.reviews else {})


def _ratings(old: Table, new: Table) -> Iterator[str]:
    def ends(table: Table) -> np.ndarray:
        labels = np.array([*table.categories, ""], dtype=object)
        return np.asarray(labels[np.where(table.decided, [table.lowest, table.highest], UNRATED)])

    for row in np.flatnonzero((ends(old) != ends(new)).any(axis=0)).tolist():
        was, now = (each.decision_label(row) or "none" for each in (old, new))
        yield f"{new.names[row]}: rating from {was} to {now}"
    for row in np.flatnonzero(old.locked != new.locked).tolist():
        yield f"{new.names[row]}: rating {'locked' if new.locked[row] else 'unlocked'}"
    for row in np.flatnonzero(old.confidence != new.confidence).tolist():
        yield f"{new.names[row]}: confidence from {old.confidence[row]:g} to {new.confidence[row]:g}"


def _votes(old: Table, new: Table) -> Iterator[str]:
    members = tuple(dict.fromkeys(old.members + new.members))
    was, now = (np.array(vote_labels(each), dtype=object)[each.with_members(members).votes] for each in (old, new))
    for row in np.flatnonzero((was != now).any(axis=1)).tolist():
        changes = (
            f"{name} {f'from {a} to ' if a else ''}{b or 'none'}"
            for name, a, b in zip(members, was[row], now[row], strict=True)
            if a != b
        )
        yield f"{new.names[row]}, members' ratings: {'; '.join(changes)}"
