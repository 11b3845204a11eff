"""All that a person can do to a study. An action takes the study as it is stored, and says what it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Concatenate

import numpy as np

from ncs_core.analysis import Question, Repair, spending_limit
from ncs_core.constraints import Constraint, Limit
from ncs_core.errors import InputError, StaleRevision
from ncs_core.family import Family
from ncs_core.learning import Result, Settings
from ncs_core.methods import METHODS
from ncs_core.model import Model
from ncs_core.model.edits import blank_model
from ncs_core.study.cell_edits import CellEdits
from ncs_core.study.changes import Change, Scenario
from ncs_core.study.choices import fitted
from ncs_core.study.columns import ColumnChoice, column_choices, with_columns
from ncs_core.study.study import Study
from ncs_core.tables.cells import headers_of
from ncs_core.tables.pasting import pasted
from ncs_core.tables.row_edits import sorted_by
from ncs_core.tables.spelling import one_line
from ncs_core.text import counted, free_name, some_of
from ncs_core.words.changes import cells_line, change_line, settings_line
from ncs_core.words.conflicts import repair_lines
from ncs_core.words.results import size_label

_NAMED = 3


@dataclass(frozen=True)
class Edit:
    """The study after an action, and the line that says what was done. With `objections`, the person is asked first."""

    study: Study
    line: str
    objections: tuple[str, ...] = ()


Action = Callable[Concatenate[Study, ...], Edit]


def edit_cells(study: Study, edits: CellEdits) -> Edit:
    edited = study.with_table(edits.made_in(study.table))
    return Edit(edited, cells_line(edits), _rule_lost(study, edited))


def paste(study: Study, text: str, project: str | None, header: str) -> Edit:
    block = pasted(before := study.table, text, project, header)
    edited, added = study.with_table(table := block.table), len(table) - len(before)
    line = f"Pasted {counted(added, 'new project')}" if added else "Pasted over the table"
    if added > 0 and (gone := [name for name in before.names if name not in table]):
        line += f", and over {some_of(gone, _NAMED)}"
    elif added > 0 and not np.array_equal(table.scores[: len(before), : len(before.criteria)], before.scores, True):
        line += ", and over some scores"
    if columns := [each for each in headers_of(table) if each not in headers_of(before)]:
        line += f", with {some_of(columns, _NAMED)}"
    locks = _locks_changed(study, replace(edited, table=table.take(range(len(before))))) if added >= 0 else ()
    return Edit(
        edited, " ".join([f"{line}.", *block.notes]), (*filter(None, [block.doubt]), *locks, *_rule_lost(study, edited))
    )


def sort_projects(study: Study, header: str) -> Edit:
    return Edit(study.with_table(sorted_by(study.table, header)), f"Sorted the table by {header}.")


def rate(study: Study, project: str, rating: str | tuple[str, str]) -> Edit:
    rated = study.with_table(study.table.with_ratings({project: rating}))
    label = rated.table.rating_label(rated.table.row(project))
    return Edit(rated, f"{project} rated {label}.", _locks_changed(study, rated))


def lift(study: Study, project: str, label: str, earlier: Model) -> Edit:
    """Give a project what its new scores earned in the `earlier` rule, and go back to that rule."""
    edit = rate(study, project, label)
    return edit if study.fixed else replace(edit, study=edit.study.following(earlier))


def lock(study: Study, subject: str | Constraint, locked: bool) -> Edit:
    """A project's rating, or a constraint."""
    if isinstance(subject, str):
        edited, name = study.with_table(study.table.with_lock(subject, locked)), f"the rating of {subject}"
    else:
        constraints = (replace(each, locked=locked) if _same(each, subject) else each for each in study.constraints)
        edited, name = study.with_constraints(constraints), f"“{subject}”"
    return Edit(edited, f"{'Locked' if locked else 'Unlocked'} {name}.")


def remove_projects(study: Study, projects: Sequence[str]) -> Edit:
    kept = np.flatnonzero(~np.isin(study.table.names, projects))
    return Edit(study.with_table(study.table.take(kept)), f"Removed {some_of(projects, _NAMED)}.")


def edit_columns(study: Study, seen: Sequence[ColumnChoice], choices: Sequence[ColumnChoice]) -> Edit:
    if column_choices(study.table) != list(seen):
        raise StaleRevision
    edited, kept = with_columns(study, choices), {each.was for each in choices}
    changed = [each for each in choices if each not in seen]
    touched = [
        each.header
        if each.was == each.header
        else f"{each.was} (now {each.header})"
        if each.was
        else f"{each.header} (new)"
        for each in changed
    ]
    touched += [f"{each.was} (removed)" for each in seen if each.was not in kept]
    lost = len(study.constraints + study.limits) - len(edited.constraints + edited.limits)
    objections = [f"Beliefs and limits about what is gone would be removed: {lost}."] if lost else []
    line = f"Changed the {'columns' if len(touched) > 1 else 'column'} {some_of(touched, _NAMED)}."
    return Edit(edited, line, (*objections, *_rule_lost(study, edited)))


def set_setting(study: Study, field: str, value: Any) -> Edit:
    settings = fitted(replace(study.settings, **{field: value}), field)
    return Edit(study.with_settings(settings), settings_line(study.settings, settings))


def learn_again(study: Study) -> Edit:
    if not study.learnable:
        raise InputError("There is nothing to learn from yet. Rate a few projects first.")
    return Edit(study.afresh(), "Learned the rule afresh.")


def choose_family(study: Study, family: Family) -> Edit:
    settings = replace(Settings.of(family), prefer=study.settings.prefer, time_limit=study.settings.time_limit)
    edited = study.with_settings(settings).afresh()
    return Edit(edited, f"Learned the rule as {family}.", _rule_lost(study, edited))


def choose_length(study: Study, chosen: Result, seen: Question, learned: bool) -> Edit:
    """Take one of the rules that were found for the question `seen`. It is fixed, unless it is the `learned` one."""
    if seen != study.asked or chosen.model is None:
        raise StaleRevision
    edited = study.with_result(chosen) if learned else study.with_model(chosen.model)
    return Edit(edited, f"Chose the rule with {size_label(chosen)}.")


def add_constraint(study: Study, constraint: Constraint) -> Edit:
    """Only the exact methods take constraints, so another gives way to the automatic one."""
    settings, line = study.settings, f"Added “{constraint}”."
    if not METHODS[settings.method].constraints:
        settings = replace(settings, method="auto")
        line += f" {settings_line(study.settings, settings)}"
    settings.check(study.table, [constraint])
    constraint.holds(blank_model(study.table), study.table)  # refuses one that makes no sense for this table
    known = any(_same(each, constraint) for each in study.constraints)
    return Edit(
        study if known else study.with_settings(settings).with_constraints([*study.constraints, constraint]), line
    )


def withdraw(study: Study, constraint: Constraint) -> Edit:
    rest = (each for each in study.constraints if not _same(each, constraint))
    return Edit(study.with_constraints(rest), f"Removed “{constraint}”.")


def apply_repair(study: Study, repair: Repair) -> Edit:
    edited = study.with_table(study.table.with_ratings(dict(repair.ratings)))
    for constraint in repair.withdrawn:
        edited = withdraw(edited, constraint).study
    line = f"Repaired: {some_of(repair_lines(study.table, repair), _NAMED)}."
    return Edit(edited, line, _locks_changed(study, edited))


def set_budget(study: Study, column: str, amount: float | None) -> Edit:
    cap = spending_limit(study.limits)
    others = [each for each in study.limits if each is not cap]
    if amount is None:
        return Edit(study.with_limits(others), "Removed the budget.")
    budget = Limit(weight=column, at_most=amount)
    budget.scaled_integers(study.table)  # refuses a column with blanks
    return Edit(study.with_limits([budget, *others]), f"Set the budget to {amount:,.12g} on {column}.")


def set_lowest_funded(study: Study, category: str) -> Edit:
    lowest = None if study.table.category(category) == 1 else category
    return Edit(replace(study, lowest_funded=lowest), f"Projects rated {category} or better may be selected.")


def add_limit(study: Study, limit: Limit) -> Edit:
    limit.scaled_integers(study.table)  # refuses one that makes no sense for this table
    return Edit(study.with_limits([*study.limits, limit]), f"Added “{limit}”.")


def remove_limit(study: Study, limit: Limit) -> Edit:
    return Edit(study.with_limits(each for each in study.limits if each != limit), f"Removed “{limit}”.")


def keep_scenario(study: Study, name: str, changes: tuple[Change, ...]) -> Edit:
    taken = [each.name for each in study.scenarios]
    if not changes:
        raise InputError("A scenario is a set of changes. Try one first.")
    if (name := one_line(name) or free_name(f"Scenario {len(taken) + 1}", taken)) in taken:
        raise InputError(f"A scenario is already called {name}.")
    return Edit(
        replace(study, scenarios=(*study.scenarios, Scenario(name, changes))),
        f"Kept the scenario “{name}”. It is under More, in Scenarios.",
    )


def delete_scenario(study: Study, name: str) -> Edit:
    rest = tuple(each for each in study.scenarios if each.name != name)
    return Edit(replace(study, scenarios=rest), f"Deleted the scenario “{name}”.")


def adopt(study: Study, changes: tuple[Change, ...], nearest: bool = False) -> Edit:
    """Make these changes and no others. A changed rule becomes fixed, or with `nearest` moves to fit the ratings."""
    trial = study.trial.after(changes)
    if not trial.changes:
        raise InputError("There is no change to adopt.")
    edited = study.with_table(trial.table)
    if nearest:
        edited = edited.following(trial.model)
    elif trial.sets_rule:
        edited = edited.with_model(trial.model)
    was, now = study.question, edited.question
    locked = [name for name in now.overruled if trial.table.locked[trial.table.row(name)] and name not in was.overruled]
    erased = trial.table.names_of(np.flatnonzero(study.table.decided & ~trial.table.decided))
    objections = [
        *([f"{some_of(erased, 2 * _NAMED)} would no longer be rated."] if erased else []),
        *(f"The rule would overrule the locked rating of {name}." for name in locked),
        *(f"The rule would break “{each}”." for each in now.broken if each not in was.broken),
        *(f"This no longer applies, and is left out: {change_line(each)}." for each in trial.skipped),
    ]
    made = some_of([f"“{change_line(each)}”" for each in trial.changes], 2)
    line = f"Adopted {made}, as far as the ratings allow." if nearest else f"Adopted {made}."
    return Edit(edited, line, (*objections, *_locks_changed(study, edited), *_rule_lost(study, edited)))


def _same(one: Constraint, other: Constraint) -> bool:
    return replace(one, locked=False) == replace(other, locked=False)


def _locks_changed(before: Study, after: Study) -> tuple[str, ...]:
    """For two studies with the same projects."""
    old, new = before.table, after.table
    rows = np.flatnonzero(old.locked & ((old.lowest != new.lowest) | (old.highest != new.highest))).tolist()
    return tuple(
        f"{old.names[row]} is locked at {old.rating_label(row)}, and would be {new.rating_label(row) or 'unrated'}."
        for row in rows
    )


def _rule_lost(before: Study, after: Study) -> tuple[str, ...]:
    return ("The fixed rule would give way to one that follows the ratings.",) if before.fixed > after.fixed else ()
