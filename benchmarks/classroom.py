"""Thirty students on one server, which is handed the committee example."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.measure import Rows, duration
from benchmarks.students import Tab, student
from ncs_core.examples import example
from ncs_core.learning import warm_up
from ncs_core.server.visitors import class_link
from ncs_core.store.keys import digest
from ncs_core.store.store import Store
from ncs_core.study import Study
from tests.browser.server import Server

STUDENTS, PAUSE = 30, 10
Act = Callable[[Tab, int, int], Awaitable[float]]  # by the student's number and the turn's


def _step(tab: Tab, _: int, turn: int) -> Awaitable[float]:
    return tab.open("lesson", f"step={1 + (turn + 1) % 8}")


def _edit(tab: Tab, number: int, turn: int) -> Awaitable[float]:
    """A score that is the student's own, so that no solve is shared, and then a rating."""
    row = (number + turn) % 20
    return tab.type(row, 7, str(1 + (number + turn) % 3)) if turn % 2 else tab.type(row, 2, f"{turn}.{number + 11}")


async def _times(tabs: Sequence[Tab], act: Act, turns: range, pause: float) -> list[float]:
    """In each turn, everyone acts once, at a random moment of the `pause`."""
    chance = random.Random(turns.start)

    async def later(number: int, turn: int) -> float:
        await asyncio.sleep(chance.uniform(0, pause))
        return await act(tabs[number], number, turn)

    return [each for turn in turns for each in await asyncio.gather(*(later(i, turn) for i in range(len(tabs))))]


async def _lecture(url: str, link: str) -> dict[str, list[float]]:
    async with AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(student(url, link)) for _ in range(STUDENTS)]
        times = {f"Open the link, within {PAUSE} s": await _times(tabs, _step, range(-1, 0), PAUSE)}
        times[f"A lesson step each, every {PAUSE} s"] = await _times(tabs, _step, range(8), PAUSE)
        times["A lesson step, all in the same instant"] = await _times(tabs, _step, range(8), 0)
        await _times(tabs, lambda tab, *_: tab.open(""), range(1), PAUSE)
        times[f"An edit each, every {PAUSE} s"] = await _times(tabs, _edit, range(6), PAUSE)
        times["An edit, all in the same instant"] = await _times(tabs, _edit, range(6, 8), 0)
    return times


def lecture() -> Rows:
    warm_up()
    with TemporaryDirectory() as name, Server(Path(name), share=True) as server:
        store = Store(server.data / "studies.sqlite")
        lecturer = digest(store.facilitator.key())
        store.classes.start(lecturer, "Monday")
        (classroom,) = store.classes.of(lecturer)
        store.classes.hand_out(lecturer, classroom.id, Study("Committee", example("committee")))
        times = asyncio.run(_lecture(server.url, class_link(server.url, classroom.link)))
        with store.database.reading() as db:
            (edited,) = db.execute("SELECT COUNT(*) FROM studies WHERE revision >= 4").fetchone()
        assert edited == STUDENTS, "some students' edits were not saved"
        memory = psutil.Process(server.process.pid).memory_info().rss >> 20
        store.database.close()
    yield f"{STUDENTS} students ({memory} MB of memory)", "Median", "Nine in ten", "Slowest"
    for action, seconds in times.items():
        yield action, *map(duration, np.quantile(seconds, [0.5, 0.9, 1]))
