"""Errors on the new projects of hidden models."""

from dataclasses import replace
from itertools import chain

import numpy as np

import ncs_core as ncs
from benchmarks import peer
from benchmarks.measure import Rows, first_rated, seeds
from benchmarks.measure import planted as planted_table
from ncs_core.experiments.generator import HIDDEN, draw, plant
from ncs_core.problem import Table

_FRESH = 2000


def _error(result: ncs.Result, fresh: Table) -> float:
    return float(result.model.overrules(fresh).mean())


def planted() -> Rows:
    sizes = (32, 64, 128, 256)
    yield "Hidden model", "Learner", *(f"{size} ratings" for size in sizes), "All sizes"
    for hidden in ("weights", "rules"):
        errors = np.zeros((2, len(sizes)))
        for seed in (chosen := seeds(50)):
            model = plant(9, 3, hidden=hidden, seed=seed)
            fresh = draw(model, _FRESH, seed=seed + 10**6)
            for column, size in enumerate(sizes):
                table = draw(model, size, seed=seed)
                errors[:, column] += _error(ncs.learn(table), fresh), peer.sat_error(table, fresh)
        ours, theirs = np.column_stack([errors, errors.mean(axis=1)]) / len(chosen)
        yield hidden.capitalize(), "Default model", *(f"{each:.1%}" for each in ours)
        yield "", "lincs", *(f"{each:.1%}" for each in theirs)
        yield "", "**Ratio**", *(f"**{each:.2f}**" for each in ours / theirs)


def live() -> Rows:
    runs = []
    for seed in seeds(100):
        hidden = plant(6, 3, hidden=HIDDEN[seed % 2], seed=seed)
        table, fresh = draw(hidden, 30, seed=seed), draw(hidden, _FRESH, seed=seed + 10**6)
        result, stayed = ncs.learn(table.take([0])), []
        for count in range(2, 31):
            before, result = result.model, ncs.learn(table.take(range(count)), follow=result.model)
            if not before.overrules(table)[count - 1]:
                stayed.append(result.model == before)
        runs.append((_error(result, fresh), _error(ncs.learn(table), fresh), np.mean(stayed)))
    yield "6×3, 30 ratings one at a time", "Error, following", "Error, afresh", "Unchanged after a predicted rating"
    yield f"{len(runs)} hidden models", *(f"{each:.1%}" for each in np.mean(runs, axis=0))


def steady() -> Rows:
    runs = []
    for seed in seeds(100):
        hidden = plant(8, 4, hidden=HIDDEN[seed % 2], seed=seed)
        table, fresh = draw(hidden, 25, seed=seed), draw(hidden, _FRESH, seed=seed + 10**6)
        order = np.random.default_rng(seed).permutation(8)
        shuffled = replace(table, criteria=tuple(table.criteria[i] for i in order), scores=table.scores[:, order])
        first, *others = (
            ncs.learn(each, seed=number).model.assign(fresh) for each, number in ((table, 0), (table, 1), (shuffled, 0))
        )
        runs.append([(first != other).mean() for other in others])
    yield "8×4×25: verdicts on new projects that differ", "Between two seeds", "Between two column orders"
    yield f"{len(runs)} hidden models", *(f"{each:.1%}" for each in np.mean(runs, axis=0))


def ranges() -> Rows:
    counts, held = (20, 60, 200), []
    for count in counts:
        inside = []
        for seed in seeds(50):
            hidden = plant(6, 3, hidden=HIDDEN[seed % 2], seed=seed)
            found = ncs.plausible_thresholds(draw(hidden, count, seed=seed))
            pairs = zip(chain(*found), chain(*hidden.profiles), strict=True)
            inside += [ends[0].low <= truth.low <= ends[1].low for ends, truth in pairs if ends]
        held.append(f"{np.mean(inside):.0%}")
    yield "6×3, 50 hidden models", *(f"{count} ratings" for count in counts)
    yield "Plausible ranges that hold the hidden threshold", *held


def questions() -> Rows:
    yield "Criteria", "40 ratings, asked", "40 random ratings", "lincs, 160 random ratings"
    for criteria in (5, 9):
        errors = []
        for seed in seeds(30):
            model = plant(criteria, 3, seed=seed)
            pool, fresh = draw(model, 300, seed=seed), draw(model, _FRESH, seed=seed + 10**6)
            asked = first_rated(pool, 0)
            for _ in range(40):
                project = ncs.next_questions(asked)[0]
                asked = asked.with_ratings({project: pool.rating_label(pool.row(project))})
            ours = [_error(ncs.learn(table), fresh) for table in (asked, pool.take(range(40)))]
            errors.append((*ours, peer.sat_error(pool.take(range(160)), fresh)))
        yield criteria, *(f"{each:.1%}" for each in np.mean(errors, axis=0))


def calibration() -> Rows:
    shares, hits = [], []
    for seed in seeds(200):
        hidden = ("weights", "rules")[seed % 2]
        table = planted_table(6, 20, seed, unrated=50, hidden=hidden)
        shares.append(ncs.category_shares(table).to_numpy())
        hits.append(plant(6, 3, hidden=hidden, seed=seed).sort(table.scores[20:])[:, None] == np.arange(3))
    stated, right = np.ravel(shares), np.ravel(hits)
    bands = [np.minimum(stated * 5, 4).astype(int) == band for band in range(5)]
    yield "Share stated", *(f"{20 * band}–{20 * band + 20}%" for band in range(5))
    yield "Its mean", *(f"{stated[band].mean():.0%}" for band in bands)
    yield "How often it was the hidden model's category", *(f"{right[band].mean():.0%}" for band in bands)
