"""Start the app in this process, alone or shared with the local network."""

import ipaddress
import os
import runpy
import socket
import sys
from pathlib import Path

import psutil

from ncs_core.errors import InputError
from ncs_core.server.access import facilitator_link
from ncs_core.server.given import Given
from ncs_core.store.database import StoreError
from ncs_core.store.store import Store

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_SHARE = "NCS_SHARE"
_given: list[Given] = []


def serve(
    port: int = 8501, share: bool = False, address: str | None = None, new_link: bool = False, path: Path | None = None
) -> None:
    """Run until interrupted. `share` lets in the holders of a link, and `new_link` replaces the facilitator's.

    The file at `path` opens for each owner on their first visit.
    """
    address = address or (EVERYWHERE if share else LOOPBACK)
    if not share and not is_loopback(address):
        raise InputError(f"Listening on {address} would let anyone on the network in. Add --share.")
    _check_free(address, port)
    _given[:] = [Given.read(path)] if path else []
    host = "localhost" if address in (LOOPBACK, EVERYWHERE, "::") else address
    options = {"server.port": port, "server.address": address, "browser.serverAddress": host}
    if share or new_link:
        _print_links(list(dict.fromkeys([host, *reachable_hosts(address)])), port, new_link)
        # Streamlit would print and open an address that lacks the key.
        options |= {"server.headless": "true", "logger.hideWelcomeMessage": "true"}
    os.environ[_SHARE] = "1" if share else ""
    sys.argv = ["streamlit", "run", str(_app_script()), *(f"--{name}={value}" for name, value in options.items())]
    runpy.run_module("streamlit", run_name="__main__")


def given_to(owner: str) -> Given | None:
    """The file that the server was started with, the first time that an owner asks."""
    given = next((each for each in _given if owner not in each.served), None)
    if given:
        given.served.add(owner)
    return given


def is_shared() -> bool:
    return bool(os.environ.get(_SHARE))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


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


def _print_links(hosts: list[str], port: int, renew: bool) -> None:
    store = Store()
    try:
        key = store.facilitator.key(renew=renew)
    except StoreError as error:
        raise InputError(f"{error} Set NCS_DATA_DIR to a folder that can be written.") from None
    finally:
        store.database.close()
    print("\nThe facilitator's link opens all your studies. Keep it off the projector:\n")
    for host in hosts:
        print(f"  {facilitator_link(base_url(host, port), key)}")
    print("\nThe participants' link is on the Room page. Press Ctrl+C to stop.\n", flush=True)


def _app_script() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
