"""This tab's visitor, its open study, and what is under way in it."""

import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.server import caps
from ncs_core.server.desk import Desk, Objection
from ncs_core.server.downloads import Download
from ncs_core.server.hosting import Hosting
from ncs_core.server.jobs import Job
from ncs_core.server.launch import given_to
from ncs_core.server.turns import Turn
from ncs_core.server.visitors import Visitor, identify
from ncs_core.store.database import StoreError
from ncs_core.store.keys import PASSING_GUEST, Denied, is_guest, new_key
from ncs_core.study import Study
from ncs_core.study.grid import Grid
from pages.common import services

Call = Callable[[], object]
WORKBENCH = ""  # its address


@dataclass
class Tab:
    """One object, because a rerun can cut in at any use of `st.session_state`, and must not split an action in two."""

    desk: Desk | None = None
    passing_guest: str | None = None  # their name in the store, where the host drops our cookies
    turn: Turn | None = None  # a guest's place in the line, which a run that cuts in takes over
    page: str | None = None
    going: str | None = None  # the page that an action leads on to
    grid: Grid | None = None
    error: InputError | StoreError | None = None  # why the last action was refused
    held: tuple[Objection, Call | None] | None = None  # an action that waits for a yes, and what follows it
    downloads: dict[tuple[str, str | None], Download] = field(default_factory=dict)
    offered: dict[str, bytes] | None = None  # the server's own file, for the Open dialog
    in_dialog: bool = False
    drawing: bool = False  # in a whole run, and not in a lone fragment
    started: set[Job[Any]] = field(default_factory=set)
    asked: set[Job[Any]] = field(default_factory=set)  # those of `started` that the latest run wants

    def attempt(self, do: Call, then: Call | None = None) -> None:
        """Carry out an action, and once it is done, `then`."""
        self.error = None
        try:
            do()
        except Objection as objection:
            self.held = objection, then
        except (InputError, StoreError) as error:
            self.error = error
        else:
            if then:
                then()


def tab() -> Tab:
    return st.session_state.setdefault("tab", Tab())


def show_news() -> None:
    """From a timer: draw the page again. Not under a dialog, which may be rebuilt without its unsent text or file."""
    if not tab().in_dialog:
        st.rerun()


def hosting() -> Hosting:
    return services.hosting.seen_by(st.context.headers, st.context.ip_address)


def visitor() -> Visitor:
    """Asked of the store each time, so that a replaced link stops working at once."""
    found = identify(services.store, st.context.cookies, hosting())
    if found.owner or not services.hosting.demo:
        return found
    own = tab()
    if own.passing_guest is None:
        own.passing_guest = PASSING_GUEST + new_key()
        # On a thread, since the tab may be collected in the middle of a write to the store.
        forget = threading.Thread(target=_forget, args=(own.passing_guest,), daemon=True)
        weakref.finalize(own, forget.start).atexit = False
    return replace(found, owner=own.passing_guest)


def _forget(owner: str) -> None:
    with suppress(StoreError):
        services.store.forget(owner)


def time_limit(study: Study, owner: str) -> float:
    return min(study.settings.time_limit, caps.SECONDS) if is_guest(owner) else study.settings.time_limit


def desk() -> Desk:
    """The owner's hold on the open study. Anyone else gets Denied."""
    own, owner = tab(), visitor().owner
    if owner is None:
        raise Denied("Only the facilitator can do this.")
    if own.desk is None:
        workers = services.workers(owner)
        own.desk = Desk(services.store, workers.solves, workers.proofs, owner)
        if given := given_to(owner):
            if given.study:
                own.desk.resume(given.study)
            else:
                own.offered = given.files
    return own.desk


def current_study() -> Study:
    return (tab().desk or desk()).study


def actor() -> Callable[..., None]:
    """A function that takes an action and its arguments, and applies it to the study that is open now."""
    own = tab().desk or desk()
    return partial(own.act, own.saved.id)
