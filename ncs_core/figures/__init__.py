"""Plotly figures from plain objects, shared by the app, the report and notebooks."""

from ncs_core.figures.charts import budget_figure, confusion_figure, shares_figure
from ncs_core.figures.diagram import Hasse, hasse
from ncs_core.figures.experiments import sweep_figure
from ncs_core.figures.nodes import projects_on
from ncs_core.figures.profiles import profiles_figure
from ncs_core.figures.stars import criterion_stars
from ncs_core.figures.style import ON_LEVEL, level_color

__all__ = [
    "ON_LEVEL",
    "Hasse",
    "budget_figure",
    "confusion_figure",
    "criterion_stars",
    "hasse",
    "level_color",
    "profiles_figure",
    "projects_on",
    "shares_figure",
    "sweep_figure",
]
