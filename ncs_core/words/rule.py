"""The rule in plain words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ncs_core.groups import Share, grouped
from ncs_core.problem import ALWAYS, NEVER, Criterion, Span
from ncs_core.text import counted, listed, quoted
from ncs_core.upsets import Votes, coalition, complements, everyone, members, minimal_sets

if TYPE_CHECKING:
    from ncs_core.model.sorter import Sorter

_READABLE_RULES = 12


@dataclass(frozen=True)
class Paragraph:
    """A lead sentence and its bullets, as plain text. `category` is the one that it is about."""

    lead: str
    bullets: tuple[str, ...] = ()
    category: int | None = None

    def __str__(self) -> str:
        return "\n".join([self.lead, *(f"  - {bullet}" for bullet in self.bullets)])


def rule_in_words(model: Sorter) -> list[Paragraph]:
    """From the best category down, leaving out the criteria that play no part."""
    paragraphs = []
    for boundary in reversed(model.boundaries):
        paragraphs.append(_boundary_in_words(model, boundary))
        within_reach = everyone(len(model.criteria)) in model.effective_upset(boundary)
        if within_reach and (vetoes := _vetoes(model, boundary)):
            label = quoted(model.categories[boundary + 1])
            paragraphs.append(Paragraph(f"A veto rules out {label}:", vetoes, boundary + 1))
    return [*paragraphs, Paragraph(f"Any other project gets {quoted(model.categories[0])}.", category=0)]


def condition(model: Sorter, boundary: int, mask: int, last: str = "and") -> str:
    """'Impact at least 7 and Cost at most 400'."""
    profile = model.profiles[boundary]
    return listed((f"{model.criteria[i].name} {model.criteria[i].phrase(profile[i])}" for i in members(mask)), last)


def coalition_name(criteria: tuple[Criterion, ...], mask: int) -> str:
    """'Impact and Cost'."""
    return listed(criteria[i].name for i in members(mask)) or "no criterion"


def veto_phrase(criterion: Criterion, tolerated: Span) -> str:
    """'Cost above 900'."""
    if tolerated == NEVER:
        return f"any score on {criterion.name}"
    return f"{criterion.name} {vetoed_scores(criterion, tolerated)}"


def vetoed_scores(criterion: Criterion, tolerated: Span) -> str:
    """'above 900'."""
    if tolerated == NEVER:
        return "at any score"
    ends = zip(("worse than" if criterion.levels else "below", "above"), tolerated, ALWAYS, strict=True)
    return listed((f"{word} {criterion.show(end)}" for word, end, unbounded in ends if end != unbounded), "or")


def _boundary_in_words(model: Sorter, boundary: int) -> Paragraph:
    upset, category = model.effective_upset(boundary), boundary + 1
    label = quoted(model.categories[category])
    above = (model.effective_upset(higher) for higher in model.boundaries[category:])
    subject = "Failing that, it" if any(everyone(each.size) in each for each in above) else "A project"
    roots = upset.minimal(_READABLE_RULES)
    if roots == ():
        return Paragraph(f"No project gets {label}.", category=category)
    if roots == (0,):
        return Paragraph(f"{subject} gets {label} whatever its scores.", category=category)
    if isinstance(upset, Votes):
        lead = f"{subject} gets {label} if it earns {counted(upset.needed, 'point')} or more:"
        return Paragraph(lead, _votes(model, boundary, upset, roots), category)
    if groups := grouped(model.criteria, upset):
        bullets = tuple(_share(model, boundary, each) for each in groups.shares)
        bullets += tuple(condition(model, boundary, gap, "or") for gap in groups.besides)
        return Paragraph(f"{subject} gets {label} if it meets every one of these:", bullets, category)
    if roots is None:
        gaps = minimal_sets(complements(upset.maximal_insufficient() or (), upset.size))
        bullets = tuple(condition(model, boundary, gap, "or") for gap in gaps)
        return Paragraph(f"{subject} gets {label} if it meets every one of these:", bullets, category)
    lead = f"{subject} gets {label} if it has{' any one of these' if len(roots) > 1 else ''}:"
    return Paragraph(lead, tuple(condition(model, boundary, root) for root in roots), category)


def how_many(share: Share) -> str:
    """'2 of 3', 'both', 'all 3'."""
    size = share.group.bit_count()
    return f"{share.count} of {size}" if share.count < size else {1: "this one", 2: "both"}.get(size, f"all {size}")


def _share(model: Sorter, boundary: int, share: Share) -> str:
    some = f"{share.count} or more of " if share.count < share.group.bit_count() else ""
    return f"{f'{share.name}: ' if share.name else ''}{some}{condition(model, boundary, share.group)}"


def _votes(model: Sorter, boundary: int, upset: Votes, roots: tuple[int, ...] | None) -> tuple[str, ...]:
    in_play = -1 if roots is None else coalition(i for root in roots for i in members(root))
    bullets = []
    for part, votes in sorted(upset.terms, key=lambda term: (term[0].bit_count(), -term[1])):
        if part & in_play != part:
            continue
        if part.bit_count() == 1:
            bullets.append(f"{condition(model, boundary, part)}: {counted(votes, 'point')}")
        else:
            change = f"{counted(abs(votes), 'point')} {'more' if votes > 0 else 'fewer'}"
            bullets.append(f"{condition(model, boundary, part)} together: {change}")
    return tuple(bullets)


def _vetoes(model: Sorter, boundary: int) -> tuple[str, ...]:
    spans = model.tolerated[boundary] if model.tolerated else ()
    return tuple(veto_phrase(model.criteria[i], span) for i, span in enumerate(spans) if span != ALWAYS)
