"""The NCS model: sorting with it, editing it by hand, and its JSON form."""

from ncs_core.model.rule import Model
from ncs_core.model.writing import model_to_dict, model_to_json

__all__ = ["Model", "model_to_dict", "model_to_json"]
