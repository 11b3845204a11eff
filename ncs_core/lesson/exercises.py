"""Exercises on a student's own case. No answer is stored: the engine judges each attempt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ncs_core.learning import learn
from ncs_core.lesson.cases import Case
from ncs_core.lesson.variants import misjudged
from ncs_core.lesson.worked import GRID, HIGHEST, braces, coalitions, open_coalitions
from ncs_core.problem import Table
from ncs_core.text import counted, decimal, listed

TOPICS = ("Sort a project", "Lift a project", "Open coalitions", "Find points", "Make a conflict")


class Verdict(NamedTuple):
    right: bool
    words: str


@dataclass(frozen=True)
class Exercise:
    """`fields` has the options of each answer, by label. `check` takes one a field, or many if `several`."""

    question: str
    fields: dict[str, Sequence[str]]
    check: Callable[..., Verdict]
    several: bool = False


def _coalition(case: Case, table: Table, row: int, boundary: int) -> int:
    return int(case.model.coalitions(table.scores, boundary)[row])


def _sort_a_project(case: Case, answer: str) -> Verdict:
    masks = [_coalition(case, case.new, 0, boundary) for boundary in case.model.boundaries]
    reached = listed(f"{level} on {braces(mask)}" for level, mask in zip(case.model.categories[1:], masks, strict=True))
    level = int(case.model.sort(case.new.scores)[0])
    if answer != case.model.categories[level]:
        return Verdict(False, f"It reaches {reached}. Which of those coalitions are sufficient?")
    which = ("neither of those coalitions is", "only the first of those coalitions is", "both those coalitions are")
    return Verdict(True, f"It reaches {reached}, and {which[level]} sufficient.")


def _lift_a_project(case: Case, criterion: str, score: str) -> Verdict:
    raised, lower = (case.table.with_score(case.low, criterion, float(score) - step) for step in (0, GRID))
    row = raised.row(case.low)
    level, mask = int(case.model.sort(raised.scores)[row]), _coalition(case, raised, row, 0)
    outcome = f"With {score} on {criterion}, {case.low} reaches ★★ on {braces(mask)}"
    if level == 0:
        return Verdict(False, f"{outcome}, which is not sufficient.")
    if case.model.sort(lower.scores)[row] > 0:
        return Verdict(False, f"{outcome}, which is sufficient, but a lower score would do.")
    return Verdict(True, f"{outcome}, which is sufficient: a threshold is inclusive, so reaching it is enough.")


def _settled_by(case: Case, mask: int) -> str:
    """The rating that decides a coalition which is not open."""
    table = case.table
    for row, boundary in product(range(len(table)), case.model.boundaries):
        own, passes = _coalition(case, table, row, boundary), table.lowest[row] > boundary
        if (own & ~mask if passes else mask & ~own) == 0:
            level, verb = table.categories[boundary + 1], "gets" if passes else "misses"
            reason = f"{table.names[row]} {verb} {level} with {braces(own)}"
            more = ", and a larger coalition is sufficient too" if passes else ", and a smaller one falls short too"
            return reason + more * (own != mask)
    raise AssertionError("Some rating settles each coalition that is not open.")


def _name_the_open(case: Case, *answers: str) -> Verdict:
    left_open = open_coalitions(case.model, case.table)
    if forced := [mask for mask in coalitions() if braces(mask) in answers and mask not in left_open]:
        return Verdict(False, f"The ratings decide {braces(forced[0])}, since {_settled_by(case, forced[0])}.")
    if lacking := len(left_open) - len(set(answers)):
        how = "An open one holds no passing project's coalition, and lies inside no failing project's."
        return Verdict(False, f"You lack {counted(lacking, 'coalition')}. {how}")
    return Verdict(True, "None of these holds a passing project's coalition, or lies inside a failing project's.")


def _find_votes(case: Case, *numbers: str) -> Verdict:
    *weights, needed = map(int, numbers)
    if wrong := misjudged(case.model.upsets[0], weights, needed):
        sides = {
            words: [braces(mask) for mask in wrong if (mask in case.model.upsets[0]) == sufficient]
            for words, sufficient in (("too few", True), ("too many", False))
        }
        faults = "; ".join(f"{words} for {listed(names)}" for words, names in sides.items() if names)
        return Verdict(False, f"These points misjudge the rule: {faults}.")
    return Verdict(True, f"These points judge all {len(coalitions())} coalitions as the rule does, so it is MR-Sort.")


def _break_the_ratings(case: Case, project: str, rating: str) -> Verdict:
    result = learn(case.table.with_ratings({project: rating}), completion="min", strict=True)
    if result.conflict:
        return Verdict(True, f"The solver proves that the ratings of {listed(result.conflict)} cannot all hold.")
    return Verdict(False, "The solver still finds a rule. Is some project better than another on every criterion?")


def exercises(case: Case) -> list[Exercise]:
    """In the order of TOPICS."""
    table = case.table
    names, votes = [each.name for each in table.criteria], [str(number) for number in range(13)]
    scores = [decimal(score) for score in np.arange(GRID, HIGHEST + GRID, GRID).tolist()]
    new = listed(f"{decimal(score)} on {name}" for name, score in zip(names, case.new.scores[0], strict=True))
    return [
        Exercise(
            f"A project scores {new}. What does the rule give it?",
            {"Rating": table.categories},
            partial(_sort_a_project, case),
        ),
        Exercise(
            f"Choose one score of {case.low}, and raise it just enough for {case.low} to get ★★.",
            {"Criterion": names, "New score": scores},
            partial(_lift_a_project, case),
        ),
        Exercise(
            "Keep these profiles, and forget the rule's coalitions. Which coalitions do the six ratings leave open?",
            {"Coalitions": [braces(mask) for mask in coalitions()]},
            partial(_name_the_open, case),
            several=True,
        ),
        Exercise(
            "Give each criterion points, so that exactly the rule's sufficient coalitions have enough.",
            dict.fromkeys([*names, "Needed"], votes),
            partial(_find_votes, case),
        ),
        Exercise(
            "Change one rating so that no Uc-NCS rule fits, whatever its profiles.",
            {"Project": table.names, "New rating": table.categories},
            partial(_break_the_ratings, case),
        ),
    ]
