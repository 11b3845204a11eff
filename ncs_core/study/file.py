"""A study's JSON form: as one file to hand on, and in the parts that the store keeps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from ncs_core.errors import InputError
from ncs_core.learning.result import Result, Status
from ncs_core.model import model_to_dict
from ncs_core.model.reading import damaged, model_from_dict
from ncs_core.problem import Table
from ncs_core.room.votes import Ballots
from ncs_core.saving import save
from ncs_core.study.changes import Scenario, SetRule
from ncs_core.study.dossier import Dossier, Version
from ncs_core.study.renaming import names_only_known
from ncs_core.study.schema import (
    VERSION,
    FileEntry,
    ResultEntry,
    RuleEntry,
    ScenarioEntry,
    StudyEntry,
    TableEntry,
    VersionEntry,
    require,
)
from ncs_core.study.study import Standing, Study
from ncs_core.study.upgrades import from_old_votes, from_version_1, with_preference

FORMAT = "ncs-study"
SUFFIX = ".ncs.json"


def study_to_json(dossier: Dossier) -> bytes:
    """The study file. It holds members' names and hidden votes, and no key or link."""
    tables = list(dict.fromkeys(each.table for each in (dossier.study, *(v.study for v in dossier.versions))))
    versions = [
        _fields(VersionEntry, each, study=study_entry(each.study).model_dump(), table=tables.index(each.study.table))
        for each in dossier.versions
    ]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "study": study_entry(dossier.study).model_dump(),
        "votes": dossier.ballots,
        "record": dossier.record,
        "versions": versions,
    }
    # Joined as text because the two parts spell what is not finite differently: a missing score is null.
    head = to_json(document, inf_nan_mode="strings").removesuffix(b"}")
    return head + b',"tables":[' + b",".join(map(table_to_json, tables)) + b"]}\n"


def load_study(path: str | PathLike[str]) -> Dossier:
    """A study file: its `study`, with the `table` and the `model`, its `record`, and its approved `versions`."""
    try:
        return study_from_json(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def save_study(dossier: Dossier, path: str | PathLike[str]) -> None:
    """Write the study file, which `load_study` and the app open."""
    save(path, study_to_json(dossier))


def study_from_json(content: bytes | str) -> Dossier:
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
        tables = [each.table() for each in entry.tables]
        study = _checked(study_of(entry.study, tables, entry.version))
        if entry.version < 3:
            study, ballots = from_old_votes(study, entry.votes)
        else:
            ballots = TypeAdapter(Ballots).validate_python(entry.votes)
        require(all(each.table < len(tables) for each in entry.versions), "an approved version has no table")
        versions = tuple(
            Version(each.name, _checked(study_of(each.study, [tables[each.table]])), each.who, each.when)
            for each in entry.versions
        )
    except ValidationError as error:
        raise damaged("study file", error) from None
    require(all(each.study.model for each in versions), "an approved version has no rule")
    require(len(set(ballots.members)) == len(ballots.members), "a member stands twice")
    voters = {*ballots.assigned, *(each.member for each in ballots.cast)}
    require(voters <= set(ballots.members), "a ballot names someone who has no seat")
    return Dossier(study, ballots, entry.record, versions)


def table_to_json(table: Table) -> bytes:
    arrays = {name: array.T.tolist() for name, array in table.arrays.items()}
    return to_json(_fields(TableEntry, table, **arrays), inf_nan_mode="null")


def study_entry(study: Study) -> StudyEntry:
    result = None
    if study.result:
        model = model_to_dict(study.result.model) if study.result.model else None
        result = ResultEntry(**_fields(ResultEntry, study.result, model=model))
    scenarios = [
        ScenarioEntry(
            name=scenario.name,
            changes=[RuleEntry(to=model_to_dict(c.to)) if isinstance(c, SetRule) else c for c in scenario.changes],
        )
        for scenario in study.scenarios
    ]
    return StudyEntry(**_fields(StudyEntry, study, result=result, scenarios=scenarios))


def study_of(document: dict[str, Any], tables: Sequence[Table], version: int = VERSION) -> Study:
    """The inverse of `study_entry`. The study's own table comes first."""
    entry = StudyEntry.model_validate(with_preference(from_version_1(document, tables) if version == 1 else document))
    scenarios = tuple(
        Scenario(
            each.name, tuple(SetRule(model_from_dict(c.to)) if isinstance(c, RuleEntry) else c for c in each.changes)
        )
        for each in entry.scenarios
    )
    result = None
    if entry.result:
        model = None if entry.result.model is None else model_from_dict(entry.result.model)
        if model and model.matches_columns(tables[0]):
            model = replace(model, criteria=tables[0].criteria)  # the model file has no groups
        result = Result(**_fields(ResultEntry, entry.result, model=model))
        if model and not entry.standing.out_of_date and model.matches_columns(tables[0]):
            with suppress(InputError):  # a quota whose column has come to have blanks
                result = result.explained(tables[0], entry.constraints if entry.standing is Standing.LEARNED else ())
    return Study(**_fields(StudyEntry, entry, table=tables[0], result=result, scenarios=scenarios))


def _fields(entry: type[BaseModel], source: object, **converted: object) -> dict[str, Any]:
    """An entry's fields, copied by name from `source` but for those that are `converted`."""
    return {name: getattr(source, name) for name in entry.model_fields if name not in converted} | converted


def _checked(study: Study) -> Study:
    """A file may have been edited, so its model sorts its table again before anyone sees it."""
    known = all(names_only_known(each, study.table) for each in study.constraints + study.limits)
    known = known and study.lowest_funded in (None, *study.table.categories)
    require(known, "a constraint names something that the table lacks")
    if study.standing.out_of_date:
        return study
    result = study.result
    if result is None or result.model is None:
        require(result and result.status in (Status.IMPOSSIBLE, Status.UNKNOWN), "its model is missing")
        return study
    require(result.model.matches_columns(study.table), "its model is about another table")
    again = Result.of(result.model, study.table, result.lower_bound)
    same = (set(again.overruled), again.ratings) == (set(result.overruled), result.ratings)
    require(same and again.status is result.status, "its model does not rate the projects as the file says")
    return study
