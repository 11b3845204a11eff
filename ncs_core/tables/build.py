"""Give a sheet's cells the meaning that its readings say."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ncs_core.errors import InputError
from ncs_core.methods import MERGES
from ncs_core.problem import MAX_CATEGORIES, MAX_CRITERIA, MAX_MEMBERS, UNRATED, Table
from ncs_core.problem.frames import REVIEWS_PREFIX
from ncs_core.tables.cell_reader import CellReader
from ncs_core.tables.guess import categories_reading
from ncs_core.tables.numbers import Convention
from ncs_core.tables.reviews import merged, project_rows
from ncs_core.tables.scales import (
    IGNORE,
    Reading,
    Role,
    member_name,
    parse_criterion,
    parse_levels,
)
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import one_line
from ncs_core.text import free_name, listed


def check_shape(headers: Sequence[str], criteria: int, categories: int) -> None:
    if twice := [repr(header) for header, count in Counter(headers).items() if count > 1]:
        raise InputError(f"Two columns are called {listed(twice)}. Give each column its own header.")
    if "" in headers:
        raise InputError("A column needs a header.")
    if not criteria:
        raise InputError("A table needs at least one criterion: a column of scores.")
    if criteria > MAX_CRITERIA:
        raise InputError(f"This table has {criteria} criteria. The limit is {MAX_CRITERIA}: ignore or remove some.")
    if categories > MAX_CATEGORIES:
        raise InputError(f"The rating has {categories} categories. The limit is {MAX_CATEGORIES}.")


def build_table(sheet: Sheet, readings: Sequence[Reading]) -> Table:
    """The table that `readings`, one a column, make of `sheet`."""
    return assemble(sheet, readings)


def assemble(
    sheet: Sheet, readings: Sequence[Reading], convention: Convention | None = None, taken: Collection[str] = ()
) -> Table:
    """`taken` has the names of the projects that these rows will join."""
    by_role: dict[Role, list[tuple[Column, Reading]]] = {role: [] for role in Role}
    for column, reading in zip(sheet.columns, readings, strict=True):
        ignored = reading.role == Role.CRITERION and reading.scale.strip().casefold() == IGNORE
        by_role[Role.EXTRA if ignored else reading.role].append(
            (column, replace(reading, header=one_line(reading.header)))
        )
    headers = [reading.header for pairs in by_role.values() for _, reading in pairs]

    def only(role: Role, header: str) -> tuple[Column, Reading]:
        """The column with this role, or a blank one."""
        if len(found := by_role[role]) > 1:
            raise InputError(f"Only one column can be the {role}, not {listed(each.header for _, each in found)}.")
        return found[0] if found else (Column(header, ("",) * len(sheet)), Reading(free_name(header, headers), role))

    (names, naming), (ratings, rating) = only(Role.NAME, "Project"), only(Role.RATING, "Rating")
    members = by_role[Role.MEMBER]
    if (settled := categories_reading([(ratings, rating), *members])).question:
        raise InputError(settled.question)
    categories, member_names = parse_levels(rating.header, settled.scale), _member_names(members)
    check_shape(headers, len(by_role[Role.CRITERION]), len(categories))
    reviewers, reviewing = only(Role.REVIEWER, "")
    projects = project_rows(names) if by_role[Role.REVIEWER] and any(names.cells) else None
    if by_role[Role.REVIEWER] and (projects is None or len(projects) == len(sheet)):
        projects = None  # each project has one row, so the column only says who reviewed it
        by_role[Role.EXTRA].append((reviewers, reviewing))
    scaled = [
        (column, parse_criterion(each.header, each.scale, each.unit, each.group))
        for column, each in by_role[Role.CRITERION]
    ]
    marks = {mark for column, criterion in scaled if not criterion.levels for mark in column.numbers.marks}
    reader = CellReader(sheet, marks if convention is None else (), convention)
    project_names = names.cells if projects else reader.names(names, taken)
    scores, criteria = zip(*(reader.scores(*pair) for pair in scaled), strict=True)
    lowest, highest = reader.ratings(ratings, categories)
    locked = reader.locks(only(Role.LOCK, "")[0]) & (lowest != UNRATED)
    confidence = reader.confidences(only(Role.CONFIDENCE, "")[0])
    votes = [reader.votes(column, categories) for column, _ in members]
    reviews = {each.header.removeprefix(REVIEWS_PREFIX): reader.reviews(c) for c, each in by_role[Role.REVIEWS]}
    reader.check()
    if strays := set(reviews) - {each.name for each in criteria}:
        raise InputError(f"{REVIEWS_PREFIX}{min(strays)} has the single scores of no criterion. Rename or ignore it.")
    table = Table(
        names=project_names,
        criteria=criteria,
        scores=np.column_stack(scores),
        categories=categories,
        lowest=lowest,
        highest=highest,
        locked=locked,
        confidence=confidence,
        provisional=np.zeros(len(sheet), dtype=bool),
        votes=np.array(votes, dtype=np.int64).reshape(len(members), len(sheet)).T,
        members=member_names,
        extras={reading.header: reader.extra(column) for column, reading in by_role[Role.EXTRA]},
        reviews=reviews,
        merge=next((each.scale for _, each in by_role[Role.REVIEWS] if each.scale in MERGES), MERGES[0]),
        name_header=naming.header,
        rating_header=rating.header,
    )
    return merged(table, projects, reviewers, sheet) if projects else table.with_medians()


def _member_names(members: Sequence[tuple[Column, Reading]]) -> tuple[str, ...]:
    names = tuple(member_name(reading.header) for _, reading in members)
    if len(names) > MAX_MEMBERS:
        raise InputError(f"This table has the ratings of {len(names)} members. The limit is {MAX_MEMBERS}.")
    if twice := [name for name, count in Counter(map(str.casefold, names)).items() if count > 1]:
        raise InputError(f"Two columns have the ratings of {listed(twice)}. Give each member one column.")
    return names
