"""Widgets that act. Each thing that a person does to one is carried out once, and nothing else is.

Every rerun carries all the values that the browser has, however old. So no value is ever written to a widget: one that
no longer shows the stored value is replaced, and only a change in what one widget reports counts as a person's doing.
A button is replaced as soon as it is pressed, so a second press on its way does nothing. Callbacks only queue their
work, since a rerun can abort a callback at any use of `st.session_state`. `pointer.js` does the rest.
"""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import RerunException

from ncs_core.study.actions import Action
from pages.common import session
from pages.common.session import Call
from pages.common.widgets import show_error

_FIELDS_KEPT = 100


@dataclass
class _Field:
    """`value` is what the widget was drawn with, or last reported."""

    name: object
    value: object
    do: Callable[[Any], object]
    read: Callable[[Any], object]


@dataclass
class _Widgets:
    fields: dict[str, _Field] = field(default_factory=dict)  # by key, the latest drawn last
    buttons: dict[str, str] = field(default_factory=dict)  # the key of each that has not been pressed
    queue: deque[Call] = field(default_factory=deque)
    refused: dict[object, tuple[str, str]] = field(default_factory=dict)  # by box: the stored text and the typed one
    submitted: set[str] = field(default_factory=set)


@contextmanager
def acting(place: str = "page") -> Iterator[None]:
    """Around a whole page or a dialog: first carry out what was typed, then what was pressed."""
    tab, widgets = session.tab(), _widgets()
    if tab.drawing:
        tab.in_dialog = place != "page"
    refused = False
    for key, each in list(widgets.fields.items()):
        if key in st.session_state and (value := each.read(st.session_state[key])) != each.value:
            each.value = value
            tab.attempt(partial(each.do, value))
            refused |= tab.error is not None
    pressed = bool(widgets.queue)
    while widgets.queue:
        widgets.queue.popleft()()
    if pressed and place != "page":
        st.rerun()
    with st.container(key=f"receipt-{place}"):
        st.html(f'<i data-receipt="{secrets.token_hex(4)}" data-refused="{refused}"></i>')
    interrupted = False
    try:
        yield
    except RerunException:
        interrupted = True
        raise
    finally:
        if not interrupted:
            widgets.submitted.clear()  # its button was not drawn, and must not act when it next is


def value(name: object, shown: object, do: Callable[[Any], object], read: Callable[[Any], object] = lambda x: x) -> str:
    """The key for a widget that is drawn with `shown`. `do` gets each value that a person gives it, through `read`."""
    fields, key = _widgets().fields, live_key(name)
    if key is None or fields[key].value != shown:
        key = f"field-{secrets.token_hex(6)}"  # never met again, even by a tab that outlives the server
    bound = _Field(_of_study(name), shown, do, read)
    fields.pop(key, None)
    fields[key] = bound
    if len(fields) > _FIELDS_KEPT:
        del fields[next(iter(fields))]
    return key


def text(name: object, stored: str, do: Callable[[str], object]) -> dict[str, Any]:
    """The value and the key of a box that saves its text when it is left. A text that is refused stays in it."""
    refused, known = _widgets().refused, _of_study(name)

    def save(typed: str) -> None:
        refused[known] = stored, typed
        do(typed)
        del refused[known]

    if known in refused and refused[known][0] != stored:
        del refused[known]
    shown = refused[known][1] if known in refused else stored
    return {"value": shown, "key": value(name, shown, save)}


def live_key(name: object) -> str | None:
    """None if the widget was never drawn, or has left the screen and forgotten its value."""
    name = _of_study(name)
    key = next((key for key, each in reversed(_widgets().fields.items()) if each.name == name), None)
    return key if key and key in st.session_state else None


def button(label: str, do: Callable[..., object], *arguments: object, then: Call | None = None, **options: Any) -> None:
    """A button that calls `do(*arguments)`, which must not use `st`. It is known by its label and its arguments.

    Besides Streamlit's, the `options` are `name`, to tell equal buttons apart, and `repeatable`.
    """
    call = partial(session.tab().attempt, partial(do, *arguments), then)
    known = (options.pop("name", ""), label, arguments)
    st.button(
        label, **_once(known, partial(_widgets().queue.append, call), options.pop("repeatable", False)), **options
    )


def action(label: str, action: Action, *arguments: object, **options: Any) -> None:
    """A button that applies an action to the open study."""
    button(label, session.actor(), action, *arguments, **options)


def submit(
    label: str, do: Call, *, name: str = "", form: bool = True, then: Call | None = None, **options: Any
) -> None:
    """A button whose `do` needs the values of the widgets above it. A refusal is shown beside it."""
    tab, submitted, known = session.tab(), _widgets().submitted, repr(_of_study(name or label))
    draw = st.form_submit_button if form else st.button
    draw(label, **_once(known, partial(submitted.add, known)), **options)
    if known in submitted:
        submitted.remove(known)
        tab.attempt(do, then)
        error, tab.error = tab.error, None
        if error is None:
            st.rerun()
        show_error(error)


def trigger(key: str, event: str, do: Callable[[Any], object]) -> Callable[[], None]:
    """The callback for an event of the component `key`. `do` gets its value, and must not use `st`."""
    tab, queue, state = session.tab(), _widgets().queue, st.session_state

    def fired() -> None:
        if (value := state[key].get(event)) is not None:
            queue.append(partial(tab.attempt, partial(do, value)))

    return fired


def _once(name: object, pressed: Call, repeatable: bool = False) -> dict[str, Any]:
    buttons, known = _widgets().buttons, repr(_of_study(name))
    key = buttons.setdefault(known, f"act-{'again-' if repeatable else ''}{secrets.token_hex(6)}")

    def press() -> None:
        if buttons.get(known) == key:
            del buttons[known]
            pressed()

    return {"key": key, "on_click": press}


def _of_study(name: object) -> tuple[int | None, object]:
    desk = session.tab().desk
    return desk.saved.id if desk else None, name


def _widgets() -> _Widgets:
    return st.session_state.setdefault("widgets", _Widgets())
