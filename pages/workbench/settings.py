"""The kind of rule, and how to learn it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from ncs_core.learning import Settings
from ncs_core.methods import COMPLETIONS, METHODS, PREFERENCES, VARIANTS, Choice
from ncs_core.server import caps
from ncs_core.study import actions
from pages.common import bound, session

_WEIGHTS: dict[int, Choice] = {
    0: Choice("Any sets of criteria", "No restriction: the sufficient sets need not come from weights."),
    1: Choice("Points (MR-Sort)", "Each criterion has points, and a set is enough if it has enough of them."),
    2: Choice("2-additive", "Points, and two criteria together may count for more or less than apart."),
    3: Choice("3-additive", "Points, with interactions of up to three criteria."),
}
_LONGEST_SECONDS = 86_400.0


def show_settings(settings: Settings) -> None:
    additivity = settings.additivity or 0
    rule, search = st.columns(2, gap="medium")
    with rule:
        _choose("variant", "Variant", VARIANTS, settings.variant)
        given = {additivity: Choice(f"{additivity}-additive", "Points, with interactions.")}
        _choose("additivity", "Weights", given | _WEIGHTS, additivity)
        veto = "One very bad score may rule a project out."
        st.toggle("Allow vetoes", settings.veto, key=_key("veto", settings.veto), help=veto)
        strict = "Restore every rating or give no rule, instead of overruling some."
        st.toggle("Strict", settings.strict, key=_key("strict", settings.strict), help=strict)
    with search:
        _choose("prefer", "Preference", PREFERENCES, settings.prefer)
        if settings.prefer == "balanced" and not settings.balanced and METHODS[settings.method].oracle:
            st.caption("With this formulation or completion, the rule is the closest.")
        _choose("method", "Formulation", METHODS, settings.method)
        _choose("completion", "Completion", COMPLETIONS, settings.completion)
    with rule, st.expander("Time limit and seed"):
        left, right = st.columns(2)
        limit, seed = min(max(float(settings.time_limit), 0.1), _LONGEST_SECONDS), min(settings.seed, 2**53 - 1)
        left.number_input(
            "Time limit (s)",
            0.1,
            _LONGEST_SECONDS,
            limit,
            10.0,
            "%g",
            key=_key("time_limit", limit),
            help=f"A guest gets {caps.SECONDS:g} s at most." if session.visitor().guest else None,
        )
        right.number_input("Seed", 0, 2**53 - 1, seed, key=_key("seed", seed))


def _choose(field: str, label: str, choices: Mapping[Any, Choice], value: object) -> None:
    options = sorted(choices) if field == "additivity" else list(choices)
    st.selectbox(label, options, options.index(value), lambda option: choices[option].label, key=_key(field, value))
    st.caption(choices[value].help)


def _key(field: str, value: object) -> str:
    act = session.actor()
    return bound.value(
        field, value, lambda x: act(actions.set_setting, field, x or None if field == "additivity" else x)
    )
