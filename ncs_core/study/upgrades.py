"""Read what earlier releases stored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, TypeAdapter

from ncs_core.examples import intro_model
from ncs_core.learning import Result
from ncs_core.model import model_to_dict
from ncs_core.model.reading import Entry, model_from_dict
from ncs_core.problem import UNRATED, Table
from ncs_core.room.votes import Ballots, Rounds, Vote, vote_codes
from ncs_core.study.changes import Change, SetRating, SetScore
from ncs_core.study.renaming import Renames
from ncs_core.study.schema import RuleEntry, require
from ncs_core.study.study import INTRODUCTION, Standing, Study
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


def with_preference(study: dict[str, Any]) -> dict[str, Any]:
    """A study whose settings name no preference was learned as the closest rule, and goes on so."""
    settings = study.get("settings")
    return study | {"settings": {"prefer": "closest"} | settings} if isinstance(settings, dict) else study


class _OldVotes(Entry):
    """Before version 3, revealed votes too were kept beside the table."""

    cast: dict[str, dict[str, str]]
    revealed: list[str]
    earlier: dict[str, tuple[dict[str, str], ...]] = Field(default_factory=dict)


def from_old_votes(study: Study, document: dict[str, Any]) -> tuple[Study, Ballots]:
    old = _OldVotes.model_validate(document)
    rounds = {project: len(each) + 1 for project, each in old.earlier.items()}
    cast = [Vote(name, p, rounds.get(p, 1), label) for name, own in old.cast.items() for p, label in own.items()]
    shown = [each for each in cast if each.project in old.revealed]
    return with_old_votes(study, shown, old.earlier), Ballots(tuple(old.cast), tuple(cast))


def with_old_votes(study: Study, shown: Sequence[Vote], earlier: Rounds) -> Study:
    """The revealed votes enter the table. The rule stays, and is only counted against their medians."""
    table = study.table.with_votes(vote_codes(study.table, shown)) if shown else study.table
    result = study.result
    if study.model and result and not np.array_equal(table.lowest, study.table.lowest):
        result = Result.of(study.model, table, result.lower_bound)
    return replace(study, table=table, result=result, earlier=earlier)


def _differences(own: Table, theirs: Table, renames: Renames) -> list[Change]:
    """Scores and ratings of what `own` lacks are kept too, as changes that no longer apply."""
    names = [renames.projects.get(name, name) for name in theirs.names]
    was, now = theirs.to_frame().set_axis(names), own.to_frame().reindex(names)
    gone = np.array([name not in own for name in names], dtype=bool)

    def differing(header: str, old: pd.Series) -> list[int]:
        new = now[header].astype(object) if header in now else None
        same = False if new is None else ((old.astype(object) == new) | (old.isna() & new.isna())).to_numpy()
        return np.flatnonzero(gone | np.logical_not(same)).tolist()

    changes: list[Change] = []
    for criterion, scores in zip(theirs.criteria, theirs.scores.T, strict=True):
        header = renames.columns.get(criterion.name, criterion.name)
        rows = differing(header, was[criterion.name])
        changes += [SetScore(names[row], header, score_text(criterion, scores[row])) for row in rows]
    labels = tuple(renames.categories.get(each, each) for each in theirs.categories)
    ratings = replace(theirs, categories=labels).to_frame()[theirs.rating_header].set_axis(names)
    for row in differing(own.rating_header, ratings):
        ends = labels[theirs.lowest[row]], labels[theirs.highest[row]]
        changes.append(SetRating(names[row], ends if theirs.lowest[row] != UNRATED else None))
    return changes
