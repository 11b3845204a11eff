"""The tables that ship with the product, and the talk's own model of the first."""

from importlib.resources import files

from ncs_core.model import Model
from ncs_core.problem import Criterion, Table, stars
from ncs_core.tables import build_table, read_columns, read_sheet
from ncs_core.upsets import Roots, coalition

EXAMPLES = {
    "intro": "The introductory example",
    "committee": "A city committee",
    "committee-conflicts": "The same committee, contradicting itself",
    "panel": "A funding panel",
    "round": "The same panel before it meets, with reviewers and members",
}


def example(name: str) -> Table:
    """One of `EXAMPLES`."""
    with (files(__name__) / f"{name}.csv").open("rb") as source:
        return build_table(sheet := read_sheet(source), read_columns(sheet))


def intro_model() -> Model:
    """The talk's profiles, with the least upset that restores its ratings: {a, d} and {b, d} are sufficient."""
    criteria = tuple(Criterion(name) for name in "abcd")
    profiles = tuple(
        tuple(map(Criterion.span, criteria, row, strict=True)) for row in ((4.0, 3.0, 2.0, 2.0), (7.0, 8.0, 5.0, 8.0))
    )
    upset = Roots.of(4, [coalition([0, 3]), coalition([1, 3])])
    return Model(criteria, stars(3), profiles, (upset, upset))
