"""The computational study: design it, run it into a CSV file, and summarise the file."""

from ncs_core.experiments.design import CONTENDERS, PRESETS, Design, method_label, whole_numbers
from ncs_core.experiments.records import read_runs, recorded_runs
from ncs_core.experiments.runner import run_design
from ncs_core.experiments.summary import Summary, summarise

__all__ = [
    "CONTENDERS",
    "PRESETS",
    "Design",
    "Summary",
    "method_label",
    "read_runs",
    "recorded_runs",
    "run_design",
    "summarise",
    "whole_numbers",
]
