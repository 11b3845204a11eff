"""Start a study from a file, a paste, an example or an empty table."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.examples import EXAMPLES, example
from ncs_core.model import Model
from ncs_core.server import caps
from ncs_core.study import Study
from ncs_core.study.dossier import Dossier
from ncs_core.study.next_round import next_round
from ncs_core.study.uploads import Upload, open_files
from ncs_core.tables import Sheet, empty_table, read_sheet, sheet_names
from ncs_core.tables.files import is_unicode
from ncs_core.text import counted, listed, some_of
from pages.common import bound, session
from pages.common.widgets import escape_markdown, reporting, show_error
from pages.workbench import dialogs
from pages.workbench.review import matched_table, reviewed_table

_ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac_roman": "Mac Roman",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


@st.dialog("Open", width="large", on_dismiss=dialogs.close)
def open_dialog() -> None:
    with bound.acting("dialog"):
        if sheet := dialogs.current().memory.get("pasted"):
            _review("paste", "Pasted table", sheet, None)
            return
        if files := dialogs.current().memory.get("given"):
            st.text(f"The app was started with {listed(files)}. A table that was opened before keeps its edits.")
            with reporting():
                _open(files, [])
            return
        sources = {"A file": _from_files, "Paste": _from_paste}
        if last := dialogs.current().memory.get("last round"):
            st.text(f"Next year's table. It starts under the rule of {last.study.name}. {last.version()}.")
        else:
            sources |= {"An example": _from_example, "An empty table": _from_nothing}
        for tab, draw in zip(st.tabs(list(sources), key=dialogs.key("source")), sources.values(), strict=True):
            with tab, reporting():
                draw()


def _start_button(label: str, name: str, make: Callable[[], Study | Dossier], **look: Any) -> None:
    desk, dialog = session.desk(), dialogs.current()

    def start() -> None:
        if isinstance(new := make(), Dossier):
            return desk.create(new, "Opened here as a new study.")
        return desk.resume(new) if "given" in dialog.memory else desk.create(new)

    bound.submit(label, start, name=name, form=False, then=dialog.close, **look)


def _from_files() -> None:
    most = caps.MOST_UPLOAD_BYTES // 10**6 if session.visitor().guest else None
    size = f" of up to {most} MB," if most else ""  # a phone shows the limit nowhere else
    uploads = st.file_uploader(
        f"A spreadsheet{size} with a row for each project: its name, its scores, and its rating if it has one",
        accept_multiple_files=True,
        max_upload_size=most,
        key=dialogs.key("files"),
        help="CSV, TSV, xlsx, xls or ods; a study file; a saved rule, alone or with a table to sort; "
        "lincs' problem, model and alternatives together; pymcda's CSV.",
    )
    if uploads:
        _open({each.name: each.getvalue() for each in uploads}, [each.file_id for each in uploads])


def _open(files: dict[str, bytes], ids: list[str]) -> None:
    opened = dialogs.kept("files", ids, lambda: open_files(files, session.current_study()))
    if not isinstance(opened, Upload):
        _offer(opened, "file")
        return
    content, sheet, encoding = opened.content, None, None
    if len(sheets := dialogs.kept("sheets", ids, lambda: sheet_names(io.BytesIO(content)))) > 1:
        sheet = st.selectbox("Sheet", sheets, index=None, placeholder="The first with a table")
    elif not sheets and not dialogs.kept("unicode", ids, lambda: is_unicode(content)):
        encoding = st.selectbox(
            "This file is not in Unicode. If its letters look wrong, choose its encoding",
            _ENCODINGS,
            format_func=lambda name: f"{_ENCODINGS[name]} ({name})",
        )
    version = (*ids, sheet, encoding)
    cells = dialogs.kept("cells", version, lambda: read_sheet(io.BytesIO(content), sheet=sheet, encoding=encoding))
    _review("file", opened.name, cells, version, opened.model)


def _from_paste() -> None:
    label = "Copy the cells from a spreadsheet, header included, and paste them here"
    text = st.text_area(label, key=dialogs.key("paste"), height=130)
    if text.strip():
        _review("paste", "Pasted table", dialogs.kept("text", text, lambda: read_sheet(io.StringIO(text))), text)
    else:
        st.button("Read it")  # any click sends the text


def _review(origin: str, name: str, sheet: Sheet, version: object, model: Model | None = None) -> None:
    current, key = session.current_study(), dialogs.key(f"{origin}-{hash(version)}")
    label = "Sort it with the rule on screen, instead of learning a new one"
    last: Dossier | None = dialogs.current().memory.get("last round")
    approved = last and last.version()
    on_screen = not (model or approved) and current.model and st.toggle(label, key=dialogs.key(f"sort-{origin}"))
    model, top = approved.model if approved else current.model if on_screen else model, st.container()
    try:
        table = matched_table(sheet, model, key, top) if model else reviewed_table(sheet, key, top)
    except InputError as error:
        with top:
            show_error(error)
        return
    if table is not None:
        study = Study(name, table, current.settings) if on_screen else Study(name, table)
        study = study.with_model(model) if model else study
        with top:
            _offer(next_round(last, approved, name, table) if last and approved else study, origin)


def _offer(new: Study | Dossier, origin: str) -> None:
    table = (study := Dossier.of(new).study).table
    try:
        session.desk().check(study)
    except InputError as error:
        show_error(error)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(key="open-it" if origin == "file" else None, width="content"):
            _start_button("Open it", origin, lambda: new, type="primary")
        size = f"{counted(len(table), 'project')} ({table.rated.sum():,} rated)"
        parts = [size, counted(len(table.criteria), "criterion", "criteria"), f"{len(table.categories)} categories"]
        parts += [counted(len(table.members), "member")] if table.members else []
        about = (
            f"{listed([*parts, 'a rule'] if study.model else parts)}. Projects: {some_of(table.names, 2) or 'none'}."
        )
        st.caption(f"{escape_markdown(about)} Your open study stays under Studies.")


def _from_example() -> None:
    def opened(name: str) -> Study:
        return Study.introductory() if name == "intro" else Study(EXAMPLES[name], example(name))

    for name, title in EXAMPLES.items():
        _start_button(escape_markdown(title), name, partial(opened, name), width="stretch")


def _from_nothing() -> None:
    st.write("Three criteria and three categories to begin with. Paste rows from a spreadsheet, or type them in.")
    _start_button("Start an empty table", "empty", lambda: Study("New study", empty_table()), type="primary")
