"""Studies and all that keeps them: their file, the store, background jobs, the room, and who may see what."""

from ncs_core.workshop.study import Scenario, Standing, Study

__all__ = ["Scenario", "Standing", "Study"]
