"""What the upload box makes of one or several files."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from ncs_core.errors import InputError
from ncs_core.formats import load_model, open_lincs
from ncs_core.model import Model
from ncs_core.study.dossier import Dossier
from ncs_core.study.file import FORMAT, SUFFIX, study_from_json
from ncs_core.study.study import LONGEST_NAME, Study
from ncs_core.tables import table_csv

_OPENING = 4096


def study_name(file_name: str) -> str:
    return PurePath(file_name).stem.strip()[:LONGEST_NAME] or "Untitled"


@dataclass(frozen=True)
class Upload:
    """A table whose columns the user should review, and the saved rule that is to sort it, if any."""

    name: str
    content: bytes
    model: Model | None = None


def open_files(files: Mapping[str, bytes], current: Study) -> Upload | Dossier:
    """A table; a study file; lincs' files; or a saved model, with a table to sort or else for the `current` study's."""
    by_kind = {_kind(*file): file for file in files.items()}
    if "lincs" in by_kind:
        table, lincs_model = open_lincs(files)
        study = Study(study_name(by_kind.get("table", by_kind["lincs"])[0]), table)
        return Dossier(study.with_model(lincs_model) if lincs_model else study)
    if len(by_kind) < len(files) or ("study" in by_kind and len(files) > 1):
        raise InputError("Open one table or one study file at a time, or a saved rule together with a table to sort.")
    if "study" in by_kind:
        return study_from_json(by_kind["study"][1])
    model = load_model(io.BytesIO(by_kind["model"][1])) if "model" in by_kind else None
    if "table" in by_kind:
        return Upload(study_name(by_kind["table"][0]), by_kind["table"][1], model)
    name = f"{current.name} with {study_name(by_kind['model'][0])}"[:LONGEST_NAME]
    if model and model.matches_columns(current.table):
        return Dossier(Study(name, current.table).with_model(model))
    return Upload(name, table_csv(current.table), model)


def _kind(name: str, content: bytes) -> str:
    name, opening = name.lower(), content[:_OPENING]
    if name.endswith(".json") or re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', opening):
        return "study" if name.endswith(SUFFIX) or f'"{FORMAT}"'.encode() in content else "model"
    is_yaml = name.endswith((".yml", ".yaml")) or re.search(rb"^format_version:", opening, re.MULTILINE)
    return "lincs" if is_yaml else "table"
