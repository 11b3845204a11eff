"""Files that come in during a round."""

import io
from collections.abc import Mapping

from ncs_core.errors import InputError
from ncs_core.room.ballots import ballot_votes
from ncs_core.server.desk import Desk
from ncs_core.study import panel_actions
from ncs_core.tables import read_sheet
from ncs_core.text import counted, some_of


def take_files(desk: Desk, number: int, files: Mapping[str, bytes], notes: list[str]) -> None:
    """Members' ballots go in hidden, and other files are added to the table. `notes` gets what was done."""
    tables, faults = {}, []
    for name, content in files.items():
        try:
            votes = ballot_votes(desk.study.voting(), sheet := read_sheet(io.BytesIO(content)))
            if votes is None:
                tables[name] = sheet
            elif not votes:
                raise InputError("Nothing is filled in. It may have been sent back unsaved.")
            else:
                late = [each.project for each in desk.store.panels.receive(desk.owner, number, votes)]
                kept = f" Their revealed votes stay on {some_of(late, 5)}." if late else ""
                notes.append(f"Read the ballot of {votes[0].member}, on {counted(len(votes), 'project')}.{kept}")
        except InputError as error:
            faults += [f"{name}: {line}" for line in (error.summary, *error.details)]
    if tables and not faults:
        before = desk.study.table
        desk.act(number, panel_actions.join_files, tables)
        notes.append("The table already has all of that." if desk.study.table == before else desk.saved.line)
    if faults:
        raise InputError("Not every file could be read.", [*faults, *(f"{name}: Add it again." for name in tables)])
