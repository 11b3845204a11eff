"""Load the compiled sampler, compiling it on first use."""

import sys
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.learning.sampling.space import Space
from ncs_core.problem import Criterion, Table, stars
from ncs_core.sat.demands import Demands

_KERNELS = "ncs_core.learning.sampling.gibbs"
_starting = threading.Lock()


def warm_up(budget: Budget | None = None) -> ModuleType:
    """The sampler's kernels, ready to run. The wait is not counted against `budget`, and Stop ends it."""
    with _starting:
        loading = _start_loading()
    if budget and not loading.done():
        began = time.monotonic()
        budget.report("Preparing the sampler")
        while not wait([loading], timeout=0.05).done:
            if budget.stopped:
                budget.check()
        budget.extend(time.monotonic() - began)
    return loading.result()


@cache
def _start_loading() -> Future[ModuleType]:
    loading: Future[ModuleType] = Future()

    def load() -> None:
        try:
            loading.set_result(_kernels())
        except Exception as error:
            loading.set_exception(error)

    threading.Thread(target=load, name="load the sampler", daemon=True).start()
    return loading


def _kernels() -> ModuleType:
    """From numba's cache; failing that, into an emptied one; failing that, without."""
    for emptied in (False, True):
        with suppress(Exception):  # an unwritable, full or damaged cache fails in many ways
            return _compiled(cached=True, emptied=emptied)
    return _compiled(cached=False, emptied=False)


def _compiled(*, cached: bool, emptied: bool) -> ModuleType:
    sys.modules.pop(_KERNELS, None)
    gibbs = import_module(_KERNELS)
    for kernel in vars(gibbs).values() if cached else ():
        if hasattr(kernel, "enable_caching"):
            kernel.enable_caching()
            if emptied:
                kernel.recompile()
    demands = Demands(Table.of([Criterion("a")], np.zeros((1, 1)), stars(2), [1]))
    space = Space(gibbs, demands, Family(), demands.stated, 0)
    chains = space.start(1, False)
    space.energies(space.evidence(np.ones(1)), chains)
    space.categories([chains], demands.ranks)
    return gibbs
