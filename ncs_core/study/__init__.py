"""A study, the actions that change it, and its file."""

from ncs_core.study.study import Standing, Study

__all__ = ["Standing", "Study"]
