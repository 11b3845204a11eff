"""The gate, called directly with made-up requests: no socket is opened to it."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie
from types import SimpleNamespace

import psutil
import pytest
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse

from ncs_core.errors import InputError
from ncs_core.server.access import KEY, ROOM, VOTER, Gate, identify
from ncs_core.server.launch import reachable_hosts, serve
from ncs_core.store.keys import digest, new_key


def ask(store, target="/", *, share=True, cookies=None, kind="http", **headers):
    """Whether the request reached the app, and what came back."""
    answer = SimpleNamespace(reached=False, status=None, headers=Headers(), cookies=SimpleCookie())

    async def app(scope, receive, send):
        answer.reached = True
        if kind == "http":
            await HTMLResponse("page")(scope, receive, send)

    async def send(message):
        if message["type"] == "http.response.start":
            answer.status, answer.headers = message["status"], Headers(raw=message["headers"])
            for line in answer.headers.getlist("set-cookie"):
                answer.cookies.load(line)

    path, _, query = target.partition("?")
    headers = {"host": "localhost:8501", "cookie": "; ".join(map("=".join, (cookies or {}).items())), **headers}
    scope = {"type": kind, "scheme": "http", "path": path, "query_string": query.encode()}
    call = Gate(app, store, share, lambda: ["laptop.example"])(scope | {"headers": Headers(headers).raw}, None, send)
    with ThreadPoolExecutor(1) as thread:  # Playwright may be running its own loop on this one
        thread.submit(asyncio.run, call).result()
    answer.jar = {name: morsel.value for name, morsel in answer.cookies.items()}
    return answer


@pytest.fixture
def invitation(store, intro):
    owner = digest(store.facilitator.key())
    number = store.create(owner, intro).id
    store.rooms.invite(owner, number)
    return store.rooms.room(owner, number).invitation


def test_each_browser_gets_its_own_hidden_key_and_keeps_it(store):
    first, second = ask(store, share=False), ask(store, share=False)
    assert first.cookies[KEY]["httponly"]
    assert identify(store, first.jar, share=False).owner not in (None, identify(store, second.jar, share=False).owner)
    assert ask(store, share=False, cookies=first.jar).jar == first.jar
    assert identify(store, {KEY: "guessable"}, share=False).owner is None


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"host": "127.0.0.1:8501", "origin": "http://127.0.0.1:8501"}, True),
        ({"host": "[::1]:8501"}, True),
        ({"host": "Laptop.example"}, True),
        ({"host": "other.example:8501", "origin": "http://other.example:8501"}, False),
        ({"host": ""}, False),
        ({"host": "[oops"}, False),
        ({"origin": "http://other.example"}, False),
        ({"origin": "http://localhost:9999"}, False),
        ({"origin": "null"}, False),
    ],
)
def test_foreign_hosts_and_origins_never_reach_the_app(store, kind, headers, allowed):
    answer = ask(store, share=False, kind=kind, **headers)
    assert answer.reached == allowed
    assert allowed or not answer.jar


@pytest.mark.parametrize(
    "target", ["/", "/studies", "/_stcore/stream", "/media/a.csv", "/?key=no", "/?join=", "/?key=é"]
)
def test_a_visitor_with_neither_link_gets_nothing(store, invitation, target):
    cookies = {KEY: new_key(), ROOM: new_key(), VOTER: new_key()}
    answer = ask(store, target, cookies=cookies)
    assert (answer.reached, answer.status, answer.jar) == (False, 403, {})
    assert not ask(store, target, cookies=cookies, kind="websocket").reached


def test_the_facilitators_link_leaves_the_address_bar_and_brings_earlier_studies(store, invitation, intro):
    earlier = ask(store, share=False).jar
    store.create(identify(store, earlier, share=False).owner, intro.with_name("Prepared at home"))
    link = f"/?key={store.facilitator.key()}"
    answer = ask(store, link, cookies=earlier)
    assert (answer.status, answer.headers["location"]) == (303, "/")
    for jar in (answer.jar, ask(store, link).jar):
        assert ask(store, cookies=jar).reached
        assert len(store.studies(identify(store, jar, share=True).owner)) == 2


def test_a_renewed_link_keeps_the_studies_and_locks_the_old_one_out(store, invitation):
    old = store.facilitator.key()
    new = store.facilitator.key(renew=True)
    assert ask(store, f"/?key={old}").status == ask(store, cookies={KEY: old}).status == 403
    assert (len(store.studies(digest(new))), store.studies(digest(old))) == (1, [])


def test_a_participant_gets_a_seat_and_no_more(store, invitation):
    answer = ask(store, f"/?join={invitation}")
    assert (answer.headers["location"], set(answer.jar)) == ("/vote", {ROOM, VOTER})
    assert ask(store, "/vote", cookies=answer.jar).reached
    assert not ask(store, "/vote", cookies=answer.jar).jar
    assert not ask(store, "/_stcore/upload_file/a/b", cookies=answer.jar).reached
    assert ask(store, f"/?key={invitation}").status == 403
    assert identify(store, answer.jar | {KEY: invitation}, share=True).owner is None
    assert ask(store, f"/?join={invitation}", cookies=answer.jar).jar == answer.jar
    store.rooms.close(digest(store.facilitator.key()), 1)
    assert not ask(store, "/vote", cookies=answer.jar).reached


def test_the_likeliest_address_comes_first(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker": "172.17.0.1",
        "wifi": "192.168.1.5",
        "down": "10.0.0.2",
        "auto": "169.254.1.1",
    }
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in cards})
    assert reachable_hosts("0.0.0.0") == ["192.168.1.5", "172.17.0.1"]


def test_the_network_is_refused_without_share(monkeypatch):
    monkeypatch.setattr(socket, "create_server", pytest.fail)
    with pytest.raises(InputError, match="--share"):
        serve(8501, False, "0.0.0.0", False)


def test_a_busy_port_is_refused_before_the_link_is_replaced(store, monkeypatch):
    monkeypatch.setenv("NCS_DATA_DIR", str(store.database.path.parent))
    key = store.facilitator.key()
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(InputError, match="--port"):
        serve(busy.getsockname()[1], True, "127.0.0.1", True)
    assert store.facilitator.holds(key)


def test_a_personal_link_opens_a_ballot_and_none_of_the_owners_routes(store, invitation):
    owner = digest(store.facilitator.key())
    store.rooms.close(owner, 1)
    store.panels.invite(owner, 1, ["Ann"])
    answer = ask(store, f"/?member={store.panels.links(owner, 1)['Ann']}")
    assert (answer.status, answer.headers["location"], identify(store, answer.jar, share=True).owner) == (
        303,
        "/ballot",
        None,
    )
    assert ask(store, "/ballot", cookies=answer.jar).reached
    assert not ask(store, "/download/any", cookies=answer.jar).reached
    assert ask(store, f"/?member={new_key()}").status == 403
    store.rooms.dismiss(owner, 1, "Ann")
    assert not ask(store, "/ballot", cookies=answer.jar).reached
