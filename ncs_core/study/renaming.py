"""Carry what names a table's projects, columns and categories over to an edited table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any, Self

from ncs_core.constraints import Constraint, Limit, SameThreshold, Threshold, boundary_below
from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.model.edits import over_criteria
from ncs_core.model.sorter import Profile
from ncs_core.problem import Span, Table
from ncs_core.room.votes import Rounds
from ncs_core.study.changes import Change, SetRating, SetRule
from ncs_core.study.reasons import Reason
from ncs_core.tables.cells import headers_of
from ncs_core.tables.column_edits import renamed_words
from ncs_core.tables.row_edits import renamed_in_place
from ncs_core.tables.typed_input import parse_span, span_text


@dataclass(frozen=True)
class Renames:
    """New names by old ones."""

    projects: Mapping[str, str]
    columns: Mapping[str, str]
    categories: Mapping[str, str]
    words: Mapping[str, Mapping[str, str]]  # by the criterion's old name

    @classmethod
    def between(cls, old: Table, new: Table, columns: Mapping[str, str] | None = None) -> Self:
        """A name is renamed where it gave its place to a new one. Projects may also have been added at the end."""
        columns = _renamed_criteria(old, new) if columns is None else columns
        alike = len(old.categories) == len(new.categories)
        categories = renamed_in_place(old.categories, new.categories) if alike else {}
        levels = {each.name: each.levels for each in new.criteria}
        words = {c.name: renamed_words(c.levels, levels.get(columns.get(c.name, c.name), ())) for c in old.criteria}
        return cls(renamed_in_place(old.names, new.names), columns, categories, words)

    def followed[Named: Constraint | Limit | Change | Reason](self, item: Named, table: Table) -> Named:
        """A constraint, a limit or a change under the names of the edited `table`."""
        by_field = dict.fromkeys(("criterion", "than", "criteria", "weight"), self.columns)
        by_field |= {"project": self.projects, "category": self.categories}
        by_field |= {"to": self.categories} if isinstance(item, SetRating) else {}
        words = {old.casefold(): new for old, new in self.words.get(getattr(item, "criterion", ""), {}).items()}
        values: dict[str, Any] = {}
        for field, value in vars(item).items():
            if field == "group" and value:
                values[field] = (
                    self.columns.get(value[0], value[0]),
                    self.words.get(value[0], {}).get(value[1], value[1]),
                )
            elif words and field in ("to", "at_least", "at_most"):
                values[field] = words.get(str(value).casefold(), value)
            elif isinstance(value, tuple) and field in by_field:
                values[field] = tuple(by_field[field].get(name, name) for name in value)
            elif field in by_field:
                values[field] = by_field[field].get(value, value)
        if isinstance(item, SetRule):
            values["to"] = self.carried(item.to, table) or item.to
        return replace(item, **values)

    def rounds(self, earlier: Rounds) -> Rounds:
        return {
            self.projects.get(project, project): tuple(
                {name: self.categories.get(label, label) for name, label in each.items()} for each in rounds
            )
            for project, rounds in earlier.items()
        }

    def carried(self, model: Model, table: Table) -> Model | None:
        """The same rule over the edited table's columns. None if its categories, or a criterion that it uses, went."""
        if model.matches_columns(table) and not self.columns:
            return model
        if tuple(self.categories.get(label, label) for label in model.categories) != table.categories:
            return None
        columns = {(each.name, each.direction, bool(each.levels)): i for i, each in enumerate(table.criteria)}
        keys = [(self.columns.get(each.name, each.name), each.direction, bool(each.levels)) for each in model.criteria]
        places = {old: columns[key] for old, key in enumerate(keys) if key in columns}

        def respelled(old: int, span: Span) -> Span:
            was = model.criteria[old]
            now = table.criteria[places[old]] if old in places else was
            return (
                span if was.levels == now.levels or self.words.get(was.name) else parse_span(now, span_text(was, span))
            )

        def moved(profiles: tuple[Profile, ...]) -> tuple[Profile, ...]:
            return tuple(tuple(starmap(respelled, enumerate(profile))) for profile in profiles)

        try:
            tolerated = model.tolerated and moved(model.tolerated)
            model = replace(model, categories=table.categories, profiles=moved(model.profiles), tolerated=tolerated)
            return (carried := over_criteria(model, table.criteria, places)) and carried.checked()
        except InputError:
            return None


def names_only_known(limit: Constraint | Limit, table: Table) -> bool:
    """Whether the table has every column, category and word that a constraint or a limit names."""
    named = vars(limit)
    try:
        for criterion in (*named.get("criteria", ()), *(named[key] for key in ("criterion", "than") if key in named)):
            table.column(criterion)
        if category := named.get("category"):
            boundary_below(table, category)
        if isinstance(limit, Threshold):
            limit.witnesses(table)
        if isinstance(limit, SameThreshold):
            limit.columns(table)
    except InputError:
        return False
    return not isinstance(limit, Limit) or {limit.weight, limit.group and limit.group[0]} <= {None, *headers_of(table)}


def _renamed_criteria(old: Table, new: Table) -> dict[str, str]:
    """Known by their scores, or failing that by their place."""
    was, now = ([each.name for each in table.criteria] for table in (old, new))
    if was == now:
        return {}
    before, after = ({(c.name, x.tobytes()) for c, x in zip(t.criteria, t.scores.T, strict=True)} for t in (old, new))
    arrived = {scores: name for name, scores in sorted(after - before)}
    by_scores = {name: arrived[scores] for name, scores in before - after if scores in arrived}
    return by_scores or (renamed_in_place(was, now) if len(was) == len(now) else {})
