"""Tables in and out: reading files as people save them, editing, and exporting."""

from ncs_core.tables.build import build_table
from ncs_core.tables.cells import column_cells, column_numbers, number_columns, scale_of, table_cells
from ncs_core.tables.column_edits import add_criterion, remove_column, rename_column, set_categories, set_scale
from ncs_core.tables.export import table_csv, table_xlsx, write_table
from ncs_core.tables.files import Source
from ncs_core.tables.guess import read_columns
from ncs_core.tables.ratings import parse_rating
from ncs_core.tables.read import join_table, read_sheet, read_table
from ncs_core.tables.row_edits import empty_table, replace_cells
from ncs_core.tables.scales import Reading, Role
from ncs_core.tables.sheet import Column, Sheet
from ncs_core.tables.spreadsheets import sheet_names

__all__ = [
    "Column",
    "Reading",
    "Role",
    "Sheet",
    "Source",
    "add_criterion",
    "build_table",
    "column_cells",
    "column_numbers",
    "empty_table",
    "join_table",
    "number_columns",
    "parse_rating",
    "read_columns",
    "read_sheet",
    "read_table",
    "remove_column",
    "rename_column",
    "replace_cells",
    "scale_of",
    "set_categories",
    "set_scale",
    "sheet_names",
    "table_cells",
    "table_csv",
    "table_xlsx",
    "write_table",
]
