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
from ncs_core.server import visitors
from ncs_core.server.gate import Gate
from ncs_core.server.hosting import Hosting, checked_url
from ncs_core.server.launch import reachable_hosts, serve
from ncs_core.server.visitors import CLASS, GUEST, KEY, ROOM, VOTER
from ncs_core.store.keys import digest, new_key


def identify(store, cookies, *, share):
    return visitors.identify(store, cookies, Hosting(shared=share))


def ask(store, target="/", *, share=True, cookies=None, kind="http", hosting=None, client="127.0.0.1", **headers):
    """Whether the request reached the app, and what came back."""
    answer = SimpleNamespace(reached=False, status=None, headers=Headers(), cookies=SimpleCookie())

    async def app(scope, receive, send):
        answer.reached, answer.scope = True, scope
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
    call = Gate(app, store, hosting or Hosting(share, names=("laptop.example", "*.uni.example")))(
        scope | {"headers": Headers(headers).raw, "client": (client, 1)}, None, send
    )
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
        ({"host": "ncs.uni.example"}, True),
        ({"host": "notuni.example"}, False),
        ({"host": "other.example:8501", "origin": "http://other.example:8501"}, False),
        ({"host": ""}, False),
        ({"host": "[oops"}, False),
        ({"origin": "http://other.example"}, False),
        ({"origin": "http://localhost:9999"}, False),
        ({"origin": "null"}, False),
    ],
)
def test_foreign_hosts_and_origins_never_reach_the_app(store, kind, headers, allowed):
    answer = ask(store, cookies={KEY: store.facilitator.key()}, kind=kind, **headers)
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
    assert (answer.status, answer.headers["location"]) == (303, "./")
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
    assert (answer.headers["location"], set(answer.jar)) == ("./vote", {ROOM, VOTER})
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
        "./ballot",
        None,
    )
    assert ask(store, "/ballot", cookies=answer.jar).reached
    assert not ask(store, "/download/any", cookies=answer.jar).reached
    assert ask(store, f"/?member={new_key()}").status == 403
    store.rooms.dismiss(owner, 1, "Ann")
    assert not ask(store, "/ballot", cookies=answer.jar).reached


@pytest.mark.parametrize(
    "sign",
    [
        {"client": "192.168.1.9"},
        {"host": "192.168.1.5:8501"},
        {"host": "laptop.example"},
        {"x-forwarded-for": "10.0.0.2"},
    ],
)
def test_a_request_from_elsewhere_gets_nothing_from_a_server_that_was_not_meant_to_be_shared(store, sign):
    own = ask(store, share=False).jar
    assert ask(store, share=False, cookies=own).reached
    assert not any(ask(store, share=False, cookies=own, kind=kind, **sign).reached for kind in ("http", "websocket"))
    assert ask(store, share=False, cookies={KEY: store.facilitator.key()}, **sign).reached


@pytest.mark.parametrize(
    ("address", "names", "variables", "shared"),
    [
        ("127.0.0.1", ("localhost",), {}, False),
        ("::1", ("localhost", "[::1]"), {"NCS_DEMO": "0"}, False),
        ("0.0.0.0", ("localhost",), {}, True),
        (None, ("localhost",), {}, True),
        ("127.0.0.1", ("localhost", "*.uni.example"), {}, True),
        ("127.0.0.1", ("localhost",), {"NCS_PUBLIC_URL": "https://uni.example/ncs"}, True),
    ],
)
def test_any_setting_that_lets_others_reach_the_server_shares_it(monkeypatch, address, names, variables, shared):
    for name, value in ({"NCS_SHARE": "", "NCS_DEMO": "", "NCS_PUBLIC_URL": ""} | variables).items():
        monkeypatch.setenv(name, value)
    hosting = Hosting.of(address, "", names)
    assert (hosting.shared, hosting.demo) == (shared, False)


def test_a_public_address_is_spelled_as_a_browser_does():
    assert checked_url(" https://Uni.example:443/ncs/ ") == "https://uni.example/ncs"
    for url in ("uni.example/ncs", "ftp://uni.example", "https://uni.example/?a=1", "https://uni.example:x"):
        with pytest.raises(InputError, match="not a public address"):
            checked_url(url)


@pytest.mark.parametrize("base", ["", "/ncs"])
@pytest.mark.parametrize("prefix", ["", "/ncs"])
def test_a_sub_path_may_be_kept_or_taken_off(store, invitation, base, prefix):
    behind = {"hosting": Hosting(True, False, "https://uni.example/ncs", base), "host": "upstream"}
    joined = ask(store, f"{prefix}/?join={invitation}", **behind)
    assert (joined.headers["location"], joined.cookies[ROOM]["secure"], joined.cookies[ROOM]["path"]) == (
        "./vote",
        True,
        "",
    )
    stream = ask(
        store, f"{prefix}/_stcore/stream", cookies=joined.jar, kind="websocket", origin="https://uni.example", **behind
    )
    assert (stream.scope["path"], Headers(scope=stream.scope)["host"]) == (f"{base}/_stcore/stream", "uni.example")
    assert not ask(store, f"{prefix}/_stcore/upload_file/a/b", cookies=joined.jar, **behind).reached
    assert not ask(store, f"{prefix}/", cookies=joined.jar, origin="https://other.example", **behind).reached
    assert ask(store, "/ncs?join=x", **behind).headers["location"] == "./ncs/?join=x"


def test_the_printed_link_brings_back_a_lost_browsers_studies_and_takes_none_away(store, intro):
    lost, fresh = (ask(store, share=False).jar for _ in range(2))
    owners = [identify(store, jar, share=False).owner for jar in (lost, fresh)]
    store.create(owners[0], intro.with_name("My work"))
    store.create(owners[1], intro)
    store.create("guest:someone", intro.with_name("A student's"))
    back = ask(store, f"/?key={store.facilitator.key()}", share=False, cookies=fresh).jar
    for owner in (identify(store, back, share=False).owner, owners[0]):
        assert [each.name for each in store.studies(owner)] == [store.latest(owner).study.name] == ["My work"]
    old = store.facilitator.key()
    assert len(store.studies(digest(store.facilitator.key(renew=True)))) == 1 and not store.studies(digest(old))


def test_a_class_link_makes_each_browser_a_guest_until_the_class_closes(store):
    lecturer = digest(store.facilitator.key())
    store.classes.start(lecturer, "Monday")
    (classroom,) = store.classes.of(lecturer)
    first, second = (ask(store, f"/?class={classroom.link}&step=3") for _ in range(2))
    assert (first.headers["location"], set(first.jar)) == ("./lesson?step=3", {CLASS, GUEST})
    one, other = (identify(store, each.jar, share=True) for each in (first, second))
    assert one.guest and other.guest and len({one.owner, other.owner, lecturer}) == 3
    assert identify(store, first.jar | {KEY: first.jar[GUEST]}, share=True).owner == one.owner
    assert ask(store, f"/?class={classroom.link}", cookies=first.jar).jar == first.jar
    assert not ask(store, "/_stcore/metrics", cookies=first.jar).reached
    sizes = ({"content-length": str(size)} for size in (900_000, 2_000_000))
    assert [ask(store, "/_stcore/upload_file/a/b", cookies=first.jar, **size).status for size in sizes] == [200, 413]
    assert identify(store, first.jar | {KEY: store.facilitator.key()}, share=True).owner == lecturer
    store.classes.set_open(lecturer, classroom.id, False)
    assert (ask(store, cookies=first.jar).status, identify(store, first.jar, share=True).owner) == (403, None)
    assert ask(store, f"/?class={classroom.link}").status == 403


def test_in_an_open_demo_a_stranger_is_a_guest_and_no_more(store):
    demo = Hosting(shared=True, demo=True)
    jar = ask(store, hosting=demo).jar
    assert set(jar) == {GUEST} and visitors.identify(store, jar | {KEY: new_key()}, demo).guest
    assert not ask(store, "/_stcore/metrics", hosting=demo, cookies=jar).reached
    assert not ask(store, cookies=jar).reached
