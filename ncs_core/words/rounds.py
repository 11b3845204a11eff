"""Two rounds compared."""

from typing import TYPE_CHECKING

from ncs_core.text import counted

if TYPE_CHECKING:
    from ncs_core.analysis.years import RoundComparison


def policy_headline(found: RoundComparison) -> str:
    if found.chance is None:
        return "There are too few ratings to tell whether the policy has changed"
    return "The policy seems to have changed" if found.changed else "One rule fits both rounds about as well as two"


def policy_sentences(found: RoundComparison, names: tuple[str, str]) -> str:
    differ = f"The two rules rate {len(found.verdicts):,} of {counted(found.projects, 'project')} differently."
    if found.chance is None:
        return f"{differ} Each round needs ten ratings of its own."
    counts = (
        f"One rule for both rounds overrules {found.one_rule:,} of their {found.ratings:,} ratings, and each round's"
        f" own rule {found.two_rules:,} in all. Two rules can always bend to more of the noise."
    )
    often = "in under 1%" if found.chance < 0.01 else f"in {found.chance:.0%}"
    way = f"{abs(found.shift):.1f} of a category {'higher' if found.shift > 0 else 'lower'}"
    than = f"{way} than" if abs(found.shift) >= 0.05 else "as"
    test = (
        f"On average, {names[1]} rates like projects {than} {names[0]} does."
        f" With the ratings shuffled between the rounds, they differ as much {often} of shuffles."
    )
    caution = "" if found.changed else " A small change can hide among few ratings."
    return f"{differ} {counts} {test}{caution}"
