"""The kinds of rule."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ncs_core.methods import VARIANTS

if TYPE_CHECKING:
    from ncs_core.analysis.families import FamilyFit
    from ncs_core.family import Family


def family_name(family: Family) -> str:
    """As the field names it."""
    name = VARIANTS[family.variant].label
    if family.additivity:
        name = "MR-Sort" if family.additivity == 1 and family.shares_upset else f"{family.additivity}-additive {name}"
    return f"{name} with veto" if family.veto else name


def family_about(family: Family) -> str:
    """For someone who does not know its name."""
    about = VARIANTS[family.variant].help
    if family.additivity:
        about = "Each criterion has points, and a project needs enough of them."
        if family.additivity > 1:
            about += " Criteria that are met together can add or lose points."
    return f"{about} One very bad score can rule a category out." if family.veto else about


def recommendation(fits: Sequence[FamilyFit], current: FamilyFit, better: FamilyFit | None) -> str:
    old = current.settings.rule_family
    if better is None and not all(each.finished for each in fits):
        return "Time ran out before the kinds of rule could be compared fairly"
    if better is None:
        return f"No kind of rule predicts these ratings clearly better than {old}"
    new = better.settings.rule_family
    change = str(new)
    if replace(new, veto=old.veto) == old:
        change = "Allowing a veto" if new.veto else "Doing without vetoes"
    return f"{change} would be right more often: {better.accuracy:.0%} against {current.accuracy:.0%}"
