"""Start the app in this process, alone or shared with the local network."""

import ipaddress
import os
import runpy
import socket
import sys
from pathlib import Path

import psutil

from ncs_core.errors import InputError
from ncs_core.server.given import Given
from ncs_core.server.hosting import DEMO, PUBLIC_URL, SHARE, Hosting, checked_url, is_loopback
from ncs_core.server.visitors import facilitator_link
from ncs_core.store.database import StoreError
from ncs_core.store.keys import is_guest
from ncs_core.store.store import Store

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_given: list[Given] = []


def serve(
    port: int = 8501,
    share: bool = False,
    address: str | None = None,
    new_link: bool = False,
    path: Path | None = None,
    public_url: str = "",
    demo: bool = False,
) -> None:
    """Run until interrupted. `share` lets in the holders of a link, and `new_link` replaces the facilitator's.

    The file at `path` opens for each owner on their first visit. With `demo`, anyone may come in as a guest.
    """
    public_url = checked_url(public_url)
    address = address or (EVERYWHERE if share and not public_url else LOOPBACK)
    if not (share or public_url or is_loopback(address)):
        raise InputError(f"Listening on {address} opens the app to the network. Add --share.")
    _check_free(address, port)
    _given[:] = [Given.read(path)] if path else []
    os.environ.update({SHARE: "1" * share, DEMO: "1" * demo, PUBLIC_URL: public_url})
    host = "localhost" if address in (LOOPBACK, EVERYWHERE, "::") else address
    options = {"server.port": port, "server.address": address, "browser.serverAddress": host}
    if new_link or share or public_url:
        _facilitators_key(store := Store(), renew=new_link)
        store.database.close()
    if share or public_url or demo:
        # Streamlit would print and open an address that lacks the key.
        options |= {"server.headless": "true", "logger.hideWelcomeMessage": "true"}
    if demo:
        # Its check of uploads needs a cookie, which some hosts drop. The gate checks their origin instead.
        options["server.enableXsrfProtection"] = "false"
    sys.argv = ["streamlit", "run", str(_app_script()), *(f"--{name}={value}" for name, value in options.items())]
    runpy.run_module("streamlit", run_name="__main__")


def print_links(store: Store, hosting: Hosting, address: str | None, port: int) -> None:
    """As the server starts, however it was started."""
    hosts = ["localhost"] if address in (None, LOOPBACK, EVERYWHERE, "::") else []
    hosts += reachable_hosts(address or EVERYWHERE) if hosting.shared or not hosts else []
    bases = [hosting.public_url] if hosting.public_url else [base_url(each, port) + hosting.base for each in hosts]
    try:
        key = _facilitators_key(store)
    except InputError as error:
        return print(error, file=sys.stderr, flush=True)
    if hosting.shared:
        print("\nThe facilitator's link opens all your studies. Keep it off the projector:\n")
    else:
        print("\nIn another browser, or after clearing cookies, this link brings back your studies:\n")
    print(*(f"  {facilitator_link(base, key)}" for base in bases), sep="\n")
    if hosting.demo:
        print("\nThis is an open demo: anyone else who reaches it is a guest.")
    return print("\nPress Ctrl+C to stop.\n", flush=True)


def given_to(owner: str) -> Given | None:
    """The file that the server was started with, the first time that an owner asks."""
    given = next((each for each in _given if owner not in each.served and not is_guest(owner)), None)
    if given:
        given.served.add(owner)
    return given


def reachable_hosts(address: str) -> list[str]:
    """Where others can reach a server that listens on `address`, the likeliest first."""
    if address not in (EVERYWHERE, "::"):
        return [address]
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    # Home and office networks are mostly 192.168 and 10; containers and virtual machines take 172.
    usable = sorted(
        (each for each in found if not each.is_loopback and not each.is_link_local),
        key=lambda each: {192: 0, 10: 1, 172: 3}.get(each.packed[0], 2),
    )
    return list(map(str, usable)) or [LOOPBACK]


def base_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _check_free(address: str, port: int) -> None:
    """Before a link is printed or replaced for a server that cannot start."""
    try:
        socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"The app cannot listen on port {port} of {address}: {error}. Try another --port.") from None


def _facilitators_key(store: Store, *, renew: bool = False) -> str:
    try:
        return store.facilitator.key(renew=renew)
    except StoreError as error:
        raise InputError(f"{error} Set NCS_DATA_DIR to a folder that can be written.") from None


def _app_script() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
