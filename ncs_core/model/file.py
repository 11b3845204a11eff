"""A model's JSON form."""

import json
from math import inf
from typing import Any

from ncs_core.errors import InputError
from ncs_core.model.rule import Model, Profile
from ncs_core.problem import ALWAYS, NEVER, Criterion, Span
from ncs_core.upsets import Ceilings, Roots, Upset, Votes, members

FORMAT = "ncs-model"
VERSION = 1


def model_to_dict(model: Model) -> dict[str, Any]:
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


def model_to_json(model: Model) -> str:
    return json.dumps(model_to_dict(model), ensure_ascii=False, indent=1) + "\n"


def model_from_dict(document: Any) -> Model:
    from ncs_core.model.schema import read_model  # pydantic is slow to import, and learning never needs it

    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a model file of NCS Workbench.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(f"This model file has format version {version}. Upgrade NCS Workbench to open it.")
    return read_model(document).checked()


def model_from_json(text: str | bytes) -> Model:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This model file is damaged: {error}.") from None
    return model_from_dict(document)


def _profile_entry(model: Model, profile: Profile) -> dict[str, Any]:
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


def _upset_entry(model: Model, upset: Upset) -> dict[str, Any]:
    def names(mask: int) -> list[str]:
        return [model.criteria[i].name for i in members(mask)]

    if isinstance(upset, Roots):
        return {"kind": "minimal-sufficient", "coalitions": [names(root) for root in upset.roots]}
    if isinstance(upset, Ceilings):
        return {"kind": "maximal-insufficient", "coalitions": [names(ceiling) for ceiling in upset.ceilings]}
    assert isinstance(upset, Votes)
    terms = [{"criteria": names(part), "votes": votes} for part, votes in upset.terms]
    return {"kind": "votes", "terms": terms, "needed": upset.needed}
