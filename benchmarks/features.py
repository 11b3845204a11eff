"""Every feature through the library and the command."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import ncs_core
from benchmarks.measure import FIRST_SEED, Rows, duration, ncs, planted, seeds, timed
from ncs_core import analysis, tables
from ncs_core.learning import warm_up
from ncs_core.learning.sampling.recent import forget_samples
from ncs_core.problem import Table
from ncs_core.report import html_report
from ncs_core.report.workbook import workbook
from ncs_core.store.store import Store
from ncs_core.study import Study
from ncs_core.study.actions import edit_cells
from ncs_core.study.grid import Grid

# Criteria, ratings, unrated projects and wrong ratings.
SIZES = {"25×6": (6, 20, 5, 2), "128+100 × 9": (9, 128, 100, 4), "1,280+100 × 9": (9, 1280, 100, 4)}
_LIMIT = 10


def clean_and_noisy(shape: tuple[int, int, int, int], seed: int) -> tuple[Table, Table]:
    """A small table often absorbs its wrong ratings, so the noisy one is drawn until it has a conflict."""
    criteria, ratings, unrated, wrong = shape
    noisy = (planted(criteria, ratings, each, unrated=unrated, noise=wrong / ratings) for each in count(seed, 1000))
    conflicting = next(each for each in noisy if not ncs_core.learn(each, strict=True, completion="min").model)
    return planted(criteria, ratings, seed, unrated=unrated), conflicting


def _estimates(table: Table, model: ncs_core.Model) -> object:
    return ncs_core.estimate_accuracy(table, model=model), ncs_core.category_chances(table, model=model)


def _features(shape: tuple[int, int, int, int], seed: int) -> dict[str, tuple[Callable[[], Any], list[object]]]:
    """Each feature as a call and as a command. In the command, `clean` and `noisy` stand for the tables' files."""
    clean, noisy = clean_and_noisy(shape, seed)
    study = Study("Benchmark", clean).with_result(ncs_core.learn(clean))
    model, project, limit = study.model, clean.names[-1], {"time_limit": _LIMIT}
    budget = [ncs_core.Limit(at_most=len(clean) / 8, weight="c1"), ncs_core.Limit(at_most=len(clean) // 3)]
    quota = [ncs_core.Quota("★★★", at_most=int((model.sort(clean.scores) == 2).sum()) - 1)]
    changed = clean.with_ratings({project: clean.categories[1]})

    def explained() -> object:
        ways = analysis.confirmed(
            clean, project, analysis.improvements(model, clean, project)[:5], model=model, **limit
        )
        return analysis.explain(model, clean, project), ways, analysis.slack(model, clean, project)

    learn = partial(ncs_core.learn, **limit)
    return {
        "Learn": (partial(learn, clean), ["learn", "clean"]),
        "Learn, Tmin": (partial(learn, clean, completion="min"), ["learn", "clean", "--completion", "min"]),
        "Learn MR-Sort": (partial(learn, clean, additivity=1), ["learn", "clean", "--additivity", 1]),
        "Learn from conflicts": (partial(learn, noisy), ["learn", "noisy"]),
        "The same with veto": (partial(learn, noisy, veto=True), ["learn", "noisy", "--veto"]),
        "Nearest rule after an edit": (partial(learn, changed, near=model), []),
        "Follow after an edit": (partial(learn, changed, follow=model), []),
        "Shortest rule": (partial(learn, noisy, prefer="shortest"), ["learn", "noisy", "--prefer", "shortest"]),
        "Shorter rules": (partial(ncs_core.shorter_rules, noisy, **limit), ["shorter", "noisy"]),
        "Accuracy and chances": (partial(_estimates, clean, model), []),
        "Learn under a quota": (partial(learn, clean, constraints=quota), []),
        "Why, and what would it take": (explained, ["explain", "clean", project]),
        "Possible categories": (
            partial(ncs_core.possible_categories, clean, model=model, **limit),
            ["possible", "clean"],
        ),
        "Threshold ranges": (
            partial(ncs_core.threshold_ranges, clean, model=model, **limit),
            ["possible", "clean", "--thresholds"],
        ),
        "Next question": (partial(ncs_core.next_questions, clean, **limit), ["next", "clean"]),
        "Conflicts": (partial(ncs_core.find_conflicts, noisy, **limit), ["conflicts", "noisy"]),
        "Repairs": (partial(ncs_core.find_repairs, noisy, **limit), ["repairs", "noisy"]),
        "What if": (
            partial(ncs_core.compare_models, model, model, clean, changed),
            ["what-if", "clean", "--enough", "c1"],
        ),
        "Portfolio, two limits": (
            partial(ncs_core.select_portfolio, model, clean, budget, **limit),
            ["portfolio", "clean", "--budget", "c1", len(clean) / 8, "--at-most", len(clean) // 3],
        ),
        "Kinds of rule": (partial(ncs_core.compare_families, clean, **limit), ["families", "clean"]),
        "HTML report": (partial(html_report, study, **limit), ["report", "clean", "-o", "report.html"]),
        "Workbook": (partial(workbook, clean, model), ["report", "clean", "-o", "report.xlsx"]),
    }


def _seconds(call: Callable[[], Any]) -> float:
    forget_samples()
    try:
        seconds, answer = timed(call)
    except ncs_core.Undecided:
        return float("inf")
    return seconds if getattr(answer, "finished", True) else float("inf")


def _shown(seconds: float) -> str:
    return duration(seconds) if seconds < float("inf") else f"over {_LIMIT} s"


def questions() -> Rows:
    warm_up()
    yield "Feature", *(f"Library, {size}" for size in SIZES), *(f"Command, {size}" for size in SIZES)
    calls = [[_features(shape, seed) for seed in seeds(5 if shape[1] < 1000 else 3)] for shape in SIZES.values()]
    with TemporaryDirectory() as name:
        files = [_files(Path(name) / str(number), shape) for number, shape in enumerate(SIZES.values())]
        for feature in calls[0][0]:
            library = [_shown(median(_seconds(each[feature][0]) for each in by_seed)) for by_seed in calls]
            commands = []
            for by_seed, paths in zip(calls, files, strict=True):
                if words := [paths.get(word, word) for word in by_seed[0][feature][1]]:
                    ended = ncs(*words, "--time-limit", _LIMIT)
                    assert ended.code in (0, 3), ended.output
                commands.append(_shown(float("inf") if ended.code else ended.seconds) if words else "")
            yield feature, *library, *commands


def _files(folder: Path, shape: tuple[int, int, int, int]) -> dict[object, Path]:
    folder.mkdir()
    paths = {name: folder / name for name in ("report.html", "report.xlsx")}
    for name, table in zip(("clean", "noisy"), clean_and_noisy(shape, FIRST_SEED), strict=True):
        paths[name] = folder / f"{name}.csv"
        tables.write_table(table, paths[name])
    return paths


def rows() -> Rows:
    yield "100,000 projects × 9 criteria", "Library", "Command", "Command's peak memory"
    table = planted(9, 100_000, FIRST_SEED)
    warm_up()
    with TemporaryDirectory() as name:
        csv, xlsx, saved, out = (Path(name) / file for file in ("table.csv", "table.xlsx", "model.json", "out.csv"))
        model = ncs_core.learn(table, completion="min").model
        model.save(saved)
        store = Store(Path(name) / "store.sqlite")
        stored = store.create("owner", Study("Benchmark", table).with_model(model))

        def edit() -> None:
            store.apply("owner", stored.id, lambda study: edit_cells(study, Grid(study.table).take({0: {"c1": "0,5"}})))

        for feature, call, words in (
            ("Export CSV", partial(tables.write_table, table, csv, model), []),
            ("Export xlsx", partial(tables.write_table, table, xlsx, model), []),
            ("Read CSV", partial(ncs_core.read_table, csv), []),
            ("Read xlsx", partial(ncs_core.read_table, xlsx), []),
            (
                "Sort (the command also reads and writes CSV)",
                partial(model.assign, table),
                ["sort", saved, csv, "-o", out],
            ),
            ("Edit a cell and save the study", edit, []),
            ("Learn, Tmin", partial(ncs_core.learn, table, completion="min"), ["learn", csv, "--completion", "min"]),
            ("Learn", partial(ncs_core.learn, table), ["learn", csv]),
            ("`ncs --help`", None, ["--help"]),
        ):
            library = duration(timed(call)[0]) if call else ""
            ended = ncs(*words) if words else None
            assert not ended or ended.code == 0, ended.output
            yield feature, library, *((duration(ended.seconds), f"{ended.megabytes:.0f} MB") if ended else ("", ""))
        store.database.close()
