"""Read what earlier releases stored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import NonNegativeInt, TypeAdapter

from ncs_core.examples import intro_model
from ncs_core.model import model_to_dict
from ncs_core.model.reading import Entry, model_from_dict
from ncs_core.problem import Table
from ncs_core.study.changes import Change, SetRating, SetScore
from ncs_core.study.renaming import Renames
from ncs_core.study.schema import RuleEntry, require
from ncs_core.study.study import INTRODUCTION, Standing
from ncs_core.tables.typed_input import score_text


class _WholeScenario(Entry):
    """Version 1 kept a whole table and a whole model."""

    name: str
    table: NonNegativeInt
    model: dict[str, Any]


def from_version_1(study: dict[str, Any], tables: Sequence[Table]) -> dict[str, Any]:
    """A given rule becomes fixed, and a scenario the changes that lead from the study to its table and its rule."""
    scenarios = []
    for old in TypeAdapter(list[_WholeScenario]).validate_python(study.get("scenarios")):
        require(old.table < len(tables), "a scenario has no table")
        table, model = tables[old.table], model_from_dict(old.model)
        renames = Renames.between(table, tables[0])
        rule = RuleEntry(to=model_to_dict(renames.carried(model, tables[0]) or model))
        scenarios.append({"name": old.name, "changes": [*_differences(tables[0], table, renames), rule]})
    standing, result = study.get("standing"), study.get("result")
    if standing == "given":
        talks = isinstance(result, dict) and result.get("model") == model_to_dict(intro_model())
        standing = Standing.EXAMPLE if talks and study.get("name") == INTRODUCTION else Standing.FIXED
    return study | {"scenarios": scenarios, "standing": standing}


def _differences(own: Table, theirs: Table, renames: Renames) -> list[Change]:
    """Scores and ratings of what `own` lacks are kept too, as changes that no longer apply."""
    if own == theirs:
        return []
    rows = [own.row(now) if (now := renames.projects.get(name, name)) in own else -1 for name in theirs.names]
    columns = {each.name: i for i, each in enumerate(own.criteria)}
    changes: list[Change] = []
    for criterion, scores in zip(theirs.criteria, theirs.scores.T, strict=True):
        column = columns.get(renames.columns.get(criterion.name, criterion.name))
        for name, row, score in zip(theirs.names, rows, scores.tolist(), strict=True):
            text = score_text(criterion, score)
            if row < 0 or column is None or text != score_text(own.criteria[column], own.scores[row, column]):
                changes.append(SetScore(name, criterion.name, text))
    relabelled = replace(theirs, categories=tuple(renames.categories.get(each, each) for each in theirs.categories))
    for place, (name, row) in enumerate(zip(theirs.names, rows, strict=True)):
        if row < 0 or own.rating_label(row) != relabelled.rating_label(place):
            ends = theirs.categories[theirs.lowest[place]], theirs.categories[theirs.highest[place]]
            changes.append(SetRating(name, ends if theirs.rated[place] else None))
    return [renames.followed(each, own) for each in changes]
