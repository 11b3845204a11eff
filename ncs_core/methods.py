"""The one table of options, and of which method supports what. It imports nothing slow, for `ncs --help`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    """How the app and the command name an option, with its line of help."""

    label: str
    help: str


@dataclass(frozen=True)
class Method(Choice):
    """What a method can learn. In `additivity`, 2 stands for every k from 2 up. `oracle`: it runs on SAT."""

    variants: tuple[str, ...] = ("uc", "uv", "ncs")
    additivity: tuple[int | None, ...] = (None, 1, 2)
    completions: tuple[str, ...] = ("recommended", "min", "random", "max")
    veto: bool = True
    peaks: bool = True
    constraints: bool = True
    oracle: bool = True


VARIANTS = {
    "uc": Choice("Uc-NCS", "Each category has its own thresholds; the same sets of criteria are enough for all."),
    "uv": Choice("Uv-NCS", "One threshold a criterion; a higher category takes more criteria."),
    "ncs": Choice("General NCS", "Both the thresholds and the sufficient sets of criteria vary by category."),
}

COMPLETIONS = {
    "recommended": Choice(
        "Recommended", "Central, round thresholds with votes or a few short rules. Best on new projects."
    ),
    "min": Choice("Tmin", "The strictest reading: a set of criteria is enough only if a rating shows it."),
    "random": Choice("Trand", "A random choice between the strictest and the most generous reading."),
    "max": Choice("Tmax", "The most generous reading: a set of criteria is enough unless a rating denies it."),
    "solver": Choice("Solver's own", "The sufficient sets that the coalition formula returned."),
}

PREFERENCES = {
    "balanced": Choice(
        "Balanced",
        "A short, central rule. Among many noisy ratings, it gives one up rather than add a threshold for it.",
    ),
    "closest": Choice("Closest", "Overrules the fewest ratings, however long the rule gets."),
    "shortest": Choice("Shortest", "Overrules the fewest ratings, and then has the fewest thresholds."),
}

METHODS = {
    "auto": Method("Automatic", "Pairwise separation, adding only the clauses that matter. Exact, and the fastest."),
    "coalitions": Method(
        "Coalitions (SAT-C)",
        "The talk's first formula, in full. It doubles in size with each criterion.",
        completions=tuple(COMPLETIONS),
    ),
    "separation": Method(
        "Separation (SAT-P)", "The talk's second formula, in full. It grows with the ratings squared."
    ),
    "mip": Method(
        "Integer program",
        "The program of Leroy, Mousseau and Pirlot for MR-Sort. Exact, for small tables.",
        variants=("uc",),
        additivity=(1,),
        completions=("recommended",),
        veto=False,
        peaks=False,
        constraints=False,
        oracle=False,
    ),
    "heuristic": Method(
        "Heuristic",
        "The population search of Sobrie, Mousseau and Pirlot for weights. It proves nothing.",
        variants=("uc",),
        additivity=(1, 2),
        completions=("recommended",),
        veto=False,
        peaks=False,
        constraints=False,
        oracle=False,
    ),
    "sampling": Method(
        "Sampling",
        "The most typical of many plausible rules. It proves nothing.",
        additivity=(None, 1),
        completions=("recommended",),
        veto=False,
        constraints=False,
        oracle=False,
    ),
}

# How reviewers' scores become a project's.
MERGES = ("mean", "median", "lowest", "highest")
