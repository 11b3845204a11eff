"""What a computational study compares, and on which sizes of table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral

from ncs_core.errors import InputError
from ncs_core.experiments.generator import HIDDEN
from ncs_core.learning.settings import Settings
from ncs_core.problem import MAX_CATEGORIES, MAX_CRITERIA, MAX_PROJECTS
from ncs_core.text import counted, listed

FACTORS = ("ratings", "criteria", "categories")
MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class Contender:
    """A method with its completion, under the name that the plots give it."""

    label: str
    method: str
    completion: str = "recommended"
    additivity: int | None = None


CONTENDERS = {
    "coalitions": Contender("SAT-C", "coalitions", "solver"),
    "separation": Contender("SAT-P, Tmin", "separation", "min"),
    "separation-random": Contender("SAT-P, Trand", "separation", "random"),
    "separation-max": Contender("SAT-P, Tmax", "separation", "max"),
    "auto-min": Contender("Lazy, Tmin", "auto", "min"),
    "auto": Contender("Automatic", "auto"),
    "mip": Contender("Integer program", "mip", additivity=1),
    "heuristic": Contender("Heuristic", "heuristic", additivity=1),
    "sampling": Contender("Sampling", "sampling"),
}


def method_label(method: str) -> str:
    """A file of runs may name a method that this version does not have."""
    return CONTENDERS[method].label if method in CONTENDERS else method


@dataclass(frozen=True)
class Run:
    """One method on one table. These fields alone decide the table, whoever runs it and when."""

    method: str
    ratings: int
    criteria: int
    categories: int
    iteration: int
    noise: float
    hidden: str
    time_limit: float
    seed: int


@dataclass(frozen=True, kw_only=True)
class Design:
    """Every combination of the sizes is run, unless there is a `baseline` (ratings, criteria, categories).

    With one, each list varies alone while the other two factors stay at the baseline.
    """

    ratings: Sequence[int] = (128,)
    criteria: Sequence[int] = (9,)
    categories: Sequence[int] = (3,)
    baseline: tuple[int, int, int] | None = None
    iterations: int = 10
    methods: Sequence[str] = ("coalitions", "separation", "auto")
    noise: float = 0.0
    hidden: str = "weights"
    time_limit: float = 30.0
    seed: int = 0

    def __post_init__(self) -> None:
        limits = ((1, MAX_PROJECTS), (1, MAX_CRITERIA), (2, MAX_CATEGORIES))
        for position, (factor, limit) in enumerate(zip(FACTORS, limits, strict=True)):
            if not len(values := getattr(self, factor)):
                raise InputError(f"Give at least one number of {factor}.")
            for value in (*values, *(self.baseline or ())[position : position + 1]):
                _check_whole(factor, value, *limit)
        _check_whole("iterations", self.iterations, 1, MOST_RUNS)
        if not self.methods:
            raise InputError("Choose at least one method.")
        if unknown := [repr(method) for method in self.methods if method not in CONTENDERS]:
            raise InputError(f"There is no method {listed(unknown, 'or')}. Choose from {listed(CONTENDERS)}.")
        if not 0 <= self.noise <= 1:
            raise InputError(f"The noise is the share of wrong ratings, from 0 to 1, not {self.noise!r}.")
        if self.hidden not in HIDDEN:
            raise InputError(f"hidden must be {listed(map(repr, HIDDEN), 'or')}, not {self.hidden!r}.")
        Settings(time_limit=self.time_limit, seed=self.seed)
        if self.count > MOST_RUNS:
            raise InputError(f"This design has {self.count:,} runs. The limit is {MOST_RUNS:,}.")

    @property
    def sizes(self) -> list[tuple[int, ...]]:
        """Each (ratings, criteria, categories), once."""
        lists = [self.ratings, self.criteria, self.categories]
        if not (base := self.baseline):
            return list(dict.fromkeys(product(*lists)))
        varied = ((*base[:i], value, *base[i + 1 :]) for i, values in enumerate(lists) for value in values)
        return list(dict.fromkeys(varied))

    @property
    def count(self) -> int:
        """The number of runs."""
        return self.iterations * len(self.sizes) * len(set(self.methods))

    def describe(self) -> str:
        sizes = "; ".join(f"{', '.join(map(str, getattr(self, factor)))} {factor}" for factor in FACTORS)
        plan = "Every combination of"
        if self.baseline:
            held = listed(f"{value} {factor}" for value, factor in zip(self.baseline, FACTORS, strict=True))
            plan = f"From {held}, one factor varies at a time:"
        methods = "; ".join(map(method_label, self.methods))
        return (
            f"{plan} {sizes}. {counted(self.iterations, 'iteration')}, {self.time_limit:g} s a run. Methods: {methods}."
        )

    def runs(self) -> list[Run]:
        """Iteration by iteration, so that a study cut short has covered every size and method about equally."""
        shared = (float(self.noise), self.hidden, float(self.time_limit), self.seed)
        return [
            Run(method, ratings, criteria, categories, iteration, *shared)
            for iteration in range(1, self.iterations + 1)
            for ratings, criteria, categories in self.sizes
            for method in dict.fromkeys(self.methods)
        ]


def _check_whole(what: str, value: object, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(f"The number of {what} must be a whole number from {least} to {most:,}, not {value!r}.")


def whole_numbers(text: str) -> tuple[int, ...]:
    """'16, 64' and '16,64' as a list of sizes. '512, 1,024' and '1,024' have a separator of thousands."""
    spaced = bool(re.search(r"[0-9],?\s+[0-9]", text))
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)" if spaced else r"(?<=[0-9]),(?=0[0-9]{2}\b)", "", text)
    if found := re.search(r"\b([0-9]),([0-9]{3})\b", text):
        raise InputError(
            f"{found[0]!r} could be one number or two. Write {found[1]}{found[2]}, or {found[1]}, {found[2]}."
        )
    try:
        return tuple(int(part) for part in text.replace(",", " ").split())
    except ValueError:
        raise InputError(f"{text!r} is not a list of whole numbers, such as 16,64.") from None


PRESETS = {
    "talk": Design(
        ratings=(16, 32, 64, 128, 256, 512, 1024),
        criteria=(3, 5, 7, 9, 11),
        categories=(2, 3, 4, 5),
        baseline=(128, 9, 3),
        iterations=100,
        methods=("coalitions", "separation", "separation-random", "separation-max", "auto-min", "auto"),
    ),
    "class": Design(
        ratings=(16, 32, 64, 128),
        criteria=(3, 5, 7, 9),
        categories=(2, 3, 4),
        baseline=(32, 5, 3),
        iterations=5,
        time_limit=3,
    ),
}
