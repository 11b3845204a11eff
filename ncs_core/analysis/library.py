"""The questions about all fitting models as the library offers them: with a table and keywords."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict, Unpack

import pandas as pd

from ncs_core.analysis.conflicts import Conflicts, conflicts_of
from ncs_core.analysis.explanations import Improvement, checked
from ncs_core.analysis.likely import chances_of, most_disputed, sampled_shares
from ncs_core.analysis.meeting import Agenda, agenda_of
from ncs_core.analysis.members import members_of
from ncs_core.analysis.outlook import Accuracy, accuracy_of, plausible_of, with_rule
from ncs_core.analysis.possible import ThresholdRanges, forcing_of, possible_of, ranges_of
from ncs_core.analysis.question import Question
from ncs_core.analysis.repairs import repairs_of
from ncs_core.analysis.suspects import Suspect, suspects_of
from ncs_core.analysis.years import RoundComparison, comparison_of
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import Undecided
from ncs_core.learning import Patience, Result, Settings, trade_off
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables.read import takes_frames


class Keywords(TypedDict, total=False):
    """The first five are those of `learn`. `Question` says what `model` does."""

    variant: str
    additivity: int | None
    veto: bool
    constraints: Sequence[Constraint] | None
    time_limit: float | Budget
    model: Model | None


def _asked(
    table: Table,
    *,
    variant: str = "uc",
    additivity: int | None = None,
    veto: bool = False,
    constraints: Sequence[Constraint] | None = (),
    time_limit: float | Budget = 30,
    model: Model | None = None,
) -> tuple[Question, Budget]:
    settings, constraints = Settings(variant=variant, additivity=additivity, veto=veto), tuple(constraints or ())
    settings.check(table, constraints)
    model = model if model and model.matches_columns(table) else None
    return Question(table, settings.rule_family, constraints, model), Budget.of(time_limit)


@takes_frames
def possible_categories(
    table: Table, *, projects: Sequence[str] | None = None, **keywords: Unpack[Keywords]
) -> dict[str, list[str]]:
    """For each unrated project (or each of `projects`), every category that some fitting model gives it, worst first.

    If time runs out, the Undecided error carries the projects that were settled.
    """
    question, budget = _asked(table, **keywords)
    return possible_of(question, projects, budget=budget)


@takes_frames
def forcing_ratings(table: Table, project: str, **keywords: Unpack[Keywords]) -> list[str] | None:
    """The ratings and constraints that leave a project one category, none of them spare; None if it has several."""
    question, budget = _asked(table, **keywords)
    return forcing_of(question, project, budget=budget)


@takes_frames
def threshold_ranges(table: Table, **keywords: Unpack[Keywords]) -> ThresholdRanges:
    """[boundary][criterion] the easiest and the hardest threshold over all fitting models.

    Both are stated at scores of the table, between which nothing is known. A single-peaked criterion has None.
    """
    question, budget = _asked(table, **keywords)
    return ranges_of(question, budget=budget)


@takes_frames
def confirmed(table: Table, project: str, found: list[Improvement], **keywords: Unpack[Keywords]) -> list[Improvement]:
    """The improvements `found` in `model`, each marked with whether it works in every model that fits."""
    question, budget = _asked(table, **keywords)
    return checked(question, project, found, budget=budget)


@takes_frames
def category_shares(
    table: Table, *, projects: Sequence[str] | None = None, **keywords: Unpack[Keywords]
) -> pd.DataFrame:
    """For each unrated project (or each of `projects`), the share of sampled fitting models that give each category.

    A category that `possible_categories` rules out has none.
    """
    question, budget = _asked(table, **keywords)
    return sampled_shares(question, projects, budget=budget)


@takes_frames
def category_chances(
    table: Table, *, projects: Sequence[str] | None = None, **keywords: Unpack[Keywords]
) -> pd.DataFrame:
    """Laid out as `category_shares`: the chance that the committee gives each rating, its slips included."""
    question, budget = _asked(table, **keywords)
    return chances_of(question, projects, budget=budget)


@takes_frames
def estimate_accuracy(table: Table, **keywords: Unpack[Keywords]) -> Accuracy:
    """How often the default rule, or `model`, should give a new project the committee's rating."""
    question, budget = _asked(table, **keywords)
    return accuracy_of(question, budget=budget)


@takes_frames
def plausible_thresholds(table: Table, **keywords: Unpack[Keywords]) -> ThresholdRanges:
    """Laid out as `threshold_ranges`: where each threshold of the default rule, or of `model`, plausibly lies.

    One that plays no part has None.
    """
    question, budget = _asked(table, **keywords)
    return plausible_of(question, budget=budget)


@takes_frames
def suspect_ratings(table: Table, **keywords: Unpack[Keywords]) -> list[Suspect]:
    """Up to 200 ratings that the default rule, or `model`, overrules: the likeliest slips first."""
    question, budget = _asked(table, **keywords)
    return suspects_of(question, budget=budget)


@takes_frames
def shorter_rules(table: Table, **keywords: Unpack[Keywords]) -> list[Result]:
    """Rules from the shortest to the closest: each is longer than the one before, and overrules less."""
    question, budget = _asked(table, **keywords)
    return trade_off(table, question.family, question.constraints, budget, Patience.PROOF)


@takes_frames
def next_questions(table: Table, **keywords: Unpack[Keywords]) -> list[str]:
    """The unrated projects, those on which the sampled models disagree most first."""
    question, budget = _asked(table, **keywords)
    return most_disputed(question, budget=budget)


@takes_frames
def find_conflicts(table: Table, *, limit: int | None = 8, **keywords: Unpack[Keywords]) -> Conflicts:
    """Up to `limit` minimal sets of ratings and constraints that cannot all hold; with None, all of them."""
    question, budget = _asked(table, **keywords)
    return conflicts_of(question, limit, budget=budget)


@takes_frames
def find_repairs(table: Table, **keywords: Unpack[Keywords]) -> list[dict[str, str]]:
    """Every smallest repair as {project: new rating}, the likeliest first; none if everything fits already.

    A repair's new ratings fit together. "Smallest" counts confidence, and locked ratings stay. An unlocked constraint
    counts as one rating, and appears as {its words: "withdraw"}. If time runs out, the Undecided error carries the
    repairs found: each is a smallest one, but there may be more.
    """
    question, budget = _asked(table, **keywords)
    try:
        return [each.as_dict() for each in repairs_of(question, budget=budget)]
    except Undecided as error:
        raise Undecided(str(error), error.partial and [each.as_dict() for each in error.partial]) from None


@takes_frames
def compare_members(table: Table, **keywords: Unpack[Keywords]) -> pd.DataFrame:
    """A row for each member, against the default rule or `model`.

    agreement: the share of their `ratings` that are the rule's.
    leniency: by how many categories they rate the same project above the middle member. Negative is harsh.
    tendency: "harsh" or "lenient" where that is clearly more than chance, and else "".
    """
    question = with_rule(*_asked(table, **keywords))
    assert question.model
    return members_of(table, question.model)


@takes_frames
def agenda(table: Table, **keywords: Unpack[Keywords]) -> Agenda:
    """The ratings on which the members and the default rule, or `model`, agree; and the other projects, to discuss."""
    question, budget = _asked(table, **keywords)
    return agenda_of(with_rule(question, budget), budget=budget)


@takes_frames
def compare_rounds(
    first: Table, second: Table, *, models: tuple[Model, Model] | None = None, **keywords: Unpack[Keywords]
) -> RoundComparison:
    """Whose verdicts differ between the two tables' default rules, or `models`, and whether the policy has changed."""
    (one, budget), (other, _) = _asked(first, **keywords), _asked(second, **keywords)
    if models:
        one, other = replace(one, model=models[0]), replace(other, model=models[1])
    return comparison_of(one, other, ("first", "second"), budget=budget)
