"""The line in which guests wait for their pages. Drawn all at once, each would take as long as all of them."""

import sys
import threading

from ncs_core.budget import Budget
from ncs_core.server.jobs import Jobs


class Turn:
    def __init__(self) -> None:
        self.begun, self.ended = threading.Event(), threading.Event()

    def hold(self, budget: Budget) -> None:
        self.begun.set()
        self.ended.wait(budget.remaining)


class Line:
    """One at a time, with one place for each owner. After `seconds` the next comes in: a slow page stalls nobody."""

    def __init__(self, seconds: float) -> None:
        self._turns = Jobs(workers=1, most_unfinished=sys.maxsize, most_kept=1, most_seconds=seconds)

    def join(self, owner: str) -> Turn:
        turn = Turn()
        self._turns.submit(turn, turn.hold, owner=owner)
        return turn

    def close(self) -> None:
        self._turns.close()
