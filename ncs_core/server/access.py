"""Who is asking: the cookies, the links, and the gate that every request passes before Streamlit sees it."""

import html
import ipaddress
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ncs_core.store.database import StoreError
from ncs_core.store.keys import digest, new_key
from ncs_core.store.store import Store

KEY, ROOM, VOTER, MEMBER = "ncs_key", "ncs_room", "ncs_voter", "ncs_member"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_SHORTEST_KEY = len(new_key())
DOWNLOADS = "/download/"
_HEALTH = "/_stcore/health"
_FOR_OWNERS = ("/_stcore/upload_file", "/_stcore/metrics", DOWNLOADS)


@dataclass(frozen=True)
class Visitor:
    """An `owner` has studies. One with a live `invitation` takes part in that room as `voter`.

    `link` is a member's personal one, which opens their ballot and their seat.
    """

    owner: str | None = None
    invitation: str | None = None
    voter: str = ""
    link: str | None = None


def identify(store: Store, cookies: Mapping[str, str], *, share: bool) -> Visitor:
    """On a shared server, only the facilitator's key owns studies. Otherwise each browser's key owns its own."""
    key, invitation, voter, link = (_secret(cookies, name) for name in (KEY, ROOM, VOTER, MEMBER))
    owner = digest(key) if key and (not share or store.facilitator.holds(key)) else None
    try:
        invited = invitation if invitation and voter and store.rooms.admits(invitation) else None
        if not (link and store.panels.admits(link)):
            return Visitor(owner, invited, digest(voter))
        own_room = store.panels.invitation(link)
    except StoreError:
        return Visitor(owner)
    return (
        Visitor(owner, own_room, link, link)
        if invited in (None, own_room)
        else Visitor(owner, invited, digest(voter), link)
    )


def facilitator_link(base: str, key: str) -> str:
    return f"{base}/?key={key}"


def participant_link(base: str, invitation: str) -> str:
    return f"{base}/?join={invitation}"


def personal_link(base: str, link: str) -> str:
    return f"{base}/?member={link}"


class Gate:
    """ASGI middleware. `names` gives the host names that the server answers to, besides localhost and addresses."""

    def __init__(self, app: ASGIApp, store: Store, share: bool, names: Callable[[], Collection[str]] = tuple) -> None:
        self._app = app
        self._store = store
        self._share = share
        self._names = names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        try:
            answer = await run_in_threadpool(self._intercept, request)
        except StoreError:
            # A download checks its owner without the store, and is the way to rescue unsaved work.
            rescue = scope["path"].startswith(DOWNLOADS) and not request.query_params
            answer = None if rescue else refusal("The server cannot read its store, so it cannot check your link.", 503)
        if scope["type"] == "websocket":
            return await (WebSocketClose(1008) if answer else self._app)(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(request, MutableHeaders(scope=message), is_page=answer is None)
            await send(message)

        return await (answer or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """The answer to a request that must not reach the app."""
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not self._is_own(host) or not _same_origin(request.headers.get("origin"), host):
            return refusal("This server answers only to its own address.")
        if "key" in request.query_params:
            return self._admit_facilitator(request)
        if "join" in request.query_params:
            return self._admit_participant(request)
        if "member" in request.query_params:
            return self._admit_member(request)
        if not self._share or path == _HEALTH:
            return None
        visitor = identify(self._store, request.cookies, share=True)
        if visitor.owner or ((visitor.invitation or visitor.link) and not path.startswith(_FOR_OWNERS)):
            return None
        return refusal("This workshop is by invitation. Scan its QR code, or ask the facilitator for the link.")

    def _admit_facilitator(self, request: HTTPConnection) -> Response:
        key = request.query_params["key"]
        if not self._store.facilitator.holds(key):
            return refusal("This is not the facilitator's link. The server prints the right one when it starts.")
        if earlier := _secret(request.cookies, KEY):
            self._store.facilitator.take_over(earlier)
        return _redirect(request, "/", {KEY: key})

    def _admit_participant(self, request: HTTPConnection) -> Response:
        invitation = request.query_params["join"]
        if not self._store.rooms.admits(invitation):
            return refusal("This link no longer works. Ask the facilitator for the new one.")
        return _redirect(request, "/vote", {ROOM: invitation, VOTER: _secret(request.cookies, VOTER) or new_key()})

    def _admit_member(self, request: HTTPConnection) -> Response:
        if not self._store.panels.admits(link := request.query_params["member"]):
            return refusal("This personal link no longer works. Ask the facilitator for a new one.")
        return _redirect(request, "/ballot", {MEMBER: link})

    def _add_headers(self, request: HTTPConnection, headers: MutableHeaders, *, is_page: bool) -> None:
        headers["X-Frame-Options"] = "SAMEORIGIN"
        headers["Referrer-Policy"] = "same-origin"
        if is_page and headers.get("content-type", "").startswith("text/html"):
            # Sent again with every page, so that a key in use never expires. The page must not come from a cache.
            headers["Cache-Control"] = "no-store"
            if key := _secret(request.cookies, KEY) or ("" if self._share else new_key()):
                headers.append("set-cookie", _redirect(request, "/", {KEY: key}).headers["set-cookie"])

    def _is_own(self, host: str) -> bool:
        """A web page can point a name of its own at this machine, but it cannot do so with a plain address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", *map(str.lower, self._names())) or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def _secret(cookies: Mapping[str, str], name: str) -> str:
    value = cookies.get(name, "")
    return value if len(value) >= _SHORTEST_KEY else ""


def _same_origin(origin: str | None, host: str) -> bool:
    return origin in (None, f"http://{host}", f"https://{host}")


def _redirect(request: HTTPConnection, path: str, cookies: Mapping[str, str]) -> Response:
    response = RedirectResponse(path, 303, {"Cache-Control": "no-store"})
    for name, value in cookies.items():
        secure = request.scope["scheme"] == "https"
        response.set_cookie(name, value, _COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
    return response


def refusal(message: str, status: int = 403) -> Response:
    page = (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>NCS Workbench</title>'
        '<body style="font: 1.2rem sans-serif; max-width: 30rem; margin: 4rem auto; padding: 1rem">'
        f"<h1>NCS Workbench</h1><p>{html.escape(message)}</p></body></html>"
    )
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})
