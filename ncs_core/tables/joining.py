"""Add to a table what another file says of the same projects: members' ratings, reviewers' rows and other columns."""

from dataclasses import replace

import numpy as np

from ncs_core.errors import InputError
from ncs_core.problem import UNRATED, Table, stars
from ncs_core.problem.frames import COMMENT
from ncs_core.tables.build import build_table
from ncs_core.tables.cells import headers_of, readings_of
from ncs_core.tables.column_edits import set_scale
from ncs_core.tables.guess import column_roles
from ncs_core.tables.ratings import Levels
from ncs_core.tables.reviews import merged_again
from ncs_core.tables.scales import IGNORE, Reading, Role
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import one_line
from ncs_core.tables.vocabulary import says_rating
from ncs_core.text import counted, some_of

EMPTY_BALLOT = "Nothing is filled in. It may have been sent back unsaved."


def aligned(table: Table, sheet: Sheet) -> Table:
    """The sheet on the table's criteria and categories, with the table's spelling of the projects that it knows.

    A criterion that it lacks is blank, and a column that the table lacks is an extra.
    """
    own = {each.header.casefold(): each for each in readings_of(table) if each.role is not Role.MEMBER}
    known = {at: own[key] for at, each in enumerate(sheet.columns) if (key := each.header.casefold()) in own}
    roles, taken = column_roles(sheet, known), {each.role for each in known.values()}
    if Role.NAME not in taken:
        matches = [sum(cell in table for cell in column.words) for column in sheet.columns]
        roles[int(np.argmax(matches))] = own[table.name_header.casefold()]
    pairs, categories = [], Levels(table.categories)
    for at, column in enumerate(sheet.columns):
        reading = roles.get(at) or Reading(column.header, Role.EXTRA, IGNORE)
        if reading not in own.values():
            rates = (
                reading.role is Role.RATING and Role.RATING not in taken and any(map(categories.rating, column.words))
            )
            if rates:
                reading = own[table.rating_header.casefold()]
            elif reading.role in (Role.NAME, Role.CRITERION, Role.RATING):
                reading = Reading(column.header, Role.EXTRA, IGNORE)
        pairs.append((column, reading))
    lacking = [each for each in own.values() if each.role in (Role.CRITERION, Role.RATING)]
    pairs += [(Column(each.header, ("",) * len(sheet)), each) for each in lacking if each not in dict(pairs).values()]
    headers = headers_of(table)
    pairs.sort(key=lambda pair: headers.index(pair[1].header) if pair[1].role is Role.CRITERION else -1)
    other = build_table(replace(sheet, columns=tuple(column for column, _ in pairs)), [each for _, each in pairs])

    spellings = {one_line(name).casefold(): name for name in table.names}
    names = tuple(name if name in table else spellings.get(one_line(name).casefold(), name) for name in other.names)
    if len(set(names)) < len(names):
        raise InputError("The file has a project twice, in different case. Give each project one row.")
    return replace(other, names=names)


def votes_in(table: Table) -> dict[str, dict[str, int]]:
    """By member and project, as `Table.with_votes` takes them."""
    return {
        member: {name: vote for name, vote in zip(table.names, votes, strict=True) if vote != UNRATED}
        for member, votes in zip(table.members, table.votes.T.tolist(), strict=True)
    }


def _refuse_empty_ballot(table: Table) -> None:
    comments = table.extras.get(COMMENT + table.members[0]) if len(table.members) == 1 else None
    if comments is not None and not any(comments) and (table.votes == UNRATED).all():
        raise InputError(EMPTY_BALLOT)


def _with_categories_of(table: Table, sheet: Sheet) -> Table:
    """A table that nobody has rated has three stars only for want of better."""
    if table.categories != stars(3) or table.rated.any() or (table.votes >= 0).any():
        return table
    rated = (each for each in column_roles(sheet).values() if each.role is Role.MEMBER or says_rating(each.header))
    scale = next((each.scale for each in rated if " < " in each.scale), None)
    return set_scale(table, table.rating_header, scale) if scale else table


def joined(table: Table, sheet: Sheet) -> Table:
    """Members' ratings and reviews replace the table's. Other cells only fill its blanks."""
    other = aligned(table := _with_categories_of(table, sheet), sheet)
    if strangers := [name for name in other.names if name not in table]:
        raise InputError(
            f"The file has {counted(len(strangers), 'project')} that the table lacks: {some_of(strangers, 5)}."
            " Give each the name that it has in the table, or add it there first if it is new."
        )
    _refuse_empty_ballot(other)
    other, rows = merged_again(other, table.merge), list(map(table.row, other.names))

    def filled[Cell](cells: tuple[Cell, ...], theirs: tuple[Cell, ...], *, over: bool) -> tuple[Cell, ...]:
        new = dict(zip(rows, theirs, strict=True))
        return tuple((new.get(row) or cell) if over or not cell else cell for row, cell in enumerate(cells))

    scores, reviews, extras = table.scores.copy(), dict(table.reviews), dict(table.extras)
    scores[rows] = np.where(np.isnan(scores[rows]), other.scores, scores[rows])
    for name, theirs in other.reviews.items():
        if reviewed := [at for at, each in enumerate(theirs) if each]:
            scores[np.take(rows, reviewed), table.column(name)] = other.scores[reviewed, table.column(name)]
            reviews[name] = filled(reviews.get(name, ((),) * len(table)), theirs, over=True)
    for header, cells in other.extras.items():
        if any(cells):
            extras[header] = filled(extras.get(header, ("",) * len(table)), cells, over=False)
    ratings = {
        other.names[at]: (table.categories[other.lowest[at]], table.categories[other.highest[at]])
        for at in np.flatnonzero(other.decided & ~table.decided[rows]).tolist()
    }
    table = replace(table, scores=scores, reviews=reviews, extras=extras)
    return table.with_ratings(ratings).with_votes(votes_in(other))
