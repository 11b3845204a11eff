"""The committee's reasons, in words for the applicant."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """Why a project gets `category`. It serves only while that is the decision, and `departs` from the rule or not."""

    project: str
    category: str
    text: str
    departs: bool = True
