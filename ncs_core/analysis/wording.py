"""Answers as sentences, shared by the app, the command and the report."""

from collections.abc import Mapping, Sequence

from ncs_core.analysis.explanations import Improvement
from ncs_core.analysis.repairs import WITHDRAW, Repair
from ncs_core.model import Model
from ncs_core.problem import Span, Table
from ncs_core.text import counted, listed


def repair_lines(table: Table, repair: Repair) -> list[str]:
    projects = set(table.names)
    return [
        f"{name}: from {table.rating_label(table.row(name))} to {label}"
        if name in projects or label != WITHDRAW
        else f"Withdraw “{name}”"
        for name, label in repair.items()
    ]


def improvement_line(improvement: Improvement) -> str:
    scope = {True: "in every rule that fits", False: "in this rule, not in all that fit", None: "in this rule"}
    return f"{improvement.words} ({scope[improvement.in_every_model]})"


def slack_sentence(model: Model, limits: Mapping[str, Span]) -> str:
    if not limits:
        return "In this rule, no single score can fall far enough to cost it its rating."
    criteria = {each.name: each for each in model.criteria}
    conditions = listed(f"{name} stays {criteria[name].phrase(span)}" for name, span in limits.items())
    return f"In this rule, it keeps its rating while {conditions}. No other single score can cost it."


def certainty(possible: Sequence[str]) -> str:
    if len(possible) == 1:
        return f"{possible[0]} in every rule that fits"
    return f"{listed(possible, 'or')}, depending on the rule"


def basis_note(overruled: Sequence[str]) -> str:
    """What "every rule that fits" means where the rule on screen overrules ratings."""
    if not overruled:
        return ""
    return f"“Every rule that fits” sets aside the {counted(len(overruled), 'rating')} that this rule overrules."
