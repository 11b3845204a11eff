"""Members who rate at their own pace: their personal links, their projects, and what they enter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from sqlite3 import Connection, Row
from typing import Any

from ncs_core.errors import InputError
from ncs_core.problem import UNRATED
from ncs_core.room.ballots import LONGEST_COMMENT
from ncs_core.room.votes import Vote, Voting
from ncs_core.store import records, seats
from ncs_core.store.database import Database
from ncs_core.store.history import History
from ncs_core.store.keys import Denied, owned
from ncs_core.store.votes import read_ballots, write_assigned, write_votes
from ncs_core.study.record import Entry
from ncs_core.study.study import Study
from ncs_core.text import counted, listed


@dataclass(frozen=True)
class Ballot:
    """A member's view. `voting` has no hidden vote but their own.

    live: the room is open. voting_now: it is voting on a project.
    """

    study: str
    member: str
    voting: Voting
    live: bool
    voting_now: bool


@dataclass
class Receipt:
    """What became of an Excel ballot. These were left out: `unknown` projects, those where it is too `late` to change
    a revealed vote, and votes `clashing` with what the member had entered.
    """

    line: str = ""
    unknown: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    clashing: list[Vote] = field(default_factory=list)


class Panels:
    """The facilitator's calls take an owner, and a member's their link. Each call checks them."""

    def __init__(self, database: Database, history: History) -> None:
        self._database = database
        self._history = history

    def links(self, owner: str, study: int) -> dict[str, str]:
        with self._database.reading() as db:
            owned(db, owner, study)
            return dict(db.execute("SELECT name, link FROM seats WHERE study = ? AND link NOT NULL", (study,)))

    def invite(self, owner: str, study: int, names: Sequence[str], renew: bool = False) -> None:
        """Give each of these members a link, unless they have one. A renewed link stops the old one."""
        with self._database.writing() as db:
            table = self._history.current(db, row := owned(db, owner, study)).table
            for name in names:
                seats.give_link(db, study, seats.ensure(db, study, table, name), renew=renew)
            records.note(db, row, f"{'Replaced the link of' if renew else 'Gave a personal link to'} {listed(names)}.")

    def assign(self, owner: str, study: int, assigned: Mapping[str, Sequence[str] | None]) -> None:
        """None gives a member every project."""
        with self._database.writing() as db:
            table = self._history.current(db, row := owned(db, owner, study)).table
            write_assigned(db, study, {seats.ensure(db, study, table, name): own for name, own in assigned.items()})
            lines = (
                f"{name}: {'every project' if own is None else listed(own) or 'none'}" for name, own in assigned.items()
            )
            line = f"Assigned the projects of {counted(len(assigned), 'member')}."
            records.append(db, study, Entry(row["clerk"], line, changed=tuple(lines)))

    def receive(self, owner: str, study: int, votes: Sequence[Vote], over: bool = False) -> Receipt:
        """Take in one member's Excel ballot, hidden. Only with `over` does it replace what they had entered."""
        with self._database.writing() as db:
            value = self._history.current(db, row := owned(db, owner, study))
            name, receipt = seats.ensure(db, study, value.table, votes[0].member), Receipt()
            voting, fresh = value.voting(read_ballots(db, study, name)), []
            for vote in votes:
                if vote.project not in value.table:
                    receipt.unknown.append(vote.project)
                    continue
                own, code = voting.entered(name, vote.project), vote.code(value.table)
                differs = code != UNRATED and own.code(value.table) not in (code, UNRATED)
                if voting.shown(name, vote.project) != UNRATED:
                    receipt.late.extend([vote.project] if differs else [])
                elif not over and (differs or (vote.comment and own.comment.strip() not in ("", vote.comment))):
                    receipt.clashing.append(vote)
                else:
                    rated = own if code == UNRATED else replace(own, label=vote.label, aside=vote.aside)
                    fresh.append(replace(rated, comment=vote.comment or own.comment))
            write_votes(db, study, fresh)
            receipt.line = f"Read the Excel ballot of {name}, on {counted(len(fresh), 'project')}"
            receipt.line += ", over what they had entered there." if over else "."
            records.note(db, row, receipt.line)
        return receipt

    def admits(self, link: str) -> bool:
        with self._database.reading() as db:
            return _linked(db, link) is not None

    def invitation(self, link: str) -> str | None:
        """A personal link also opens its study's room, while that is open."""
        with self._database.reading() as db:
            row = _linked(db, link)
        return row["invitation"] if row else None

    def ballot(self, link: str) -> Ballot:
        with self._database.reading() as db:
            study = self._history.current(db, row := _admitted(db, link))
            voting = study.voting(read_ballots(db, row["id"], row["member"]))
        live, project = bool(row["invitation"]), row["discussed"]
        open_ = project in study.table and not (
            voting.revealed(project) or study.table.decision_label(study.table.row(project))
        )
        return Ballot(study.name, row["member"], voting, live, live and open_)

    def rate(self, link: str, project: str, label: str) -> None:
        self._enter(link, project, label=label, aside=False)

    def stand_aside(self, link: str, project: str, aside: bool = True) -> None:
        self._enter(link, project, label="", aside=aside)

    def comment(self, link: str, project: str, text: str) -> None:
        if len(text) > LONGEST_COMMENT:
            raise InputError(f"A comment may have {LONGEST_COMMENT:,} characters.")
        self._enter(link, project, comment=text)  # untrimmed, since they may still be typing

    def _enter(self, link: str, project: str, **entered: Any) -> None:
        with self._database.writing() as db:
            study = self._history.current(db, row := _admitted(db, link))
            if project not in study.voting(read_ballots(db, row["id"], row["member"], project)).projects_of(
                row["member"]
            ):
                raise InputError(f"{project} is no longer on your ballot.")
            enter(db, row["id"], study, row["member"], project, **entered)


def enter(db: Connection, number: int, study: Study, member: str, project: str, **entered: Any) -> None:
    """Change these fields of a member's hidden vote. The record says that they voted, and never what."""
    voting = study.voting(read_ballots(db, number, member, project))
    if voting.shown(member, project) != UNRATED:
        raise InputError(f"That came too late: your vote on {project} had been revealed.")
    if entered.get("label"):
        entered["label"] = study.table.categories[study.table.category(entered["label"])]
    if (vote := replace(before := voting.entered(member, project), **entered)) == before:
        return
    write_votes(db, number, [vote])
    if before.comment and "comment" in entered:  # a comment comes in pieces as it is typed
        return
    aside = "Stood aside from" if vote.aside else "No longer stood aside from"
    did = "Commented on" if "comment" in entered else "Voted on" if vote.label else aside
    records.append(db, number, Entry(member, f"{did} {project}.", "vote"))


def _linked(db: Connection, link: str) -> Row | None:
    query = "SELECT studies.*, seats.name AS member FROM seats JOIN studies ON id = study WHERE link = ?"
    return db.execute(query, (link,)).fetchone()


def _admitted(db: Connection, link: str) -> Row:
    if (row := _linked(db, link)) is None:
        raise Denied("Your link no longer works. Ask the facilitator for a new one.")
    return row
