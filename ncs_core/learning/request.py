"""What a learning run is given besides its settings, which a study stores."""

from dataclasses import dataclass
from enum import Enum
from math import inf

from ncs_core.model import Model


@dataclass(frozen=True)
class Earlier:
    """A model that people have seen. It is followed, unless the next one must be the `nearest` to it."""

    model: Model
    nearest: bool = False


class Patience(Enum):
    """The oracle's rounds `to_decide` whether a rule fits every rating, and `to_prove` the fewest overruled, or
    `to_bound` them where a shorter rule is returned anyway. `sampling` scales the sampler's effort.
    """

    TRIAL = 200, 0, 0, 0.15
    FIRST_RULE = 600, 2000, 250, 1.0  # its proof goes on behind it
    BALANCED = inf, 2000, 250, 1.0
    PROOF = inf, inf, inf, 1.0

    def __init__(self, to_decide: float, to_prove: float, to_bound: float, sampling: float) -> None:
        self.to_decide, self.to_prove, self.to_bound, self.sampling = to_decide, to_prove, to_bound, sampling
