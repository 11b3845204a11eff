"""What the server has one of: the store, the workers and the downloads."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from ncs_core import learning
from ncs_core.server.access import DOWNLOADS, Gate
from ncs_core.server.downloads import Downloads
from ncs_core.server.jobs import Jobs
from ncs_core.server.launch import is_shared
from ncs_core.store.store import Store

store = Store()
# Apart, so that long questions and proofs never keep an edit waiting for its rule.
solves, answers, proofs = Jobs(), Jobs(), Jobs(workers=1)
downloads = Downloads()
routes = [Route(DOWNLOADS + "{token}", downloads.answer)]


def gate() -> Middleware:
    def names() -> list[str]:
        return [st.get_option("browser.serverAddress"), *st.get_option("server.allowedHosts")]

    return Middleware(Gate, store=store, share=is_shared(), names=names)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    yield
    solves.close()
    answers.close()
    proofs.close()
    store.database.close()


@cache
def warm_up() -> None:
    """Load the compiled sampler, once. Called when the first page is drawn, which it would otherwise slow down."""
    timer = threading.Timer(1, learning.warm_up)  # the browser is still fetching the page's scripts
    timer.daemon = True
    timer.start()
