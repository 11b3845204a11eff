"""The committee's reasons, in words for the applicant."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """Why a project gets `category`. It does not serve for another decision."""

    project: str
    category: str
    text: str
