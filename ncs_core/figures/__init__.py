"""Plotly figures from plain objects, shared by the app, the report and notebooks."""

from ncs_core.figures.charts import budget_figure, confusion_figure, shares_figure
from ncs_core.figures.diagram import Hasse, hasse
from ncs_core.figures.experiments import sweep_figure
from ncs_core.figures.profiles import profiles_figure
from ncs_core.figures.stars import criterion_stars

__all__ = [
    "Hasse",
    "budget_figure",
    "confusion_figure",
    "criterion_stars",
    "hasse",
    "profiles_figure",
    "shares_figure",
    "sweep_figure",
]
