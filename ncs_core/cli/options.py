"""The options that several verbs share, and the study that they describe."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ncs_core.budget import Budget
from ncs_core.errors import InputError, Undecided
from ncs_core.methods import COMPLETIONS, MERGES, METHODS, PREFERENCES, VARIANTS, Choice

if TYPE_CHECKING:
    from ncs_core.model import Model
    from ncs_core.problem import Table
    from ncs_core.study.dossier import Dossier
    from ncs_core.study.study import Study

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
UNDECIDED = "ncs.undecided"
Decorator = Callable[[Any], Any]


def _all_of(*decorators: Decorator) -> Decorator:
    return lambda verb: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), verb)


def _choice(name: str, choices: Mapping[str, Choice]) -> Decorator:
    words = " ".join(f"[{value}] {choice.help}" for value, choice in choices.items())
    return click.option(f"--{name}", type=click.Choice(list(choices)), help=f"{words} Default: {next(iter(choices))}.")


as_json = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
reading = _all_of(
    click.option("--sheet", help="The sheet to read from a workbook."),
    click.option("--encoding", help="That of a text file that is not in Unicode, such as cp1250. Default: cp1252."),
    click.option(
        "--scale",
        "--scales",
        "scales",
        nargs=2,
        multiple=True,
        metavar="COLUMN SCALE",
        help="Read a column as max, min, peak, ignore, rating, member, reviewer, or 'low < medium < high'.",
    ),
    click.option("--merge", type=click.Choice(MERGES), help="How reviewers' scores become one. Default: mean."),
)
version = click.option("--version", help="The approved version of a study file to use.")
problem = click.option("--problem", type=FILE, help="The problem file that goes with lincs' files.")
source = _all_of(
    click.argument("table", type=FILE),
    reading,
    problem,
    click.option("--constraints", type=FILE, help="A JSON file of beliefs and quotas."),
    click.option("--time-limit", type=float, help="Seconds. Default: 30."),
)
question = _all_of(
    source,
    _choice("variant", VARIANTS),
    click.option("--additivity", type=int, help="1 for weights (MR-Sort), k for a k-additive capacity."),
    click.option("--veto/--no-veto", default=None, help="Allow vetoes."),
    _choice("prefer", PREFERENCES),
    click.option("--model", type=FILE, help="Answer for this saved model instead of a learned one."),
)
solving = _all_of(
    _choice("method", METHODS),
    _choice("completion", COMPLETIONS),
    click.option("--strict/--no-strict", default=None, help="Restore every rating or return no model."),
    click.option("--seed", type=int, help="Default: 0."),
)


def open_dossier(options: Mapping[str, Any]) -> Dossier:
    """TABLE is a table or a study file. Options override a study's own settings."""
    from ncs_core.formats import load_model, read_lincs_table
    from ncs_core.study.dossier import Dossier
    from ncs_core.study.study import Study
    from ncs_core.tables import read_table
    from ncs_core.tables.reviews import merged_again

    path, problem = options["table"], options.get("problem")
    model = load_model(options["model"], problem) if options.get("model") else None
    if path.suffix.lower() == ".json":
        from ncs_core.study.file import load_study

        dossier = load_study(path)
    elif problem:
        dossier = Dossier(Study(path.stem, read_lincs_table(path, problem)))
    else:
        dossier = Dossier(Study(path.stem, read_table(path, like=model, **reading_choices(options))))
    study = dossier.study
    if options.get("merge"):
        study = study.with_table(merged_again(study.table, options["merge"]))
    if options.get("constraints"):
        study = study.with_constraints([*study.constraints, *read_entries(options["constraints"], "constraints")])
    chosen = {each.name: options[each.name] for each in fields(study.settings) if options.get(each.name) is not None}
    study = study.with_settings(replace(study.settings, **chosen))
    study = study.with_model(model) if model else study
    return dossier.overridden(study) if dossier.record else replace(dossier, study=study)


def reading_choices(options: Mapping[str, Any]) -> dict[str, Any]:
    return {"sheet": options["sheet"], "encoding": options["encoding"], "scales": dict(options["scales"])}


def open_study(options: Mapping[str, Any]) -> Study:
    return open_dossier(options).study


def solved_dossier(options: Mapping[str, Any]) -> tuple[Dossier, Model]:
    """With `--version`, as that version was approved."""
    dossier = open_dossier(options)
    if (name := options.get("version")) and (version := dossier.version(name)):
        dossier = dossier.as_approved(version)
    study, model = solved(dossier.study)
    return replace(dossier, study=study), model


def settled(study: Study) -> Study:
    return study.with_result(study.solve()) if study.due else study


def solved(study: Study) -> tuple[Study, Model]:
    """With the model that it came with, or else a learned one."""
    study = settled(study)
    if study.model is None:
        advice = "Use --no-strict for the best fit" if study.learnable else "Rate a few projects, or give a --model"
        raise InputError(f"{study.headline}. {advice}.")
    return study, study.model


def budget_of(study: Study) -> Budget:
    return Budget(study.settings.time_limit)


def read_entries(path: Path, noun: str) -> list[Any]:
    """A JSON list of constraints, or of a portfolio's limits."""
    from pydantic import TypeAdapter, ValidationError

    from ncs_core.constraints import Constraint, Limit
    from ncs_core.model.reading import damaged

    try:
        entries: list[Any] = TypeAdapter(list[Limit] if noun == "limits" else list[Constraint]).validate_json(
            path.read_bytes()
        )
    except ValidationError as error:
        raise damaged(f"file of {noun}", error) from None
    return entries


def show(answer: Any, lines: list[str], options: Mapping[str, Any]) -> None:
    click.echo(json.dumps(answer, ensure_ascii=False, indent=1) if options.get("as_json") else "\n".join(lines))


def show_table(table: Table, model: Model | None = None) -> None:
    """As CSV, without the byte-order mark and line ends that are there for Excel."""
    from ncs_core.tables import table_csv

    click.echo(table_csv(table, model).decode("utf-8-sig").replace("\r\n", "\n"), nl=False)


def check_outputs(context: click.Context, *more: Path) -> None:
    """Before any work: each file to write can be written, and is none of the verb's other files."""
    from ncs_core.saving import check_writable

    def paths(kind: click.ParamType) -> list[Path]:
        given = (context.params[each.name or ""] for each in context.command.params if each.type is kind)
        return [path for value in given if value for path in (value if isinstance(value, tuple) else [value])]

    taken = paths(FILE)
    for output in (*paths(OUTPUT), *more):
        check_writable(output)
        if any(
            output.resolve() == each.resolve() or (output.exists() and each.exists() and output.samefile(each))
            for each in taken
        ):
            raise InputError(
                f"{output} is also an input or another output, and would be overwritten. Choose another name."
            )
        taken.append(output)


class Verb(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        check_outputs(ctx)
        return super().invoke(ctx)


verb = partial(click.command, cls=Verb)


def so_far[T](compute: Callable[[], T]) -> T | None:
    """What is proven of one part of an answer. If that is not all, the verb prints the rest and then exits with 3."""
    try:
        return compute()
    except Undecided as error:
        click.get_current_context().meta[UNDECIDED] = error
        return error.partial
