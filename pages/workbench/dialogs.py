"""Which of the Workbench's dialogs is open. Kept in the session, so that a result arriving does not close it."""

import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st


@dataclass
class _Dialog:
    name: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    memory: dict[str, Any] = field(default_factory=dict)


def show(name: str) -> None:
    st.session_state["dialog"] = _Dialog(name)


def close() -> None:
    st.session_state["dialog"] = _Dialog()


def shown() -> str | None:
    return _current().name


def key(widget: str) -> str:
    """A widget key that is new each time a dialog opens, so that it starts clean."""
    return f"{widget}-{_current().token}"


def memory() -> dict[str, Any]:
    """Emptied when the dialog closes."""
    return _current().memory


def _current() -> _Dialog:
    return st.session_state.setdefault("dialog", _Dialog())
