"""The `ncs` command. Each verb imports the engine only when it runs, so that `--help` answers at once."""

import sys
from typing import Any

import click

from ncs_core.cli import accounting, learning, options, panel, questions, research, workshop
from ncs_core.errors import InputError, Undecided


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            if undecided := ctx.meta.get(options.UNDECIDED):
                raise undecided
            return None
        except KeyboardInterrupt:
            message, code = "Interrupted.", 130
        except InputError as error:
            message, code = str(error), 2
        except Undecided as error:
            message, code = f"Undecided. {error} Try a longer --time-limit.", 3
        except BrokenPipeError:
            raise
        except OSError as error:
            message, code = f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", 2
        click.echo(message, err=True)
        raise SystemExit(code)


@click.group(
    cls=_Commands,
    commands=[*workshop.VERBS, *learning.VERBS, *questions.VERBS, *panel.VERBS, *accounting.VERBS, *research.VERBS],
)
@click.version_option(package_name="ncs-workbench")
def ncs() -> None:
    """Learn the noncompensatory sorting rule behind a committee's ratings, and question it."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # a Windows pipe has no stars otherwise
    ncs(prog_name="ncs")
