"""A full disk, a damaged cache or store, and other users of HiGHS."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import highspy
import pytest

import ncs_core as ncs
from ncs_core.store.database import StoreError
from ncs_core.study import actions


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch, intro):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "old.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    for write in (intro.model.save, lambda path: ncs.write_table(intro.table, path)):
        with pytest.raises(ncs.InputError, match="No space"):
            write(path)
        assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("method", ["load_overload", "save_overload"])
def test_learning_does_without_numbas_cache(method, tmp_path):
    code = f"""
from numba.core.caching import Cache
def fail(*_): raise OSError
Cache.{method} = fail
import ncs_core as ncs
print(ncs.learn(ncs.example("intro")).status)
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
    assert subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stdout == "exact\n"


def test_highs_may_have_run_with_other_threads_before():
    other = highspy.Highs()
    other.setOptionValue("output_flag", False)
    other.setOptionValue("threads", 2)
    other.addVar(0, 1)
    other.run()
    assert ncs.learn(ncs.example("intro"), method="mip", additivity=1).status == "exact"


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM uses",
        "DELETE FROM steps",
        "DELETE FROM tables",
        "UPDATE steps SET document = '[]', format = 1",
        "UPDATE tables SET content = x'ff00'",
        "DROP TABLE uses",
    ],
)
def test_a_damaged_store_gives_a_message(store, intro, damage):
    number = store.create("me", intro).id
    store.apply("me", number, lambda study: actions.rate(study, "p1", "★"))
    with closing(sqlite3.connect(store.database.path, isolation_level=None)) as db:
        db.execute(damage)
    with closing((again := type(store)(store.database.path)).database), pytest.raises(StoreError):
        again.latest("me")
