"""Plotly figures on a page."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from ncs_core.figures import Hasse
from ncs_core.figures.style import NARROW, PHONE
from pages.common import session
from pages.common.touch import Reaction, element, touchable

_CONFIG = {"displayModeBar": False, "displaylogo": False, "showSendToCloud": False, "scrollZoom": False}
# Labels are laid out with room to spare, so a figure may be shown this much narrower before it has to scroll.
_SQUEEZE = 0.85
_HEAD_START = 0.4


def figure_width() -> int:
    return PHONE if "Mobile" in st.context.headers.get("User-Agent", "") else NARROW


def chart(figure: Any, *, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_CONFIG)


def touchable_chart(figure: Any, width: int, elements: Iterable[str], react: Reaction, *, key: str) -> None:
    """`elements` lie over the plot of a figure that was laid out for `width` pixels. A page can have one."""
    if "figure-due" not in st.session_state:
        # Loading Plotly blocks the browser for a second, so a tab's first figure waits until the rest is on screen.
        with st.container(key="working-figure", height=figure.layout.height, border=False):
            _draw_soon(time.monotonic() + _HEAD_START / 2)
        return
    with st.container(key="scroller", gap=None):
        st.html(f"<style>.st-key-overlaid {{ min-width: {width * _SQUEEZE:.0f}px }}</style>")
        with st.container(key="overlaid", gap=None):
            chart(figure, key=key)
            touchable(key, "".join(elements), react)


@st.fragment(run_every=_HEAD_START)
def _draw_soon(after: float) -> None:
    st.session_state["figure-due"] = True
    if time.monotonic() > after:
        session.show_news()


def clickable_hasse(
    diagram: Hasse, clicked: Callable[[Any], object], *, key: str, value: Callable[[int], object] = int
) -> None:
    """`clicked` gets the `value` of a coalition's mask, which travels as JSON."""
    buttons = (
        element(
            "button",
            style=f"left: {box.x / diagram.width:.3%}; width: {box.width / diagram.width:.3%}; "
            f"bottom: {box.y}px; height: {box.height}px",
            tabindex=-1 if number else 0,
            aria_label=box.node.about[0],
            data_act=[str(box.node.mask)],
            data_value=[value(box.node.mask)],
            data_tip="\n".join([*box.node.about, f"Click to make it {'not ' if box.node.sufficient else ''}enough"]),
        )
        for number, box in enumerate(diagram.boxes)
    )
    touchable_chart(diagram.figure, diagram.width, buttons, lambda _, sent: clicked(sent[0]), key=key)
