"""The kind of rule, and how to learn it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from ncs_core.learning import Settings
from ncs_core.methods import COMPLETIONS, METHODS, VARIANTS, Choice
from ncs_core.study.choices import fitted
from pages.common import session

_WEIGHTS: dict[int, Choice] = {
    0: Choice("Any sets of criteria", "No restriction: the sufficient sets need not come from weights."),
    1: Choice("Votes (MR-Sort)", "Each criterion has a weight, and a set is enough if it reaches a majority."),
    2: Choice("2-additive", "Votes, and two criteria together may count for more or less than apart."),
    3: Choice("3-additive", "Votes, with interactions of up to three criteria."),
}
_LONGEST_SECONDS = 86_400.0


def show_settings(settings: Settings) -> None:
    additivity = settings.additivity or 0
    rule, search = st.columns(2, gap="medium")
    with rule:
        _choose("variant", "Variant", VARIANTS, settings.variant)
        given = {additivity: Choice(f"{additivity}-additive", "Votes, with interactions.")}
        _choose("additivity", "Weights", given | _WEIGHTS, additivity)
        st.toggle("Allow vetoes", **_bound("veto", settings.veto), help="One very bad score may rule a project out.")
        strict = "Restore every rating or give no rule, instead of overruling as few as possible."
        st.toggle("Strict", **_bound("strict", settings.strict), help=strict)
    with search:
        _choose("method", "Formulation", METHODS, settings.method)
        _choose("completion", "Completion", COMPLETIONS, settings.completion)
        seconds, seed = st.columns(2)
        limit = _bound("time_limit", min(max(float(settings.time_limit), 0.1), _LONGEST_SECONDS))
        seconds.number_input("Time limit (s)", 0.1, _LONGEST_SECONDS, step=10.0, format="%g", **limit)
        seed.number_input("Seed", 0, 2**53 - 1, **_bound("seed", min(settings.seed, 2**53 - 1)))


def _choose(field: str, label: str, choices: Mapping[Any, Choice], value: object) -> None:
    options = sorted(choices) if field == "additivity" else list(choices)
    st.selectbox(label, options, format_func=lambda option: choices[option].label, **_bound(field, value))
    st.caption(choices[value].help)


def _bound(field: str, value: object) -> dict[str, Any]:
    """The keywords that make a widget show one field of the study's settings, and change it."""
    key = f"setting-{field}"
    st.session_state[key] = value

    def change() -> None:
        with session.reporting():
            study, chosen = session.current_study(), st.session_state[key]
            changes: dict[str, Any] = {field: chosen or None if field == "additivity" else chosen}
            session.save(study.with_settings(fitted(replace(study.settings, **changes), field)))

    return {"key": key, "on_change": change}
