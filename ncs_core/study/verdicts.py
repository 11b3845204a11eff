"""What the table shows of the rule: each project's category, and beside each score, the thresholds that it reaches."""

import re
from dataclasses import dataclass

import numpy as np

from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Table, stars

# Tones other than a category's number.
PLAIN, OVERRULED = -1, -2
# Invisible. It lets a block that was copied from the table be pasted back without its marks.
_MARKED = "\u2063"
_MOST_PIPS = 4


@dataclass(frozen=True)
class Verdicts:
    """(projects, 1 + criteria) texts and tones: the category, then each criterion's mark."""

    texts: np.ndarray
    tones: np.ndarray

    @classmethod
    def none(cls, projects: int, criteria: int) -> Verdicts:
        texts = np.full((projects, 1 + criteria), _MARKED, dtype=object)
        texts[:, 0] = ""
        return cls(texts, np.full(texts.shape, PLAIN))


def level_marks(categories: tuple[str, ...]) -> list[str]:
    """For each category, the mark of a score that reaches its threshold: its stars, or a pip for each threshold."""
    if len(categories) > _MOST_PIPS + 1:
        return [str(level) for level in range(len(categories))]
    return list(categories) if categories == stars(len(categories)) else ["•" * n for n in range(len(categories))]


def has_marks(model: Model, column: int) -> bool:
    """Marks are for the thresholds that count. Stars also stand, without colour, where none does, as in the talk."""
    starred = model.categories == stars(len(model.categories))
    idle = starred and any(profile[column] not in (ALWAYS, NEVER) for profile in model.profiles)
    return idle or any(mask >> column & 1 for mask in model.playing)


def verdicts_of(model: Model, table: Table, earlier: tuple[Model, Table] | None = None) -> Verdicts:
    """With an `earlier` rule and version of the table, a category that differs from it reads 'a → b'."""
    found, scores = Verdicts.none(*table.scores.shape), table.scores
    labels, overruled = _labels(model, table), model.overrules(table)
    if earlier:
        labels = [now if was == now else f"{was} → {now}" for was, now in zip(_labels(*earlier), labels, strict=True)]
    found.texts[:, 0] = [f"≠ {label}" if off else label for label, off in zip(labels, overruled, strict=True)]
    found.tones[:, 0] = np.where(overruled, OVERRULED, model.sort(scores))
    earned, marks = model.criterion_levels(scores), np.array(level_marks(model.categories), dtype=object) + _MARKED
    for i in (i for i in range(len(model.criteria)) if has_marks(model, i)):
        counted = [h + 1 for h in model.boundaries if model.playing[h] >> i & 1]
        levels = np.array([0, *counted])[np.searchsorted(counted, earned[:, i], "right")] if counted else earned[:, i]
        rows = ~np.isnan(scores[:, i])
        found.texts[rows, 1 + i] = marks[levels[rows]]
        found.tones[:, 1 + i] = np.where(rows & (levels > 0) & bool(counted), levels, PLAIN)
    return found


def without_marks(block: str) -> str:
    return re.sub(rf"\t[^\t\n]*{_MARKED}|^[^\t\n]*{_MARKED}\t?", "", block, flags=re.MULTILINE)


def _labels(model: Model, table: Table) -> list[str]:
    return table.range_labels(model.sort(table.scores), model.sort(table.scores, hopeful=True))
