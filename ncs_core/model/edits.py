"""Change a model by hand. Each edit keeps it a valid model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ncs_core.errors import InputError
from ncs_core.model.rule import Model
from ncs_core.model.sorter import Profile
from ncs_core.problem import ALWAYS, NEVER, Criterion, Span, Table
from ncs_core.upsets import Roots, Votes, edited, everyone


def blank_model(table: Table) -> Model:
    """A start for a model entered by hand: no threshold is reached and no coalition is sufficient."""
    boundaries, size = len(table.categories) - 1, len(table.criteria)
    return Model(table.criteria, table.categories, ((NEVER,) * size,) * boundaries, (Roots(size, ()),) * boundaries)


def with_threshold(model: Model, boundary: int, criterion: int, span: Span) -> Model:
    """Move one threshold. The other boundaries' thresholds, and the vetoes, give way as far as they must."""
    profiles = _nested(model.profiles, boundary, criterion, span)
    return replace(model, profiles=profiles, tolerated=model.tolerated and _sparing(model.tolerated, profiles))


def with_veto(model: Model, boundary: int, criterion: int, tolerated: Span) -> Model:
    """Veto the scores outside `tolerated`, but for those that reach the threshold."""
    current = model.tolerated or tuple((ALWAYS,) * len(model.criteria) for _ in model.boundaries)
    spans = _sparing(_nested(current, boundary, criterion, tolerated), model.profiles)
    return replace(model, tolerated=spans if any(span != ALWAYS for row in spans for span in row) else None)


def with_coalition(model: Model, boundary: int | None, mask: int, sufficient: bool) -> Model:
    """Make a coalition sufficient or not, at one boundary or (None) at all. Upsets stay closed and nested."""
    upsets = []
    for other, upset in enumerate(model.upsets):
        follows = boundary is None or (other <= boundary if sufficient else other >= boundary)
        masks = [mask] if follows else []
        if (changed := edited(upset, add=masks) if sufficient else edited(upset, remove=masks)) is None:
            raise InputError("This rule has too many minimal coalitions to edit one by one.")
        upsets.append(changed)
    return replace(model, upsets=tuple(upsets))


def without_coalition(model: Model, boundary: int | None, mask: int) -> Model:
    """Make a coalition insufficient as projects meet it: with the criteria that all reach, or that play no part."""
    changed = model
    for each in model.boundaries if boundary is None else [boundary]:
        spare = everyone(len(model.criteria)) & ~model.playing[each] & ~model.extremes(each)[1]
        changed = with_coalition(changed, each, mask | spare, False)
    return changed


def with_votes(model: Model, weights: Sequence[int], needed: Sequence[int]) -> Model:
    """Replace the upsets by votes: `weights` a criterion, and the votes `needed` at each boundary."""
    if min(weights) < 0 or list(needed) != sorted(needed):
        raise InputError("Points cannot be negative, and a higher category cannot need fewer points.")
    return replace(model, upsets=tuple(Votes(len(weights), tuple(weights), level) for level in needed))


def over_criteria(model: Model, criteria: tuple[Criterion, ...], places: Mapping[int, int]) -> Model | None:
    """The same rule with its criteria in new `places`, and the others idle. None if one that it uses has no place."""

    def moved(profile: Profile, idle: Span) -> Profile:
        spans = {new: profile[old] for old, new in places.items()}
        return tuple(spans.get(i, idle) for i in range(len(criteria)))

    if any(span != ALWAYS and i not in places for row in model.tolerated or () for i, span in enumerate(row)):
        return None
    try:
        upsets = tuple(upset.renumbered(places, len(criteria)) for upset in model.upsets)
    except KeyError:
        return None
    tolerated = model.tolerated and tuple(moved(row, ALWAYS) for row in model.tolerated)
    return Model(criteria, model.categories, tuple(moved(row, NEVER) for row in model.profiles), upsets, tolerated)


def _nested(profiles: tuple[Profile, ...], boundary: int, criterion: int, span: Span) -> tuple[Profile, ...]:
    def moved(other: int, old: Span) -> Span:
        return span if other == boundary else old.join(span) if other < boundary else old.meet(span)

    return tuple(
        (*profile[:criterion], moved(other, profile[criterion]), *profile[criterion + 1 :])
        for other, profile in enumerate(profiles)
    )


def _sparing(tolerated: tuple[Profile, ...], profiles: tuple[Profile, ...]) -> tuple[Profile, ...]:
    return tuple(
        tuple(map(Span.join, spans, profile, strict=False)) for spans, profile in zip(tolerated, profiles, strict=True)
    )
