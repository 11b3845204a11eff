"""Open model files and lincs' files. YAML and pydantic are slow to import, so they load when a file needs them."""

import io
import re
from collections.abc import Mapping

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables import replace_cells, table_cells
from ncs_core.tables.files import File, contents, decoded
from ncs_core.text import listed

# Files of early lincs versions lack `kind`, so a key that they all have tells them apart.
_YAML_KEYS = {"problem": "ordered_categories", "model": "accepted_values"}


def _kind(text: str) -> str:
    found = (kind for kind, key in _YAML_KEYS.items() if re.search(rf"""(^|[{{,] *)["']?{key}["']? *:""", text, re.M))
    return next(found, "alternatives")


def load_model(source: File, problem: File | None = None) -> Model:
    """A saved model; or a lincs model, which needs its `problem` file."""
    text = decoded(contents(source))
    if _kind(text) != "model":
        from ncs_core.model.reading import model_from_json

        return model_from_json(text)
    if problem is None:
        raise InputError("This is a lincs model. It needs its problem file too, which names the criteria.")
    from ncs_core.formats.lincs_in import read_model, read_problem

    return read_model(text, read_problem(decoded(contents(problem))))


def read_lincs_table(alternatives: File, problem: File) -> Table:
    from ncs_core.formats.lincs_in import read_alternatives, read_problem

    return read_alternatives(decoded(contents(alternatives)), read_problem(decoded(contents(problem))))


def open_lincs(files: Mapping[str, bytes]) -> tuple[Table, Model | None]:
    """A problem file with a model, alternatives or both, told apart by their contents."""
    from ncs_core.formats.lincs_in import read_alternatives, read_model, read_problem

    texts = {name: decoded(contents(io.BytesIO(data))) for name, data in files.items()}
    by_kind: dict[str, str] = {}
    for name, text in texts.items():
        if (other := by_kind.setdefault(kind := _kind(text), name)) != name and kind != "alternatives":
            raise InputError(f"{listed([other, name])} both look like lincs {kind} files. Open one of them at a time.")
    if "problem" not in by_kind:
        raise InputError("The lincs problem file is missing. It names the criteria and the categories.")
    problem = read_problem(texts[by_kind["problem"]])
    parts = [read_alternatives(text, problem) for _, text in sorted(texts.items()) if _kind(text) == "alternatives"]
    table = (
        parts[0]
        if len(parts) == 1
        else replace_cells(problem.table, pd.concat(map(table_cells, [problem.table, *parts])))
    )
    return table, read_model(texts[by_kind["model"]], problem) if "model" in by_kind else None
