"""Carry what names a table's columns and categories over to an edited table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

from ncs_core.constraints import Constraint, Limit, Threshold
from ncs_core.model import Model
from ncs_core.problem import Table

Bound = TypeVar("Bound", bound=Constraint | Limit)


def renames(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """The names that gave their place to a new one. Nothing counts as renamed where the lengths differ."""
    if len(old) != len(new) or old == new:
        return {}
    before, after = set(old), set(new)
    return {was: now for was, now in zip(old, new, strict=True) if was not in after and now not in before}


def carried_model(model: Model, table: Table, columns: Mapping[str, str], categories: Mapping[str, str]) -> Model:
    """The same rule under the table's new names, or unchanged if more than names have changed."""
    renamed = replace(
        model,
        criteria=tuple(replace(each, name=columns.get(each.name, each.name)) for each in model.criteria),
        categories=tuple(categories.get(label, label) for label in model.categories),
    )
    return renamed if renamed.matches_columns(table) else model


def carried_limits(
    limits: Iterable[Bound], table: Table, columns: Mapping[str, str], categories: Mapping[str, str]
) -> tuple[Bound, ...]:
    """Constraints or limits under the new names, without those that speak of something that is gone."""
    kept = []
    for limit in limits:
        try:
            kept.append(_carried(limit, table, columns, categories))
        except ValueError:
            continue
    return tuple(kept)


def _carried(limit: Bound, table: Table, columns: Mapping[str, str], categories: Mapping[str, str]) -> Bound:
    def follow(name: str, renamed: Mapping[str, str], known: Sequence[str]) -> str:
        return known[known.index(renamed.get(name, name))]

    criteria = [each.name for each in table.criteria]
    headers = [*criteria, *table.extras, table.name_header, table.rating_header]
    follows: dict[str, Any] = {
        "criterion": lambda name: follow(name, columns, criteria),
        "than": lambda name: follow(name, columns, criteria),
        "criteria": lambda names: tuple(follow(name, columns, criteria) for name in names),
        "weight": lambda header: follow(header, columns, headers),
        "group": lambda group: (follow(group[0], columns, headers), group[1]),
        "category": lambda label: follow(label, categories, table.categories[1:]),
    }
    named = {each.name: getattr(limit, each.name) for each in fields(limit) if each.name in follows}
    carried = replace(limit, **{name: follows[name](value) for name, value in named.items() if value is not None})
    if isinstance(carried, Threshold):
        carried.witnesses(table)  # its bounds may no longer be on the criterion's scale
    return carried
