"""Fitting users' words into a figure."""

import html
import re
import textwrap
from collections.abc import Collection, Sequence

import numpy as np

from ncs_core.problem import stars


def escaped(text: str) -> str:
    """Plotly reads tags in every label, `%{…}` in templates, and `$…$` as TeX."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def wrapped(text: str, length: int, lines: int) -> list[str]:
    """At most `lines` escaped lines of at most `length` characters."""
    parts = textwrap.wrap(text, length) or [""]
    if len(parts) > lines:
        parts[lines - 1 :] = ["…" + text[1 - length :].lstrip()]
    return [escaped(part) for part in parts]


def text_width(label: str, size: float = 12) -> float:
    """A generous estimate in pixels: fonts are only measured in the browser, after the layout is fixed."""
    letters = html.unescape(re.sub("<[^>]*>", "", label))
    return size * sum(map(_letter_width, letters))


def _letter_width(letter: str) -> float:
    if ord(letter) > 0x2500 or letter in "mwMW…%@":
        return 0.95
    return 0.33 if letter in " ,.:;'!ijltfrI()" else 0.72 if letter.isupper() else 0.58


def shortened(texts: Collection[str], length: int) -> list[str]:
    """Escaped, and cut at the end or, where that would make two alike, in the middle."""
    short, end = [clipped(text, length) for text in texts], length // 3
    if len(set(short)) < len(short):
        short = [x if len(x) <= length else f"{x[: length - end - 1].rstrip()}…{x[-end:].lstrip()}" for x in texts]
    return list(map(escaped, short))


def level_names(categories: Sequence[str], length: int = 24) -> list[str]:
    """Each category as a label, escaped. Long rows of stars become '4★'."""
    if len(categories) > 3 and tuple(categories) == stars(len(categories)):
        return [f"{level + 1}★" for level in range(len(categories))]
    return shortened(categories, length)


def spread(wanted: Sequence[float], widths: Sequence[float], low: float, high: float) -> list[float]:
    """Centres near the ascending `wanted` ones for labels of these `widths`, between `low` and `high` if they fit."""
    steps = np.cumsum(widths) - np.array(widths) / 2
    slack = np.array(wanted) - steps
    # Pushing only up and pushing only down both keep the gaps, so their mean does too, and it centres each cluster.
    middle = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return (np.clip(middle, low, high - sum(widths)) + steps).tolist()
