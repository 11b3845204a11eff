"""Verbs for the computational study."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ncs_core.cli.options import OUTPUT, show_table, verb
from ncs_core.methods import VARIANTS

_HIDDEN = click.Choice(["weights", "rules"])


@verb(context_settings={"show_default": True})
@click.option("--ratings", default=128)
@click.option("--criteria", default=9)
@click.option("--categories", default=3)
@click.option("--hidden", type=_HIDDEN, default="weights", help="The hidden model's kind of upset.")
@click.option("--variant", type=click.Choice(list(VARIANTS)), default="uc")
@click.option("--noise", default=0.0, help="The share of wrong ratings.")
@click.option("--seed", default=0)
@click.option("-o", "--output", type=OUTPUT, help="Save the table (.csv or .xlsx) instead of printing it.")
@click.option("--model", type=OUTPUT, help="Save the hidden model.")
def generate(ratings: int, noise: float, output: Path | None, model: Path | None, **shape: Any) -> None:
    """Write a table rated by a random hidden model."""
    from ncs_core.experiments.generator import draw, plant
    from ncs_core.tables import write_table

    hidden = plant(**shape)
    table = draw(hidden, ratings, noise=noise, seed=shape["seed"])
    if output:
        write_table(table, output)
    else:
        show_table(table)
    if model:
        hidden.save(model)


@verb()
@click.option("--preset", type=click.Choice(["talk", "class"]), help="Slide 19's design, or a one-minute one.")
@click.option("--ratings", metavar="N,N", help="Default: 128.")
@click.option("--criteria", metavar="N,N", help="Default: 9.")
@click.option("--categories", metavar="N,N", help="Default: 3.")
@click.option("--iterations", type=int, help="Default: 10.")
@click.option("--methods", metavar="NAME,NAME", help="Default: coalitions,separation,auto.")
@click.option("--noise", type=float, help="The share of wrong ratings.")
@click.option("--hidden", type=_HIDDEN, help="The hidden models' kind of upset.")
@click.option("--time-limit", type=float, help="Seconds a run. Default: 30.")
@click.option("--seed", type=int)
@click.option("--workers", type=int, help="Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@click.option("-o", "--output", type=OUTPUT, required=True, help="The CSV file of runs. An existing one is resumed.")
def experiment(preset: str | None, workers: int | None, scheduler: str | None, output: Path, **given: Any) -> None:
    """Compare methods on planted tables, writing a row a run."""
    from tqdm import tqdm

    from ncs_core.experiments import PRESETS, Design, run_design, whole_numbers
    from ncs_core.experiments.design import FACTORS
    from ncs_core.experiments.summary import overview

    chosen = {
        name: whole_numbers(value) if name in FACTORS else value for name, value in given.items() if value is not None
    }
    if "methods" in chosen:
        chosen["methods"] = tuple(given["methods"].replace(",", " ").split())
    design = replace(PRESETS[preset] if preset else Design(), **chosen)  # type: ignore[arg-type]
    with tqdm(total=design.count, unit="run") as bar:

        def advance(done: int, _: int) -> None:
            bar.update(done - bar.n)

        runs = run_design(design, output, workers=workers, scheduler=scheduler, progress=advance)
    click.echo(f"{output}: {overview(runs)}")


VERBS = [generate, experiment]
