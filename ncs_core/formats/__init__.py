"""Model files, and the files of lincs."""

from ncs_core.formats.lincs_out import lincs_files
from ncs_core.formats.load import load_model, open_lincs, read_lincs_table

__all__ = ["lincs_files", "load_model", "open_lincs", "read_lincs_table"]
