"""Start a study from a file, a paste, an example or an empty table."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from ncs_core.examples import EXAMPLES, example
from ncs_core.model import Model
from ncs_core.room.votes import Ballots
from ncs_core.study import Study
from ncs_core.study.columns import ColumnChoice
from ncs_core.study.uploads import is_plain_table, open_files, study_name
from ncs_core.tables import Sheet, build_table, empty_table, read_columns, read_sheet, read_table, sheet_names
from ncs_core.text import counted, listed
from pages.common import bound, session
from pages.common.widgets import escape_markdown, reporting
from pages.workbench import dialogs
from pages.workbench.columns import edit_choices

T = TypeVar("T")


@st.dialog("Open", width="large", on_dismiss=dialogs.close)
def open_dialog() -> None:
    with bound.acting("dialog"):
        tabs = st.tabs(["A file", "Paste", "An example", "An empty table"], key=dialogs.key("source"))
        for tab, draw in zip(tabs, (_from_files, _from_paste, _from_example, _from_nothing), strict=True):
            with tab, reporting():
                draw()


def _start_button(label: str, name: str, make: Callable[[], Study], votes: Ballots | None = None, **look: Any) -> None:
    desk = session.desk()
    bound.submit(label, lambda: desk.create(make(), votes), name=name, form=False, then=dialogs.current().close, **look)


def _kept(step: str, inputs: object, compute: Callable[[], T]) -> T:
    """Reading a large file takes seconds, and must not be done again for every click in the dialog."""
    kept = dialogs.current().memory
    if step not in kept or kept[step][0] != inputs:
        kept[step] = inputs, compute()
    return kept[step][1]


def _from_files() -> None:
    uploads = st.file_uploader(
        "A spreadsheet with a row for each project: its name, its scores, and its rating if it has one",
        accept_multiple_files=True,
        key=dialogs.key("files"),
        help="CSV, TSV, xlsx, xls or ods; a study file; a saved rule, alone or with a table to sort; "
        "lincs' problem, model and alternatives together; pymcda's CSV.",
    )
    if not uploads:
        return
    files, ids = {each.name: each.getvalue() for each in uploads}, [each.file_id for each in uploads]
    if not is_plain_table(files):
        study, votes = _kept("files", ids, lambda: open_files(files, session.current_study()))
        _offer(study, "file", votes)
        return
    ((name, content),) = files.items()
    sheets = _kept("sheets", ids, lambda: sheet_names(io.BytesIO(content)))
    sheet = st.selectbox("Sheet", sheets, index=None, placeholder="The first with a table") if len(sheets) > 1 else None
    _review("file", study_name(name), io.BytesIO(content), (*ids, sheet), sheet)


def _from_paste() -> None:
    label = "Copy the cells from a spreadsheet, header included, and paste them here"
    text = st.text_area(label, key=dialogs.key("paste"), height=130)
    if text.strip():
        _review("paste", "Pasted table", io.StringIO(text), text)
    else:
        st.button("Read it")  # any click sends the text


def _review(
    origin: str, name: str, source: io.BytesIO | io.StringIO, version: object, sheet: str | None = None
) -> None:
    """Show how each column was read, for the user to correct."""
    model: Model | None = session.current_study().model
    label = "Sort it with the rule on screen, instead of learning a new one"
    if model and st.toggle(label, key=dialogs.key(f"sort-{origin}")):
        table = _kept(f"{origin} sorted", (version, model), lambda: read_table(source, sheet=sheet, like=model))
        _offer(Study(name, table, session.current_study().settings).with_model(model), origin)
        return
    cells: Sheet = _kept(f"{origin} cells", version, lambda: read_sheet(source, sheet=sheet))
    readings = _kept(f"{origin} readings", version, lambda: read_columns(cells))
    for reading in readings:
        if reading.question:
            st.warning(escape_markdown(reading.question))
    # Above the list of columns, which may run off the screen.
    verdict = st.container()
    st.caption("This is how each column was read. Double-click a cell to correct it.")
    why = ["Please check: see above" if each.question else each.why for each in readings]
    choices = edit_choices([*map(ColumnChoice.of, readings)], dialogs.key(f"{origin}-{hash(version)}"), why)
    with verdict, reporting():
        corrected = list(map(ColumnChoice.applied_to, choices, readings))
        table = _kept(f"{origin} table", (version, corrected), lambda: build_table(cells, corrected))
        _offer(Study(name, table), origin)


def _offer(study: Study, origin: str, votes: Ballots | None = None) -> None:
    table = study.table
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(key="open-it" if origin == "file" else None, width="content"):
            _start_button("Open it", origin, lambda: study, votes, type="primary")
        size = f"{counted(len(table), 'project')} ({table.rated.sum():,} rated)"
        parts = [size, counted(len(table.criteria), "criterion", "criteria"), f"{len(table.categories)} categories"]
        st.caption(f"{listed([*parts, 'a rule'] if study.model else parts)}. Your open study stays under Studies.")


def _from_example() -> None:
    def opened(name: str) -> Study:
        return Study.introductory() if name == "intro" else Study(EXAMPLES[name], example(name))

    for name, title in EXAMPLES.items():
        _start_button(escape_markdown(title), name, partial(opened, name), width="stretch")


def _from_nothing() -> None:
    st.write(
        "Three criteria and three categories to begin with. Rename them under **Criteria**, then type projects in."
    )
    _start_button("Start an empty table", "empty", lambda: Study("New study", empty_table()), type="primary")
