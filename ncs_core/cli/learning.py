"""Verbs that learn a model, sort with it, and convert files."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ncs_core.cli import options
from ncs_core.cli.options import FILE, OUTPUT, check_outputs, open_study, show, so_far, solved, verb
from ncs_core.errors import Undecided
from ncs_core.saving import save

if TYPE_CHECKING:
    from ncs_core.analysis import Outlook
    from ncs_core.model import Model
    from ncs_core.study.study import Study


@verb()
@options.question
@options.solving
@click.option("-o", "--output", type=OUTPUT, help="Save the model as JSON.")
@click.option("--dimacs", type=OUTPUT, help="Save the coalitions or separation formula.")
@click.option("--weights", is_flag=True, help="Also say whether weights can express the rule.")
@click.option("--follow", is_flag=True, help="Keep the --model only while it predicts as well as a new rule.")
@options.as_json
def learn(output: Path | None, dimacs: Path | None, weights: bool, follow: bool, **given: Any) -> None:
    """Learn the rule behind a table's ratings.

    With --model, stay as near to that model as the ratings allow. Exits with 1 if --strict finds no model.
    """
    from dataclasses import replace

    from ncs_core import learning
    from ncs_core.model import model_to_dict
    from ncs_core.text import listed
    from ncs_core.words.outlook import outlook_sentence, range_lines
    from ncs_core.words.results import caveats

    study = open_study(given)
    settings = study.settings
    if follow and not given["model"]:
        raise click.UsageError("--follow needs the --model to follow.")
    if dimacs:
        family: dict[str, Any] = {"variant": settings.variant, "veto": settings.veto}
        save(dimacs, learning.dimacs(study.table, method=settings.method, constraints=study.constraints, **family))
    near = learning.Earlier(study.model, nearest=not follow) if given["model"] and study.model else None
    result = learning.learn_with(study.table, settings, study.constraints, options.budget_of(study), near)
    model, lines = result.model, [f"{result.headline}."]
    answer = asdict(replace(result, model=None)) | {"model": model and model_to_dict(model)}
    if model:
        answer["size"] = model.size
        # The talk's completions are for timing formulas, and go without the sampler.
        outlook = _outlook(study.with_result(result)) if settings.completion == "recommended" else None
        if outlook:
            answer |= {"accuracy": asdict(outlook.accuracy), "settled": outlook.settled}
            lines.append(outlook_sentence(outlook))
        if result.overruled:
            lines.append(f"Overruled: {listed(result.overruled)}.")
        if result.conflict:
            lines.append(f"Why: {listed(result.conflict)} cannot all hold.")
        lines += [*caveats(result), "", model.describe()]
        if outlook and (ranges := range_lines(model, outlook)):
            lines += ["", "Thresholds, with their plausible ranges:", *(f"  - {line}" for line in ranges)]
        if output:
            model.save(output)
        if weights:
            votes, verdict = _in_points(model, settings.time_limit)
            answer["as_votes"] = votes and model_to_dict(votes)
            lines += ["", verdict]
    if result.formula and settings.method != "auto":
        for noun, counts in vars(result.formula).items():
            lines += ["", f"{noun.capitalize()}:", *(f"{count:>12,}  {family}" for family, count in counts.items())]
        lines += ["", f"Solved in {result.seconds:.3f} s."]
    show(answer, lines, given)
    if model is None:
        raise SystemExit(1)


def _outlook(study: Study) -> Outlook | None:
    from ncs_core.analysis import outlook_of

    try:
        return outlook_of(study.question, budget=options.budget_of(study))
    except Undecided:
        return None


def _in_points(model: Model, seconds: float) -> tuple[Model | None, str]:
    from ncs_core.learning import as_votes

    if model.family.additivity == 1:
        return model, "This rule is already in weights: its points."
    try:
        votes = as_votes(model, time_limit=seconds)
    except Undecided as error:
        return None, f"It is undecided whether weights can express this rule. {error}"
    return votes, f"As points:\n{votes.describe()}" if votes else "No weights can express this rule."


@verb()
@click.argument("model", type=FILE)
@click.argument("table", type=FILE)
@options.reading
@options.problem
@click.option("-o", "--output", type=OUTPUT, help="Save the sorted table (.csv or .xlsx) instead of printing it.")
@options.as_json
def sort(output: Path | None, **given: Any) -> None:
    """Sort a table with a saved model. Its ratings go in a column of their own."""
    from ncs_core.tables import write_table

    study, model = solved(open_study(given))
    if output:
        write_table(study.table, output, model)
    if given["as_json"]:
        show(model.assign(study.table).to_dict(), [], given)
    elif not output:
        options.show_table(study.table, model)


@verb()
@options.source
@options.as_json
def families(**given: Any) -> None:
    """Compare the kinds of rule: ratings overruled, size and cross-validated accuracy."""
    from ncs_core.analysis import compare_families, fit_in_use, recommended
    from ncs_core.words.families import recommendation

    study = open_study(given)
    fits = so_far(
        lambda: compare_families(study.table, constraints=study.constraints, time_limit=options.budget_of(study))
    )
    answer, lines = [], [f"{'Kind of rule':<30}{'Overruled':>10}{'Size':>6}{'Accuracy':>10}  Status"]
    current = better = None
    if fits:
        better = recommended(fits, current := fit_in_use(fits, study.settings.rule_family))
        lines = [f"{recommendation(fits, current, better)}.", "", *lines]
    folded = []
    for fit in fits or ():
        family, status, overruled = fit.settings.family, fit.result.status, fit.result.overruled
        figures = {"size": fit.size, "accuracy": fit.accuracy, "confusion": fit.confusion.tolist()}
        marks = {"recommended": fit is better, "finished": fit.finished, "repeats": fit.repeats and str(fit.repeats)}
        answer.append({"family": family, "status": status, "overruled": overruled} | figures | marks)
        accuracy = "–" if fit.accuracy is None else f"{fit.accuracy:.0%}"
        if fit.repeats and fit is not current and fit is not better:
            folded.append(f"{family} rates every project as {fit.repeats} does.")
        else:
            lines.append(f"{family:<30}{len(overruled):>10}{fit.size:>6}{accuracy:>10}  {status}")
    show(answer, [*lines, "", *folded] if folded else lines, given)


@verb()
@options.question
@options.as_json
def shorter(**given: Any) -> None:
    """The rules from the shortest to the closest, each with the ratings that it overrules."""
    from ncs_core.learning import Patience, trade_off
    from ncs_core.model import model_to_dict
    from ncs_core.words.results import size_label

    study = open_study(given)
    family, budget = study.settings.rule_family, options.budget_of(study)
    answer, lines = [], []
    for result in trade_off(study.table, family, study.constraints, budget, Patience.FIRST_RULE):
        assert result.model
        answer.append({"size": result.model.size, "overruled": result.overruled, "model": model_to_dict(result.model)})
        lines += [f"{size_label(result)}:", result.model.describe(), ""]
    show(answer, lines[:-1], given)


@verb("to-lincs")
@options.question
@click.option("-o", "--output", required=True, type=options.FOLDER, help="A folder.")
def to_lincs(output: Path, **given: Any) -> None:
    """Write lincs' problem, alternatives and model files."""
    from ncs_core.formats.lincs_out import FILES, lincs_files

    study = open_study(given)
    output.mkdir(parents=True, exist_ok=True)
    check_outputs(click.get_current_context(), *(output / name for name in FILES))
    model = solved(study)[1] if study.learnable else study.model
    for name, text in lincs_files(study.table, model).items():
        save(output / name, text)
        click.echo(output / name)


VERBS = [learn, sort, families, shorter, to_lincs]
