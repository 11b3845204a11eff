"""Exercises on the introductory example. No answer is stored: the engine judges each attempt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ncs_core.examples import intro_model
from ncs_core.learning import learn
from ncs_core.lesson.variants import misjudged
from ncs_core.lesson.worked import GRID, HIGHEST, braces, coalitions, newcomer, open_coalitions, rated
from ncs_core.text import counted, decimal, listed

_NEW_SCORES = (9, 9, 9, 2.5)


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


def _sort_a_project(answer: str) -> Verdict:
    model, project = intro_model(), newcomer(_NEW_SCORES)
    reached = [
        f"{level} on {braces(model.coalitions(project.scores, boundary)[0])}"
        for boundary, level in enumerate(model.categories[1:])
    ]
    if answer == model.assign(project).iloc[0]:
        return Verdict(True, f"It reaches {listed(reached)}, and only the first of those coalitions is sufficient.")
    return Verdict(False, f"It reaches {listed(reached)}. Which of those coalitions are sufficient?")


def _lift_a_project(criterion: str, score: str) -> Verdict:
    def stars_at(value: float) -> str:
        return str(intro_model().assign(rated().with_score("p6", criterion, value))["p6"])

    outcome = f"With {score} on {criterion}, p6 gets {stars_at(float(score))}"
    if stars_at(float(score)) != "★★":
        return Verdict(False, f"{outcome}.")
    if stars_at(float(score) - GRID) == stars_at(float(score)):
        return Verdict(False, f"{outcome}, but a lower score would do.")
    return Verdict(True, f"{outcome}: a threshold is inclusive, so reaching it is enough.")


def _name_the_open(*answers: str) -> Verdict:
    left_open = set(map(braces, open_coalitions()))
    if forced := [answer for answer in answers if answer not in left_open]:
        return Verdict(False, f"The ratings decide {listed(forced)}. Look at the projects above and below in step 6.")
    if lacking := len(left_open - set(answers)):
        return Verdict(False, f"You lack {counted(lacking, 'coalition')}.")
    return Verdict(True, "None of these holds a passing project's coalition, or lies inside a failing project's.")


def _find_votes(*numbers: str) -> Verdict:
    *weights, needed = map(int, numbers)
    if wrong := misjudged(intro_model().upsets[0], weights, needed):
        return Verdict(False, f"These points misjudge {listed(map(braces, wrong))}.")
    return Verdict(True, f"These points judge all {len(coalitions())} coalitions as the rule does, so it is MR-Sort.")


def _break_the_ratings(project: str, rating: str) -> Verdict:
    result = learn(rated().with_ratings({project: rating}), completion="min", strict=True)
    if result.conflict:
        return Verdict(True, f"The solver proves that the ratings of {listed(result.conflict)} cannot all hold.")
    return Verdict(False, "The solver still finds a rule. Is some project better than another on every criterion?")


def exercises() -> list[Exercise]:
    table = rated()
    names, votes = [each.name for each in table.criteria], [str(number) for number in range(9)]
    scores = [decimal(score) for score in np.arange(GRID, HIGHEST + GRID, GRID).tolist()]
    return [
        Exercise(
            f"A project scores {listed(f'{score} on {name}' for name, score in zip(names, _NEW_SCORES, strict=True))}. "
            "What does the rule give it?",
            {"Rating": table.categories},
            _sort_a_project,
        ),
        Exercise(
            "Raise one score of p6, by as little as you can, so that it gets ★★.",
            {"Criterion": names, "New score": scores},
            _lift_a_project,
        ),
        Exercise(
            "Given these profiles, which coalitions do the six ratings leave open?",
            {"Coalitions": [braces(mask) for mask in coalitions()]},
            _name_the_open,
            several=True,
        ),
        Exercise(
            "Give each criterion points, so that exactly the rule's sufficient coalitions have enough.",
            dict.fromkeys([*names, "Needed"], votes),
            _find_votes,
        ),
        Exercise(
            "Change one rating so that no Uc-NCS rule fits, whatever its profiles.",
            {"Project": table.names, "New rating": table.categories},
            _break_the_ratings,
        ),
    ]
