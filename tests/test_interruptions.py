"""Every method and question ends at its time limit, at Stop and at Ctrl-C, and claims nothing that it has not proven.

The table is one on which they would run for minutes, so a call that ignores the signal hangs until the watchdog fires.
"""

import _thread
import gc
import threading
from dataclasses import replace
from functools import partial
from signal import SIGINT, default_int_handler
from signal import signal as set_handler

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.analysis import budget_curve
from ncs_core.experiments.generator import draw, plant
from ncs_core.learning import warm_up
from ncs_core.learning.sampling import recent

MODEL = plant(criteria=12, categories=3, seed=0)
NOISY = draw(MODEL, 700, noise=0.3, seed=0)
COSTS = tuple(map(str, np.random.default_rng(0).integers(10**6, 10**9, 700)))
NOISY = replace(NOISY.with_ratings(dict.fromkeys(NOISY.names[:50])), extras={"Cost": COSTS})
LIMITS = [ncs.Limit(at_most=1e11, weight="Cost"), ncs.Limit(at_least=20, at_most=60, weight="c1")]
PATIENCE_SECONDS = 30

CLOSEST = partial(ncs.learn, prefer="closest")
CALLS = {
    "balanced": partial(ncs.learn, NOISY),
    "shortest": partial(ncs.learn, NOISY, prefer="shortest"),
    "accuracy": partial(ncs.estimate_accuracy, NOISY),
    "auto": partial(CLOSEST, NOISY),
    "weights": partial(CLOSEST, NOISY, additivity=1),
    "capacity": partial(CLOSEST, NOISY, additivity=2),
    "veto": partial(CLOSEST, NOISY, veto=True),
    "quota": partial(CLOSEST, NOISY, constraints=[ncs.Quota("★★★", at_most=1e10, weight="Cost")]),
    "coalitions": partial(ncs.learn, NOISY.take(range(200)), method="coalitions"),
    "separation": partial(ncs.learn, NOISY.take(range(200)), method="separation"),
    "mip": partial(ncs.learn, NOISY, method="mip", additivity=1),
    "heuristic": partial(ncs.learn, NOISY, method="heuristic", additivity=2),
    "sampling": partial(ncs.learn, NOISY, method="sampling"),
    "possible": partial(ncs.possible_categories, NOISY),
    "forcing": partial(ncs.forcing_ratings, NOISY, "p1"),
    "ranges": partial(ncs.threshold_ranges, NOISY),
    "conflicts": partial(ncs.find_conflicts, NOISY, limit=None),
    "repairs": partial(ncs.find_repairs, NOISY),
    "shares": partial(ncs.category_shares, NOISY),
    "next": partial(ncs.next_questions, NOISY),
    "families": partial(ncs.compare_families, NOISY),
    "portfolio": partial(ncs.select_portfolio, MODEL, NOISY, LIMITS),
    "curve": partial(budget_curve, MODEL, NOISY, LIMITS),
}
# These may be done before a late signal.
QUICK = ("balanced", "accuracy", "forcing", "sampling", "shares", "next", "portfolio")


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A background job starts with it ignored."""
    before = set_handler(SIGINT, default_int_handler)
    yield
    set_handler(SIGINT, before)


@pytest.mark.parametrize("signal", ["limit", "stop", "ctrl-c"])
@pytest.mark.parametrize("name", CALLS)
def test_it_ends(name, signal):
    recent.forget_samples()  # a kept sample would answer at once
    warm_up()
    delay, hung = 0.002 if name in QUICK else 0.3, threading.Event()
    budget = ncs.Budget(delay if signal == "limit" else np.inf)
    send = {"limit": lambda: None, "stop": budget.stop, "ctrl-c": _thread.interrupt_main}[signal]
    timers = [threading.Timer(delay, send), threading.Timer(PATIENCE_SECONDS, lambda: (hung.set(), budget.stop()))]
    gc.disable()  # Python drops a Ctrl-C that lands in the finalizer of an earlier test's solver
    try:
        for timer in timers:
            timer.start()
        ended = CALLS[name](time_limit=budget)
    except (ncs.Undecided, KeyboardInterrupt) as error:
        ended = error
    finally:
        gc.enable()
        for timer in timers:
            timer.cancel()
    assert not hung.is_set()
    if signal == "ctrl-c":
        assert isinstance(ended, KeyboardInterrupt)
    elif not isinstance(ended, ncs.Undecided):
        for result in [each.result for each in ended] if name == "families" else [ended]:
            assert (result.finished, result.status) == (False, "best-found")
