"""The shape of lincs' YAML files."""

import re
from typing import Annotated, Literal

import yaml
from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt, ValidationError

from ncs_core.errors import InputError
from ncs_core.formats.float32 import LARGEST
from ncs_core.model.reading import damaged
from ncs_core.problem import MAX_CATEGORIES, MAX_CRITERIA
from ncs_core.tables.spelling import one_line, unshielded

_Real = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
_Word = Annotated[str, AfterValidator(lambda text: one_line(unshielded(text)))]


class NumberCriterion(BaseModel):
    name: _Word
    value_type: Literal["real", "integer"]
    preference_direction: Literal["increasing", "isotone", "decreasing", "antitone", "single-peaked"]
    min_value: _Real
    max_value: _Real


class WordCriterion(BaseModel):
    name: _Word
    value_type: Literal["enumerated"]
    ordered_values: list[_Word]


class _Category(BaseModel):
    name: _Word


class ProblemFile(BaseModel):
    kind: Literal["classification-problem"] = "classification-problem"
    format_version: Literal["1"] = "1"
    criteria: list[Annotated[NumberCriterion | WordCriterion, Field(discriminator="value_type")]] = Field(
        min_length=1, max_length=MAX_CRITERIA
    )
    ordered_categories: list[_Category] = Field(min_length=2, max_length=MAX_CATEGORIES)


class Thresholds(BaseModel):
    kind: Literal["thresholds"]
    thresholds: list[_Word | None]


class Intervals(BaseModel):
    kind: Literal["intervals"]
    intervals: list[tuple[_Real, _Real] | None]


class RootsEntry(BaseModel):
    kind: Literal["roots"]
    upset_roots: list[Annotated[list[NonNegativeInt], Field(max_length=MAX_CRITERIA)]]


class WeightsEntry(BaseModel):
    kind: Literal["weights"]
    criterion_weights: list[Annotated[float, Field(ge=0, le=LARGEST)]]


class ModelFile(BaseModel):
    kind: Literal["ncs-classification-model"] = "ncs-classification-model"
    format_version: Literal["1"] = "1"
    accepted_values: list[Annotated[Thresholds | Intervals, Field(discriminator="kind")]] = Field(
        max_length=MAX_CRITERIA
    )
    sufficient_coalitions: list[Annotated[RootsEntry | WeightsEntry, Field(discriminator="kind")]] = Field(
        max_length=MAX_CATEGORIES
    )


class _TextLoader(yaml.BaseLoader):
    """Scalars stay text, since lincs writes the words no, yes and 1 unquoted. Only null has a meaning."""


_TextLoader.add_implicit_resolver("null", re.compile("^(null|~)$"), ["n", "~"])
_TextLoader.add_constructor("null", lambda loader, node: None)


def parsed[File: (ProblemFile, ModelFile)](text: str, shape: type[File], noun: str) -> File:
    try:
        return shape.model_validate(yaml.load(text, _TextLoader))
    except ValidationError as error:
        raise damaged(noun, error) from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise InputError(f"This {noun} is not valid YAML.", [" ".join(str(error).split())]) from None
