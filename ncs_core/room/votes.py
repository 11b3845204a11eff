"""The members' votes, and what they add up to.

A vote is revealed by entering it in the study's table. Until then it is only among the `Ballots`, which no rule, page
of answers or report is given.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ncs_core.problem import ASIDE, UNRATED, Table

# By project, the rounds that were revealed and then voted on again, each as label by member.
Rounds = Mapping[str, tuple[Mapping[str, str], ...]]


@dataclass(frozen=True)
class Vote:
    """What a member entered on a project in one round. Without a `label` it is no rating."""

    member: str
    project: str
    round: int = 1
    label: str = ""
    aside: bool = False
    comment: str = ""

    def code(self, table: Table) -> int:
        """As a table holds it. A vote for a category that is gone does not count."""
        return (
            ASIDE if self.aside else table.categories.index(self.label) if self.label in table.categories else UNRATED
        )


def vote_codes(table: Table, votes: Iterable[Vote]) -> dict[str, dict[str, int]]:
    """As `Table.with_votes` takes them."""
    codes: dict[str, dict[str, int]] = {}
    for each in (each for each in votes if each.project in table and each.code(table) != UNRATED):
        codes.setdefault(each.member, {})[each.project] = each.code(table)
    return codes


@dataclass(frozen=True)
class Ballots:
    """All that was cast, revealed or not. A member who is not among the `assigned` has every project."""

    members: tuple[str, ...] = ()
    cast: tuple[Vote, ...] = ()
    assigned: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Voting:
    """The state of the voting on a table. Without `ballots` it knows only what is revealed."""

    table: Table
    earlier: Rounds = field(default_factory=dict)
    ballots: Ballots = field(default_factory=Ballots)

    @property
    def members(self) -> tuple[str, ...]:
        return (*self.table.members, *(name for name in self.ballots.members if not self.table.member(name)))

    def round_of(self, project: str) -> int:
        return len(self.earlier.get(project, ())) + 1

    def shown(self, member: str, project: str) -> int:
        """The member's revealed vote."""
        column = self._columns.get(member.casefold())
        return UNRATED if column is None else int(self.table.votes[self.table.row(project), column])

    def revealed(self, project: str) -> bool:
        return bool((self.table.votes[self.table.row(project)] >= 0).any())

    def entered(self, member: str, project: str) -> Vote:
        """The member's own view: what is revealed, or else what they cast in this round."""
        blank = Vote(member, project, self.round_of(project))
        own, code = self._current.get((member.casefold(), project), blank), self.shown(member, project)
        if code == UNRATED:
            return own
        label = self.table.categories[code] if code >= 0 else ""
        return Vote(member, project, own.round, label, code == ASIDE, own.comment)

    @cached_property
    def hidden(self) -> list[Vote]:
        cast = (each for each in self._current.values() if each.code(self.table) != UNRATED)
        return [each for each in cast if self.shown(each.member, each.project) == UNRATED]

    @property
    def lone_comments(self) -> list[Vote]:
        """Those that wait for their member's vote."""
        waiting = (each for each in self._current.values() if each.comment.strip() and each.code(self.table) == UNRATED)
        return [each for each in waiting if self.shown(each.member, each.project) == UNRATED]

    def answered(self, member: str) -> dict[str, int]:
        """By project, the member's votes, revealed or not."""
        column = self._columns.get(key := member.casefold())
        shown = () if column is None else zip(self.table.names, self.table.votes[:, column].tolist(), strict=True)
        hidden = {each.project: each.code(self.table) for each in self.hidden if each.member.casefold() == key}
        return hidden | {project: vote for project, vote in shown if vote != UNRATED}

    def projects_of(self, member: str) -> list[str]:
        own = next((each for name, each in self.ballots.assigned.items() if name.casefold() == member.casefold()), None)
        return list(self.table.names if own is None else filter(set(own).__contains__, self.table.names))

    @cached_property
    def comments(self) -> dict[str, list[Vote]]:
        """By project. A comment is revealed with its vote."""
        found: dict[str, list[Vote]] = {}
        for each in (each for each in self.ballots.cast if each.comment.strip() and each.project in self.table):
            rounds = self.earlier.get(each.project, ())
            before = each.round <= len(rounds) and each.member in rounds[each.round - 1]
            if before or (each.round == len(rounds) + 1 and self.shown(each.member, each.project) != UNRATED):
                found.setdefault(each.project, []).append(each)
        return found

    def labels(self, project: str) -> dict[str, str]:
        """The revealed ratings, by member."""
        votes = zip(self.table.members, self.table.votes[self.table.row(project)].tolist(), strict=True)
        return {name: self.table.categories[vote] for name, vote in votes if vote >= 0}

    def aside(self, project: str) -> list[str]:
        return [name for name in self.table.members if self.shown(name, project) == ASIDE]

    def spread(self, project: str) -> Spread | None:
        """None while the votes are hidden, or if there are none."""
        return Spread.of(project, self.labels(project), self.table)

    def rounds(self, project: str) -> list[Spread]:
        """The earlier ones, oldest first."""
        return list(filter(None, (Spread.of(project, votes, self.table) for votes in self.earlier.get(project, ()))))

    def spreads(self) -> list[Spread]:
        """Every revealed project of the table, the most divisive first."""
        rows = np.flatnonzero((self.table.votes >= 0).any(axis=1))
        return sorted(filter(None, map(self.spread, self.table.names_of(rows))), key=lambda spread: spread.agreement)

    def table_of(self, member: str) -> Table:
        """The table with one member's revealed votes as its only ratings."""
        table = self.table
        votes = [max(UNRATED, self.shown(member, project)) for project in table.names]
        return Table.of(table.criteria, table.scores, table.categories, votes, table.names)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name.casefold(): column for column, name in enumerate(self.table.members)}

    @cached_property
    def _current(self) -> dict[tuple[str, str], Vote]:
        cast = (each for each in self.ballots.cast if each.project in self.table)
        return {(v.member.casefold(), v.project): v for v in cast if v.round == self.round_of(v.project)}


@dataclass(frozen=True)
class Spread:
    """Who gave a project each category, worst category first."""

    project: str
    voters: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, project: str, votes: Mapping[str, str], table: Table) -> Spread | None:
        """None without a vote."""
        voters = {label: tuple(name for name in votes if votes[name] == label) for label in table.categories}
        return cls(project, voters) if any(voters.values()) else None

    @property
    def tally(self) -> str:
        return ", ".join(f"{len(names)} × {label}" for label, names in reversed(self.voters.items()) if names)

    @property
    def proposals(self) -> dict[str, tuple[str, str]]:
        """The median and the range, if they differ. One from the worst category to the best would say nothing."""
        worst, *_, best = self.voters
        found = {"median": self.median} | ({"range": self.range} if self.range != self.median else {})
        return {name: ends for name, ends in found.items() if ends != (worst, best)}

    @property
    def _sorted(self) -> list[str]:
        return [label for label, names in self.voters.items() for _ in names]

    @property
    def count(self) -> int:
        return len(self._sorted)

    @property
    def median(self) -> tuple[str, str]:
        """The two middle votes. They differ where the room splits evenly, and the rating is then that range."""
        return self._sorted[(self.count - 1) // 2], self._sorted[self.count // 2]

    @property
    def range(self) -> tuple[str, str]:
        return self._sorted[0], self._sorted[-1]

    @property
    def agreement(self) -> float:
        """The share of the votes that the most popular category has."""
        return max(map(len, self.voters.values())) / self.count


def next_to_discuss(ranked: Sequence[str], seen: Sequence[str | None]) -> str | None:
    """The first of `ranked` that is new to the room, or else the earliest of `seen`, whose last is on screen."""
    turns = {project: turn for turn, project in enumerate(seen, 1)}
    others = (project for project in ranked if project not in seen[-1:])
    return min(others, key=lambda each: turns.get(each, 0), default=None)
