"""Show how a table was read, and ask what only the user can tell."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ncs_core.model import Model
from ncs_core.problem import MAX_CATEGORIES, Table
from ncs_core.study.columns import ColumnChoice
from ncs_core.tables import Reading, Role, Sheet, build_table, read_columns
from ncs_core.tables.matching import Matches, matched_columns, table_like
from ncs_core.tables.read import panel_notes, reading_notes, with_scales
from ncs_core.tables.scales import IGNORE, RATING_PREFIX, ordered
from ncs_core.text import listed, some_of
from pages.common.widgets import escape_markdown
from pages.workbench import dialogs
from pages.workbench.columns import edit_choices

_SET_ASIDE = "Set it aside"


def reviewed_table(sheet: Sheet, key: str, top: DeltaGenerator) -> Table | None:
    """None while a question is open. Notes and questions go in `top`, above the list, which may run off the screen."""
    notes = top.container()
    with top:
        sheet, readings = _answered(sheet, key)
    _show_notes(notes, reading_notes(sheet, readings))
    st.caption("This is how each column was read. Double-click a cell to correct it.")
    shown = [*map(ColumnChoice.of, readings)]
    choices = edit_choices(shown, key, ["Answer above" if each.question else each.why for each in readings])
    waiting = [
        each.header
        for each, was, now in zip(readings, shown, choices, strict=True)
        if each.question and (was.kind, was.order) == (now.kind, now.order)
    ]
    if waiting:
        _wait(top, f"Answer for {listed(waiting)} first.", key)
        return None
    corrected = list(map(ColumnChoice.applied_to, choices, readings, strict=True))
    table = dialogs.kept(f"{key} table", corrected, lambda: build_table(sheet, corrected))
    _show_notes(notes, panel_notes(sheet, corrected, table))
    return table


def matched_table(sheet: Sheet, model: Model, key: str, top: DeltaGenerator) -> Table | None:
    """As the model's table. None while one of its criteria has no column."""
    _show_notes(top, sheet.notes)
    found, headers = matched_columns(sheet, model), [column.header for column in sheet.columns]
    spare = [header for at, header in enumerate(headers) if at not in (*found.criteria.values(), found.rating)]
    st.caption("The rule needs these columns. The others are kept as text.")
    places = st.columns(3)

    def pick(number: int, label: str, at: int | None, placeholder: str) -> int | None:
        return places[number % 3].selectbox(
            escape_markdown(label),
            range(len(headers)),
            at,
            headers.__getitem__,
            key=f"{key}-column-{number}",
            placeholder=placeholder,
        )

    criteria = {}
    for number, (name, at) in enumerate(found.criteria.items()):
        close = get_close_matches(name, spare, 1)
        criteria[name] = pick(number, name, at, f"Perhaps {close[0]}" if close else "Choose a column")
    options = {None: "None"} | dict(enumerate(headers))
    rating = places[len(criteria) % 3].selectbox(
        "The committee's rating", options, list(options).index(found.rating), options.__getitem__, key=f"{key}-rating"
    )
    if waiting := [name for name, at in criteria.items() if at is None]:
        _wait(top, f"Choose the column for {some_of(waiting, 4)} first.", key)
        return None
    matches = Matches(criteria, rating)
    return dialogs.kept(f"{key} sorted", (model, matches), lambda: table_like(sheet, model, matches))


def _show_notes(place: DeltaGenerator, notes: Sequence[str]) -> None:
    if notes:
        place.info("  \n".join(map(escape_markdown, notes)))


def _wait(place: DeltaGenerator, reason: str, key: str) -> None:
    with place.container(horizontal=True, vertical_alignment="center"):
        st.button("Open it", disabled=True, type="primary", key=f"{key}-waiting")
        st.caption(escape_markdown(reason))


def _answered(sheet: Sheet, key: str) -> tuple[Sheet, tuple[Reading, ...]]:
    """An answer may raise another question: only once the rating has an order can a criterion run against it."""
    scales: dict[str, str] = {}
    asked: set[str] = set()
    while True:
        scaled = with_scales(sheet, scales)
        readings = dialogs.kept(f"{key} readings {len(asked)}", dict(scales), partial(read_columns, scaled))
        if not (new := [each for each in readings if each.question and each.header not in asked]):
            return scaled, tuple(replace(r, why="as you answered") if r.header in scales else r for r in readings)
        asked |= {each.header for each in new}
        scales |= {each.header: scale for each in new if (scale := _ask(each, f"{key}-{each.header}"))}


def _ask(reading: Reading, key: str) -> str | None:
    """The scale that the user has given, if any."""
    with st.container(border=True, key=f"question-{abs(hash(key))}"):
        question, answer = st.columns([2, 3], vertical_alignment="center")
        question.markdown(escape_markdown(reading.question))
        with answer.container(horizontal=True, vertical_alignment="center"):
            if not reading.words or len(reading.words) > MAX_CATEGORIES:
                options = dict(reading.answers) | {_SET_ASIDE: IGNORE}
                label = st.radio(
                    "Answer", options, None, escape_markdown, key=key, horizontal=True, label_visibility="collapsed"
                )
                return options[label] if label else None
            words = st.multiselect(
                "Worst first",
                reading.words,
                key=f"{key}-words",
                placeholder="Pick every word, the worst first",
                select_all=False,
                label_visibility="collapsed",
            )
            if st.checkbox(_SET_ASIDE, key=f"{key}-aside"):
                return IGNORE
    if len(words) < max(2, len(reading.words)):
        return None
    return f"{RATING_PREFIX} {ordered(words)}" if reading.role is Role.RATING else ordered(words)
