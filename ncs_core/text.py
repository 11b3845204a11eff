"""Small pieces of English."""

from collections.abc import Container, Iterable, Sequence

import numpy as np


def listed(items: Iterable[str], last: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def some_of(names: Sequence[str], most: int) -> str:
    """'a, b and 3 more'."""
    return listed([*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names)


def counted(number: float, noun: str, plural: str = "") -> str:
    """'1 rating', '2 ratings'."""
    return f"{number:,.12g} {noun if number == 1 else plural or noun + 's'}"


def decimal(value: float) -> str:
    """The shortest plain decimal that reads back as `value`."""
    return np.format_float_positional(value + 0.0, trim="-")


def percent(chance: float) -> str:
    """An estimate is never rounded to a certainty."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"


def quoted(label: str) -> str:
    """A category for use inside a sentence, where bare words would run on: “fund with priority”, but ★★."""
    return f"“{label}”" if any(map(str.isalpha, label)) else label


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, numbered if it is taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    return free
