"""What the server has one of: the store, the workers and the downloads."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from ncs_core import learning
from ncs_core.card.html import card_html
from ncs_core.server.access import DOWNLOADS, Gate
from ncs_core.server.downloads import Downloads
from ncs_core.server.jobs import Jobs
from ncs_core.server.launch import is_shared
from ncs_core.store.store import Store
from ncs_core.study import Study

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
    threading.Thread(target=_warm_up, daemon=True).start()
    yield
    solves.close()
    answers.close()
    proofs.close()
    store.database.close()


def _warm_up() -> None:
    """Use each slow import once, in the order that the first page needs them."""
    card_html(Study.introductory().trial.model)
    learning.warm_up()
