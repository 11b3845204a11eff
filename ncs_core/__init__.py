"""Learn, show and question noncompensatory sorting (NCS) rules.

Each name loads its module on first use, so that `ncs --help` does not wait for pandas.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "analysis": (
        "agenda",
        "compare_members",
        "compare_rounds",
        "disagreements",
        "pool_tables",
        "compare_families",
        "compare_models",
        "explain",
        "find_conflicts",
        "find_repairs",
        "forcing_ratings",
        "category_shares",
        "category_chances",
        "estimate_accuracy",
        "plausible_thresholds",
        "shorter_rules",
        "suspect_ratings",
        "improvements",
        "next_questions",
        "possible_categories",
        "select_portfolio",
        "slack",
        "threshold_ranges",
    ),
    "budget": ("Budget",),
    "constraints": ("AtLeast", "Coalition", "Heavier", "Limit", "Quota", "Required", "SameThreshold", "Threshold"),
    "errors": ("InputError", "Undecided"),
    "examples": ("example",),
    "formats": ("load_model",),
    "learning": ("Result", "Status", "as_votes", "dimacs", "learn"),
    "letters": ("compose_letters", "write_letters"),
    "room.ballots": ("write_ballots",),
    "study.file": ("load_study", "save_study"),
    "model": ("Model",),
    "problem": ("Table",),
    "tables": ("join_table", "read_table", "write_table"),
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
