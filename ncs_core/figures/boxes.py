"""The layout of a Hasse diagram. x counts pixels from the left, and y from the bottom.

A row of coalitions is named in words where they fit. Otherwise each has a dot for each criterion, named on the left.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ncs_core.figures.labels import escaped, shortened, text_width
from ncs_core.figures.nodes import Node
from ncs_core.text import counted
from ncs_core.upsets import members

FONT, LINE = 12, 16
DOT_PITCH, NARROWEST_DOTS = 11, 15
CAPTION = 16  # its letters stand low in it, clear of a chosen project's frame
_GAP = 17
_MOST_LINES = 4
_NAME_LENGTHS = (40, 24, 17, 13)
_GUTTER_LETTERS = 24


@dataclass(frozen=True)
class Box:
    """A coalition around its centre. It has dots if it has no `text`. `caption` stands under it."""

    node: Node
    x: float
    y: float
    width: float
    height: float
    text: str
    caption: str

    @property
    def top(self) -> tuple[int, int]:
        return round(self.x), round(self.y + self.height / 2)

    @property
    def foot(self) -> tuple[int, int]:
        """Where edges from below end, short of the caption."""
        return round(self.x), round(self.y - self.height / 2 - (CAPTION + 1 if self.caption else 0))


def gutter_names(names: dict[int, str]) -> dict[int, str]:
    return dict(zip(names, shortened(names.values(), _GUTTER_LETTERS), strict=True))


def gutter(names: dict[int, str]) -> float:
    return 8 + max((text_width(name, 10.5) for name in gutter_names(names).values()), default=0)


def dot_row_height(criteria: int) -> int:
    return DOT_PITCH * criteria + 4 + CAPTION + _GAP


def boxes_of(rows: Sequence[Sequence[Node]], names: dict[int, str], width: int) -> tuple[list[Box], float]:
    """From the bottom row up, and their whole height. `names` has the criteria of the lattice, by column."""
    boxes, bottom = [], 0.0
    for row in rows:
        worded = _in_words(row, names, width / len(row) - 12)
        left = 0 if worded else gutter(names)
        room = (width - left) / len(row)
        height = 4 + LINE * max(map(len, worded)) if worded else 4 + DOT_PITCH * len(names)
        for place, node in enumerate(row):
            lines = worded[place] if worded else []
            wide = 10 + max(text_width(line, FONT) for line in lines) if lines else min(18, room - 3)
            centre = left + room * (place + 0.5), bottom + CAPTION + height / 2
            boxes.append(Box(node, *centre, wide, height, "<br>".join(lines), _caption(node, room - 4)))
        bottom += CAPTION + height + _GAP
    return boxes, bottom - _GAP + 6


def _in_words(row: Sequence[Node], names: dict[int, str], room: float) -> list[list[str]] | None:
    """The lines of each coalition, with names as whole as will fit. None if they do not."""
    for length in _NAME_LENGTHS:
        short = dict(zip(names, shortened(names.values(), length), strict=True))
        worded = [_packed(_phrase(node, short), min(room, 260)) for node in row]
        fit = all(len(lines) <= _MOST_LINES and all(text_width(x, FONT) <= room for x in lines) for lines in worded)
        if fit and len(set(short.values())) == len(short):
            return worded
    return None


def _phrase(node: Node, names: dict[int, str]) -> list[str]:
    """In pieces that stay together on a line."""
    present, absent = [names[i] for i in members(node.mask)], [x for i, x in names.items() if not node.mask >> i & 1]
    phrase = _joined(present) or ["none"]
    rest = ["all but", *_joined(absent)] if absent else ["all of them"]
    if len(present) > 2 and len(absent) < len(present) and len(" ".join(rest)) < len(" ".join(phrase)):
        phrase = rest
    return ["✓", *phrase] if node.sufficient else phrase


def _joined(names: list[str]) -> list[str]:
    return [*(f"{name}," for name in names[:-1]), *names[-1:]]


def _packed(pieces: list[str], room: float) -> list[str]:
    lines = pieces[:1]
    for piece in pieces[1:]:
        if text_width(f"{lines[-1]} {piece}", FONT) <= room:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


def _caption(node: Node, room: float) -> str:
    """Its doubt, and its projects by name or by number."""
    marks = f"<b>{node.doubt}</b> " if node.doubt else ""
    if not node.projects:
        return marks
    named = [escaped(", ".join(node.names))] if node.projects == len(node.names) <= 3 else []
    options = [*named, counted(node.projects, "project"), str(node.projects)]
    return next((marks + each for each in options if text_width(marks + each, 11) <= room), marks)
