"""The gate that every request passes before Streamlit sees it.

Its redirects are relative and its cookies name no path, so both hold under whatever path a proxy shows the app.
"""

import html
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ncs_core.server.caps import MOST_UPLOAD_BYTES
from ncs_core.server.hosting import Hosting
from ncs_core.server.visitors import CLASS, GUEST, KEY, MEMBER, ROOM, VOTER, identify, secret
from ncs_core.store.database import StoreError
from ncs_core.store.keys import new_key
from ncs_core.store.store import Store

DOWNLOADS = "/download/"
CLASS_CLOSED = "This class is closed. If it opens again, your work will be here."
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_HEALTH, _UPLOADS = "/_stcore/health", "/_stcore/upload_file"
_FOR_GUESTS_TOO = (_UPLOADS, DOWNLOADS)
# The last two tell of the whole server, or would open a session that the pages cannot tell from a browser's.
_FOR_OWNERS = (*_FOR_GUESTS_TOO, "/_stcore/metrics", "/_stcore/agent")


class Gate:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, store: Store, hosting: Hosting) -> None:
        self._app, self._store, self._hosting = app, store, hosting

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        hosting = self._hosting.seen_by(request.headers, request.client.host if request.client else None)
        path = hosting.inner_path(scope["path"])
        try:
            answer = await run_in_threadpool(self._intercept, request, hosting, path)
        except StoreError:
            # A download checks its owner without the store, and is the way to rescue unsaved work.
            rescue = path.startswith(DOWNLOADS) and not request.query_params
            answer = None if rescue else refusal("The server cannot read its store, so it cannot check your link.", 503)
        inner = _as_streamlit_expects(request, hosting, path)
        if scope["type"] == "websocket":
            return await (WebSocketClose(1008) if answer else self._app)(inner, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(request, hosting, MutableHeaders(scope=message), from_app=answer is None)
            await send(message)

        return await (answer or self._app)(inner, receive, send_with_headers)

    def _intercept(self, request: HTTPConnection, hosting: Hosting, path: str) -> Response | None:
        """The answer to a request that must not reach the app."""
        if not hosting.answers_to(request.headers.get("host", ""), request.headers.get("origin")):
            return refusal("This server answers only to its own address. Behind a proxy, start it with --public-url.")
        if not path:  # the page's own addresses are relative to the folder
            return RedirectResponse(
                f"./{request.scope['path'].rpartition('/')[2]}/?{request.url.query}".rstrip("?"), 303
            )
        if answer := self._admitted(request, hosting):
            return answer
        if path == _HEALTH or not (hosting.shared or CLASS in request.cookies):
            return None
        visitor = identify(self._store, request.cookies, hosting)
        if (visitor.owner and not visitor.guest) or not (hosting.shared or visitor.guest):
            return None
        if visitor.guest or hosting.demo:
            if path.startswith(_FOR_OWNERS) and not path.startswith(_FOR_GUESTS_TOO):
                return refusal("This is for the server's operator.")
            return _too_large(request) if path.startswith(_UPLOADS) else None
        if (visitor.invitation or visitor.link) and not path.startswith(_FOR_OWNERS):
            return None
        if CLASS in request.cookies:
            return refusal(CLASS_CLOSED)
        return refusal("This workshop is by invitation. Scan its QR code, or ask the facilitator for the link.")

    def _admitted(self, request: HTTPConnection, hosting: Hosting) -> Response | None:
        """Trade the token of a link for its cookies. None if this is no link."""
        asked, store, own = request.query_params, self._store, request.cookies
        if (key := asked.get("key")) is not None:
            if not store.facilitator.holds(key):
                return refusal("This is not the facilitator's link. The server prints the right one when it starts.")
            if not hosting.shared:
                store.facilitator.inherit()
            elif earlier := secret(own, KEY):
                store.facilitator.take_over(earlier)
            return _redirect(request, hosting, "", {KEY: key})
        if (invitation := asked.get("join")) is not None:
            if not store.rooms.admits(invitation):
                return refusal("This link no longer works. Ask the facilitator for the new one.")
            return _redirect(request, hosting, "vote", {ROOM: invitation, VOTER: secret(own, VOTER) or new_key()})
        if (link := asked.get("member")) is not None:
            if not store.panels.admits(link):
                return refusal("This personal link no longer works. Ask the facilitator for a new one.")
            return _redirect(request, hosting, "ballot", {MEMBER: link})
        if (link := asked.get("class")) is not None:
            if not ((classroom := store.classes.find(link)) and classroom.open):
                return refusal("This class is closed, or its link is incomplete. Ask the lecturer.")
            step = f"?{urlencode({'step': asked['step']})}" if "step" in asked else ""
            return _redirect(request, hosting, f"lesson{step}", {CLASS: link, GUEST: secret(own, GUEST) or new_key()})
        return None


def _too_large(request: HTTPConnection) -> Response | None:
    length = request.headers.get("content-length", "" if request.scope.get("method") == "PUT" else "0")
    if length.isdecimal() and int(length) <= MOST_UPLOAD_BYTES + 10_000:  # with room for the form around the file
        return None
    return refusal(f"A guest may upload files of {MOST_UPLOAD_BYTES // 10**6} MB.", 413)


def _as_streamlit_expects(request: HTTPConnection, hosting: Hosting, path: str) -> Scope:
    """Under its own path, and with the browser's Host, since it refuses an Origin that differs."""
    scope = {**request.scope, "path": hosting.base + path, "headers": list(request.scope["headers"])}
    scope.pop("raw_path", None)
    if hosting.public_url and request.headers.get("origin") == hosting.public_origin:
        MutableHeaders(scope=scope)["host"] = urlsplit(hosting.public_url).netloc
    return scope


def _add_headers(request: HTTPConnection, hosting: Hosting, headers: MutableHeaders, *, from_app: bool) -> None:
    headers["X-Frame-Options"] = "SAMEORIGIN"
    headers["Referrer-Policy"] = "same-origin"
    if from_app and hosting.public_url and "location" in headers:
        target = urlsplit(headers["location"])
        headers["location"] = f"{hosting.public_url}{hosting.inner_path(target.path)}?{target.query}".rstrip("?")
    if from_app and headers.get("content-type", "").startswith("text/html"):
        # Sent again with every page, so that a key in use never expires. The page must not come from a cache.
        headers["Cache-Control"] = "no-store"
        for name, wanted in ((KEY, not hosting.shared), (GUEST, hosting.demo)):
            if key := secret(request.cookies, name) or (new_key() if wanted else ""):
                headers.append("set-cookie", _redirect(request, hosting, "", {name: key}).headers["set-cookie"])


def _redirect(request: HTTPConnection, hosting: Hosting, page: str, cookies: Mapping[str, str]) -> Response:
    response = RedirectResponse(f"./{page}", 303, {"Cache-Control": "no-store"})
    schemes = (request.scope["scheme"], request.headers.get("x-forwarded-proto"), urlsplit(hosting.public_url).scheme)
    for name, value in cookies.items():
        response.set_cookie(
            name, value, _COOKIE_SECONDS, path=None, httponly=True, samesite="lax", secure="https" in schemes
        )
    return response


def refusal(message: str, status: int = 403) -> Response:
    page = (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>NCS Workbench</title>'
        '<body style="font: 1.2rem sans-serif; max-width: 30rem; margin: 4rem auto; padding: 1rem">'
        f"<h1>NCS Workbench</h1><p>{html.escape(message)}</p></body></html>"
    )
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})
