"""A growing CNF formula that counts its variables and clauses by family."""

from collections import Counter
from collections.abc import Callable, Iterable

Clause = list[int]
Sink = Callable[[str, list[Clause]], None]


class Formula:
    """Hands each batch of clauses, with its family's name, to `sink`: a solver, a file or a lesson."""

    def __init__(self, sink: Sink) -> None:
        self.top = 0
        self.variables: Counter[str] = Counter()
        self.clauses: Counter[str] = Counter()
        self._sink = sink
        self._true = 0

    def fresh(self, family: str, count: int = 1) -> int:
        """The first of `count` new variables."""
        self.variables[family] += count
        self.top += count
        return self.top - count + 1

    def add(self, family: str, clauses: Iterable[Clause]) -> None:
        if batch := list(clauses):
            self.clauses[family] += len(batch)
            self._sink(family, batch)

    @property
    def true(self) -> int:
        """A literal that always holds."""
        if not self._true:
            self._true = self.fresh("constant")
            self.add("constant", [[self._true]])
        return self._true
