"""What the upload box makes of one or several files."""

import io
import re
from collections.abc import Mapping
from pathlib import PurePath

from ncs_core.errors import InputError
from ncs_core.formats import load_model, open_lincs
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.room.votes import Ballots
from ncs_core.study.file import FORMAT, SUFFIX, study_from_json
from ncs_core.study.study import LONGEST_NAME, Study
from ncs_core.tables import read_table, table_csv

_OPENING = 4096


def study_name(file_name: str) -> str:
    return PurePath(file_name).stem.strip()[:LONGEST_NAME] or "Untitled"


def is_plain_table(files: Mapping[str, bytes]) -> bool:
    """Whether this is one spreadsheet, whose columns the user should review."""
    return [_kind(*file) for file in files.items()] == ["table"]


def open_files(files: Mapping[str, bytes], current: Study) -> tuple[Study, Ballots]:
    """A study file; lincs' files; or a saved model, with a table to sort or else for the `current` study's."""
    by_kind = {_kind(*file): file for file in files.items()}
    if "lincs" in by_kind:
        table, model = open_lincs(files)
        study = Study(study_name(by_kind.get("table", by_kind["lincs"])[0]), table)
        return study.with_model(model) if model else study, Ballots()
    if len(by_kind) == len(files) and set(by_kind) == {"study"}:
        return study_from_json(by_kind["study"][1])
    if len(by_kind) < len(files) or set(by_kind) - {"table"} != {"model"}:
        raise InputError("Open one table or one study file at a time, or a saved rule together with a table to sort.")
    model = load_model(io.BytesIO(by_kind["model"][1]))
    if "table" in by_kind:
        name, content = by_kind["table"]
        return Study(study_name(name), read_table(io.BytesIO(content), like=model)).with_model(model), Ballots()
    name = f"{current.name} with {study_name(by_kind['model'][0])}"
    return Study(name, _seen_by(model, current.table)).with_name(name).with_model(model), Ballots()


def _seen_by(model: Model, table: Table) -> Table:
    try:
        return table if model.matches_columns(table) else read_table(io.BytesIO(table_csv(table)), like=model)
    except InputError as error:
        summary = "This rule cannot sort the open table. Add the table that it should sort to the upload."
        raise InputError(summary, [error.summary, *error.details]) from None


def _kind(name: str, content: bytes) -> str:
    name, opening = name.lower(), content[:_OPENING]
    if name.endswith(".json") or re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', opening):
        return "study" if name.endswith(SUFFIX) or f'"{FORMAT}"'.encode() in content else "model"
    is_yaml = name.endswith((".yml", ".yaml")) or re.search(rb"^format_version:", opening, re.MULTILINE)
    return "lincs" if is_yaml else "table"
