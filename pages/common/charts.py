"""Plotly figures on a page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.common import bound

_CONFIG = {"displayModeBar": False, "displaylogo": False, "showSendToCloud": False, "scrollZoom": False}


def chart(figure: Any, *, key: str, on_click: Callable[[str], object] | None = None) -> None:
    """`on_click` gets `customdata[0]` of the point that was clicked."""
    if on_click is None:
        st.plotly_chart(figure, key=key, config=_CONFIG)
        return
    # A second click on a selected point arrives as an empty selection, so each click gets a fresh chart.
    key = bound.value(key, None, lambda data: data and on_click(data), _clicked)
    st.plotly_chart(figure, key=key, on_select="rerun", selection_mode="points", config=_CONFIG)


def _clicked(state: Any) -> str | None:
    data = next((point["customdata"] for point in state.selection.points if point.get("customdata")), None)
    return data and (data["0"] if isinstance(data, dict) else data[0])
