"""Files that come in during a round."""

import io
from collections.abc import Mapping, Sequence
from functools import partial

from ncs_core.errors import InputError
from ncs_core.room.ballots import ballot_votes
from ncs_core.room.votes import Vote
from ncs_core.server.desk import Desk, Objection
from ncs_core.store.panels import Receipt
from ncs_core.study import panel_actions
from ncs_core.tables import read_sheet
from ncs_core.tables.joining import EMPTY_BALLOT
from ncs_core.text import some_of

_NAMED = 5


def take_files(desk: Desk, number: int, files: Mapping[str, bytes], notes: list[str]) -> None:
    """Members' ballots go in hidden, and other files are added to the table. `notes` gets what was done."""
    tables, faults, clashes = {}, [], []
    for name, content in files.items():
        try:
            votes = ballot_votes(desk.study.voting(), sheet := read_sheet(io.BytesIO(content)))
            if votes is None:
                tables[name] = sheet
            elif not votes:
                raise InputError(EMPTY_BALLOT)
            else:
                receipt = desk.store.panels.receive(desk.owner, number, votes)
                notes.append(_receipt_line(receipt))
                clashes += [receipt.clashing] if receipt.clashing else []
        except InputError as error:
            faults += [f"{name}: {line}" for line in (error.summary, *error.details)]

    def finish(replacing: Sequence[list[Vote]]) -> None:
        notes.extend(desk.store.panels.receive(desk.owner, number, votes, over=True).line for votes in replacing)
        if faults:
            raise InputError("Not every file could be read.", [*faults, *(f"{name}: Add it again." for name in tables)])
        if tables:
            before = desk.study.table
            desk.act(number, panel_actions.join_files, tables)
            notes.append("The table already has all of that." if desk.study.table == before else desk.saved.line)

    if clashes and not faults:
        reasons = (
            f"The Excel ballot of {votes[0].member} would replace what they entered on"
            f" {some_of([each.project for each in votes], _NAMED)}. The rest of it is in, whatever you choose."
            for votes in clashes
        )
        raise Objection(tuple(reasons), partial(finish, clashes))
    finish(())


def _receipt_line(receipt: Receipt) -> str:
    left_out = {
        "Left out, since the table has no such project": receipt.unknown,
        "Their revealed votes stay on": receipt.late,
        "It differs from what they had entered on": [each.project for each in receipt.clashing],
    }
    return " ".join([receipt.line, *(f"{why}: {some_of(names, _NAMED)}." for why, names in left_out.items() if names)])
