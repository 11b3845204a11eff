"""Errors on new projects, beside lincs."""

from dataclasses import replace

import numpy as np

import ncs_core as ncs
from benchmarks import peer
from benchmarks.measure import SHARED, Rows, duration, seeds, timed
from benchmarks.measure import planted as planted_table
from ncs_core.experiments.generator import draw, plant
from ncs_core.learning import warm_up
from ncs_core.problem import UNRATED, Table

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


def real() -> Rows:
    if not (paths := sorted(SHARED.glob("data/*.csv"))):
        print("Skipped: the public tables in ../shared/data are absent.")
        return
    warm_up()
    yield "Table", "lincs' heuristic, 2 s", "MR-Sort by sampling", "Its median time", "Uc by sampling", "Default, 1 s"
    means = []
    for path in paths:
        table, runs = ncs.read_table(path), []
        for seed in seeds(20):
            rows = np.random.default_rng(seed).permutation(len(table))
            known, fresh = table.take(rows[: len(rows) // 2]), table.take(rows[len(rows) // 2 :])
            seconds, sampled = timed(ncs.learn, known, method="sampling", additivity=1)
            others = (ncs.learn(known, method="sampling"), ncs.learn(known, time_limit=1))
            theirs = peer.heuristic_error(known, fresh, 2, seed)
            runs.append((theirs, _error(sampled, fresh), *(_error(each, fresh) for each in others), seconds))
        means.append(np.mean(runs, axis=0)[:4])
        errors = [f"{each:.1%}" for each in means[-1]]
        yield f"{path.stem} ({len(table):,} rows)", *errors[:2], duration(np.median(runs, axis=0)[4]), *errors[2:]
    errors = [f"**{each:.1%}**" for each in np.mean(means, axis=0)]
    yield "**Mean**", *errors[:2], "", *errors[2:]


def questions() -> Rows:
    yield "Criteria", "40 ratings, asked", "40 random ratings", "lincs, 160 random ratings"
    for criteria in (5, 9):
        errors = []
        for seed in seeds(30):
            model = plant(criteria, 3, seed=seed)
            pool, fresh = draw(model, 300, seed=seed), draw(model, _FRESH, seed=seed + 10**6)
            blank = np.full(len(pool), UNRATED)
            asked = replace(pool, lowest=blank, highest=blank)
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
