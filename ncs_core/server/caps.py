"""What a guest may ask of the server, so that one cannot stall the others. `store.guests` bounds their disk."""

from typing import TYPE_CHECKING

from ncs_core.errors import InputError
from ncs_core.methods import METHODS
from ncs_core.study import Study

if TYPE_CHECKING:
    from ncs_core.experiments import Design

MOST_STUDIES = 10
MOST_PROJECTS, MOST_CRITERIA, MOST_COLUMNS = 1000, 20, 60
MOST_UPLOAD_BYTES = 1_000_000
SECONDS = 3.0
TURN_SECONDS = 0.6  # an edit of a small table fits in it, on a slow machine too
EXPERIMENT_SECONDS = 60
# The talk's formulas are written out in full, and grow fast.
_FULL_METHODS, _FULL_PROJECTS, _FULL_CRITERIA = ("coalitions", "separation", "mip"), 128, 9


def check_study(study: Study) -> None:
    table = study.table
    columns = len(table.criteria) + len(table.extras) + len(table.members)
    if len(table) > MOST_PROJECTS or len(table.criteria) > MOST_CRITERIA or columns > MOST_COLUMNS:
        raise InputError(
            f"A guest's table may have {MOST_PROJECTS:,} projects, {MOST_CRITERIA} criteria and {MOST_COLUMNS} columns."
            " On your own computer, the app takes far more."
        )
    if study.settings.method in _FULL_METHODS:
        _check_full(METHODS[study.settings.method].label, len(table), len(table.criteria))


def check_design(design: Design) -> None:
    _check_full("an experiment", *(max(size[factor] for size in design.sizes) for factor in (0, 1)))


def _check_full(what: str, projects: int, criteria: int) -> None:
    if projects > _FULL_PROJECTS or criteria > _FULL_CRITERIA:
        raise InputError(f"For a guest, {what} takes up to {_FULL_PROJECTS} projects and {_FULL_CRITERIA} criteria.")
