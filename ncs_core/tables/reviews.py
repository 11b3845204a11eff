"""Several reviewers' rows as one project, with the single scores kept."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import isnan, nan
from statistics import fmean, median, median_low

import numpy as np

from ncs_core.errors import InputError
from ncs_core.methods import MERGES
from ncs_core.problem import UNRATED, Criterion, Reviews, Table
from ncs_core.problem.frames import REVIEWS_APART
from ncs_core.tables.clutter import names_figure
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spelling import one_line
from ncs_core.tables.typed_input import parse_score, score_text
from ncs_core.text import listed

# Where the rows of more projects than this differ in their rating, each reviewer has given their own.
_SLIPS = 0.25


def parse_reviews(cell: str) -> Reviews | None:
    pairs = [part.partition(": ") for part in cell.split(REVIEWS_APART) if part]
    return tuple((name, score) for name, _, score in pairs) if all(score for *_, score in pairs) else None


def single_scores(criterion: Criterion, reviews: Reviews) -> list[float]:
    """Those that are on the criterion's scale as it now is."""
    try:
        return [score for _, text in reviews if not isnan(score := parse_score(criterion, text))]
    except InputError:
        return []


def merged_score(criterion: Criterion, scores: Sequence[float], merge: str) -> float:
    """Words have no mean, so they take the median, and of two middle ones the worse."""
    if len(set(scores)) < 2:
        return scores[0] if scores else nan
    if merge in ("lowest", "highest"):
        return min(scores) if merge == "lowest" else max(scores)
    if criterion.levels:
        return median_low(scores)
    decimals = max(-min(0, int(Decimal(repr(score)).normalize().as_tuple().exponent)) for score in scores)
    return round(fmean(scores) if merge == "mean" else median(scores), decimals + 2)


def merged_again(table: Table, merge: str) -> Table:
    """Each score that has single scores behind it, made anew from them."""
    if merge not in MERGES:
        raise InputError(f"merge must be {listed(map(repr, MERGES), 'or')}, not {merge!r}.")
    scores = table.scores.copy()
    for name, cells in table.reviews.items():
        criterion = table.criteria[column := table.column(name)]
        for row, reviews in enumerate(cells):
            if single := single_scores(criterion, reviews):
                scores[row, column] = merged_score(criterion, single, merge)
    return replace(table, scores=scores, merge=merge) if table.reviews else table


def project_rows(names: Column) -> dict[str, list[int]]:
    """Each project's rows. A blank name is that of the row above, as a merged cell leaves it."""
    found: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    name = "p1"
    for row, cell in enumerate(names.cells):
        name = spellings.setdefault(one_line(cell).casefold(), cell) if cell else name
        found.setdefault(name, []).append(row)
    return found


def merged(rows: Table, projects: dict[str, list[int]], reviewers: Column, sheet: Sheet) -> Table:
    """`rows` has a row for each review."""
    groups, who = list(projects.values()), _reviewers(projects, reviewers, sheet)

    def reviews(criterion: Criterion, scores: list[float]) -> tuple[Reviews, ...]:
        texts = {score: score_text(criterion, score) for score in set(scores) if not isnan(score)}
        return tuple(tuple((who[r], texts[scores[r]]) for r in own if who[r] and scores[r] in texts) for own in groups)

    def joined(cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(REVIEWS_APART.join(dict.fromkeys(filter(None, (cells[row] for row in own)))) for own in groups)

    leads = [max(own, key=lambda row: (rows.decided[row], rows.locked[row])) for own in groups]
    table = replace(
        rows.take(leads),
        names=tuple(projects),
        # What stands on a row of means counts only where no reviewer gave a score, such as the sum requested.
        scores=np.array([np.fmax.reduce(rows.scores[own]) for own in groups]),
        votes=_votes(rows, projects),
        extras={header: joined(cells) for header, cells in rows.extras.items()},
        reviews={each.name: reviews(each, x) for each, x in zip(rows.criteria, rows.scores.T.tolist(), strict=True)},
    )
    return merged_again(_with_own_ratings(table, rows, projects, who, sheet).with_medians(), table.merge)


def _reviewers(projects: dict[str, list[int]], column: Column, sheet: Sheet) -> list[str]:
    """Each row's reviewer, or '' for a row of means."""
    spellings: dict[str, str] = {}
    found, faults = [""] * len(column.cells), []
    for project, own in projects.items():
        for number, row in enumerate(own, 1):
            name = one_line(column.cells[row].replace("|", "/").replace(":", " ")) or f"Reviewer {number}"
            name = spellings.setdefault(name.casefold(), name)
            if name in (found[other] for other in own):
                faults.append(f"{sheet.place(row)}: {name} has already reviewed {project}.")
            found[row] = "" if names_figure(name) else name
    if faults:
        raise InputError("A reviewer has two rows for one project. Remove one, or correct its name.", faults)
    return found


def _votes(rows: Table, projects: dict[str, list[int]]) -> np.ndarray:
    """A member's rating may stand on any of a project's rows."""
    votes = np.full((len(projects), len(rows.members)), UNRATED)
    for place, (project, own) in enumerate(projects.items()):
        for at, member in enumerate(rows.members):
            if len(given := set(rows.votes[own, at].tolist()) - {UNRATED}) > 1:
                raise InputError(f"The rows of {project} differ in the rating of {member}. Give it once.")
            votes[place, at] = given.pop() if given else UNRATED
    return votes


def _with_own_ratings(table: Table, rows: Table, projects: dict[str, list[int]], who: list[str], sheet: Sheet) -> Table:
    """Where a project's rows differ in their rating, the column holds the reviewers' own."""
    rated = {project: [row for row in own if rows.decided[row]] for project, own in projects.items()}
    split = [project for project, own in rated.items() if len(set(map(rows.rating_label, own))) > 1]
    if not split:
        return table
    ranges = (rows.lowest != rows.highest) & rows.decided
    if len(split) <= max(1, _SLIPS * sum(len(own) > 1 for own in rated.values())) or ranges.any():
        raise InputError(
            f"A project's rows differ in their {table.rating_header}. Give the committee's rating once, or alike on"
            " each row.",
            (
                f"{project}: {listed(f'{rows.rating_label(r)} in {sheet.place(r).lower()}' for r in rated[project])}."
                for project in split
            ),
        )
    votes: dict[str, dict[str, int]] = {}
    for project, own in rated.items():
        for row in filter(who.__getitem__, own):
            votes.setdefault(who[row], {})[project] = int(rows.lowest[row])
    return table.with_ratings(dict.fromkeys(projects)).with_votes(votes)
