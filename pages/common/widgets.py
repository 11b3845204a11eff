"""Small things that every page draws the same way."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.model import Model, rule_in_words
from ncs_core.problem import Table
from ncs_core.text import listed

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_PLAIN_WORD = re.compile(r"(?!.*(?:www|--))(?:[A-Z0-9().,;?!'%-]|[^!-~])*:?", re.IGNORECASE | re.ASCII)
_WORD_JOINER = "\u2060"
_DETAILS_SHOWN = 8
_PROJECTS_OFFERED = 5000
_CHART_CONFIG = {"displayModeBar": False, "displaylogo": False, "showSendToCloud": False, "scrollZoom": False}


def escape_markdown(text: str) -> str:
    """Users' text for any place that reads Markdown: labels, captions, alerts, buttons, tabs. For display only."""
    # Backslashes alone do not stop autolinks, arrows and :name: codes. An invisible joiner does, but it also hides a
    # word from the browser's search, so plain words go without.
    return " ".join(
        _PUNCTUATION.sub(("" if _PLAIN_WORD.fullmatch(word) else _WORD_JOINER) + r"\\\g<0>", word)
        for word in str(text).split()
    )


def is_dark() -> bool:
    """The `dark` argument of every figure."""
    return st.context.theme.type == "dark"


def show_error(error: Exception) -> None:
    """The summary, and a line for each of an InputError's details."""
    summary, details = (error.summary, error.details) if isinstance(error, InputError) else (str(error), ())
    few = details if len(details) <= _DETAILS_SHOWN else ()
    st.error("\n".join([escape_markdown(summary), *(f"- {escape_markdown(line)}" for line in few)]))
    if details and not few:
        st.dataframe({"What is wrong": details}, hide_index=True, height=220)


def show_rule(model: Model) -> None:
    """The rule in plain words, best category first."""
    blocks = []
    for paragraph in rule_in_words(model):
        lead = f"**{escape_markdown(paragraph.lead)}**"
        blocks.append("\n".join([lead, *(f"- {escape_markdown(point)}" for point in paragraph.points)]))
    st.markdown("\n\n".join(blocks))


def chart(figure: Any, *, key: str, on_click: Callable[[str], None] | None = None, height: int | None = None) -> None:
    """Draw a Plotly figure. `on_click` is a callback, and gets `customdata[0]` of the point that was clicked."""
    options: dict[str, Any] = {"config": _CHART_CONFIG, "height": height or "content"}
    if on_click is None:
        st.plotly_chart(figure, key=key, **options)
        return
    # A second click on a selected point arrives as an empty selection, so each click gets a fresh chart.
    clicks = f"{key}-clicks"
    widget = f"{key}-{st.session_state.get(clicks, 0)}"

    def clicked() -> None:
        points = [point for point in st.session_state[widget].selection.points if point.get("customdata")]
        if points:
            st.session_state[clicks] = st.session_state.get(clicks, 0) + 1
            data = points[0]["customdata"]
            on_click(data["0"] if isinstance(data, dict) else data[0])

    st.plotly_chart(figure, key=widget, on_select=clicked, selection_mode="points", **options)


def pick_boundary(model: Model, default: int = 0) -> int:
    """Which boundary a Hasse diagram shows."""
    if len(model.boundaries) == 1:
        return 0
    targets = [f"To reach {label}" for label in model.categories[1:]]
    return targets.index(st.selectbox("Boundary", targets, default, label_visibility="collapsed", width=165))


def views(key: str, *names: str) -> str:
    """A switch between views, of which only the chosen one is drawn."""
    options: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
    return st.segmented_control("View", names, default=names[0], required=True, key=key, **options)


def pick_projects_from(table: Table, chosen: Sequence[str] = ()) -> list[str]:
    """The options of a box that picks projects. A long table offers its first ones, and those already chosen."""
    return list(dict.fromkeys([*table.names[:_PROJECTS_OFFERED], *chosen]))


def some_of(names: Sequence[str], most: int) -> str:
    """'a, b and 3 more'."""
    return listed([*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names)


def name_width(names: Iterable[str]) -> int:
    """Pixels for a table's column of project names. A long name is cut, and leaves room for the scores."""
    return min(170, max(85, 20 + 7 * max(map(len, names), default=0)))
