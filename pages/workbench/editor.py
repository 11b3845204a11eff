"""The table of projects."""

from functools import partial
from operator import itemgetter
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.study import actions
from ncs_core.study.grid import VERDICT, Edits, Grid
from ncs_core.tables.cells import headers_of
from ncs_core.tables.pasting import NeedsReview
from pages.common import bound, session
from pages.common.widgets import escape_markdown, name_width, pick_projects_from, show_error
from pages.workbench import dialogs

# grid.js sends pastes through this.
_grid_events = st.components.v2.component(
    "grid", js="export default (it) => { window.sendToGrid = it.setTriggerValue }"
)
_ROW_PIXELS = 27
_ROWS_IN_VIEW = 9
_MOST_STYLED_CELLS = 7000
_LONGEST_HEADER = 17
_OVERRULED = "color: #fff; background-color: #b3261e"
_DETAILS_HELP = (
    "Type **yes** under Locked, and the rule never overrules that rating. "
    "A rating with confidence 3 costs as much to overrule as three ordinary ones."
)


def show_editor(table: Table, model: Model | None) -> None:
    place = st.container(key="grid")
    tools = st.container(horizontal=True, vertical_alignment="center")
    notes = st.container(key="notes")
    with tools:
        bound.button("Criteria", dialogs.current().show, "columns", icon=":material/view_column:", type="tertiary")
        _remove_projects(table)
        _sort_projects(table)
        st.space("stretch")
        details = st.toggle("Locks and confidence", key="details", help=_DETAILS_HELP)
        pages = Grid.pages(table)
        page = st.pagination(pages, key="page", width="stretch") - 1 if pages > 1 else 0

    tab = session.tab()
    grid = tab.grid
    if grid is None or not _still_serves(grid, table, page, details):
        grid = tab.grid = Grid(table, page, details=details)
    with place:
        _draw(grid, model)
    with st.container(key="clipboard"):
        _catch_pastes(grid)
    if grid.fault:
        with notes:
            show_error(InputError(f"Not saved yet: {grid.fault.summary}", grid.fault.details))


def _still_serves(grid: Grid, table: Table, page: int, details: bool) -> bool:
    # An editor that has left the screen has forgotten its edits, and its next report would undo them.
    alive = bound.live_key(grid.token) is not None and not (grid.full and not grid.fault)
    return alive and (grid.table, grid.page, grid.details) == (table, page, details)


def _draw(grid: Grid, model: Model | None) -> None:
    def take(report: Edits) -> None:
        if edits := grid.take(report):
            act(actions.edit_cells, edits)

    table, act, (frame, overruled) = grid.table, session.actor(), grid.frame(model)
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
    st.data_editor(
        frame.style.map(lambda _: _OVERRULED, subset=(overruled, [VERDICT]))
        if frame.size <= _MOST_STYLED_CELLS
        else frame,
        key=bound.value(grid.token, grid.report, take, itemgetter("edited_rows")),
        column_order=[name, rating, VERDICT, *(column for column in others if column != rating)],
        column_config=config,
        hide_index=True,
        placeholder="",
        row_height=_ROW_PIXELS,
        height=_ROWS_IN_VIEW * _ROW_PIXELS + 38,
    )


def _catch_pastes(grid: Grid) -> None:
    act, dialog = session.actor(), dialogs.current()
    rating, (name, *others) = grid.table.rating_header, grid.headers.values()
    others.remove(rating)

    def paste(block: dict[str, Any]) -> None:
        header = [name, rating, others[0], *others][block["column"]]  # from the Rule column, it goes one further
        try:
            act(actions.paste, block["text"], None if block["row"] is None else grid.project_at(block["row"]), header)
        except NeedsReview as review:
            dialog.show("open")
            dialog.memory["pasted"] = review.sheet
        except InputError as error:
            raise InputError(f"Nothing was pasted. {error.summary}", error.details) from None

    _grid_events(key="grid-events", on_pasted_change=bound.trigger("grid-events", "pasted", paste), height=0)


def _sort_projects(table: Table) -> None:
    with st.popover("Sort", icon=":material/sort:", type="tertiary", key="sorting"):
        st.caption("Put the best first by")
        with st.container(horizontal=True, width=420):
            for header in headers_of(table):
                bound.action(escape_markdown(header), actions.sort_projects, header)


def _score_column(header: str) -> Any:
    """A long header is cut, so that several criteria stay in view, and shown whole under the mouse."""
    cut = len(header) > _LONGEST_HEADER
    return st.column_config.TextColumn(
        header, alignment="right", width=130 if cut else None, help=escape_markdown(header) if cut else None
    )


def _rating_help(table: Table) -> str:
    stars = "Type 2 or \\*\\* for ★★. " if table.categories[0] == "★" else ""
    return f"The committee's rating. {stars}Add “or better” or “or worse” for a range, or leave it blank."


def _remove_projects(table: Table) -> None:
    with st.popover("Projects", icon=":material/table_rows:", type="tertiary"):
        st.write("To add a project, type or paste in an empty row at the end of the table.")
        with st.form("remove", border=False):
            offered = pick_projects_from(table)
            names = st.multiselect("Projects to remove", offered, key=f"removed-{len(table)}", select_all=False)
            bound.submit("Remove", partial(session.actor(), actions.remove_projects, names))
