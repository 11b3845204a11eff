"""Verbs for a funding round, up to its decisions."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ncs_core.cli import options
from ncs_core.cli.options import FILE, FOLDER, OUTPUT, budget_of, open_dossier, open_study, show, solved, verb
from ncs_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from ncs_core.study.dossier import Dossier

study_output = click.option("-o", "--output", type=OUTPUT, required=True, help="The study file to write (.ncs.json).")
by = click.option("--by", "who", default="Facilitator", show_default=True, help="The name on the record.")


def write_study(path: Path, dossier: Dossier) -> None:
    from dataclasses import replace

    from ncs_core.study.file import save_study

    if path.suffix.lower() != ".json":
        raise InputError(f"Name the study file .ncs.json, not {path.name!r}.")
    study = options.settled(dossier.study)
    save_study(replace(dossier, study=study), path)
    click.echo(f"{path}: {study.headline}.", err=True)


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


@verb()
@options.question
@click.argument("files", type=FILE, nargs=-1, required=True)
@study_output
@by
def join(files: tuple[Path, ...], output: Path, who: str, **given: Any) -> None:
    """Add ballots, members' ratings, reviewers' rows or other columns to a table. Ballots are revealed at once."""
    from ncs_core.study.panel_actions import join_files
    from ncs_core.tables import read_sheet

    dossier = open_dossier(given)
    edit = join_files(dossier.study, {str(path): read_sheet(path, encoding=given["encoding"]) for path in files})
    click.echo(" ".join([edit.line, *edit.objections]))
    dossier = dossier.after(edit, who)
    write_study(output, dossier)


@verb()
@options.source
@click.option("--member", "members", multiple=True, help="A member's name. Default: those that the table has.")
@click.option("--per-project", type=int, help="Deal each project to this many members. Default: all.")
@click.option("-o", "--output", type=FOLDER, required=True, help="A new folder.")
def ballots(members: tuple[str, ...], per_project: int | None, output: Path, **given: Any) -> None:
    """Write an Excel ballot for each member. `ncs join` reads them back."""
    from ncs_core.room.ballots import write_ballots

    table = open_study(given).table
    if not (names := members or table.members):
        raise InputError("Name each member with --member.")
    for path in write_ballots(table, names, output, per_project=per_project):
        click.echo(path)


@verb()
@options.question
@options.as_json
def reviews(**given: Any) -> None:
    """The wide disagreements between reviewers that straddle a threshold."""
    from ncs_core.analysis import disagreements

    study, model = solved(open_study(given))
    if not study.table.reviews:
        raise InputError("This table has no single scores. Give it a column headed Reviewer, and a row a review.")
    found = disagreements(model, study.table)
    lines = [
        f"{project}, {criterion}: {scores} straddle the threshold for {label}." + (other and f" It could be {other}.")
        for project, criterion, scores, _, label, other in found.itertuples(index=False)
    ]
    show(records(found), lines or ["No wide disagreement straddles a threshold."], given)


@verb()
@options.question
@options.as_json
def members(**given: Any) -> None:
    """Each member's agreement with the rule, and whether they are harsh or lenient."""
    from ncs_core.analysis.members import members_of

    study, model = solved(open_study(given))
    found = members_of(study.table, model).reset_index()
    text = found.to_string(
        index=False, na_rep="–", formatters={"agreement": "{:.0%}".format, "leniency": "{:+z.2f}".format}
    )
    show(records(found), [text], given)


@verb()
@options.question
@click.option("--adopt", type=OUTPUT, help="Adopt the agreed ratings, and write this study file.")
@by
@options.as_json
def agenda(adopt: Path | None, who: str, **given: Any) -> None:
    """The ratings on which the members and the rule agree, and the order in which to discuss the rest."""
    from ncs_core.analysis.meeting import agenda_of
    from ncs_core.study.panel_actions import adopt_agreed
    from ncs_core.text import counted

    dossier, _ = options.solved_dossier(given)
    study = dossier.study
    found, voting = agenda_of(study.question, budget=budget_of(study)), study.voting()
    lines = [f"The members and the rule agree on {counted(len(found.agreed), 'project')}:"]
    lines += [f"  - {project}: {label}" for project, label in found.agreed.items()]
    lines.append(f"To discuss, in this order: {len(found.to_discuss):,}")
    for project, verdict in found.to_discuss["rule"].items():
        spread = voting.spread(str(project))
        lines.append(f"  - {project}: {spread.tally if spread else 'no votes'}; the rule gives {verdict}")
    show(
        {"agreed": found.agreed, "to_discuss": records(found.to_discuss.rename_axis("project").reset_index())},
        lines,
        given,
    )
    if adopt:
        write_study(adopt, dossier.after(adopt_agreed(study, found.agreed), who))


@verb()
@options.question
@click.option("--set", "ratings", nargs=2, multiple=True, required=True, metavar="PROJECT RATING")
@click.option("--reason", default="", help="For the record.")
@study_output
@by
def rate(ratings: tuple[tuple[str, str], ...], reason: str, output: Path, who: str, **given: Any) -> None:
    """Enter the committee's ratings."""
    from ncs_core.study import actions

    dossier = open_dossier(given)
    for project, label in ratings:
        if (edit := actions.rate(dossier.study, project, label)).objections:
            raise InputError("Nothing was changed. Unlock the rating first.", edit.objections)
        dossier = dossier.after(edit, who, reason)
    write_study(output, dossier)


VERBS = [join, ballots, reviews, members, agenda, rate]
