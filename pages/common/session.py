"""This tab's visitor, its open study, and what is under way in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.server.access import Visitor, identify
from ncs_core.server.desk import Desk, Objection
from ncs_core.server.downloads import Download
from ncs_core.server.jobs import Job
from ncs_core.server.launch import given_to, is_shared
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.study import Study
from ncs_core.study.grid import Grid
from pages.common import services

Call = Callable[[], object]
WORKBENCH = ""  # its address


@dataclass
class Tab:
    """One object, because a rerun can cut in at any use of `st.session_state`, and must not split an action in two."""

    desk: Desk | None = None
    page: str | None = None
    grid: Grid | None = None
    error: InputError | StoreError | None = None  # why the last action was refused
    held: tuple[Objection, Call | None] | None = None  # an action that waits for a yes, and what follows it
    downloads: dict[tuple[str, str | None], Download] = field(default_factory=dict)
    offered: dict[str, bytes] | None = None  # the server's own file, for the Open dialog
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


def visitor() -> Visitor:
    """Asked of the store each time, so that a replaced link stops working at once."""
    return identify(services.store, st.context.cookies, share=is_shared())


def desk() -> Desk:
    """The owner's hold on the open study. Anyone else gets Denied."""
    own, owner = tab(), visitor().owner
    if owner is None:
        raise Denied("Only the facilitator can do this.")
    if own.desk is None:
        own.desk = Desk(services.store, services.solves, services.proofs, owner)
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
