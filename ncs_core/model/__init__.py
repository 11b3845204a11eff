"""The NCS model: sorting with it, saying it in words, and its JSON form."""

from ncs_core.model.file import model_from_dict, model_from_json, model_to_dict, model_to_json
from ncs_core.model.rule import Model
from ncs_core.model.words import Paragraph, rule_in_words

__all__ = [
    "Model",
    "Paragraph",
    "model_from_dict",
    "model_from_json",
    "model_to_dict",
    "model_to_json",
    "rule_in_words",
]
