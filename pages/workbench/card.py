"""The card, whose numbers can be typed over."""

import streamlit as st

from ncs_core.card.html import card_html
from ncs_core.errors import Undecided
from ncs_core.learning import as_votes
from ncs_core.model import Model
from ncs_core.model.edits import with_votes
from ncs_core.study.changes import SetPoints, SetThreshold, points_change
from ncs_core.tables.typed_input import parse_points, span_text
from ncs_core.upsets import everyone
from pages.common import bound
from pages.common.draft import Draft
from pages.common.touch import touchable

_SECONDS_TO_WEIGH = 2


def show_card(draft: Draft) -> None:
    def typed(field: list[str], text: str) -> None:
        match field:
            case ["threshold", criterion, category]:
                draft.add(SetThreshold(criterion, category, text.strip()))
            case ["points", criterion]:
                draft.add(points_change(draft.trial.model, criterion=criterion, to=parse_points(text)))
            case ["needed", category]:
                draft.add(points_change(draft.trial.model, category=category, to=parse_points(text)))

    model = draft.trial.model
    if not model.criteria:
        return
    card = card_html(model, sentences=False, before=draft.study.trial.model, typed=span_text)
    touchable("card", f'<div class="outdated">{card}</div>' if draft.study.due else card, typed)
    if not model.size:
        st.caption("To enter a rule, type its thresholds. Then use points, or click coalitions in the Hasse diagram.")
    if model.family.additivity != 1:
        hint = "Draft a rule with points: the same rule if points can express it, and otherwise one point each."
        bound.button("Use points instead", lambda: draft.add(_in_points(draft.trial.model)), type="tertiary", help=hint)


def _in_points(model: Model) -> SetPoints:
    try:
        weighted = as_votes(model, time_limit=_SECONDS_TO_WEIGH) if model.in_play else None
    except Undecided:
        weighted = None
    size = len(model.criteria)
    reachable = [everyone(size) & ~model.extremes(each)[1] for each in model.boundaries]
    counted = model.in_play or reachable[0] or everyone(size)
    fewest = min((count for each in reachable if (count := (each & counted).bit_count())), default=1)
    points, needed = [counted >> i & 1 for i in range(size)], [fewest // 2 + 1] * len(reachable)
    return SetPoints.of(weighted or with_votes(model, points, needed))
