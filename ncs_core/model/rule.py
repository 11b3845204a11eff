"""The model as users hold it."""

from os import PathLike

from ncs_core.card.html import card_css, card_html
from ncs_core.model.sorter import Sorter
from ncs_core.model.writing import model_to_json
from ncs_core.saving import save
from ncs_core.text import counted
from ncs_core.words.rule import rule_in_words


class Model(Sorter):
    """A noncompensatory sorting rule, which sorts projects, says itself in words, and saves itself."""

    def describe(self) -> str:
        """The rule in plain words."""
        return "\n".join(map(str, rule_in_words(self)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, which `load_model` reads."""
        save(path, model_to_json(self))

    def __repr__(self) -> str:
        shape = f"{counted(len(self.criteria), 'criterion', 'criteria')}, {len(self.categories)} categories"
        return f"<Model: {self.family}, {shape}, {counted(self.size, 'threshold')}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return f"<style>{card_css()}</style>{card_html(self)}"
