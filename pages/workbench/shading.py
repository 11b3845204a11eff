"""The colours and widths of the table's read-only cells."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.io.formats.style import Styler

from ncs_core.colors import ON_LEVEL, level_color
from ncs_core.study.verdicts import PLAIN, level_marks

_OVERRULED = "color: #fff; background-color: #b3261e"


def styled(frame: pd.DataFrame, tones: np.ndarray, categories: int) -> Any:
    fills = [f"color: {ON_LEVEL}; background-color: {level_color(level, categories)}" for level in range(categories)]
    styles = np.array([*fills, _OVERRULED, ""])[tones]  # the other tones count from the end
    # Streamlit still shows hidden rows and cells without an id, and is spared the work of styling them.
    styler = Styler(frame, cell_ids=False).apply(lambda _: styles, axis=None, subset=frame.columns[-tones.shape[1] :])
    return styler.format(str).hide(frame.index[(tones == PLAIN).all(axis=1)])


def text_width(texts: Iterable[str]) -> int:
    return 16 + max(6 * len(text) + 7 * text.count("★") - 3 * text.count("•") for text in texts)


def legend(categories: tuple[str, ...]) -> str:
    marks = level_marks(categories)
    chips = "".join(
        f'<span><i style="background: {level_color(level, len(marks))}">{mark}</i>'
        f"{'' if label == mark else html.escape(label)}</span>"
        for level, (mark, label) in enumerate(zip(marks, categories, strict=True))
        if level
    )
    return f'<p class="legend">Beside a score, the highest threshold that it meets: {chips}</p>'
