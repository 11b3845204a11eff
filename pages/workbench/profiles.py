"""The profiles, whose thresholds can be dragged."""

from collections.abc import Iterator, Sequence

import streamlit as st

from ncs_core.analysis import Outlook
from ncs_core.card.card import criteria_shown
from ncs_core.colors import level_color
from ncs_core.figures import profiles_figure
from ncs_core.figures.strips import PARKING, Strip, strips_of
from ncs_core.problem import ALWAYS, NEVER
from ncs_core.study.changes import SetThreshold, Trial
from ncs_core.study.stops import Effect, Handle, handles_of
from ncs_core.tables.typed_input import span_text
from ncs_core.text import quoted
from ncs_core.words.answers import effect_lines
from pages.common import work
from pages.common.charts import touchable_chart
from pages.common.draft import Draft
from pages.common.touch import element
from pages.workbench.marked import marked_projects, show_reasons

# Up to this many scores, the handles are worked out in less time than handing them to a worker takes.
_FEW_SCORES = 20_000
_WAIT = 0.01
_NOT_YET = "Who would move is still being worked out."


def show_profiles(draft: Draft, outlook: Outlook | None) -> None:
    start, trial = draft.study.trial, draft.trial
    model, table, place = trial.model, trial.table, st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Drag a handle, or use the arrow keys, to try another threshold.", width=230)
        marks = marked_projects(trial)
    show_reasons(trial, marks["chosen"])
    columns = tuple(criteria_shown(model, start.model))
    few, asked = table.scores.size <= _FEW_SCORES, (start, draft.changes, columns)
    handles = (None if few else work.aside(handles_of, *asked, wait=_WAIT)) or handles_of(*asked, foresee=few)
    ranges = outlook.ranges if outlook else None
    figure = profiles_figure(model, table, ranges=ranges, plausible=True, columns=columns, **marks)
    strips = {each.column: each for each in strips_of(model, table.scores, columns, marks["width"], model.playing)[0]}
    sliders = (_slider(each, strips[each.column], trial, marks["width"]) for each in handles)
    with place:
        touchable_chart(
            figure, marks["width"], sliders, lambda act, to: draft.add(SetThreshold(act[0], act[1], to)), key="profiles"
        )


def _slider(handle: Handle, strip: Strip, trial: Trial, width: int) -> str:
    model, criterion = trial.model, strip.axis.criterion
    label, span = model.categories[handle.boundary + 1], handle.spans[handle.at]
    name = f"{criterion.name} for {quoted(label)}{', upper end' if handle.upper else ''}"
    effects: Sequence[Effect | None] = handle.effects or [None] * len(handle.spans)
    numbers = {effect: number for number, effect in enumerate(dict.fromkeys(effects))}
    stops = [
        [round(100 * x / width, 2), span_text(criterion, each), criterion.sign(each), numbers[effect]]
        for x, each, effect in zip(_places(handle, strip), handle.spans, effects, strict=True)
    ]
    color = level_color(handle.boundary + 1, len(model.categories))
    return element(
        "div",
        **{"class": "" if model.playing[handle.boundary] >> handle.column & 1 else "parked"},
        role="slider",
        tabindex=0,
        style=f"left: {stops[handle.at][0]}%; bottom: {strip.y}px; --color: {color}",
        aria_label=name,
        aria_valuemin=0,
        aria_valuemax=len(stops) - 1,
        aria_valuenow=handle.at,
        aria_valuetext=criterion.sign(span),
        data_act=[criterion.name, label, handle.upper],
        data_stops=stops,
        data_outcomes=["\n".join(effect_lines(each)) if each else _NOT_YET for each in numbers],
        data_tip=f"{name}: {criterion.sign(span)}\nDrag it to try another threshold.",
    )


def _places(handle: Handle, strip: Strip) -> Iterator[float]:
    places = strip.axis.stretches(handle.spans)[:, int(handle.upper)].tolist()
    for span, place in zip(handle.spans, places, strict=True):
        aside = -1 if span == ALWAYS and not handle.upper else int(span in (ALWAYS, NEVER))
        yield strip.x(place) + aside * PARKING / 2
