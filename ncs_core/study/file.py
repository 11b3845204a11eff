"""A study's JSON form: as one file to hand on, and in the parts that the store keeps."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json

from ncs_core.errors import InputError
from ncs_core.learning.result import Result, Status
from ncs_core.model import model_from_dict, model_to_dict
from ncs_core.model.schema import damaged
from ncs_core.problem import Table
from ncs_core.room.votes import Ballots
from ncs_core.study.renaming import carried_limits
from ncs_core.study.schema import FileEntry, ResultEntry, ScenarioEntry, StudyEntry, TableEntry, require
from ncs_core.study.study import Scenario, Study

FORMAT = "ncs-study"
VERSION = 1
SUFFIX = ".ncs.json"


def study_to_json(study: Study, votes: Ballots | None = None) -> bytes:
    """The study file. It holds participants' names, and no key or link."""
    votes = votes or Ballots()
    entry, tables = split(study)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "study": entry.model_dump(),
        "votes": {"cast": votes.cast, "revealed": sorted(votes.revealed)},
    }
    # Joined as text because the two parts spell what is not finite differently: a missing score is null.
    head = to_json(document, inf_nan_mode="strings").removesuffix(b"}")
    return head + b',"tables":[' + b",".join(map(table_to_json, tables)) + b"]}\n"


def study_from_json(content: bytes | str) -> tuple[Study, Ballots]:
    try:
        document = from_json(content)
    except ValueError as error:
        raise InputError(f"This study file is damaged: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a study file of NCS Workbench.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(f"This study file has format version {version}. Upgrade NCS Workbench to open it.")
    try:
        entry = FileEntry.model_validate(document)
    except ValidationError as error:
        raise damaged("study file", error) from None
    study = join(entry.study, [each.table() for each in entry.tables])
    _check_claims(study)
    return study, Ballots(entry.votes.cast, frozenset(entry.votes.revealed))


def table_to_json(table: Table) -> bytes:
    arrays = {name: getattr(table, name).T.tolist() for name in ("scores", "lowest", "highest", "locked", "confidence")}
    return to_json(_fields(TableEntry, table, **arrays, extras=dict(table.extras)), inf_nan_mode="null")


def split(study: Study) -> tuple[StudyEntry, list[Table]]:
    """The study without its tables, and each distinct table once."""
    tables = list(dict.fromkeys([study.table, *(scenario.table for scenario in study.scenarios)]))
    result = None
    if study.result:
        model = model_to_dict(study.result.model) if study.result.model else None
        result = ResultEntry(**_fields(ResultEntry, study.result, model=model))
    scenarios = [
        ScenarioEntry(name=each.name, table=tables.index(each.table), model=model_to_dict(each.model))
        for each in study.scenarios
    ]
    return StudyEntry(**_fields(StudyEntry, study, result=result, scenarios=scenarios)), tables


def join(entry: StudyEntry, tables: Sequence[Table]) -> Study:
    """The inverse of `split`."""
    require(all(each.table < len(tables) for each in entry.scenarios), "a scenario has no table")
    scenarios = tuple(Scenario(each.name, tables[each.table], model_from_dict(each.model)) for each in entry.scenarios)
    result = None
    if entry.result:
        model = None if entry.result.model is None else model_from_dict(entry.result.model)
        result = Result(**_fields(ResultEntry, entry.result, model=model))
    return Study(**_fields(StudyEntry, entry, table=tables[0], result=result, scenarios=scenarios))


def _fields(entry: type[BaseModel], source: object, **converted: object) -> dict[str, Any]:
    """An entry's fields, copied by name from `source` but for those that are `converted`."""
    return {name: getattr(source, name) for name in entry.model_fields} | converted


def _check_claims(study: Study) -> None:
    """A file may have been edited, so its model sorts its table again before anyone sees it."""
    for limits in (study.constraints, study.limits):
        known = carried_limits(limits, study.table, {}, {})
        require(len(known) == len(limits), "a constraint names something that the table lacks")
    for scenario in study.scenarios:
        require(scenario.model.matches_columns(scenario.table), "a scenario's model is about another table")
    if not study.current:
        return
    result = study.result
    if result is None or result.model is None:
        require(result and result.status in (Status.IMPOSSIBLE, Status.UNKNOWN), "its model is missing")
        return
    require(result.model.matches_columns(study.table), "its model is about another table")
    again = Result.of(result.model, study.table, result.lower_bound)
    same = (set(again.overruled), again.ratings) == (set(result.overruled), result.ratings)
    require(same and again.status is result.status, "its model does not rate the projects as the file says")
