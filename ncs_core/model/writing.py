"""Write a model's JSON form."""

import json
from math import inf
from typing import Any

from ncs_core.model.sorter import Profile, Sorter
from ncs_core.problem import ALWAYS, NEVER, Criterion, Span
from ncs_core.upsets import Ceilings, Roots, Upset, Votes, members

FORMAT = "ncs-model"
VERSION = 1


def model_to_dict(model: Sorter) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "criteria": [
            {"name": each.name, "direction": str(each.direction), "levels": list(each.levels), "unit": each.unit}
            for each in model.criteria
        ],
        "categories": list(model.categories),
        "boundaries": [
            {
                "profile": _profile_entry(model, model.profiles[boundary]),
                "tolerated": model.tolerated and _profile_entry(model, model.tolerated[boundary]),
                "upset": _upset_entry(model, model.upsets[boundary]),
            }
            for boundary in model.boundaries
        ],
    }


def model_to_json(model: Sorter) -> str:
    return json.dumps(model_to_dict(model), ensure_ascii=False, indent=1) + "\n"


def _profile_entry(model: Sorter, profile: Profile) -> dict[str, Any]:
    return {
        criterion.name: _span_entry(criterion, span) for criterion, span in zip(model.criteria, profile, strict=True)
    }


def _span_entry(criterion: Criterion, span: Span) -> Any:
    if span in (ALWAYS, NEVER):
        return criterion.phrase(span)
    if criterion.levels:
        return {"from": criterion.show(span.low)}
    ends = {"from": span.low, "to": span.high}
    return {end: float(value) for end, value in ends.items() if abs(value) != inf}


def _upset_entry(model: Sorter, upset: Upset) -> dict[str, Any]:
    def names(mask: int) -> list[str]:
        return [model.criteria[i].name for i in members(mask)]

    if isinstance(upset, Roots):
        return {"kind": "minimal-sufficient", "coalitions": [names(root) for root in upset.roots]}
    if isinstance(upset, Ceilings):
        return {"kind": "maximal-insufficient", "coalitions": [names(ceiling) for ceiling in upset.ceilings]}
    assert isinstance(upset, Votes)
    terms = [{"criteria": names(part), "votes": votes} for part, votes in upset.terms]
    return {"kind": "votes", "terms": terms, "needed": upset.needed}
