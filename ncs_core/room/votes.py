"""The room's votes, and what they add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ncs_core.problem import Table


@dataclass(frozen=True)
class Ballots:
    """`cast` maps each participant's name to their category label by project. Only `revealed` projects are shown.

    earlier: by project, the rounds that were revealed and then voted on again, each as label by participant.
    """

    cast: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    revealed: frozenset[str] = frozenset()
    earlier: Mapping[str, tuple[Mapping[str, str], ...]] = field(default_factory=dict)

    def on(self, project: str, table: Table) -> dict[str, str]:
        """Label by participant, hidden or not. A vote for a category that is gone does not count."""
        return {name: own[project] for name, own in self.cast.items() if own.get(project) in table.categories}

    def spread(self, project: str, table: Table) -> Spread | None:
        """None while the votes are hidden, or if there are none."""
        return Spread.of(project, self.on(project, table) if project in self.revealed else {}, table)

    def rounds(self, project: str, table: Table) -> list[Spread]:
        """The earlier ones, oldest first."""
        return list(filter(None, (Spread.of(project, votes, table) for votes in self.earlier.get(project, ()))))

    def spreads(self, table: Table) -> list[Spread]:
        """Every revealed project of the table, the most divisive first."""
        found = (self.spread(project, table) for project in table.names if project in self.revealed)
        return sorted(filter(None, found), key=lambda spread: spread.agreement)

    def table_of(self, participant: str, table: Table) -> Table:
        """The table with one participant's revealed votes as its only ratings."""
        ratings: dict[str, str | None] = dict.fromkeys(table.names)
        for project, label in self.cast[participant].items():
            if project in self.revealed and project in ratings and label in table.categories:
                ratings[project] = label
        rated = table.with_ratings(ratings)
        return Table.of(table.criteria, table.scores, table.categories, rated.lowest, table.names)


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


def next_to_discuss(ranked: Sequence[str], votes: Ballots, seen: Sequence[str | None]) -> str | None:
    """The first of `ranked` that is new to the room, or else the earliest of `seen`, whose last is on screen."""
    turns = {project: turn for turn, project in enumerate(seen, 1)}
    others = (project for project in ranked if project not in seen[-1:])
    return min(others, key=lambda each: (turns.get(each, 0), each in votes.revealed), default=None)
