"""What an action led to: whether the rule changed, and who moved."""

from dataclasses import dataclass

import numpy as np

from ncs_core.constraints import Constraint
from ncs_core.model import Model
from ncs_core.study.renaming import Renames
from ncs_core.study.study import Study


@dataclass(frozen=True)
class Outcome:
    """moved: (project, its new category), but for those that were `rerated` by the action itself.

    overruled, broken: the ratings and constraints that the rule has come to go against.
    held: (project, category) where new scores earn more in the `earlier` rule than the project's rating allows.
    """

    rule_changed: bool
    fixed: bool
    rerated: bool
    moved: list[tuple[str, str]]
    overruled: list[str]
    broken: list[Constraint]
    held: list[tuple[str, str]]
    earlier: Model | None


def outcome_of(before: Study, after: Study) -> Outcome | None:
    """None unless both have a rule."""
    old, new, was, now = before.last_model, after.model, before.table, after.table
    if old is None or new is None:
        return None
    renames = Renames.between(was, now)
    earlier = renames.carried(old, now)
    places = {renames.projects.get(name, name): row for row, name in enumerate(was.names)}
    sources = np.array([places.get(name, -1) for name in now.names], dtype=np.int64)
    rows = np.flatnonzero(sources >= 0)
    sources = sources[rows]

    # A category counts as the same if it kept its name or was renamed.
    labels = [renames.categories.get(label, label) for label in was.categories]
    same = np.array([now.categories.index(label) if label in now.categories else -2 for label in labels] + [-1])
    rerated = (same[was.lowest[sources]] != now.lowest[rows]) | (same[was.highest[sources]] != now.highest[rows])
    rerated &= now.decided[rows] | was.decided[sources]  # a members' median that shifts is nobody's action
    old_levels, levels = same[old.sort(was.scores)[sources]], new.sort(now.scores)
    earned = earlier.sort(now.scores) if earlier else levels
    held = now.rated[rows] & ~rerated & (earned[rows] > np.max([now.highest[rows], old_levels, levels[rows]], 0))
    overruled = new.overrules(now)
    overruled[rows] &= rerated | ~old.overrules(was)[sources]
    already = [renames.followed(each, now) for each in before.question.broken]
    return Outcome(
        rule_changed=earlier != new,
        fixed=after.fixed,
        rerated=bool(rerated.any()),
        moved=[(now.names[row], now.categories[levels[row]]) for row in rows[(old_levels != levels[rows]) & ~rerated]],
        overruled=now.names_of(np.flatnonzero(overruled)),
        broken=[each for each in after.question.broken if each not in already],
        held=[(now.names[row], now.categories[earned[row]]) for row in rows[held]] if earlier else [],
        earlier=earlier,
    )
