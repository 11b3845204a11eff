"""Each category's one colour."""

import numpy as np

# Level colours are pale enough to carry this text in both themes.
ON_LEVEL = "#1b2028"
_WORST_TO_BEST = np.array([(228, 139, 120), (238, 174, 112), (240, 212, 119), (156, 203, 143), (79, 179, 174)])


def level_color(level: int, count: int) -> str:
    """The colour of category `level` (0 is the worst) out of `count`."""
    place = level / max(1, count - 1) * (len(_WORST_TO_BEST) - 1)
    channels = (np.interp(place, range(len(_WORST_TO_BEST)), channel) for channel in _WORST_TO_BEST.T)
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)
