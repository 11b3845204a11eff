"""Check a model file's contents and build the model. Pydantic is slow to import, so learning never loads this."""

import json
from math import inf
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from ncs_core.errors import InputError
from ncs_core.model.rule import Model
from ncs_core.model.sorter import Profile
from ncs_core.model.writing import FORMAT, VERSION
from ncs_core.problem import ALWAYS, MAX_CATEGORIES, MAX_CRITERIA, NEVER, Criterion, Direction, Span
from ncs_core.upsets import Ceilings, Roots, Upset, Votes, coalition, members

_Whole = Annotated[int, Field(ge=-(10**15), le=10**15)]
_MOST_PARTNERS = 16


class Entry(BaseModel):
    """Keys that it does not know are refused, so that nothing is dropped unseen."""

    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="strings")


class _Ends(Entry):
    low: FiniteFloat | str | None = Field(None, alias="from")
    high: FiniteFloat | None = Field(None, alias="to")


class _Frontier(Entry):
    kind: Literal["minimal-sufficient", "maximal-insufficient"]
    coalitions: list[list[str]]


class _Term(Entry):
    criteria: list[str] = Field(min_length=1)
    votes: _Whole


class _Votes(Entry):
    kind: Literal["votes"]
    terms: list[_Term]
    needed: _Whole


_Spans = dict[str, Literal["always", "never"] | _Ends]


class _Boundary(Entry):
    profile: _Spans
    tolerated: _Spans | None = None
    upset: _Frontier | _Votes = Field(discriminator="kind")


class _Document(Entry):
    format: str
    version: Literal[1]
    criteria: tuple[Criterion, ...] = Field(min_length=1, max_length=MAX_CRITERIA)
    categories: tuple[str, ...] = Field(min_length=2, max_length=MAX_CATEGORIES)
    boundaries: list[_Boundary]


def damaged(noun: str, error: ValidationError) -> InputError:
    """Pydantic's findings as one clear error."""
    return InputError(
        f"This {noun} is damaged.", (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    )


def model_from_dict(document: Any) -> Model:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a model file of NCS Workbench.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(f"This model file has format version {version}. Upgrade NCS Workbench to open it.")
    return _model(document).checked()


def model_from_json(text: str | bytes) -> Model:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This model file is damaged: {error}.") from None
    return model_from_dict(document)


def _model(contents: dict[str, Any]) -> Model:
    try:
        document = _Document.model_validate(contents)
    except ValidationError as error:
        raise damaged("model file", error) from None
    criteria, boundaries = document.criteria, document.boundaries
    for labels in ([each.name for each in criteria], document.categories, *(each.levels for each in criteria)):
        _require(len(set(labels)) == len(labels), "a name stands twice")
    _require(
        all(each.direction is Direction.MAX for each in criteria if each.levels), "words must go from worst to best"
    )
    _require(len(boundaries) == len(document.categories) - 1, "it needs one boundary fewer than it has categories")
    no_veto: _Spans = {each.name: "always" for each in criteria}
    tolerated = tuple(_profile(criteria, boundary.tolerated or no_veto) for boundary in boundaries)
    return Model(
        criteria,
        document.categories,
        tuple(_profile(criteria, boundary.profile) for boundary in boundaries),
        tuple(_upset([each.name for each in criteria], boundary.upset) for boundary in boundaries),
        tolerated if any(boundary.tolerated for boundary in boundaries) else None,
    )


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InputError(f"This model file is damaged: {fault}.")


def _profile(criteria: tuple[Criterion, ...], spans: _Spans) -> Profile:
    _require(set(spans) == {each.name for each in criteria}, "a profile must name each criterion")
    return tuple(_span(each, spans[each.name]) for each in criteria)


def _span(criterion: Criterion, entry: Literal["always", "never"] | _Ends) -> Span:
    if isinstance(entry, str):
        return ALWAYS if entry == "always" else NEVER
    span = Span(-inf if entry.low is None else criterion.score(entry.low), inf if entry.high is None else entry.high)
    _require(span.low <= span.high, f"a span of {criterion.name} ends before it starts")
    if criterion.direction is Direction.PEAK:
        return span
    unused = entry.low if criterion.direction is Direction.MIN else entry.high
    _require(unused is None, f"a threshold of {criterion.name} runs against its direction")
    return criterion.span(criterion.threshold(span))


def _upset(names: list[str], entry: _Frontier | _Votes) -> Upset:
    def mask(group: list[str]) -> int:
        _require(set(group) <= set(names), f"the coalition {group} names an unknown criterion")
        return coalition(map(names.index, group))

    if isinstance(entry, _Frontier):
        form = Roots if entry.kind == "minimal-sufficient" else Ceilings
        return form.of(len(names), map(mask, entry.coalitions))
    terms = {mask(term.criteria): term.votes for term in entry.terms}
    _require(len(terms) == len(entry.terms), "a coalition has votes twice")
    votes = Votes.of(len(names), terms.items(), entry.needed)
    _require(all(_never_hurts(votes, i) for i in range(len(names))), "a criterion can take votes away")
    return votes


def _never_hurts(votes: Votes, criterion: int) -> bool:
    terms = [(part, count) for part, count in votes.interactions if part >> criterion & 1]
    if votes.weights[criterion] + sum(min(0, count) for _, count in terms) >= 0:
        return True
    partners = {i for part, _ in terms for i in members(part)} - {criterion}
    if len(partners) > _MOST_PARTNERS:
        return False
    others = np.zeros(1, dtype=np.int64)
    for partner in partners:
        others = np.concatenate([others, others | 1 << partner])
    return bool((votes.count(others | 1 << criterion) >= votes.count(others)).all())
