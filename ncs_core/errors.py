"""The ways in which a call ends without its answer."""

from collections.abc import Iterable
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. `details` has a line for each fault, such as each bad cell."""

    def __init__(self, summary: str, details: Iterable[str] = ()) -> None:
        self.summary = summary
        self.details = tuple(details)
        super().__init__("\n".join([summary, *(f"- {line}" for line in self.details)]))


class StaleRevision(InputError):
    """The study changed in a way that an action cannot be carried over."""

    def __init__(self) -> None:
        super().__init__(
            "Nothing was changed, because another tab had just changed this study. "
            "This is the study as it now stands: try again if you still want to."
        )


class Undecided(TimeoutError):
    """Time ran out, or the user stopped the work. `partial` holds what was proven by then, if anything."""

    def __init__(self, message: str = "Time ran out before the answer was proven.", partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
