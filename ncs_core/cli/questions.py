"""Verbs that answer the committee's questions."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ncs_core.cli import options
from ncs_core.cli.options import FILE, OUTPUT, check_distinct, keywords, open_study, read_entries, show, solved


@click.command()
@options.question
@click.argument("project")
@options.as_json
def explain(project: str, **given: Any) -> None:
    """Why a project has its rating, what it would take to gain one, and how far it may slip."""
    from ncs_core import analysis
    from ncs_core.analysis.wording import improvement_line, slack_sentence

    study, model = solved(open_study(given))
    table = study.table
    why, limits = analysis.explain(model, table, project), analysis.slack(model, table, project)
    ways = analysis.confirmed(table, project, analysis.improvements(model, table, project), **keywords(study))
    keeps = {name: table.criteria[table.column(name)].phrase(span) for name, span in limits.items()}
    lines = [
        f"In this rule, {why}",
        *["To gain a category:"] * bool(ways),
        *(f"  - {improvement_line(way)}" for way in ways),
    ]
    lines += [slack_sentence(model, limits)] * (why.category != table.categories[0])
    show(asdict(why) | {"improvements": list(map(asdict, ways)), "slack": keeps}, lines, given)


@click.command()
@options.question
@click.option("--thresholds", is_flag=True, help="Give each threshold's possible range instead.")
@options.as_json
def possible(thresholds: bool, **given: Any) -> None:
    """The categories that fitting rules give each unrated project."""
    from ncs_core import analysis
    from ncs_core.analysis.wording import basis_note, certainty
    from ncs_core.text import listed

    study, _ = solved(open_study(given))
    table, asked = study.table, keywords(study)
    answer: dict[str, dict[str, Any]] = {}
    lines = [note] if (note := basis_note(study.result.overruled if study.result else [])) else []
    if thresholds:
        for label, row in zip(table.categories[1:], analysis.threshold_ranges(table, **asked), strict=True):
            answer[label] = {
                c.name: [*map(c.phrase, ends)] for c, ends in zip(table.criteria, row, strict=True) if ends
            }
            lines += [f"{name}, for {label}: from “{easy}” to “{hard}”" for name, (easy, hard) in answer[label].items()]
        return show(answer, lines, given)
    found = analysis.possible_categories(table, **asked)
    shares = analysis.category_shares(table, possible=found, **asked).round(3).to_dict("index")
    for name, labels in found.items():
        forcing = analysis.forcing_ratings(table, name, **asked) if len(labels) == 1 else None
        answer[name] = {"possible": labels, "shares": shares[name], "forced_by": forcing}
        odds = f"sampled rules: {', '.join(f'{label} {shares[name][label]:.0%}' for label in labels)}"
        lines.append(f"{name}: {certainty(labels)} ({f'because of {listed(forcing)}' if forcing else odds})")
    return show(answer, lines if found else ["Every project is rated."], given)


@click.command("next")
@options.question
@options.as_json
def next_(**given: Any) -> None:
    """The unrated projects, the most informative first."""
    from ncs_core.analysis import next_questions

    study = open_study(given)
    names = next_questions(study.table, **keywords(study))
    show(names, names or ["Every project is rated."], given)


@click.command()
@options.question
@click.option("--limit", type=click.IntRange(1), default=8, show_default=True, help="The most conflicts to list.")
@options.as_json
def conflicts(limit: int, **given: Any) -> None:
    """The minimal sets of ratings that cannot all hold."""
    from ncs_core.analysis import find_conflicts

    study = open_study(given)
    found = find_conflicts(study.table, limit=limit, **keywords(study))
    lines = [line for each in found for line in (each.sentence, *(f"  - {reason}" for reason in each.reasons))]
    lines += ["There are more conflicts than these."] * (not found.complete)
    answer = {"conflicts": list(map(asdict, found)), "complete": found.complete}
    show(answer, lines or ["There is no conflict: a rule restores every rating."], given)


@click.command()
@options.question
@options.as_json
def repairs(**given: Any) -> None:
    """Every smallest change of ratings that ends the conflicts, the likeliest first."""
    from ncs_core.analysis import find_repairs, in_every_repair
    from ncs_core.analysis.wording import repair_lines
    from ncs_core.text import listed

    study = open_study(given)
    found = find_repairs(study.table, **keywords(study))
    lines = [f"{number}. {'; '.join(repair_lines(study.table, each))}" for number, each in enumerate(found, 1)]
    lines += [f"In every one: {listed(common)}."] if (common := in_every_repair(found)) else []
    show(found, lines or ["Nothing needs repair: a rule restores every rating."], given)


@click.command("what-if")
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
    from ncs_core.constraints import boundary_below
    from ncs_core.formats import load_model
    from ncs_core.model.edits import with_coalition, with_threshold
    from ncs_core.tables.typed_input import parse_score, parse_span
    from ncs_core.text import listed
    from ncs_core.upsets import coalition

    check_distinct(output, given["table"])
    study, before = solved(open_study(given))
    model = solved(study.with_model(load_model(against, given["problem"])))[1] if against else before
    table = study.table.with_ratings(dict(given["rating"]))
    for project, name, text in given["score"]:
        table = table.with_score(project, name, parse_score(table.criteria[table.column(name)], text))
    for name, category, text in given["threshold"]:
        i = table.column(name)
        model = with_threshold(model, boundary_below(table, category), i, parse_span(table.criteria[i], text))
    for sufficient, groups in ((True, given["enough"]), (False, given["not_enough"])):
        for group in groups:
            model = with_coalition(
                model, None, coalition(table.column(n.strip()) for n in group.split("+")), sufficient
            )
    if output:
        model.save(output)
    change = compare_models(before, model, study.table, table)
    frames = {"thresholds": change.thresholds, "coalitions": change.coalitions, "moved": change.moved}
    lines = [f"{change.headline}."] + [f"\n{each.to_string(index=False)}" for each in frames.values() if len(each)]
    lines += [f"\nRatings that would break: {listed(change.broken)}."] * bool(change.broken)
    answer = {name: frame.to_dict("records") for name, frame in frames.items()}
    show(answer | {"broken": change.broken, "mended": change.mended}, lines, given)


@click.command()
@options.question
@click.option("--budget", type=(str, float), metavar="COLUMN AMOUNT", help="The most that this column may total.")
@click.option("--at-most", type=click.IntRange(0), help="The most projects to select.")
@click.option("--limits", type=FILE, help="A JSON file of further limits.")
@click.option("--why", metavar="PROJECT", help="Say why this project is left out.")
@click.option("--curve", is_flag=True, help="Also give the best selection under other budgets.")
@options.as_json
def portfolio(
    budget: tuple[str, float] | None, at_most: int | None, limits: Path | None, why: str | None, **given: Any
) -> None:
    """Select the most top-rated projects within a budget and other limits."""
    from ncs_core.analysis import budget_curve, select_portfolio, why_left_out
    from ncs_core.constraints import Limit

    study, model = solved(open_study(given))
    bounds = [Limit(at_most=budget[1], weight=budget[0])] if budget else []
    bounds += [] if at_most is None else [Limit(at_most=at_most)]
    bounds += [*study.limits, *(read_entries(limits, "limits") if limits else ())]
    seconds = study.settings.time_limit
    chosen = select_portfolio(model, study.table, bounds, time_limit=seconds)
    reason = why and why_left_out(model, study.table, bounds, why, time_limit=seconds)
    lines = [f"{chosen.headline(study.table.categories)}.", *(f"  - {name}" for name in chosen.selected)]
    curve = budget_curve(model, study.table, bounds, time_limit=seconds) if given["curve"] else []
    lines += [reason] if reason else []
    for amount, counts in curve:
        parts = (f"{count} {label}" for count, label in zip(counts, study.table.categories, strict=True))
        lines.append(f"With {amount:,.10g}: {', '.join(parts)}")
    show(asdict(chosen) | {"why": reason, "curve": curve}, lines, given)


VERBS = [explain, possible, next_, conflicts, repairs, what_if, portfolio]
