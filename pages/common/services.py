"""What the server has one of: the store, the workers and the downloads."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from ncs_core import learning
from ncs_core.card.html import card_html
from ncs_core.server import caps
from ncs_core.server.downloads import Downloads
from ncs_core.server.gate import DOWNLOADS, Gate
from ncs_core.server.hosting import Hosting
from ncs_core.server.jobs import Jobs
from ncs_core.server.launch import print_links
from ncs_core.server.turns import Line
from ncs_core.store.keys import is_guest
from ncs_core.store.store import Store
from ncs_core.study import Study


class Workers(NamedTuple):
    """Apart, so that long questions and proofs never keep an edit waiting for its rule."""

    solves: Jobs
    answers: Jobs
    proofs: Jobs


def _guests_jobs(workers: int) -> Jobs:
    return Jobs(workers, most_unfinished=500, most_kept=300, most_seconds=caps.SECONDS)


store = Store()
hosting = Hosting.of(
    st.get_option("server.address"),
    st.get_option("server.baseUrlPath"),
    (st.get_option("browser.serverAddress"), *st.get_option("server.allowedHosts")),
)
_own = Workers(Jobs(), Jobs(), Jobs(workers=1))
_guests = Workers(_guests_jobs(3), _guests_jobs(2), _guests_jobs(1))
guests_line = Line(caps.TURN_SECONDS)
downloads = Downloads()
routes = [Route(hosting.base + DOWNLOADS + "{token}", downloads.answer)]
gate = Middleware(Gate, store=store, hosting=hosting)


def workers(owner: str) -> Workers:
    """Guests have their own, so that they never hold the facilitator up."""
    return _guests if is_guest(owner) else _own


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    print_links(store, hosting, st.get_option("server.address"), st.get_option("server.port"))
    yield
    for each in (*_own, *_guests, guests_line):
        each.close()
    store.database.close()


def _warm_up() -> None:
    """Use each slow import once, in the order that the first page needs them."""
    card_html(Study.introductory().trial.model)
    learning.warm_up()
    if hosting.shared:
        _warm_up_lesson()


def _warm_up_lesson() -> None:
    """Otherwise the first student to reach a figure, or the variants, would keep the whole line waiting."""
    from ncs_core.figures import profiles_figure
    from ncs_core.lesson.variants import KINDS, fits_of

    intro = Study.introductory().trial
    profiles_figure(intro.model, intro.table).to_json()
    fits_of(next(iter(KINDS.values())).table)
