"""Markup that a person can drag, type in and click. `touch.js` reports what they do, and each report counts once."""

import html
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from pages.common import bound

# It gets an element's `data-act`, and the value that the person gave it. It must draw nothing.
Reaction = Callable[[Any, Any], object]

_component = st.components.v2.component(
    "touch",
    html='<div class="touch"><div class="stage"></div><div class="tip" role="status" hidden></div></div>',
    js=Path(__file__).with_suffix(".js").read_text("utf-8"),
    isolate_styles=False,
)


@dataclass
class _Log:
    entries: list[dict[str, Any]] = field(default_factory=list)
    seen: int = 0


def touchable(name: str, markup: str, react: Reaction) -> None:
    """`markup` must have users' text escaped."""
    log = st.session_state.setdefault(f"touched-{name}", _Log())

    def take(entries: list[dict[str, Any]]) -> None:
        log.entries, refusals = entries, []
        for entry in (each for each in entries if each["at"] > log.seen):
            log.seen = entry["at"]
            try:
                react(entry["act"], entry["value"])
            except InputError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]

    key = bound.value(name, log.entries, take, lambda state: state.get("log") or [])
    _component(key=key, data={"html": markup, "seen": log.seen}, on_log_change=lambda: None)


def element(tag: str, **attributes: object) -> str:
    """An empty one. `data_act` stands for data-act, and values that are not text are written as JSON."""
    texts = {
        name.replace("_", "-"): value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        for name, value in attributes.items()
    }
    return f"<{tag} {' '.join(f'{name}="{html.escape(text)}"' for name, text in texts.items())}></{tag}>"
