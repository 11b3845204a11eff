"""Verbs that answer the committee's questions."""

from contextlib import suppress
from dataclasses import asdict
from functools import reduce
from itertools import starmap
from pathlib import Path
from typing import Any

import click

from ncs_core.cli import options
from ncs_core.cli.options import (
    FILE,
    OUTPUT,
    budget_of,
    open_study,
    read_entries,
    settled,
    show,
    so_far,
    solved,
    verb,
)
from ncs_core.errors import InputError, Undecided


@verb()
@options.question
@click.argument("project")
@options.as_json
def explain(project: str, **given: Any) -> None:
    """Why a project has its rating, what it would take to gain one, and how far it may slip."""
    from ncs_core import analysis
    from ncs_core.analysis.explanations import WAYS_SHOWN
    from ncs_core.words import explanations as words

    study, model = solved(open_study(given))
    table = study.table
    why, limits = analysis.explain(model, table, project), analysis.slack(model, table, project)
    ways = analysis.ways_up(study.question, project, budget=budget_of(study))
    lines = [f"In this rule, {why}"]
    if ways:
        lines += ["To gain a category:", *(f"  - {words.improvement_line(way)}" for way in ways[:WAYS_SHOWN])]
        lines += filter(None, [words.more_ways(why, ways, WAYS_SHOWN)])
    if why.level:
        lines.append(words.slack_sentence(table.criteria, limits))
    answer = {
        "project": project,
        "category": why.category,
        "reached": why.reached,
        "why": words.why(why),
        "why_not_more": words.why_not_more(why),
        "improvements": list(map(asdict, ways)),
        "all_improvements": why.gains is not None,
        "slack": {name: table.criteria[table.column(name)].phrase(span) for name, span in limits.items()},
    }
    show(answer, lines, given)


@verb()
@options.question
@click.option("--thresholds", is_flag=True, help="Give each threshold's possible range instead.")
@options.as_json
def possible(thresholds: bool, **given: Any) -> None:
    """The categories that fitting rules give each unrated project."""
    from ncs_core import analysis
    from ncs_core.analysis.likely import sampled_shares
    from ncs_core.words.answers import basis_note, certainty_sentences

    study = settled(open_study(given))
    table, question = study.table, study.question
    answer: dict[str, dict[str, Any]] = {}
    lines = [basis_note(question)]
    if thresholds:
        for label, row in zip(table.categories[1:], analysis.ranges_of(question, budget=budget_of(study)), strict=True):
            answer[label] = {
                c.name: [*map(c.phrase, ends)] for c, ends in zip(table.criteria, row, strict=True) if ends
            }
            lines += [f"{name}, for {label}: from “{easy}” to “{hard}”" for name, (easy, hard) in answer[label].items()]
        return show(answer, lines, given)
    found = so_far(lambda: analysis.how_sure(question, reasons=True, budget=budget_of(study)))
    if found is None:
        return None
    shares = so_far(lambda: sampled_shares(question, budget=budget_of(study))) if given["as_json"] else None
    for name, sure in found.items():
        figures = {"chances": sure.chances} | ({} if shares is None else {"shares": shares.loc[name].to_dict()})
        answer[name] = asdict(sure) | {key: {c: round(x, 3) for c, x in row.items()} for key, row in figures.items()}
        lines.append(f"{name}: {certainty_sentences(sure)}")
    return show(answer, lines if found else ["Every project is rated."], given)


@verb("next")
@options.question
@options.as_json
def next_(**given: Any) -> None:
    """The unrated projects, the most informative first."""
    from ncs_core.analysis import most_disputed

    study = settled(open_study(given))
    names = most_disputed(study.question, budget=budget_of(study))
    show(names, names or ["Every project is rated."], given)


@verb()
@options.question
@click.option("--limit", type=click.IntRange(1), default=8, show_default=True, help="The most conflicts to list.")
@options.as_json
def conflicts(limit: int, **given: Any) -> None:
    """The minimal sets of ratings that cannot all hold."""
    from ncs_core.analysis import conflicts_of

    study = open_study(given)
    if (found := so_far(lambda: conflicts_of(study.question, limit, budget=budget_of(study)))) is None:
        return
    lines = [line for each in found for line in (each.sentence, *(f"  - {reason}" for reason in each.reasons))]
    if not found.complete:
        lines.append(f"There {'are' if len(found) == limit else 'may be'} more conflicts than these.")
    entries = [
        {
            "projects": c.projects,
            "constraints": [*map(str, c.constraints)],
            "sentence": c.sentence,
            "reasons": c.reasons,
        }
        for c in found
    ]
    answer = {"conflicts": entries, "complete": found.complete}
    show(answer, lines or ["There is no conflict: a rule fits every rating."], given)


@verb()
@options.question
@click.option("--whole", is_flag=True, help="List whole repairs, however long they are.")
@options.as_json
def repairs(whole: bool, **given: Any) -> None:
    """Every smallest change of ratings that ends the conflicts, the likeliest first.

    Where conflicts are many, and without --json, the suspect ratings are listed instead.
    """
    from ncs_core.analysis import in_every_repair, repairs_of, suspects_of
    from ncs_core.text import listed
    from ncs_core.words.conflicts import repair_lines

    study = open_study(given)
    if not (whole or given["as_json"] or study.fixed):
        with suppress(InputError, Undecided):  # a repair may still withdraw one of the constraints that clash
            study = settled(study)
        if study.many_conflicts:
            suspects = suspects_of(study.question, budget=budget_of(study))
            lines = [f"{each.project}: from {each.rating} to {each.suggested}. {each.reason}" for each in suspects]
            return show(None, [f"{study.headline}. The likeliest slips come first:", *lines], given)
    found = so_far(lambda: repairs_of(study.question, budget=budget_of(study))) or []
    if not found and options.UNDECIDED in click.get_current_context().meta:
        return None
    lines = [f"{number}. {'; '.join(repair_lines(study.table, each))}" for number, each in enumerate(found, 1)]
    lines += [f"In every one: {listed(map(str, common))}."] if (common := in_every_repair(found)) else []
    return show([each.as_dict() for each in found], lines or ["Nothing needs repair: a rule fits every rating."], given)


@verb("what-if")
@options.question
@click.option("--score", nargs=3, multiple=True, metavar="PROJECT CRITERION VALUE", help="Change a score.")
@click.option("--rating", nargs=2, multiple=True, metavar="PROJECT CATEGORY", help="Change a rating.")
@click.option("--threshold", nargs=3, multiple=True, metavar="CRITERION CATEGORY VALUE", help="Move a threshold.")
@click.option("--enough", multiple=True, metavar="A+B", help="Make these criteria sufficient together.")
@click.option("--not-enough", multiple=True, metavar="A+B", help="Make them insufficient.")
@click.option("--against", type=FILE, help="Start the changes from this other model.")
@click.option("-o", "--output", type=OUTPUT, help="Save the changed model.")
@options.as_json
def what_if(against: Path | None, output: Path | None, **given: Any) -> None:
    """Change scores, ratings or the rule, and see which projects move."""
    from ncs_core.analysis import compare_models
    from ncs_core.formats import load_model
    from ncs_core.study.changes import Change, SetCoalition, SetRating, SetRule, SetScore, SetThreshold, Trial
    from ncs_core.text import listed
    from ncs_core.words.answers import comparison_headline

    study, before = solved(open_study(given))
    changes: list[Change] = [SetRule(load_model(against, given["problem"]))] if against else []
    changes += [SetRating(project, (label, label)) for project, label in given["rating"]]
    changes += [*starmap(SetScore, given["score"]), *starmap(SetThreshold, given["threshold"])]
    for sufficient, groups in ((True, given["enough"]), (False, given["not_enough"])):
        changes += [SetCoalition(tuple(map(str.strip, group.split("+"))), None, sufficient) for group in groups]
    trial = reduce(Trial.then, changes, study.trial)
    if output:
        trial.model.save(output)
    change = compare_models(before, trial.model, study.table, trial.table)
    frames = {"thresholds": change.thresholds, "coalitions": change.coalitions, "moved": change.moved}
    lines = [f"{comparison_headline(change)}."]
    lines += [f"\n{each.to_string(index=False)}" for each in frames.values() if len(each)]
    if change.broken:
        lines.append(f"\nRatings that would break: {listed(change.broken)}.")
    answer = {name: frame.to_dict("records") for name, frame in frames.items()}
    show(answer | {"broken": change.broken, "mended": change.mended}, lines, given)


@verb()
@options.question
@click.option("--budget", type=(str, float), metavar="COLUMN AMOUNT", help="The most that this column may total.")
@click.option("--at-most", type=click.IntRange(0), help="The most projects to select.")
@click.option("--limits", type=FILE, help="A JSON file of further limits.")
@click.option("--lowest", metavar="CATEGORY", help="The lowest category that may be selected. Default: the second.")
@click.option("--why", metavar="PROJECT", help="Say why this project is left out.")
@click.option("--curve", is_flag=True, help="Also give the best selection under other budgets.")
@options.as_json
def portfolio(
    budget: tuple[str, float] | None, at_most: int | None, limits: Path | None, why: str | None, **given: Any
) -> None:
    """Select the most top-rated projects within a budget and other limits."""
    from ncs_core.analysis import budget_curve, select_portfolio, why_left_out
    from ncs_core.constraints import Limit
    from ncs_core.words.answers import portfolio_headline

    study, model = solved(open_study(given))
    bounds = [Limit(at_most=budget[1], weight=budget[0])] if budget else []
    bounds += [] if at_most is None else [Limit(at_most=at_most)]
    bounds += [*study.limits, *(read_entries(limits, "limits") if limits else ())]
    terms: dict[str, Any] = {"lowest": given["lowest"] or study.lowest_funded, "time_limit": study.settings.time_limit}
    chosen = select_portfolio(model, study.table, bounds, **terms)
    reason = why and so_far(lambda: why_left_out(model, study.table, bounds, why, **terms))
    lines = [f"{portfolio_headline(chosen, study.table.categories)}.", *(f"  - {name}" for name in chosen.selected)]
    curve = (given["curve"] and so_far(lambda: budget_curve(model, study.table, bounds, **terms))) or []
    lines += [reason] if reason else []
    for amount, counts in curve:
        parts = (f"{count} {label}" for count, label in zip(counts, study.table.categories, strict=True))
        lines.append(f"From {amount:,.15g}: {', '.join(parts)}")
    show(asdict(chosen) | {"why": reason, "curve": curve}, lines, given)


VERBS = [explain, possible, next_, conflicts, repairs, what_if, portfolio]
