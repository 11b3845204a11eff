"""The file that the server was started with."""

import io
from dataclasses import dataclass, field
from pathlib import Path

from ncs_core.errors import InputError
from ncs_core.study.study import Study
from ncs_core.study.uploads import Upload, open_files
from ncs_core.tables import read_sheet, read_table


@dataclass
class Given:
    """`study` is None if the user has something to answer or confirm first. `served` has the owners who got it."""

    files: dict[str, bytes]
    study: Study | None
    served: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, path: Path) -> Given:
        """Raises InputError for a file that no answer would open."""
        try:
            files = {path.name: path.read_bytes()}
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        opened = open_files(files, Study.introductory())
        if not isinstance(opened, Upload) or opened.model:
            return cls(files, None)
        try:
            return cls(files, Study(opened.name, read_table(io.BytesIO(opened.content))))
        except InputError:
            read_sheet(io.BytesIO(opened.content))
            return cls(files, None)
