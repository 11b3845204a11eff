"""The room's votes, and what they add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ncs_core.problem import Table


@dataclass(frozen=True)
class Ballots:
    """`cast` maps each participant's name to their category label by project. Only `revealed` projects are shown."""

    cast: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    revealed: frozenset[str] = frozenset()

    def on(self, project: str, table: Table) -> dict[str, str]:
        """Label by participant, hidden or not. A vote for a category that is gone does not count."""
        return {name: own[project] for name, own in self.cast.items() if own.get(project) in table.categories}

    def spread(self, project: str, table: Table) -> Spread | None:
        """None while the votes are hidden, or if there are none."""
        votes = self.on(project, table) if project in self.revealed else {}
        if not votes:
            return None
        voters = {label: tuple(name for name in votes if votes[name] == label) for label in table.categories}
        return Spread(project, voters)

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
