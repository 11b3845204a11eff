"""Fitting users' words into a figure."""

import html
import re
import textwrap
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from ncs_core.problem import Criterion, stars


def escaped(text: str) -> str:
    """Plotly reads tags in every label, `%{…}` in templates, and `$…$` as TeX."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def wrapped(text: str, length: int, lines: int) -> list[str]:
    """At most `lines` escaped lines of at most `length` characters."""
    parts = textwrap.wrap(text, length) or [""]
    if len(parts) > lines:
        # Long names often differ only at the end, so the middle gives way.
        parts[lines - 1 :] = ["…" + text[1 - length :].lstrip()]
    return [escaped(part) for part in parts]


def text_width(label: str, size: float = 12) -> float:
    """A generous estimate in pixels: fonts are only measured in the browser, after the layout is fixed."""
    letters = html.unescape(re.sub("<[^>]*>", "", label))
    return size * sum(0.95 if ord(each) > 0x2500 else 0.7 if each.isupper() else 0.55 for each in letters)


def level_tags(categories: Sequence[str]) -> list[str]:
    """A mark of up to four characters for each category: itself, '4★', or 'C4'."""
    if all(len(label) <= 3 for label in categories):
        return [escaped(label) for label in categories]
    form = "{}★" if tuple(categories) == stars(len(categories)) else "C{}"
    return [form.format(level + 1) for level in range(len(categories))]


def level_names(categories: Sequence[str]) -> list[str]:
    """Each category for a legend, after its tag where that is only a rank."""
    return [
        f"{tag}: {escaped(clipped(label, 24))}" if tag != escaped(label) and "★" not in tag else tag
        for tag, label in zip(level_tags(categories), categories, strict=True)
    ]


def criterion_letters(criteria: Sequence[Criterion]) -> list[str]:
    """One character a criterion: its initial if all differ, else a letter in the table's order."""
    initials = [criterion.name[:1] for criterion in criteria]
    if len(set(initials)) == len(initials) and all(map(str.isalnum, initials)):
        return initials
    return list((ascii_lowercase + ascii_uppercase + "123456789")[: len(criteria)])


def spread(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Places near the ascending `wanted` ones, at least `gap` apart, and between `low` and `high` if they fit."""
    steps = gap * np.arange(len(wanted))
    slack = np.array(wanted) - steps
    # Pushing only up and pushing only down both keep the gaps, so their mean does too, and it centres each cluster.
    middle = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return (np.clip(middle, low, high - gap * (len(wanted) - 1)) + steps).tolist()
