"""Verbs for after the meeting: approval, the record, the letters, and next year."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ncs_core.cli import options
from ncs_core.cli.options import FILE, FOLDER, budget_of, open_dossier, open_study, show, solved, verb
from ncs_core.cli.panel import by, records, study_output, write_study
from ncs_core.errors import InputError


@verb()
@options.question
@click.argument("name")
@study_output
@by
def approve(name: str, output: Path, who: str, **given: Any) -> None:
    """Freeze the table and its rule as the version NAME."""
    write_study(output, options.solved_dossier(given)[0].approved(name, who))


@verb()
@click.argument("study", type=FILE)
@options.as_json
def record(study: Path, **given: Any) -> None:
    """A study file's record, and what differs from its latest approved version."""
    from ncs_core.study.file import load_study
    from ncs_core.study.record import folded

    dossier = load_study(study)
    lines, entries = [], folded(dossier.record).values()
    for each in entries:
        lines.append(f"{each.when:%Y-%m-%d %H:%M}  {each.who}: {each.line}")
        lines += [f"    Reason: {each.reason}"] if each.reason else []
        lines += [*(f"    {line}" for line in each.changed), *(f"    Moved: {line}" for line in each.moved)]
    lines += ["", f"{dossier.source}.", *(f"  - {line}" for line in dossier.changes)]
    shown = ("who", "line", "reason", "changed", "moved")
    answer = [{"when": each.when.isoformat()} | {name: getattr(each, name) for name in shown} for each in entries]
    show({"record": answer, "source": dossier.source, "changes": dossier.changes}, lines, given)


@verb()
@options.question
@options.version
@click.option("--template", type=FILE, help="A text file in UTF-8, with fields in braces.")
@click.option("--reason", "reasons", nargs=2, multiple=True, metavar="PROJECT TEXT", help="The committee's own reason.")
@click.option("-o", "--output", type=FOLDER, required=True, help="A new folder.")
def letters(template: Path | None, reasons: tuple[tuple[str, str], ...], output: Path, **given: Any) -> None:
    """Write a Word letter for each applicant, and the columns for a mail merge.

    They come from the latest approved version, if there is one.
    """
    from ncs_core.letters import letters_of, write_letters
    from ncs_core.tables.files import decoded
    from ncs_core.text import counted, listed

    dossier = open_dossier(given)
    if version := dossier.version(given["version"]):
        if changes := dossier.changes:
            click.echo(f"Note: these letters leave out {counted(len(changes), 'change')} since the approval.", err=True)
        dossier = dossier.as_approved(version)
    study = solved(dossier.study)[0]
    if template:
        study = replace(study, template=decoded(template.read_bytes(), None))
    own = {project: text for project, text in reasons if study.table.row(project) >= 0}
    found = letters_of(replace(dossier, study=study), budget=budget_of(study))
    found = [replace(each, reason=own.get(each.project, each.reason).strip()) for each in found]
    write_letters(found, output)
    click.echo(f"{counted(len(found), 'letter')} in {output}. {dossier.source}.")
    if lacking := [each.project for each in found if each.lacks_reason]:
        click.echo(f"These depart from the rule, and lie apart until they have a --reason: {listed(lacking)}.")


@verb("next-round")
@click.argument("study", type=FILE)
@click.argument("table", type=FILE)
@options.reading
@options.version
@study_output
@by
def next_round(study: Path, table: Path, output: Path, who: str, **given: Any) -> None:
    """Start a round from an approved study and a new table."""
    from ncs_core.study.file import load_study
    from ncs_core.study.next_round import next_round
    from ncs_core.tables import read_table

    last = load_study(study)
    if (version := last.version(given["version"])) is None:
        raise InputError(f"{study} has no approved version. Use `ncs approve` first.")
    new = read_table(table, like=version.model, merge=given["merge"], **options.reading_choices(given))
    write_study(output, next_round(last, version, table.stem, new, who))


@verb()
@options.source
@click.argument("other", type=FILE)
@click.option("--pool", type=options.OUTPUT, help="Also write a study file that learns from the ratings of both.")
@by
@options.as_json
def compare(other: Path, pool: Path | None, who: str, **given: Any) -> None:
    """Compare two tables or studies: whose verdicts differ, and whether the policy has changed."""
    from ncs_core.analysis.years import comparison_of
    from ncs_core.study.next_round import own_questions, pooled
    from ncs_core.words.rounds import policy_headline, policy_sentences

    first, second = (solved(open_study(given | {"table": path}))[0] for path in (given["table"], other))
    found = comparison_of(*own_questions(first, second), (first.name, second.name), budget=budget_of(first))
    lines = [f"{policy_headline(found)}.", policy_sentences(found, (first.name, second.name))]
    lines += ["", found.verdicts.to_string(index=False)] if len(found.verdicts) else []
    show(vars(found) | {"verdicts": records(found.verdicts), "changed": found.changed}, lines, given)
    if pool:
        write_study(pool, pooled(first, second, who))


VERBS = [approve, record, letters, next_round, compare]
