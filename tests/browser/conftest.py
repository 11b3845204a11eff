"""Fixtures for the tests that drive the real app: `page` is a new visitor on the Workbench."""

import os
from urllib.parse import urlsplit

import pytest

from tests.browser import driver
from tests.browser.server import Server
from tests.browser.stored import Stored


@pytest.fixture(scope="session")
def browser():
    if driver.chromium_path() is None:
        if os.environ.get("CI", "").lower() == "true":
            pytest.fail("Chromium is not on PATH, and the browser tests must run in CI")
        pytest.skip("Chromium is not on PATH")
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """Shared by all tests: each visitor has their own studies."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def visitor(browser):
    """Makes a page in a browser profile of its own. Afterwards, checks that none contacted another host or crashed."""
    contexts, addresses = [], []

    def new_page(**options):
        context = browser.new_context(**driver.PROJECTOR | options)
        context.set_default_timeout(driver.PATIENCE_MS)
        context.on("request", lambda request: addresses.append(request.url))
        context.on("page", lambda page: page.on("websocket", lambda socket: addresses.append(socket.url)))
        contexts.append(context)
        return context.new_page()

    yield new_page
    crashes = sum(page.get_by_test_id("stException").count() for context in contexts for page in context.pages)
    for context in contexts:
        context.close()
    remote = [url for url in map(urlsplit, addresses) if url.scheme not in ("data", "blob")]
    assert {url.hostname for url in remote} <= {"127.0.0.1"}
    assert not crashes


@pytest.fixture
def page(server, visitor):
    logged = len(server.log)
    yield driver.visit(visitor(), server.url)
    assert "Traceback" not in server.log[logged:]


@pytest.fixture
def slow(server, visitor, request):
    """A visitor's store and page, with 300 ms of delay each way, or as many as the parameter says."""
    page = visitor(permissions=["clipboard-read", "clipboard-write"])
    return Stored(server, driver.visit(driver.slow_down(page, getattr(request, "param", 300)), server.url))


@pytest.fixture
def shared_server(browser, tmp_path):
    with Server(tmp_path, share=True) as running:
        yield running
    assert "Traceback" not in running.log
