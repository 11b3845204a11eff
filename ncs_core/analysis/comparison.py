"""What changes between two versions of a model and its table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncs_core.model import Model
from ncs_core.problem import ALWAYS, Table
from ncs_core.tables.read import takes_frames
from ncs_core.words.rule import coalition_name, veto_phrase


@dataclass(frozen=True)
class Comparison:
    """thresholds, coalitions, moved: a row for each difference, with the columns Before and After.

    broken, mended: the projects whose rating only the old, or only the new, version restores.
    """

    thresholds: pd.DataFrame
    coalitions: pd.DataFrame
    moved: pd.DataFrame
    broken: list[str]
    mended: list[str]


@takes_frames
def compare_models(before: Model, after: Model, table: Table, table_after: Table | None = None) -> Comparison:
    """What differs between two models on `table`, or with `after` on `table_after`.

    Criteria, categories and projects are matched by name; one that only a single version has shows a dash.
    """
    table_after = table if table_after is None else table_after
    sides = ((before, table), (after, table_after))
    was, now = (projects.names_of(np.flatnonzero(model.overrules(projects))) for model, projects in sides)
    return Comparison(
        _differences(["Criterion", "For"], threshold_phrases(before), threshold_phrases(after)),
        _differences(
            ["Criteria", "For"], _coalitions(before, after, "not compared"), _coalitions(after, before, "not listed")
        ),
        _moved(before.assign(table), after.assign(table_after)),
        broken=sorted(set(now) - set(was), key=table_after.row),
        mended=sorted((set(was) - set(now)) & set(table_after.names), key=table_after.row),
    )


def _differences(
    keys: list[str], before: dict[tuple[str, ...], str], after: dict[tuple[str, ...], str]
) -> pd.DataFrame:
    rows = [
        (*key, before.get(key, "–"), after.get(key, "–")) for key in before | after if before.get(key) != after.get(key)
    ]
    return pd.DataFrame(rows, columns=[*keys, "Before", "After"], dtype="str")


def _moved(before: pd.Series, after: pd.Series) -> pd.DataFrame:
    both = pd.concat({"Before": before, "After": after}, axis=1, sort=False).fillna("–")
    moved = both[both["Before"] != both["After"]].rename_axis(str(after.index.name))
    return moved.reset_index(allow_duplicates=True).astype("str")


def threshold_phrases(model: Model) -> dict[tuple[str, ...], str]:
    phrases: dict[tuple[str, ...], str] = {}
    for i, criterion in enumerate(model.criteria):
        for boundary, label in enumerate(model.categories[1:]):
            phrases[criterion.name, label] = criterion.phrase(model.profiles[boundary][i])
            if model.tolerated and (span := model.tolerated[boundary][i]) != ALWAYS:
                phrases[criterion.name, f"veto of {label}"] = veto_phrase(criterion, span)
    return phrases


def _coalitions(model: Model, other: Model, unlisted: str) -> dict[tuple[str, ...], str]:
    """Two upsets differ exactly where one lacks a minimal coalition of the other."""
    if (model.criteria, model.categories) != (other.criteria, other.categories):
        other = model
    one_upset = model.family.shares_upset and other.family.shares_upset
    verdicts: dict[tuple[str, ...], str] = {}
    for boundary in model.boundaries[: 1 if one_upset else None]:
        label = "every category" if one_upset else model.categories[boundary + 1]
        own, theirs = model.upsets[boundary], other.upsets[boundary]
        if own != theirs and own.minimal() is None:
            verdicts["others, too many to list", label] = unlisted
        for mask in (*(own.minimal() or ()), *(theirs.minimal() or ())):
            verdicts[coalition_name(model.criteria, mask), label] = "enough" if mask in own else "not enough"
    return verdicts
