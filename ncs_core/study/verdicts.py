"""What the table shows of the rule: each project's category, and beside each score, the thresholds that it reaches."""

import re
from dataclasses import dataclass

import numpy as np

from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Table, stars
from ncs_core.tables.cells import range_labels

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


def has_thresholds(model: Model, column: int) -> bool:
    return any(profile[column] not in (ALWAYS, NEVER) for profile in model.profiles)


def verdicts_of(model: Model, table: Table, earlier: tuple[Model, Table] | None = None) -> Verdicts:
    """With an `earlier` rule and version of the table, a category that differs from it reads 'a → b'."""
    found, scores = Verdicts.none(*table.scores.shape), table.scores
    labels, overruled = _labels(model, table), model.overrules(table)
    if earlier:
        labels = [now if was == now else f"{was} → {now}" for was, now in zip(_labels(*earlier), labels, strict=True)]
    found.texts[:, 0] = [f"≠ {label}" if off else label for label, off in zip(labels, overruled, strict=True)]
    found.tones[:, 0] = np.where(overruled, OVERRULED, model.sort(scores))
    earned, marks = model.criterion_levels(scores), np.array(level_marks(model.categories), dtype=object) + _MARKED
    for i in (i for i in range(len(model.criteria)) if has_thresholds(model, i)):
        # Only the thresholds on the card count. A criterion with none there keeps its marks, without their colour.
        counted = [h + 1 for h in model.boundaries if model.playing[h] >> i & 1]
        levels = earned[:, i]
        if counted:
            below = 0 if counted[0] == 1 else PLAIN
            levels = np.array([below, *counted])[np.searchsorted(counted, levels, "right")]
        rows = ~np.isnan(scores[:, i]) & (levels != PLAIN)
        found.texts[rows, 1 + i], found.tones[rows, 1 + i] = marks[levels[rows]], levels[rows] if counted else PLAIN
    return found


def without_marks(block: str) -> str:
    return re.sub(rf"\t[^\t\n]*{_MARKED}|^[^\t\n]*{_MARKED}\t?", "", block, flags=re.MULTILINE)


def _labels(model: Model, table: Table) -> list[str]:
    return range_labels(table, model.sort(table.scores), model.sort(table.scores, hopeful=True))
