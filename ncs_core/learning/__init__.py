"""Learn a model from ratings."""

from ncs_core.learning.forced_upsets import forced_upsets
from ncs_core.learning.formulas import dimacs
from ncs_core.learning.learner import learn, learn_with
from ncs_core.learning.request import Earlier, Patience
from ncs_core.learning.result import FormulaSize, Result, Status
from ncs_core.learning.sampling.loading import warm_up
from ncs_core.learning.settings import Settings
from ncs_core.learning.trade_off import trade_off
from ncs_core.learning.votes import as_votes
from ncs_core.methods import COMPLETIONS, METHODS, VARIANTS

__all__ = [
    "COMPLETIONS",
    "METHODS",
    "VARIANTS",
    "Earlier",
    "FormulaSize",
    "Patience",
    "Result",
    "Settings",
    "Status",
    "as_votes",
    "dimacs",
    "forced_upsets",
    "learn",
    "learn_with",
    "trade_off",
    "warm_up",
]
