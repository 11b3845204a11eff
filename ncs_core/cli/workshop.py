"""Verbs for running a workshop."""

from pathlib import Path
from typing import Any

import click

from ncs_core.cli import options
from ncs_core.cli.options import OUTPUT, show, verb
from ncs_core.errors import InputError
from ncs_core.saving import save


@verb()
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False)
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--share", is_flag=True, help="Open the server to the local network, for holders of a link.")
@click.option("--address", help="With --share or --public-url, listen on this address only.")
@click.option(
    "--public-url",
    envvar="NCS_PUBLIC_URL",
    default="",
    help="Its address behind a proxy, such as https://example.org/ncs.",
)
@click.option("--demo", is_flag=True, envvar="NCS_DEMO", help="Let anyone who reaches it in, as a guest.")
@click.option("--new-link", is_flag=True, help="Replace the facilitator's link.")
def app(
    table: Path | None, port: int, share: bool, address: str | None, public_url: str, demo: bool, new_link: bool
) -> None:
    """Start the web app, and open TABLE or a study file in it."""
    from ncs_core.server.launch import serve

    serve(port, share, address, new_link, table, public_url, demo)


@verb()
@click.argument("number", type=int, required=False)
@click.option("-o", "--output", type=OUTPUT, help="Where to save study NUMBER. Default: study-NUMBER.ncs.json.")
@options.as_json
def studies(number: int | None, output: Path | None, **given: Any) -> None:
    """List every study in this machine's store, or save study NUMBER as a file that the app opens."""
    from ncs_core.store.database import StoreError
    from ncs_core.store.store import Store
    from ncs_core.study.file import SUFFIX

    try:
        if number is not None:
            content, output = Store().recover(number), output or Path(f"study-{number}{SUFFIX}")
            if output.exists() and output.samefile(Store().database.path):
                raise InputError(f"{output} is the store itself. Choose another name.")
            save(output, content)
            return click.echo(output)
        found = Store().all_studies()
    except StoreError as error:
        raise InputError(str(error)) from None
    lines = [
        f"{each.id:>5}  {each.changed:%Y-%m-%d %H:%M}  {each.projects:>7,} projects  {each.name}" for each in found
    ]
    answer = [vars(each) | {"changed": each.changed.isoformat()} for each in found]
    return show(answer, lines or ["The store has no studies."], given)


@verb()
@options.question
@options.solving
@options.version
@click.option("-o", "--output", type=OUTPUT, required=True, help="A .html report or an .xlsx workbook.")
def report(output: Path, **given: Any) -> None:
    """Write the HTML report, or the Excel workbook with live formulas."""
    if (kind := output.suffix.lower()) not in (".html", ".htm", ".xlsx"):
        raise InputError(f"Name the output .html for the report or .xlsx for the workbook, not {output.name!r}.")
    dossier, model = options.solved_dossier(given)
    study = dossier.study
    if kind == ".xlsx":
        from ncs_core.report.workbook import workbook

        save(output, workbook(study.table, model))
    else:
        from ncs_core.report import html_report

        save(output, html_report(dossier, time_limit=study.settings.time_limit))
    click.echo(output)


VERBS = [app, studies, report]
