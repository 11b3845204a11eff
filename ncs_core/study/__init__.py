"""A study, the actions that change it, and its file."""

from ncs_core.study.study import Scenario, Standing, Study

__all__ = ["Scenario", "Standing", "Study"]
