"""The table of projects."""

from functools import partial
from operator import itemgetter
from typing import Any

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.study import actions
from ncs_core.study.changes import Trial
from ncs_core.study.grid import SPARE_ROWS, VERDICT, Edits, Grid
from ncs_core.study.verdicts import has_marks, level_marks, without_marks
from ncs_core.tables.cells import headers_of
from ncs_core.tables.pasting import NeedsReview
from pages.common import bound, session
from pages.common.widgets import escape_markdown, name_width, pick_projects_from, show_error
from pages.workbench import dialogs
from pages.workbench.shading import legend, styled, text_width

# grid.js sends pastes through this, and learns which columns to pass over.
_grid_events = st.components.v2.component(
    "grid", js="export default (it) => { window.sendToGrid = it.setTriggerValue; window.readOnlyColumns = it.data }"
)
_ROW_PIXELS = 27
_ROWS_IN_VIEW = 9, 16
_MOST_STYLED_CELLS = 7000
_LONGEST_HEADER = 17
_DETAILS_HELP = (
    "Type **yes** under Locked, and the rule never overrules that rating. "
    "A rating with confidence 3 costs as much to overrule as three ordinary ones."
)


def show_editor(table: Table, model: Model | None, draft: Trial | None) -> None:
    with st.container(gap="xxsmall"):
        tools = st.container(horizontal=True, vertical_alignment="center")
        notes = st.container(key="notes")
        place = st.container(key="grid")
    with tools:
        bound.button("Criteria", dialogs.current().show, "columns", icon=":material/view_column:", type="tertiary")
        _remove_projects(table)
        _sort_projects(table)
        details = st.toggle("Locks and confidence", key="details", help=_DETAILS_HELP)
        st.html(legend(table.categories))
        pages = Grid.pages(table)
        page = st.pagination(pages, key="page", width="stretch") - 1 if pages > 1 else 0

    tab = session.tab()
    grid = tab.grid
    if grid is None or not _still_serves(grid, table, page, details):
        grid = tab.grid = Grid(table, page, details=details)
    with place:
        _draw(grid, model, draft)
    with st.container(key="clipboard"):
        _catch_pastes(grid)
    if grid.refused_paste and grid.refused_paste is not tab.error:
        with notes:
            show_error(grid.refused_paste)  # typing straight after the paste has taken it off the top of the page
    if grid.fault:
        with notes:
            show_error(InputError(f"Not saved yet: {grid.fault.summary}", grid.fault.details))


def _still_serves(grid: Grid, table: Table, page: int, details: bool) -> bool:
    # An editor that has left the screen has forgotten its edits, and its next report would undo them.
    alive = bound.live_key(grid.token) is not None and not (grid.full and not grid.fault)
    return alive and (grid.table, grid.page, grid.details) == (table, page, details)


def _column_order(grid: Grid) -> list[str]:
    """The name, the rating and the rule's; locks where they were asked for; each score with its mark; the rest."""
    ids = list(grid.headers)
    at = list(grid.headers.values()).index(grid.table.rating_header)
    scores = [each for pair in grid.marks.items() for each in pair]
    return list(dict.fromkeys([ids[0], ids[at], VERDICT, *(ids[at + 1 :] if grid.details else ()), *scores, *ids]))


def _draw(grid: Grid, model: Model | None, draft: Trial | None) -> None:
    def take(report: Edits) -> None:
        if edits := grid.take(report):
            act(actions.edit_cells, edits)

    table, act, (frame, tones) = grid.table, session.actor(), grid.frame(model, draft)
    name, rating, *_ = order = _column_order(grid)
    text, shown = st.column_config.TextColumn, draft.model if draft else model
    config: dict[str, Any] = {column: _score_column(header) for column, header in grid.headers.items()}
    for i, mark in enumerate(grid.marks.values()):
        wide = text_width(level_marks(table.categories)) if shown and has_marks(shown, i) else 1
        config[mark] = text(" ", disabled=True, width=wide)
    for column in list(grid.headers)[list(grid.headers).index(rating) + 1 :]:
        config[column] = text(grid.headers[column], help=_DETAILS_HELP)
    config[name] = text(table.name_header, pinned=True, width=name_width(frame[name]))
    config[rating] = text(
        table.rating_header,
        width=min(200, text_width([*table.categories, f"{table.rating_header}     "])),
        help=_rating_help(table),
    )
    config[VERDICT] = text(
        "Draft" if draft else "Rule",
        disabled=True,
        width=min(260, 4 + text_width([*table.categories, "Rule   ", *set(frame[VERDICT])])),
        help="The rating that the rule gives. ≠ marks a project whose own rating it overrules.",
    )
    least, most = _ROWS_IN_VIEW
    # Styled or not must stay the same for the grid's life: Streamlit takes a change for a new editor, with no edits.
    st.data_editor(
        styled(frame, tones, len(table.categories)) if frame.size <= _MOST_STYLED_CELLS else frame,
        key=bound.value(grid.token, grid.report, take, itemgetter("edited_rows")),
        column_order=order,
        column_config=config,
        width="content",
        hide_index=True,
        placeholder="",
        row_height=_ROW_PIXELS,
        height=min(most, max(least, len(frame) - SPARE_ROWS + 1)) * _ROW_PIXELS + 38,
    )


def _catch_pastes(grid: Grid) -> None:
    act, dialog, order = session.actor(), dialogs.current(), _column_order(grid)

    def paste(block: dict[str, Any]) -> None:
        # From a read-only column, it goes to the next one.
        ahead = [grid.headers[each] for each in order[block["column"] :] if each in grid.headers]
        header = ahead[0] if ahead else grid.table.criteria[-1].name
        project = None if block["row"] is None else grid.project_at(block["row"])
        try:
            act(actions.paste, without_marks(block["text"]), project, header)
        except NeedsReview as review:
            dialog.show("open")
            dialog.memory["pasted"] = review.sheet
        except InputError as error:
            grid.refused_paste = InputError(f"Nothing was pasted. {error.summary}", error.details)
            raise grid.refused_paste from None

    read_only = [place for place, each in enumerate(order) if each not in grid.headers]
    pasted = bound.trigger("grid-events", "pasted", paste)
    _grid_events(key="grid-events", data=read_only, on_pasted_change=pasted, height=0)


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
