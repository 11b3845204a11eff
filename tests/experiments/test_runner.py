import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace

import pandas as pd
import psutil
import pytest

from ncs_core.errors import InputError
from ncs_core.experiments import CONTENDERS, PRESETS, Design, read_runs, run_design, whole_numbers
from ncs_core.experiments.background import Laboratory
from ncs_core.experiments.trial import perform, tables_of

SMALL = Design(ratings=(8, 24), criteria=(4,), iterations=3)
KEY = ["iteration", "ratings", "method"]


def untimed(runs):
    return runs.drop(columns="seconds").sort_values(KEY, ignore_index=True)


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return run_design(SMALL, tmp_path_factory.mktemp("runs") / "runs.csv", workers=1)


def test_a_row_a_run_iteration_by_iteration(reference):
    assert reference["iteration"].tolist() == [1] * 6 + [2] * 6 + [3] * 6
    assert set(reference["status"]) == {"exact"}
    assert (reference["seconds"] > 0).all()
    means = reference.groupby("ratings")["restoration"].mean()
    assert 1 / 3 < means[8] < means[24] < 1
    assert reference.query("method != 'auto'")["clauses"].min() > 100


def test_the_talk_varies_one_factor_at_a_time():
    sizes = PRESETS["talk"].sizes
    assert len(sizes) == 7 + 4 + 3
    assert all(sum(a != b for a, b in zip(size, (128, 9, 3), strict=True)) <= 1 for size in sizes)


def test_methods_share_a_table_and_iterations_do_not():
    first, other_method, *_, later = (tables_of(run)[0] for run in replace(SMALL, ratings=(8,)).runs())
    assert first == other_method != later


def test_noise_changes_the_ratings_but_not_the_fresh_projects():
    clean, noisy = (tables_of(replace(SMALL, ratings=(40,), noise=noise).runs()[0]) for noise in (0, 0.25))
    assert (clean[0].lowest != noisy[0].lowest).sum() == 10
    assert clean[1] == noisy[1]


@pytest.mark.parametrize("method", CONTENDERS)
def test_every_method_runs_on_noisy_ratings(method):
    row = perform(Design(ratings=(12,), criteria=(3,), methods=(method,), noise=0.1, hidden="rules").runs()[0])
    assert row["status"] in ("exact", "optimal", "best-found")
    assert 0 < row["restoration"] <= 1


def test_unfinished_runs_keep_their_rows(tmp_path):
    design = Design(criteria=(12, 30), methods=("coalitions",), iterations=1, time_limit=0.05)
    runs = run_design(design, tmp_path / "runs.csv", workers=1)
    assert runs["status"].tolist() == ["timeout", "too-large"]
    assert runs["restoration"].isna().all()


def test_an_interrupted_study_resumes(tmp_path, reference):
    path, seen = tmp_path / "runs.csv", []

    def interrupt(done, total):
        if done == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_design(SMALL, path, workers=1, progress=interrupt)
    before = read_runs(path)
    path.write_bytes(path.read_bytes() + b"separation,8,4,3,2,0.0")
    after = run_design(SMALL, path, workers=1, progress=lambda *counts: seen.append(counts))
    assert seen == [(done, 18) for done in range(7, 19)]
    pd.testing.assert_frame_equal(after[:7], before)
    pd.testing.assert_frame_equal(untimed(after), untimed(reference))


def test_another_file_is_never_written_to(tmp_path):
    path, one = tmp_path / "runs.csv", replace(SMALL, iterations=1, methods=("separation",))
    path.write_text("Project,Rating")
    with pytest.raises(InputError, match="not a file of runs"):
        run_design(one, path)
    assert path.read_text() == "Project,Rating"
    path.unlink()
    run_design(one, path, workers=1)
    with pytest.raises(InputError, match="seed 0, not 1"):
        run_design(replace(one, seed=1), path)
    with pytest.raises(InputError, match="cannot be written"):
        run_design(one, tmp_path / "absent" / "runs.csv")


@pytest.mark.parametrize(
    "bad",
    [
        {"ratings": ()},
        {"criteria": (61,)},
        {"categories": (1,)},
        {"methods": ("sat",)},
        {"noise": 5},
        {"time_limit": 0},
    ],
    ids=str,
)
def test_bad_designs_are_refused(bad):
    with pytest.raises(InputError):
        Design(**bad)


def test_lists_of_sizes():
    assert whole_numbers("16,64, 128") == (16, 64, 128)
    with pytest.raises(InputError, match="16,many"):
        whole_numbers("16,many")


def test_results_do_not_depend_on_the_workers(tmp_path, reference):
    pd.testing.assert_frame_equal(untimed(run_design(SMALL, tmp_path / "runs.csv", workers=2)), untimed(reference))


def test_a_cluster_survives_the_death_of_a_worker(tmp_path, reference):
    distributed = pytest.importorskip("distributed", reason="Dask is not installed: pip install '.[cluster]'")
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    design = replace(SMALL, iterations=6)
    with distributed.LocalCluster(n_workers=0, scheduler_port=0, **local) as cluster, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--no-nanny"]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        until(lambda: len(cluster.scheduler.workers) == 2)

        def kill_one(done, total):
            if done == 5:
                workers[0].kill()

        runs = run_design(design, tmp_path / "runs.csv", scheduler=cluster.scheduler_address, progress=kill_one)
        until(lambda: len(cluster.scheduler.workers) == 1)
    assert len(runs) == len(runs.drop_duplicates(KEY)) == design.count
    pd.testing.assert_frame_equal(untimed(runs.query("iteration <= 3")), untimed(reference))


def test_stopping_a_background_study_ends_its_processes_and_keeps_its_runs():
    laboratory, earlier = Laboratory(), set(psutil.Process().children(recursive=True))
    laboratory.start("ann", replace(SMALL, iterations=5000))
    experiment = laboratory.of("ann")
    try:
        with pytest.raises(InputError, match="already running"):
            laboratory.start("bo", SMALL)
        until(lambda: len(experiment.runs()) or not experiment.running)
        started = set(psutil.Process().children(recursive=True)) - earlier
    finally:
        experiment.stop()
    assert (experiment.running, experiment.failure, laboratory.of("bo")) == (False, "", None)
    assert 0 < (count := len(experiment.runs())) < experiment.design.count
    laboratory.start("bo", replace(SMALL, iterations=5000), seconds=0.5)
    until(lambda: not laboratory.busy())
    assert (laboratory.of("bo").failure, len(laboratory.of("ann").runs())) == ("It was given 0.5 s.", count)

    laboratory.start("bo", replace(SMALL, iterations=5000), seconds=60)
    try:
        assert laboratory.busy(capped=True) and not laboratory.busy(capped=False)
    finally:
        laboratory.of("bo").stop()

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(ended, started)), 10)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("1,024", (1024,)),
        ("512, 1,024", (512, 1024)),
        ("64,128,256", (64, 128, 256)),
        ("16,1,024", (16, 1024)),
        ("3,5", (3, 5)),
        ("10,000 12,500", (10000, 12500)),
    ],
)
def test_sizes_as_people_type_them(text, sizes):
    assert whole_numbers(text) == sizes


def test_a_size_that_could_be_two_is_refused():
    with pytest.raises(InputError, match="Write 1500, or 1, 500"):
        whole_numbers("1,500")
