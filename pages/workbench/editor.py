"""The table of projects."""

from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.store.store import StaleRevision
from ncs_core.study.grid import SPARE_ROWS, VERDICT, Grid
from pages.common import session
from pages.common.widgets import escape_markdown, name_width, pick_projects_from, show_error
from pages.workbench import dialogs

_ROW_PIXELS = 27
_ROWS_IN_VIEW = 9
_MOST_STYLED_CELLS = 7000
_LONGEST_HEADER = 17
_OVERRULED = "color: #fff; background-color: #b3261e"
_DETAILS_HELP = (
    "Type **yes** under Locked, and the rule never overrules that rating. "
    "A rating with confidence 3 costs as much to overrule as three ordinary ones."
)


def save_edits() -> None:
    """Store what was typed. Harmless to repeat: the page calls it too, in case a rerun cut the callback short."""
    grid: Grid | None = st.session_state.get("editor")
    if grid is None or grid.key not in st.session_state:
        return
    edits, desk, before = st.session_state[grid.key]["edited_rows"], session.desk(), grid.table
    with session.reporting():
        # No use of the session from here on, where a rerun could come between taking the edits and saving them.
        if grid.take(edits) and grid.table != before:
            if desk.study.table != before:
                raise StaleRevision
            desk.save(desk.study.with_table(grid.table))


def show_editor(table: Table, model: Model | None) -> None:
    place = st.container(key="grid")
    tools = st.container(horizontal=True, vertical_alignment="center")
    notes = st.container(key="notes")
    with tools:
        _undo_and_redo()
        st.button("Criteria", icon=":material/view_column:", type="tertiary", on_click=dialogs.show, args=("columns",))
        _remove_projects(table)
        st.space("stretch")
        details = st.toggle("Locks and confidence", key="details", help=_DETAILS_HELP)
        pages = Grid.pages(table)
        page = st.pagination(pages, key="page", width="stretch") - 1 if pages > 1 else 0

    grid: Grid | None = st.session_state.get("editor")
    if grid and grid.full and grid.table == table:
        notes.warning(f"The table takes {SPARE_ROWS} new rows at a time. If you pasted more, paste the rest below.")
    if grid is None or not _still_serves(grid, table, page, details):
        grid = st.session_state["editor"] = Grid(table, page, details=details)
    with place:
        _draw(grid, model)
    if grid.changed_by(st.session_state[grid.key]["edited_rows"]):
        # The editor has forgotten edits that are saved. Its next report would undo them, so lay the table out anew.
        del st.session_state["editor"]
        st.rerun()
    if grid.fault:
        with notes:
            show_error(InputError(f"Not saved yet: {grid.fault.summary}", grid.fault.details))


def _still_serves(grid: Grid, table: Table, page: int, details: bool) -> bool:
    # The editor forgets its edits while another page is shown.
    alive = grid.key in st.session_state and not (grid.full and not grid.fault)
    return alive and (grid.table, grid.page, grid.details) == (table, page, details)


def _draw(grid: Grid, model: Model | None) -> None:
    table, frame = grid.table, grid.frame(model)
    name, *others = grid.headers
    rating = next(column for column, header in grid.headers.items() if header == table.rating_header)
    text = st.column_config.TextColumn
    config: dict[str, Any] = {column: _score_column(grid.headers[column]) for column in others}
    config[name] = text(table.name_header, pinned=True, width=name_width(frame[name]))
    config[rating] = text(table.rating_header, help=_rating_help(table))
    config[VERDICT] = text(
        "Rule",
        disabled=True,
        width=min(150, 36 + max(7 * len(label) + 6 * label.count("★") for label in (*table.categories, "Rule "))),
        help="The rating that the rule gives. ≠ marks a project whose own rating it overrules.",
    )
    # Styled or not must stay the same for the grid's life: Streamlit takes a change for a new editor, with no edits.
    overruled = (frame[VERDICT].str.startswith("≠"), [VERDICT])
    st.data_editor(
        frame.style.map(lambda _: _OVERRULED, subset=overruled) if frame.size <= _MOST_STYLED_CELLS else frame,
        key=grid.key,
        on_change=save_edits,
        column_order=[name, rating, VERDICT, *(column for column in others if column != rating)],
        column_config=config,
        hide_index=True,
        placeholder="",
        row_height=_ROW_PIXELS,
        height=_ROWS_IN_VIEW * _ROW_PIXELS + 38,
    )


def _score_column(header: str) -> Any:
    """A long header is cut, so that several criteria stay in view, and shown whole under the mouse."""
    cut = len(header) > _LONGEST_HEADER
    return st.column_config.TextColumn(
        header, alignment="right", width=130 if cut else None, help=escape_markdown(header) if cut else None
    )


def _rating_help(table: Table) -> str:
    stars = "Type 2 or \\*\\* for ★★. " if table.categories[0] == "★" else ""
    return f"The committee's rating. {stars}Add “or better” or “or worse” for a range, or leave it blank."


def _undo_and_redo() -> None:
    def travel(steps: int) -> None:
        with session.reporting():
            session.desk().travel(steps)

    saved = session.desk().saved
    for label, steps, possible in (("Undo", -1, saved.can_undo), ("Redo", 1, saved.can_redo)):
        icon = f":material/{label.lower()}:"
        st.button(label, icon=icon, type="tertiary", disabled=not possible, on_click=travel, args=(steps,))


def _remove_projects(table: Table) -> None:
    def remove() -> None:
        study, names = session.current_study(), set(st.session_state["removed"])
        kept = [row for row, name in enumerate(study.table.names) if name not in names]
        session.save(study.with_table(study.table.take(kept)))

    with st.popover("Projects", icon=":material/table_rows:", type="tertiary"):
        st.write("To add a project, type in an empty row at the end of the table.")
        with st.form("remove", border=False, clear_on_submit=True):
            st.multiselect("Projects to remove", pick_projects_from(table), key="removed", select_all=False)
            st.form_submit_button("Remove", on_click=remove)
