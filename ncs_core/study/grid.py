"""One page of a table under an editor, which reports all its edits since the page was laid out.

The editor loses keystrokes whenever its rows are replaced. So the cells under it stay as they were laid out, each
report is applied to them anew, and blank rows at the end take new projects.
"""

import secrets
from collections import deque
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.study.cell_edits import CellEdits
from ncs_core.study.changes import Trial
from ncs_core.study.verdicts import Verdicts, verdicts_of
from ncs_core.tables import replace_cells, table_cells
from ncs_core.tables.spelling import cleaned

ROWS_A_PAGE = 500
SPARE_ROWS = 50
VERDICT = "verdict"
_MOST_TRIES = 100

Edits = Mapping[int, Mapping[str, object]]


class Grid:
    """`table` has all the edits that can be read, and `fault` says what is wrong with the rest.

    `last_refused` says that the latest edit is among the rest.
    `headers` maps the editor's column ids to the table's headers, which could clash with the editor's own names.
    """

    def __init__(self, table: Table, page: int = 0, *, details: bool = False) -> None:
        self.token = secrets.token_hex(6)
        self.report: Edits = {}
        self.last_refused = False
        self.page, self.details = page, details
        self.table = self._origin = table
        self.fault: InputError | None = None
        self.refused_paste: InputError | None = None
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
        """Whether the last blank row is used."""
        return any(self._typed[-1])

    def take(self, edits: Edits) -> CellEdits | None:
        """Apply the editor's report, {row: {column id: text}}. Returns what it changes in the table, if anything."""
        before, earlier, self.report, self._typed = self.table, self._typed, edits, self._with(edits)
        self.fault = self._try(self._typed)
        if self.fault:
            self._take_readable(self._typed, np.argwhere(self._typed != self._accepted))
        self.last_refused = bool(((self._typed != earlier) & (self._typed != self._accepted)).any())
        return None if self.table == before else CellEdits.between(before, self.table, self._shown(before))

    def _shown(self, table: Table) -> slice:
        """The rows of `table`, an edit of the origin, that this page holds."""
        return slice(self._rows.start, min(self._rows.stop, len(self._origin)) + len(table) - len(self._origin))

    def project_at(self, row: int) -> str | None:
        """The project in one of the editor's rows or, in a blank row, the next one."""
        place = self._rows.start + sum(map(any, self._accepted[:row]))
        return self.table.names[place] if place < self._shown(self.table).stop else None

    @property
    def marks(self) -> dict[str, str]:
        """By the id of each criterion's column, that of the read-only one with its marks."""
        return {f"c{1 + i}": f"m{1 + i}" for i in range(len(self.table.criteria))}

    def frame(self, model: Model | None, draft: Trial | None = None) -> tuple[pd.DataFrame, np.ndarray]:
        """The cells as laid out, then the verdicts of the rule or of a `draft` as they now stand; and their tones."""
        cells = self._base.copy()
        used = [row for row, typed in enumerate(self._accepted) if any(typed)]
        rows = np.arange(len(used)) + self._rows.start
        shown = self.table.take(rows)
        for row, name in zip(used, shown.names, strict=True):
            if not self._accepted[row, 0] and not cells[row, 0]:
                cells[row, 0] = name  # the name that a new project was given
        verdicts, found = Verdicts.none(len(cells), len(shown.criteria)), None
        if draft:
            found = verdicts_of(draft.model, draft.table.take(rows), (model, shown) if model else None)
        elif model:
            found = verdicts_of(model, shown)
        if found:
            verdicts.texts[used], verdicts.tones[used] = found.texts, found.tones
        columns = [*self.headers, VERDICT, *self.marks.values()]
        return pd.DataFrame(np.hstack([cells, verdicts.texts]), columns=columns, dtype="str"), verdicts.tones

    def _with(self, edits: Edits) -> np.ndarray:
        typed, ids = self._base.copy(), list(self.headers)
        for row, cells in edits.items():
            for column, text in cells.items():
                if column in self.headers:
                    typed[int(row), ids.index(column)] = "" if text is None else cleaned([str(text)])[0]
        return typed

    def _take_readable(self, typed: np.ndarray, changed: np.ndarray) -> None:
        """One bad cell must not hold back the others, so halve the `changed` ones until each part can be read."""
        parts = deque([changed])
        for _ in range(_MOST_TRIES):
            if not parts:
                return
            rows, columns = (part := parts.popleft()).T
            cells = self._accepted.copy()
            cells[rows, columns] = typed[rows, columns]
            if self._try(cells) and len(part) > 1:
                parts.extend(np.array_split(part, 2))

    def _try(self, cells: np.ndarray) -> InputError | None:
        try:
            frame = pd.DataFrame(cells, columns=list(self.headers.values()))
            self.table = replace_cells(self._origin, frame, self._rows)
        except InputError as error:
            return error
        self._accepted = cells
        return None
