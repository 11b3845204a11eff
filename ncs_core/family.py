"""The kinds of model."""

from dataclasses import dataclass
from typing import Protocol

from ncs_core.words.families import family_name


class _HasFamily(Protocol):
    @property
    def family(self) -> Family: ...


@dataclass(frozen=True, kw_only=True)
class Family:
    """What a model's boundaries share, how its upsets are made, and whether it may veto. By default, Uc-NCS.

    additivity: None for any upsets; k for those that one k-additive capacity gives.
    """

    shares_upset: bool = True
    shares_profile: bool = False
    additivity: int | None = None
    veto: bool = False

    @classmethod
    def of(cls, variant: str = "uc", additivity: int | None = None, veto: bool = False) -> Family:
        """From the keywords of `learn`."""
        return cls(shares_upset=variant == "uc", shares_profile=variant == "uv", additivity=additivity, veto=veto)

    def __str__(self) -> str:
        return family_name(self)

    @property
    def variant(self) -> str:
        return "uc" if self.shares_upset else "uv" if self.shares_profile else "ncs"

    def contains(self, model: _HasFamily) -> bool:
        return self.holding(model) == self

    def holding(self, model: _HasFamily) -> Family:
        """This family, with the model's own variant, additivity or vetoes wherever the model lies outside it."""
        own = model.family
        fits = own.shares_upset >= self.shares_upset and own.shares_profile >= self.shares_profile
        sharing = self if fits else own
        return Family(
            shares_upset=sharing.shares_upset,
            shares_profile=sharing.shares_profile,
            additivity=self.additivity and own.additivity and max(self.additivity, own.additivity),
            veto=self.veto or own.veto,
        )
