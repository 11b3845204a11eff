"""Edits to the columns and their scales."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ncs_core.errors import InputError
from ncs_core.problem import ASIDE, UNRATED, Criterion, Table
from ncs_core.tables.build import check_shape
from ncs_core.tables.cells import column_cells, column_scores, criterion_called, headers_of
from ncs_core.tables.scales import IGNORE, checked_levels, parse_criterion, parse_levels
from ncs_core.tables.sheet import check_size
from ncs_core.tables.spelling import one_line
from ncs_core.text import counted


def _checked(table: Table) -> Table:
    check_shape(headers_of(table), len(table.criteria), len(table.categories))
    check_size(0, len(headers_of(table)) + len(table.reviews) + 3)  # with all that an export may add
    return table


def _check_free(table: Table, header: str) -> str:
    check_shape([*headers_of(table), header := one_line(header)], 1, 0)
    return header


def _with_criterion(table: Table, position: int, criterion: Criterion, scores: np.ndarray) -> Table:
    criteria = (*table.criteria[:position], criterion, *table.criteria[position:])
    return replace(table, criteria=criteria, scores=np.insert(table.scores, position, scores, axis=1))


def _without(table: Table, header: str) -> Table:
    if criterion_called(table, header) is None:
        return replace(table, extras={other: cells for other, cells in table.extras.items() if other != header})
    criteria = tuple(each for each in table.criteria if each.name != header)
    reviews = {other: cells for other, cells in table.reviews.items() if other != header}
    return replace(table, criteria=criteria, scores=np.delete(table.scores, table.column(header), 1), reviews=reviews)


def add_criterion(table: Table, name: str, scale: str = "max") -> Table:
    """A last criterion, with every score missing."""
    name = _check_free(table, name)
    return set_scale(replace(table, extras={**table.extras, name: ("",) * len(table)}), name, scale)


def remove_column(table: Table, header: str) -> Table:
    return _checked(_without(table, header))


def rename_column(table: Table, old: str, new: str) -> Table:
    if old not in (table.name_header, table.rating_header):
        criterion_called(table, old)
    if one_line(new) == old:
        return table
    new = _check_free(table, new)

    def renamed(header: str) -> str:
        return new if header == old else header

    return replace(
        table,
        criteria=tuple(replace(each, name=renamed(each.name)) for each in table.criteria),
        extras={renamed(header): cells for header, cells in table.extras.items()},
        reviews={renamed(header): cells for header, cells in table.reviews.items()},
        name_header=renamed(table.name_header),
        rating_header=renamed(table.rating_header),
    )


def renamed_words(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """New words by old ones, where each change is a new word in the place of a dropped one."""
    changed = {was: now for was, now in zip(old, new, strict=False) if was != now}
    present = {word.casefold() for word in new}
    moved = any(was.casefold() in present - {now.casefold()} for was, now in changed.items())
    return changed if len(old) == len(new) and not moved else {}


def set_scale(table: Table, header: str, scale: str) -> Table:
    """Read a column's text on another scale. "ignore" makes it an extra, and any other scale a criterion."""
    if header == table.rating_header:
        return set_categories(table, parse_levels(header, scale))
    old, rest = criterion_called(table, header), _without(table, header)
    if one_line(scale).casefold() == IGNORE:
        return _checked(replace(rest, extras={**table.extras, header: tuple(column_cells(table, header))}))
    criterion = parse_criterion(header, scale, *((old.unit, old.group) if old else ()))
    if old and header in table.reviews:
        words = renamed_words(old.levels, criterion.levels)
        cells = tuple(tuple((who, words.get(text, text)) for who, text in each) for each in table.reviews[header])
        rest = replace(rest, reviews={**table.reviews, header: cells})
    position = table.column(header) if old else len(table.criteria)
    if old and ((not old.levels and not criterion.levels) or renamed_words(old.levels, criterion.levels)):
        scores = table.scores[:, position]
    else:
        try:
            scores, criterion = column_scores(table, header, criterion)
        except InputError as error:
            hint = " To rename a word, change nothing else in the same step." if old and old.levels else ""
            raise InputError(f"{error.summary}{hint}", error.details) from None
    return _checked(_with_criterion(rest, position, criterion, scores))


def set_group(table: Table, header: str, group: str) -> Table:
    criteria = (replace(each, group=one_line(group)) if each.name == header else each for each in table.criteria)
    return replace(table, criteria=tuple(criteria))


def set_categories(table: Table, labels: Sequence[str]) -> Table:
    """New categories, worst first. A rating follows its label; a new label in the place of a dropped one renames it.

    An edit that would drop a rating, or change which of the old categories a range allows, is refused.
    """
    old, new = table.categories, checked_levels(table.rating_header, labels)
    positions = {label.casefold(): position for position, label in enumerate(new)}
    moves = [positions.get(label.casefold()) for label in old]
    if renamed_words(old, new):
        moves = list(range(len(old)))
    lowest, highest, faults = table.lowest.copy(), table.highest.copy(), []
    for low, high in sorted(set(zip(lowest[table.decided].tolist(), highest[table.decided].tolist(), strict=True))):
        rows = (table.lowest == low) & (table.highest == high) & table.decided
        allowed = [move for move in moves[low : high + 1] if move is not None]
        barred = [move for move in moves[:low] + moves[high + 1 :] if move is not None]
        if len(allowed) <= high - low or any(min(allowed) < move < max(allowed) for move in barred):
            projects = f"{counted(rows.sum(), 'project')}, such as {table.names[rows.argmax()]}"
            faults.append(f"{table.range_label(low, high)}: {projects}")
            continue
        lowest[rows], highest[rows] = min(allowed), max(allowed)
        # "★★ or better" stays open when a level is added on top, and likewise at the bottom.
        if low < high == len(old) - 1 and all(move < min(allowed) for move in barred):
            highest[rows] = len(new) - 1
        elif 0 == low < high and all(move > max(allowed) for move in barred):
            lowest[rows] = 0
    for level in (level for level, move in enumerate(moves) if move is None):
        if count := int((table.votes == level).sum()):
            faults.append(f"{old[level]}: {counted(count, 'vote')} of members")
    if faults:
        raise InputError(
            "These ratings have no place among the new categories. Change them first, or rename in one step and add,"
            " remove or reorder in another.",
            faults,
        )
    votes = np.array([*(move or 0 for move in moves), ASIDE, UNRATED])[table.votes]
    return _checked(replace(table, categories=new, lowest=lowest, highest=highest, votes=votes).with_medians())
