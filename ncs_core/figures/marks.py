"""The marks of a Hasse diagram: edges, nodes, and rings around the chosen projects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ncs_core.figures.labels import clipped, escaped, level_names
from ncs_core.figures.lattice import covers
from ncs_core.figures.nodes import AGAINST, OPEN, Node
from ncs_core.figures.style import BREAK, CLEAR, ON_LEVEL, Point, Theme, Trace, decoration, legend_entry, level_color


@dataclass(frozen=True)
class Drawing:
    """`places` has the centre of each node by mask, and `marker` its diameter in pixels."""

    nodes: list[Node]
    places: dict[int, tuple[float, float]]
    marker: int
    theme: Theme

    def edges(self) -> Iterator[Trace]:
        """Stronger inside the upset, and dotted where they skip a size."""
        groups: dict[tuple[bool, bool], list[Point]] = {}
        for pair in covers(np.array([node.mask for node in self.nodes], dtype=np.int64)):
            low, high = (self.nodes[end] for end in pair)
            skips = (high.mask ^ low.mask).bit_count() > 1
            points = groups.setdefault((low.sufficient, skips), [])
            points += [self.places[low.mask], self.places[high.mask], BREAK]
        crowded = sum(map(len, groups.values())) > 300
        for (inside, skips), points in sorted(groups.items()):
            line = {"color": self.theme.muted, "width": 1, "dash": "dot" if skips else "solid"}
            fade = 1 if not crowded else 0.25 if skips else 0.55
            yield decoration("lines", points, line=line, opacity=(0.8 if inside else 0.35) * fade)

    def coalitions(self, categories: Sequence[str], boundary: int, nested: bool) -> Iterator[Trace]:
        """Filled if sufficient. Where the upsets differ, the colour is that of the best category reached."""
        theme, nodes, names = self.theme, self.nodes, level_names(categories)
        colors = [level_color(level if nested else boundary + 1, len(names)) for level in range(len(names))]
        rims = [theme.ink if node.minimal else colors[node.reach] if node.reach else theme.muted for node in nodes]
        widths = [2.5 if node.minimal or 0 < node.reach <= boundary else 1.2 for node in nodes]
        yield decoration(
            "markers+text",
            [(*self.places[node.mask], node.hover) for node in nodes],
            marker={
                "symbol": ["diamond" if node.minimal else "circle" for node in nodes],
                "size": self.marker,
                "color": [colors[node.reach] if node.sufficient else theme.paper for node in nodes],
                "line": {"color": rims, "width": widths},
            },
            text=[node.doubt for node in nodes],
            textfont={
                "color": [ON_LEVEL if node.sufficient else theme.ink for node in nodes],
                "size": self.marker * 0.7,
                "weight": "bold",
            },
            customdata=[[str(node.mask)] for node in nodes],
            unselected={"marker": {"opacity": 1}},
        )
        for level in sorted({node.reach for node in nodes} - {0}) if nested else [boundary + 1]:
            words, color = f"sufficient {'up to' if nested else 'for'} {names[level]}", colors[level]
            yield legend_entry(
                words, color=color if level > boundary else CLEAR, size=12, line={"color": color, "width": 2}
            )
        yield legend_entry(
            "minimal", color=colors[boundary + 1], size=10, symbol="diamond", line={"color": theme.ink, "width": 2}
        )
        yield legend_entry("insufficient", color=CLEAR, size=12, line={"color": theme.muted, "width": 1.2})
        for doubt, meaning in ((OPEN, "left open"), (AGAINST, "against the ratings")):
            if any(node.doubt == doubt for node in nodes):
                yield legend_entry(f"<b>{doubt}</b> {meaning}", color=CLEAR)
        if crossed := [self.places[node.mask] for node in nodes if node.overruled]:
            above = [(x, y + self.marker / 2 + 2) for x, y in crossed]
            yield decoration("markers", above, marker=theme.cross, name="overruled project", showlegend=True)

    def rings(self, chosen: Sequence[str], trails: np.ndarray, boundary: int) -> Iterator[Trace]:
        """A thick ring where each chosen project sits, and thin ones where it sits at the other boundaries.

        `trails` is (boundaries, chosen) masks.
        """
        taken: list[int] = []
        elsewhere = False
        for position, (name, trail) in enumerate(zip(chosen, trails.T.tolist(), strict=True)):
            masks = [mask for mask in dict.fromkeys(trail) if mask in self.places]
            color, widths = self.theme.color(position), [3.5 if mask == trail[boundary] else 1 for mask in masks]
            sizes = [self.marker + 10 + 6 * min(2, taken.count(mask)) for mask in masks]
            taken += masks
            elsewhere |= 1 in widths
            ring = {"color": CLEAR, "size": sizes, "opacity": 1, "line": {"color": color, "width": widths}}
            yield decoration("markers", [self.places[mask] for mask in masks], marker=ring)
            yield legend_entry(escaped(clipped(name, 22)), color=CLEAR, size=13, line={"color": color, "width": 3})
        if elsewhere:
            yield legend_entry(
                "at another boundary", color=CLEAR, size=13, line={"color": self.theme.color(0), "width": 1}
            )
