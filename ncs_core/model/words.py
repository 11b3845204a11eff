"""The rule in plain words."""

from dataclasses import dataclass

from ncs_core.model.rule import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Span
from ncs_core.text import counted, listed
from ncs_core.upsets import Ceilings, Roots, Upset, Votes, coalition, complements, members, minimal_sets

_READABLE_RULES = 12


@dataclass(frozen=True)
class Paragraph:
    """A lead sentence and its bullet points, as plain text. `category` is the one that it is about."""

    lead: str
    points: tuple[str, ...] = ()
    category: int | None = None

    def __str__(self) -> str:
        return "\n".join([self.lead, *(f"  - {point}" for point in self.points)])


def rule_in_words(model: Model) -> list[Paragraph]:
    """From the best category down, leaving out the criteria that play no part."""
    paragraphs = []
    for boundary in reversed(model.boundaries):
        paragraphs.append(_boundary_in_words(model, boundary))
        if vetoes := _vetoes(model, boundary):
            paragraphs.append(Paragraph(f"A veto rules out {model.categories[boundary + 1]}:", vetoes, boundary + 1))
    return [*paragraphs, Paragraph(f"Any other project gets {model.categories[0]}.", category=0)]


def condition(model: Model, boundary: int, mask: int, last: str = "and") -> str:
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
    ends = zip(("worse than" if criterion.levels else "below", "above"), tolerated, ALWAYS, strict=True)
    sides = [f"{word} {criterion.show(end)}" for word, end, unbounded in ends if end != unbounded]
    return f"{criterion.name} {listed(sides, 'or')}"


def effective_upset(model: Model, boundary: int) -> Upset:
    """The upset as projects meet it: without the criteria whose threshold is "always" or "never"."""
    profile, upset = model.profiles[boundary], model.upsets[boundary]
    always, never = (coalition(i for i, span in enumerate(profile) if span == end) for end in (ALWAYS, NEVER))
    if isinstance(upset, Roots):
        return Roots.of(upset.size, (root & ~always for root in upset.roots if not root & never))
    if isinstance(upset, Ceilings):
        return Ceilings.of(upset.size, (top | never for top in upset.ceilings if top & always == always))
    assert isinstance(upset, Votes)
    terms: dict[int, int] = {}
    for part, votes in upset.terms:
        if not part & never:
            terms[part & ~always] = terms.get(part & ~always, 0) + votes
    weights = tuple(terms.get(1 << i, 0) for i in range(upset.size))
    interactions = tuple((part, votes) for part, votes in terms.items() if part.bit_count() > 1 and votes)
    return Votes(upset.size, weights, upset.needed - terms.get(0, 0), interactions)


def _boundary_in_words(model: Model, boundary: int) -> Paragraph:
    upset, category = effective_upset(model, boundary), boundary + 1
    label = model.categories[category]
    subject = "A project" if boundary == model.boundaries[-1] else "Failing that, it"
    roots = upset.minimal(_READABLE_RULES)
    if roots == ():
        return Paragraph(f"No project gets {label}.", category=category)
    if roots == (0,):
        return Paragraph(f"{subject} gets {label} whatever its scores.", category=category)
    if isinstance(upset, Votes):
        lead = f"{subject} gets {label} with {counted(upset.needed, 'vote')} or more:"
        return Paragraph(lead, _votes(model, boundary, upset, roots), category)
    if roots is None:
        gaps = minimal_sets(complements(upset.maximal_insufficient() or (), upset.size))
        points = tuple(condition(model, boundary, gap, "or") for gap in gaps)
        return Paragraph(f"{subject} gets {label} if it meets every one of these:", points, category)
    lead = f"{subject} gets {label} if it has{' any one of these' if len(roots) > 1 else ''}:"
    return Paragraph(lead, tuple(condition(model, boundary, root) for root in roots), category)


def _votes(model: Model, boundary: int, upset: Votes, roots: tuple[int, ...] | None) -> tuple[str, ...]:
    in_play = -1 if roots is None else coalition(i for root in roots for i in members(root))
    points = []
    for part, votes in sorted(upset.terms, key=lambda term: (term[0].bit_count(), -term[1])):
        if part & in_play != part:
            continue
        if part.bit_count() == 1:
            points.append(f"{condition(model, boundary, part)}: {counted(votes, 'vote')}")
        else:
            change = f"{counted(abs(votes), 'vote')} {'more' if votes > 0 else 'fewer'}"
            points.append(f"{condition(model, boundary, part)} together: {change}")
    return tuple(points)


def _vetoes(model: Model, boundary: int) -> tuple[str, ...]:
    spans = model.tolerated[boundary] if model.tolerated else ()
    return tuple(veto_phrase(model.criteria[i], span) for i, span in enumerate(spans) if span != ALWAYS)
