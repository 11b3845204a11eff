"""Files that are built when their link is followed.

Streamlit's own are deleted once any two pages have been drawn, which in a room comes before the browser has asked.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response

from ncs_core.errors import InputError
from ncs_core.server.access import KEY, refusal
from ncs_core.store.database import StoreError
from ncs_core.store.keys import digest


@dataclass
class Download:
    owner: str
    name: str
    build: Callable[[], bytes | str]
    token: str = field(default_factory=secrets.token_urlsafe)


class Downloads:
    """Each link works for its owner, as long as the tab that shows it holds its `Download`."""

    def __init__(self) -> None:
        self.offered: WeakValueDictionary[str, Download] = WeakValueDictionary()

    def answer(self, request: Request) -> Response:
        download = self.offered.get(request.path_params["token"])
        if download is None or download.owner != digest(request.cookies.get(KEY, "")):
            return refusal("This link no longer works. Reload the page, and download the file from there.", 404)
        name, build = download.name, download.build
        try:
            content = build()
        except (InputError, StoreError) as error:
            return refusal(str(error), 409)
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}", "Cache-Control": "no-store"}
        return Response(content, headers=headers, media_type="application/octet-stream")
