"""The marks of a Hasse diagram: edges, boxes, dots, and frames around the chosen projects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ncs_core.colors import ON_LEVEL, level_color
from ncs_core.figures.boxes import CAPTION, DOT_PITCH, FONT, Box, gutter, gutter_names
from ncs_core.figures.labels import clipped, escaped, level_names, wrapped
from ncs_core.figures.nodes import AGAINST, OPEN
from ncs_core.figures.style import BREAK, CLEAR, Point, Theme, Trace, decoration, legend_entry, lettering
from ncs_core.upsets import members


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    theme: Theme

    def edges(self) -> Iterator[Trace]:
        """Between coalitions that differ by one criterion. Stronger inside the upset."""
        by_mask, groups = {box.node.mask: box for box in self.boxes}, dict[bool, list[Point]]()
        for high in self.boxes:
            for low in filter(None, (by_mask.get(high.node.mask ^ 1 << i) for i in members(high.node.mask))):
                groups.setdefault(low.node.sufficient, []).extend([low.top, high.foot, BREAK])
        fade = 0.5 if sum(map(len, groups.values())) > 600 else 1
        for inside, points in sorted(groups.items()):
            line = {"color": self.theme.muted, "width": 1}
            yield decoration("lines", points, line=line, opacity=(0.8 if inside else 0.45) * fade)

    def coalitions(self, categories: Sequence[str], boundary: int, nested: bool) -> Iterator[Trace]:
        """Filled if sufficient. Where the upsets differ, the colour is that of the best category reached."""
        theme, nodes, names = self.theme, [box.node for box in self.boxes], level_names(categories)
        levels = [node.reach if nested else boundary + 1 for node in nodes]
        colors = [level_color(level, len(names)) for level in range(len(names))]
        fills = [colors[level] if node.sufficient else theme.paper for node, level in zip(nodes, levels, strict=True)]
        rims = {
            "color": [theme.ink if node.minimal else theme.muted for node in nodes],
            "width": [2.2 if node.minimal else 0.7 for node in nodes],
        }
        yield _rectangles(
            self.boxes,
            [0] * len(nodes),
            marker={"color": fills, "line": rims},
            hoverinfo="text",
            hovertext=["<br>".join(part for line in node.about for part in wrapped(line, 60, 6)) for node in nodes],
            customdata=[[str(node.mask)] for node in nodes],
        )
        for level in sorted({level for node, level in zip(nodes, levels, strict=True) if node.sufficient}):
            yield legend_entry(f"enough for {names[level]}", color=colors[level], size=12, symbol="square")
        for name, rim in (("just enough", {"color": theme.ink, "width": 2}), ("not enough", {"color": theme.muted})):
            fill = colors[boundary + 1] if "width" in rim else CLEAR
            yield legend_entry(name, color=fill, size=11, symbol="square", line={"width": 1} | rim)

    def words(self) -> Iterator[Trace]:
        theme, worded = self.theme, [box for box in self.boxes if box.text]
        inks = [ON_LEVEL if box.node.sufficient else theme.ink for box in worded]
        yield lettering([(box.text, (box.x, box.y)) for box in worded], theme, color=inks, size=FONT, shadow="none")
        under = [(box.caption, (box.x, box.y - (box.height + CAPTION) / 2 - 3)) for box in self.boxes if box.caption]
        yield lettering(under, theme, size=11)
        for doubt, meaning in ((OPEN, "not decided by the ratings"), (AGAINST, "against the ratings")):
            if any(box.node.doubt == doubt for box in self.boxes):
                yield legend_entry(f"<b>{doubt}</b> {meaning}", color=CLEAR)
        if crossed := [(box.x + box.width / 2, box.y + box.height / 2) for box in self.boxes if box.node.overruled]:
            yield decoration("markers", crossed, marker=theme.cross, name="overruled project", showlegend=True)

    def dots(self, names: dict[int, str]) -> Iterator[Trace]:
        dotted = [box for box in self.boxes if not box.text]
        offsets = {i: DOT_PITCH * ((len(names) - 1) / 2 - line) for line, i in enumerate(names)}
        groups: dict[tuple[bool, bool], list[Point]] = {}
        for box in dotted:
            for i, offset in offsets.items():
                kind = bool(box.node.mask >> i & 1), box.node.sufficient
                groups.setdefault(kind, []).append((round(box.x, 1), box.y + offset))
        for (present, sufficient), points in groups.items():
            ink = ON_LEVEL if sufficient else self.theme.ink
            marker = {"color": ink, "size": 8 if present else 2, "opacity": 1 if present else 0.4}
            yield decoration("markers", points, marker=marker)
        right, short = gutter(names) - 4, gutter_names(names)
        labels = [(short[i], (right, y + offset)) for y in {box.y for box in dotted} for i, offset in offsets.items()]
        yield lettering(labels, self.theme, "middle left", size=10.5)

    def frames(self, chosen: Sequence[str], seats: list[int], elsewhere: list[list[int]]) -> Iterator[Trace]:
        """A thick frame where each chosen project sits, and thin ones where it sits at the other boundaries."""
        by_mask, taken = {box.node.mask: box for box in self.boxes}, list[int]()
        for position, (name, seat, others) in enumerate(zip(chosen, seats, elsewhere, strict=True)):
            masks = [mask for mask in dict.fromkeys([seat, *others]) if mask in by_mask]
            color, margins = self.theme.color(position), [3 + 2 * min(2, taken.count(mask)) for mask in masks]
            taken += masks
            line = {"color": color, "width": [3 if mask == seat else 1 for mask in masks]}
            yield _rectangles([by_mask[mask] for mask in masks], margins, marker={"color": CLEAR, "line": line})
            rim = {"color": color, "width": 3}
            yield legend_entry(escaped(clipped(name, 22)), color=CLEAR, size=12, symbol="square", line=rim)
        if len(taken) > len(chosen):
            rim = {"color": self.theme.color(0), "width": 1}
            yield legend_entry("for another category", color=CLEAR, size=12, symbol="square", line=rim)


def _rectangles(boxes: list[Box], margins: list[int], marker: dict[str, Any], **style: Any) -> Trace:
    pairs = list(zip(boxes, margins, strict=True))
    return {
        "type": "bar",
        "x": [round(box.x, 1) for box in boxes],
        "width": [round(box.width + 2 * margin, 1) for box, margin in pairs],
        "base": [box.y - box.height / 2 - margin for box, margin in pairs],
        "y": [box.height + 2 * margin for box, margin in pairs],
        "marker": marker | {"cornerradius": 4},
        "hoverinfo": "skip",
        "showlegend": False,
    } | style
