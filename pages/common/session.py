"""This tab's visitor and open study."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.server.access import Visitor, identify
from ncs_core.server.desk import Desk
from ncs_core.server.jobs import Job
from ncs_core.server.launch import is_shared
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.study import Study
from pages.common import services
from pages.common.widgets import show_error


@dataclass
class Tab:
    """One object, because a rerun can cut in at any use of `st.session_state`, and must not split a save in two."""

    desk: Desk | None = None
    errors: list[InputError | StoreError] = field(default_factory=list)
    drawing: bool = False  # in a whole run's body, and so in neither a callback nor a lone fragment
    started: set[Job[Any]] = field(default_factory=set)
    asked: set[Job[Any]] = field(default_factory=set)  # those of `started` that the latest run wants


def tab() -> Tab:
    return st.session_state.setdefault("tab", Tab())


def visitor() -> Visitor:
    """Asked of the store each time, so that a replaced link stops working at once."""
    return identify(services.store, st.context.cookies, share=is_shared())


def desk() -> Desk:
    """The owner's hold on the open study, for undo and for opening another. Anyone else gets Denied."""
    own, owner = tab(), visitor().owner
    if owner is None:
        raise Denied("Only the facilitator can do this.")
    if own.desk is None:
        own.desk = Desk(services.store, services.solves, owner)
    return own.desk


def current_study() -> Study:
    """The open study. Its `model` is None while a solve is due: `work.current_model` waits for it."""
    return (tab().desk or desk()).study


def save(study: Study) -> bool:
    """Store an edit of the open study and start its solve. If that fails, say why on the page and return False.

    Best called from a widget's callback. Called in a page's body, follow a success with `st.rerun()`.
    """
    with reporting():
        desk().save(study)
        return True
    return False


@contextmanager
def reporting() -> Iterator[None]:
    """Show an InputError or a fault of the store: in place, or from a callback at the top of the page."""
    own = tab()
    try:
        yield
    except (InputError, StoreError) as error:
        own.errors.append(error)
        if own.drawing:
            show_errors()


def show_errors() -> None:
    """Draw what `reporting` caught. The shell does it on every run; a dialog or a fragment does it for itself."""
    errors = tab().errors
    for error in {str(each): each for each in errors}.values():
        show_error(error)
    errors.clear()
