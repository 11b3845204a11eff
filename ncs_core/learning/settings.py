"""The choices of a learning run, and the refusal of those that do not go together."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import inf
from typing import get_args

from ncs_core.constraints import Coalition, Constraint, Heavier
from ncs_core.errors import InputError
from ncs_core.family import Family
from ncs_core.methods import COMPLETIONS, METHODS, PREFERENCES, VARIANTS
from ncs_core.problem import Direction, Table
from ncs_core.text import listed

# Past two, a capacity's monotonicity takes n·2ⁿ⁻¹ rows.
MOST_CRITERIA_FOR_TRIPLES = 10
# Up to this many ratings, a committee knows each one, and expects the rule to honour all that it can.
WORKSHOP_RATINGS = 60
_CONSTRAINTS = [kind.__name__ for kind in get_args(Constraint)]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords of `learn`, but for the constraints."""

    variant: str = "uc"
    additivity: int | None = None
    veto: bool = False
    method: str = "auto"
    completion: str = "recommended"
    prefer: str = "balanced"
    strict: bool = False
    time_limit: float = 30.0
    seed: int = 0

    def __post_init__(self) -> None:
        options: dict[str, Collection[str]] = {
            "variant": VARIANTS,
            "method": METHODS,
            "completion": COMPLETIONS,
            "prefer": PREFERENCES,
        }
        for keyword, choices in options.items():
            if (value := getattr(self, keyword)) not in choices:
                raise InputError(f"{keyword} must be {listed(map(repr, choices), 'or')}, not {value!r}.")
        if self.additivity is not None and not (isinstance(self.additivity, int) and self.additivity >= 1):
            raise InputError(f"additivity must be None or a whole number from 1 up, not {self.additivity!r}.")
        if not 0 < self.time_limit <= inf:
            raise InputError(f"The time limit must be more than 0 seconds, not {self.time_limit!r}.")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed must be a whole number from 0 up, not {self.seed!r}.")

    @property
    def rule_family(self) -> Family:
        return Family.of(self.variant, self.additivity, self.veto)

    @property
    def family(self) -> str:
        """The name of `rule_family`."""
        return str(self.rule_family)

    @property
    def balanced(self) -> bool:
        """The talk's formulations and completions are closest, whatever is preferred."""
        return (self.prefer, self.method, self.completion) == ("balanced", "auto", "recommended")

    def may_trade(self, table: Table) -> bool:
        """Whether the rule may overrule more than the fewest ratings to be shorter, if none restores them all."""
        return self.balanced and int(table.rated.sum()) > WORKSHOP_RATINGS

    @classmethod
    def of(cls, family: Family) -> Settings:
        """The defaults for learning in a family."""
        return cls(variant=family.variant, additivity=family.additivity, veto=family.veto)

    def check(self, table: Table, constraints: Sequence[Constraint] = ()) -> None:
        """Refuse an unsupported combination, naming one that works."""
        if not isinstance(table, Table):
            raise InputError(f"Expected a table, not a {type(table).__name__}. Pass it through read_table first.")
        if not table.criteria:
            raise InputError("The table has no criteria. Add one, or stop ignoring a column.")
        method = METHODS[self.method]
        if self.additivity and self.completion != "recommended":
            raise InputError(
                "Under weights, the weights decide which coalitions suffice. Use completion='recommended'."
            )
        if self.completion not in method.completions:
            able = [f"method={name!r}" for name, each in METHODS.items() if self.completion in each.completions]
            raise InputError(f"completion={self.completion!r} needs {listed(able, 'or')}.")
        if (self.additivity and min(self.additivity, 2)) not in method.additivity:
            degrees = listed((f"additivity={k}" for k in method.additivity), "or")
            raise InputError(f"method={self.method!r} needs {degrees}. For this model, use method='auto'.")
        lacks = {
            f"variant={self.variant!r}": self.variant not in method.variants,
            "prefer='shortest'": self.prefer == "shortest" and not method.oracle,
            "vetoes": self.veto and not method.veto,
            "single-peaked criteria": not method.peaks and any(c.direction is Direction.PEAK for c in table.criteria),
            "constraints": bool(constraints) and not method.constraints,
        }
        if lacking := [feature for feature, lacked in lacks.items() if lacked]:
            raise InputError(f"method={self.method!r} does not support {listed(lacking, 'or')}. Use method='auto'.")
        if (self.additivity or 0) > 2 and len(table.criteria) > MOST_CRITERIA_FOR_TRIPLES:
            raise InputError(
                f"additivity={self.additivity} takes up to {MOST_CRITERIA_FOR_TRIPLES} criteria. Use additivity=2."
            )
        if self.additivity is None and any(isinstance(each, Heavier) for each in constraints):
            raise InputError("One criterion can outweigh another only under weights. Use additivity=1.")
        for each in constraints:
            if not isinstance(each, Constraint):
                raise InputError(f"{each!r} is not a constraint. Use {listed(_CONSTRAINTS, 'or')}.")
            if isinstance(each, Coalition) and not each.criteria:
                raise InputError("A coalition needs at least one criterion.")
            if isinstance(each, Heavier) and each.criterion == each.than:
                raise InputError("Name two different criteria to compare their weights.")
