"""Small things that every page draws the same way."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from ncs_core.card.html import card_html
from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.store.database import StoreError
from ncs_core.words.rule import rule_in_words

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_PLAIN_WORD = re.compile(r"(?!.*(?:www|--))(?:[A-Z0-9().,;?!'%-]|[^!-~])*:?", re.IGNORECASE | re.ASCII)
_WORD_JOINER = "\u2060"
_DETAILS_SHOWN = 8
_PROJECTS_OFFERED = 5000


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


@contextmanager
def reporting() -> Iterator[None]:
    """Show an InputError or a fault of the store in place."""
    try:
        yield
    except (InputError, StoreError) as error:
        show_error(error)


def show_rule(model: Model, before: Model | None = None) -> None:
    """The card, with the sentences folded under it. What differs from `before` is marked."""
    st.html(card_html(model, before=before))


def show_sentences(model: Model) -> None:
    """The rule in plain words, best category first."""
    blocks = []
    for paragraph in rule_in_words(model):
        lead = f"**{escape_markdown(paragraph.lead)}**"
        blocks.append("\n".join([lead, *(f"- {escape_markdown(point)}" for point in paragraph.bullets)]))
    st.markdown("\n\n".join(blocks))


def pick_boundary(model: Model, default: int = 0) -> int:
    """Which boundary a Hasse diagram shows."""
    if len(model.boundaries) == 1:
        return 0
    targets = [f"To reach {label}" for label in model.categories[1:]]
    width = min(240, max(150, 60 + 7 * max(map(len, targets))))
    return targets.index(st.selectbox("Boundary", targets, default, label_visibility="collapsed", width=width))


def views(key: str, *names: str) -> str:
    """A switch between views, of which only the chosen one is drawn."""
    options: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
    return st.segmented_control("View", names, default=names[0], required=True, key=key, **options)


def pick_projects_from(table: Table, chosen: Sequence[str] = ()) -> list[str]:
    """The options of a box that picks projects. A long table offers its first ones, and those already chosen."""
    return list(dict.fromkeys([*table.names[:_PROJECTS_OFFERED], *chosen]))


def name_width(names: Iterable[str]) -> int:
    """Pixels for a table's column of project names. A long name is cut, and leaves room for the scores."""
    return min(170, max(85, 20 + 7 * max(map(len, names), default=0)))


def show_rows(rows: pd.DataFrame | Mapping[str, Sequence[str]], most: int = 230, **options: Any) -> None:
    """A read-only table, no higher than its rows or than `most` pixels."""
    frame = pd.DataFrame(rows)
    st.dataframe(frame, hide_index=True, row_height=27, height=min(most, 38 + 27 * len(frame)), **options)
