"""How the server is reached, and so whom it lets in."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from ncs_core.errors import InputError

SHARE, DEMO, PUBLIC_URL = "NCS_SHARE", "NCS_DEMO", "NCS_PUBLIC_URL"
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Hosting:
    """shared: other machines can reach it, so only links get in. demo: whoever has none is a guest.

    public_url: its address behind a proxy. base: the path under which Streamlit serves.
    names: the host names that it answers to, besides localhost and addresses. They may start with a star.
    """

    shared: bool = False
    demo: bool = False
    public_url: str = ""
    base: str = ""
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, address: str | None, base: str, names: tuple[str, ...]) -> Hosting:
        """From Streamlit's settings and the environment, however the server was started."""
        demo, public = _is_set(DEMO), checked_url(os.environ.get(PUBLIC_URL, ""))
        reachable = not is_loopback(address or "") or not all(is_loopback(_host_name(each) or each) for each in names)
        base = f"/{base.strip('/')}".rstrip("/")
        return cls(_is_set(SHARE) or demo or bool(public) or reachable, demo, public, base, names)

    def seen_by(self, headers: Mapping[str, str], client: str | None) -> Hosting:
        """A request that came from elsewhere shows that the server is shared, whatever its settings say."""
        if self.shared:
            return self
        names = {name.lower() for name in headers}
        elsewhere = not is_loopback(client or "localhost") or not is_loopback(_host_name(headers.get("host", "")))
        return replace(self, shared=elsewhere or any(name in names for name in _FORWARDED))

    @property
    def public_path(self) -> str:
        return urlsplit(self.public_url).path

    @property
    def public_origin(self) -> str:
        return self.public_url.removesuffix(self.public_path)

    def inner_path(self, path: str) -> str:
        """Without the sub-path, which a proxy may or may not have taken off."""
        prefix = next(
            (each for each in (self.public_path, self.base) if f"{path}/".startswith(f"{each}/") and each), ""
        )
        return path.removeprefix(prefix)

    def answers_to(self, host: str, origin: str | None) -> bool:
        """A web page can point a name of its own at this machine, but it cannot do so with a plain address.

        Behind a proxy the name may be anything, and such a page gets no more than any stranger does.
        """
        if origin not in (None, f"http://{host}", f"https://{host}", self.public_origin or None):
            return False
        name = _host_name(host)
        listed = any(
            name == each or (each[:1] == "*" and name.endswith(each[1:]))
            for each in map(_host_name, filter(None, self.names))
        )
        return bool(name) and (
            bool(self.public_url) or self.demo or listed or name == "localhost" or _address(name) is not None
        )


def checked_url(url: str) -> str:
    """As a browser spells it, without a last slash."""
    if not (url := url.strip()):
        return ""
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{parts.port}"
        if parts.scheme not in _USUAL_PORTS or not parts.hostname or parts.query or parts.fragment or parts.username:
            raise ValueError(url)
    except ValueError:
        raise InputError(f"{url!r} is not a public address, such as https://example.org/ncs.") from None
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return f"{parts.scheme}://{host}{port}{parts.path.rstrip('/')}"


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _address(host)) else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("1", "true", "yes", "on")
