"""Which of the Workbench's dialogs is open. Kept in the session, so that a result arriving does not close it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pages.common import session


@dataclass
class Dialog:
    """`token` and `memory` are new each time that a dialog opens, so that it starts clean."""

    name: str | None = None
    token: str = ""
    memory: dict[str, Any] = field(default_factory=dict)

    def show(self, name: str | None) -> None:
        self.name, self.token, self.memory = name, secrets.token_hex(4), {}

    def close(self) -> None:
        self.show(None)


def current() -> Dialog:
    return st.session_state.setdefault("dialog", Dialog())


def close() -> None:
    """When it is dismissed, which may bring no whole run."""
    current().close()
    session.tab().in_dialog = False


def key(widget: str) -> str:
    return f"{widget}-{current().token}"


def kept[T](step: str, inputs: object, compute: Callable[[], T]) -> T:
    """Reading a large file takes seconds, and must not be done again for every click in the dialog."""
    memory = current().memory
    if step not in memory or memory[step][0] != inputs:
        memory[step] = inputs, compute()
    return memory[step][1]
