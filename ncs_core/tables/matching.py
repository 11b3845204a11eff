"""Read a sheet as the table of a given model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables.build import build_table
from ncs_core.tables.guess import column_roles
from ncs_core.tables.numbers import same_unit
from ncs_core.tables.ratings import Levels
from ncs_core.tables.roles import MOST_SPELLINGS
from ncs_core.tables.scales import IGNORE, Reading, Role, declared, ordered, scale_text
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.vocabulary import says_class, says_priority, says_raters
from ncs_core.text import free_name, listed


@dataclass(frozen=True)
class Matches:
    """The positions of the sheet's columns that hold the model's criteria, by name, and the rating."""

    criteria: Mapping[str, int | None]
    rating: int | None


def matched_columns(sheet: Sheet, model: Model) -> Matches:
    """Criteria are known by their header, and the rating by holding the model's categories."""
    headers = [column.header for column in sheet.columns]
    positions = {header.casefold(): at for at, header in enumerate(headers)} | {h: at for at, h in enumerate(headers)}
    criteria = {each.name: positions.get(each.name, positions.get(each.name.casefold())) for each in model.criteria}
    categories, known = Levels(model.categories), _criterion_readings(model, criteria)

    def holds_ratings(column: Column) -> bool:
        return any(categories.rating(word) for word in islice(column.words, MOST_SPELLINGS))

    roles = column_roles(sheet, known)
    found = [at for at, reading in roles.items() if reading.role is Role.RATING]
    found = [at for at in found if not says_class(headers[at]) or holds_ratings(sheet.columns[at])]
    found += [
        at
        for at, column in enumerate(sheet.columns)
        if at not in roles and holds_ratings(column)
        if not column.is_numeric or says_raters(column.header) or says_priority(column.header)
        if says_raters(column.header) or set(column.words) <= set(model.categories)
    ]
    return Matches(criteria, next(iter(found), None))


def table_like(sheet: Sheet, model: Model, matches: Matches) -> Table:
    """With the model's criteria and categories. The sheet's other columns become extras."""
    headers, used = [column.header for column in sheet.columns], [*matches.criteria.values(), matches.rating]
    if absent := [repr(name) for name, at in matches.criteria.items() if at is None or used.count(at) > 1]:
        raise InputError(f"The model needs a column of its own for {listed(absent)}. The table has {listed(headers)}.")
    known = _criterion_readings(model, matches.criteria)
    for at, reading in known.items():
        _check_unit(sheet.columns[at], reading.unit, typed=not sheet.separator)
    if matches.rating is not None:
        known[matches.rating] = Reading(headers[matches.rating], Role.RATING, ordered(model.categories))
    roles, readings = column_roles(sheet, known), dict(known)
    for at, header in enumerate(headers):
        if at not in known:
            kept = at in roles and roles[at].role not in (Role.CRITERION, Role.RATING)
            readings[at] = roles[at] if kept else Reading(free_name(header, matches.criteria), Role.EXTRA, IGNORE)
    columns, read = [sheet.columns[at] for at in readings], list(readings.values())
    if matches.rating is None:
        columns.append(Column(header := free_name("Rating", [each.header for each in read]), ("",) * len(sheet)))
        read.append(Reading(header, Role.RATING, ordered(model.categories)))
    table = build_table(replace(sheet, columns=tuple(columns)), read)
    groups = {name: sheet.columns[at].group for name, at in matches.criteria.items() if at is not None}
    criteria = tuple(replace(each, group=groups[each.name] or each.group) for each in model.criteria)
    return replace(table, criteria=criteria, categories=model.categories)


def _criterion_readings(model: Model, positions: Mapping[str, int | None]) -> dict[int, Reading]:
    return {
        at: Reading(each.name, Role.CRITERION, scale_text(each), unit=each.unit)
        for each in model.criteria
        if (at := positions[each.name]) is not None
    }


def _check_unit(column: Column, unit: str, *, typed: bool) -> None:
    """Scores in another unit than the model's would be sorted wrongly, without a sign of it."""
    stated = reading.unit if (reading := declared(column.header, column.scale)) else ""
    if stated and unit and not same_unit(stated, unit):
        raise InputError(f"{column.header} is in {stated}, but the model has it in {unit}.")
    if "%" not in (unit, found := stated or column.numbers.unit) or found == unit:
        return
    sizes = abs(column.numbers.known)
    if found == "%" and not unit and "%" not in column.header:
        raise InputError(
            f"{column.header} is in %, but the model has plain numbers. Write it as the model's table did."
        )
    if typed and sizes.any() and sizes.max() <= 1 and found != "%":
        raise InputError(
            f"The model has {column.header} in %, but these scores look like fractions. Write 12.5 for 12.5%, or if"
            " they are percentages already, give it the scale 'max (%)' or 'min (%)', in the scale row or with scales=."
        )
