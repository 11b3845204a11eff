"""Files that are built when their link is followed.

Streamlit's own are deleted once any two pages have been drawn, which in a room comes before the browser has asked.
"""

import secrets
import threading
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response

from ncs_core.errors import InputError
from ncs_core.server.gate import refusal
from ncs_core.server.visitors import GUEST, KEY, guest_owner
from ncs_core.store.database import StoreError
from ncs_core.store.keys import PASSING_GUEST, digest, is_guest


@dataclass
class Download:
    owner: str
    name: str
    build: Callable[[], bytes | str]
    token: str = field(default_factory=secrets.token_urlsafe)


class Downloads:
    """Each link works for its owner, as long as the tab that shows it holds its `Download`.

    A guest without cookies has only the link itself to show. Guests' files are built one at a time.
    """

    def __init__(self) -> None:
        self.offered: WeakValueDictionary[str, Download] = WeakValueDictionary()
        self._guests_turn = threading.Lock()

    def answer(self, request: Request) -> Response:
        download = self.offered.get(request.path_params["token"])
        owners = (digest(request.cookies.get(KEY, "")), guest_owner(request.cookies.get(GUEST, "")))
        if download is None or not (download.owner in owners or download.owner.startswith(PASSING_GUEST)):
            return refusal("This link no longer works. Reload the page, and download the file from there.", 404)
        name, build = download.name, download.build
        try:
            with self._guests_turn if is_guest(download.owner) else nullcontext():
                content = build()
        except (InputError, StoreError) as error:
            return refusal(str(error), 409)
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}", "Cache-Control": "no-store"}
        return Response(content, headers=headers, media_type="application/octet-stream")
