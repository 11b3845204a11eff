"""The cells that differ between two versions of a table, to say so and to change them in a third."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ncs_core.errors import StaleRevision
from ncs_core.problem import Table
from ncs_core.study.renaming import Renames
from ncs_core.tables import replace_cells, table_cells
from ncs_core.tables.cells import headers_of


@dataclass(frozen=True)
class CellEdits:
    """cells: (project, header, old text, new text), under the projects' new names."""

    before: Table
    after: Table
    renamed: dict[str, str]
    cells: list[tuple[str, str, str, str]]
    added: list[str]
    removed: list[str]

    @classmethod
    def between(cls, before: Table, after: Table, rows: slice) -> Self:
        """Only `rows` of `before` may have been replaced."""
        renamed = dict(Renames.between(before, after).projects)
        grown = slice(rows.start, min(rows.stop, len(before)) + len(after) - len(before))
        old, new = _by_project(before, rows).rename(index=renamed), _by_project(after, grown)
        common = old.index.intersection(new.index)
        was, now = old.loc[common].to_numpy(), new.loc[common].to_numpy()
        differs = np.argwhere(was != now)
        cells = [(common[row], str(old.columns[at]), was[row, at], now[row, at]) for row, at in differs.tolist()]
        return cls(before, after, renamed, cells, list(new.index.drop(common)), list(old.index.drop(common)))

    def made_in(self, table: Table) -> Table:
        """Where another tab has changed `table` since, its changes stay, but for those to the same cells."""
        if table == self.before:
            return self.after
        frame = _by_project(table).rename(index=self.renamed)
        edited = {*self.renamed.values(), *(project for project, *_ in self.cells)}
        if headers_of(table) != headers_of(self.before) or not edited <= set(frame.index):
            raise StaleRevision
        for project, header, _, text in self.cells:
            frame.loc[project, header] = text
        added = _by_project(self.after.take([*map(self.after.row, self.added)]))
        return replace_cells(table, pd.concat([frame.drop(self.removed, errors="ignore"), added]).reset_index())


def _by_project(table: Table, rows: slice | None = None) -> pd.DataFrame:
    return table_cells(table, rows, details=True).set_index(table.name_header)
