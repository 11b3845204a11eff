"""Hidden models, and tables rated by them."""

from dataclasses import replace

import numpy as np

from ncs_core.errors import InputError
from ncs_core.family import Family
from ncs_core.model import Model
from ncs_core.problem import MAX_CATEGORIES, MAX_CRITERIA, MAX_PROJECTS, Criterion, Table, stars
from ncs_core.upsets import Roots, Upset, Votes, coalition

HIDDEN = ("weights", "rules")
_ATTEMPTS = 200
_RULES = 4


def plant(criteria: int, categories: int, *, hidden: str = "weights", variant: str = "uc", seed: int = 0) -> Model:
    """A random model over scores from 0 to 1.

    Thresholds are uniform, and sorted across boundaries. Hidden weights are uniform on the simplex, with a majority
    level uniform from 0.5 to 0.8. Hidden rules are four coalitions of two to four criteria. A model is drawn again
    until each category takes at least a third of an even share of projects; failing that, the most even one stands.
    """
    if hidden not in HIDDEN:
        raise InputError(f"hidden must be 'weights' or 'rules', not {hidden!r}.")
    if not (1 <= criteria <= MAX_CRITERIA and 2 <= categories <= MAX_CATEGORIES and seed >= 0):
        raise InputError(
            f"Ask for 1 to {MAX_CRITERIA} criteria, 2 to {MAX_CATEGORIES} categories and a seed from 0 up."
        )
    rng = np.random.default_rng([seed, 1])
    probes = rng.random((1000, criteria))
    tried = []
    for _ in range(_ATTEMPTS):
        model = _any_model(rng, criteria, categories, hidden, Family.of(variant))
        rarest = np.bincount(model.sort(probes), minlength=categories).min()
        if rarest * 3 * categories >= len(probes):
            return model
        tried.append((rarest, model))
    return max(tried, key=lambda entry: entry[0])[1]


def draw(model: Model, count: int, *, noise: float = 0.0, seed: int = 0) -> Table:
    """Uniform projects rated by `model`. The share `noise` of them get another category, drawn evenly."""
    if not (0 <= count <= MAX_PROJECTS and 0 <= noise <= 1 and seed >= 0):
        raise InputError(f"Ask for up to {MAX_PROJECTS:,} projects, a noise from 0 to 1 and a seed from 0 up.")
    rng = np.random.default_rng([seed, 2])
    scores = rng.random((count, len(model.criteria))).round(6)
    ratings = model.sort(scores)
    wrong = rng.choice(count, round(noise * count), replace=False)
    levels = len(model.categories)
    ratings[wrong] = (ratings[wrong] + rng.integers(1, levels, len(wrong))) % levels
    return Table.of(model.criteria, scores, model.categories, ratings)


def _any_model(rng: np.random.Generator, size: int, categories: int, hidden: str, family: Family) -> Model:
    boundaries = categories - 1
    criteria = tuple(Criterion(f"c{i + 1}") for i in range(size))
    thresholds = np.sort(rng.random((1 if family.shares_profile else boundaries, size)), axis=0)
    profiles = tuple(tuple(map(Criterion.span, criteria, row, strict=True)) for row in thresholds.tolist())
    upsets = _nested_upsets(rng, size, 1 if family.shares_upset else boundaries, hidden)
    return Model(
        criteria, stars(categories), profiles * (boundaries // len(profiles)), upsets * (boundaries // len(upsets))
    )


def _nested_upsets(rng: np.random.Generator, size: int, count: int, hidden: str) -> tuple[Upset, ...]:
    if hidden == "weights":
        votes = Votes(size, tuple(np.ceil(rng.dirichlet(np.ones(size)) * 10_000).astype(int).tolist()), 0)
        levels = np.sort(rng.uniform(0.5 if count == 1 else 0.2, 0.8, count))
        return tuple(replace(votes, needed=round(level * sum(votes.weights))) for level in levels.tolist())
    lengths = rng.integers(2, 5, _RULES * count).clip(max=size)
    rules = [coalition(rng.choice(size, length, replace=False)) for length in sorted(lengths)]
    return tuple(Roots.of(size, rules[_RULES * level :]) for level in range(count))
