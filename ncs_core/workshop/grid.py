"""One page of a table under an editor, which reports all its edits since the page was laid out.

The editor loses keystrokes whenever its rows are replaced. So the cells under it stay as they were laid out, each
report is applied to them anew, and blank rows at the end take new projects.
"""

import secrets
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.tables import replace_cells, table_cells
from ncs_core.tables.cells import range_labels
from ncs_core.tables.sheet import series_cells, without_blank_rows

ROWS_A_PAGE = 500
SPARE_ROWS = 50
VERDICT = "verdict"
_TRIED_SINGLY = 40

Edits = Mapping[int, Mapping[str, object]]


class Grid:
    """`table` has all the edits that can be read, and `fault` says what is wrong with the rest.

    `headers` maps the editor's column ids to the table's headers, which could clash with the editor's own names.
    """

    def __init__(self, table: Table, page: int = 0, *, details: bool = False) -> None:
        self.key = f"grid-{secrets.token_hex(6)}"  # never met again, even by a tab that outlives the server
        self.page, self.details = page, details
        self.table = self._origin = table
        self.fault: InputError | None = None
        self._rows = slice(page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE)
        cells = table_cells(table, self._rows, details=details)
        self.headers = {f"c{position}": str(header) for position, header in enumerate(cells.columns)}
        self._base = np.vstack([cells.to_numpy(dtype=object), np.full((SPARE_ROWS, cells.shape[1]), "", dtype=object)])
        self._typed = self._accepted = self._base

    @staticmethod
    def pages(table: Table) -> int:
        return max(1, -(-len(table) // ROWS_A_PAGE))

    @property
    def full(self) -> bool:
        """Whether the last blank row is used. A longer paste was cut off there."""
        return any(self._typed[-1])

    def take(self, edits: Edits) -> bool:
        """Apply the editor's report, {row: {column id: text}}. Returns whether it held anything new."""
        typed, ids = self._base.copy(), list(self.headers)
        for row, cells in edits.items():
            for column, text in cells.items():
                if column in self.headers:
                    typed[int(row), ids.index(column)] = "" if text is None else str(text)
        if (typed == self._typed).all():
            return False
        self.fault = self._try(typed)
        if self.fault:
            # One bad cell must not hold back the edits made since.
            for row, position in np.argwhere(typed != self._accepted)[-_TRIED_SINGLY:]:
                one_more = self._accepted.copy()
                one_more[row, position] = typed[row, position]
                self._try(one_more)
        self._typed = typed
        return True

    def frame(self, model: Model | None) -> pd.DataFrame:
        """What the editor is given: the cells as laid out, and the model's rating of each project as it now stands."""
        frame = pd.DataFrame(self._base, columns=list(self.headers), dtype="str")
        _, used = without_blank_rows([series_cells(pd.Series(cells)) for cells in self._accepted.T], len(frame))
        shown = self.table.take(np.arange(len(used)) + self._rows.start)
        for row, name in zip(used, shown.names, strict=True):
            if not self._accepted[row, 0] and not self._base[row, 0]:
                frame.iloc[row, 0] = name  # the name that a new project was given
        verdicts = np.full(len(frame), "", dtype=object)
        if model is not None:
            labels = range_labels(shown, model.sort(shown.scores), model.sort(shown.scores, hopeful=True))
            verdicts[used] = [f"≠ {x}" if off else x for x, off in zip(labels, model.overrules(shown), strict=True)]
        return frame.assign(**{VERDICT: pd.array(verdicts, dtype="str")})

    def _try(self, cells: np.ndarray) -> InputError | None:
        try:
            frame = pd.DataFrame(cells, columns=list(self.headers.values()))
            self.table = replace_cells(self._origin, frame, self._rows)
        except InputError as error:
            return error
        self._accepted = cells
        return None
