from dataclasses import replace

import numpy as np
import pytest

from ncs_core.examples import example, intro_model
from ncs_core.figures import hasse, projects_on
from ncs_core.figures.lattice import Frontier
from ncs_core.learning import forced_upsets
from ncs_core.upsets import Roots, Votes
from tests.figures.samples import awkward

A, B, C, D = 1, 2, 4, 8


def nodes(diagram):
    trace = next(trace for trace in diagram.figure.data if trace.customdata)
    columns = zip(trace.x, trace.y, trace.marker.symbol, trace.marker.color, trace.text, trace.hovertext, strict=True)
    keys = ("x", "y", "symbol", "color", "doubt", "hover")
    return {
        int(data[0]): dict(zip(keys, row, strict=True)) for data, row in zip(trace.customdata, columns, strict=True)
    }


def edges(diagram):
    at = {(node["x"], node["y"]): mask for mask, node in nodes(diagram).items()}
    lines = [list(zip(trace.x, trace.y, strict=True)) for trace in diagram.figure.data if trace.mode == "lines"]
    return {(at[low], at[high]) for line in lines for low, high in zip(line[::3], line[1::3], strict=True)}


def test_the_introductory_example():
    model, table = intro_model(), example("intro")
    diagram = hasse(model, table, 0, forced=forced_upsets(model, table), overruled=["p6"])
    drawn = nodes(diagram)
    assert edges(diagram) == {(mask, mask | bit) for mask in range(16) for bit in (A, B, C, D) if not mask & bit}
    assert {mask for mask, node in drawn.items() if node["symbol"] == "diamond"} == {A | D, B | D}
    assert {mask for mask, node in drawn.items() if node["color"] != "#ffffff"} == {9, 10, 11, 13, 14, 15}
    assert {mask for mask, node in drawn.items() if node["doubt"] == "?"} == {A | C, B | C, A | B | C}
    assert "p6 (★, overruled)" in drawn[A | B]["hover"]
    assert projects_on(model, table, 0, B | C | D) == ["p4", "p5"]


def test_an_upset_that_contradicts_the_ratings_is_not_called_forced():
    model = replace(intro_model(), upsets=(Roots(4, (A | B, B | D)),) * 2)
    drawn = nodes(hasse(model, example("intro"), 0, forced=forced_upsets(intro_model(), example("intro"))))
    assert {mask for mask, node in drawn.items() if node["doubt"] == "!"} == {A | B, A | D, A | C | D}


def test_a_chosen_project_lights_its_coalition_at_each_boundary():
    diagram = hasse(intro_model(), example("intro"), 1, chosen=["p5"])
    ring = next(trace for trace in diagram.figure.data if isinstance(trace.marker.size, tuple))
    widths = dict(zip(zip(ring.x, ring.y, strict=True), ring.marker.line.width, strict=True))
    here, below = (widths[node["x"], node["y"]] for node in map(nodes(diagram).get, (B | D, B | C | D)))
    assert here > below


def test_nested_upsets_say_how_far_each_coalition_reaches():
    model = replace(intro_model(), upsets=(Roots(4, (A,)), Roots(4, (A | B,))))
    lower, upper = (nodes(hasse(model, example("intro"), boundary)) for boundary in (0, 1))
    assert "Sufficient up to ★★★" in lower[A | B]["hover"]
    assert "Insufficient for ★★★<br>Sufficient up to ★★" in upper[A]["hover"]
    assert lower[A]["color"] != lower[A | B]["color"]


def test_six_criteria_are_drawn_whole_and_seven_are_not():
    whole, part = (hasse(*awkward(size, 3, 20), 0) for size in (6, 7))
    assert len(nodes(whole)) == 64
    assert "Drawn" not in whole.note
    assert f"Drawn: {len(nodes(part))} of the 128 coalitions" in part.note


@pytest.mark.parametrize("size", [20, 60])
def test_a_frontier_too_long_to_list_is_sampled_and_says_so(size):
    model, table = awkward(size, 3, 500)
    diagram = hasse(model, table, 0, chosen=[table.names[7]])
    drawn, upset = nodes(diagram), model.upsets[0]
    minimal = [mask for mask, node in drawn.items() if node["symbol"] == "diamond"]
    assert "too many to list" in diagram.note
    assert int(model.coalitions(table.scores, 0)[7]) in drawn
    assert minimal
    assert all(
        mask in upset and mask & ~(1 << i) not in upset for mask in minimal for i in range(size) if mask >> i & 1
    )


def test_short_rules_over_many_criteria_are_all_drawn():
    model, table = awkward(20, 2, 2000)
    roots = (0b111, 0b11 << 5, 0b1111 << 12)
    diagram = hasse(replace(model, upsets=(Roots.of(20, roots),)), table, 0)
    assert {mask for mask, node in nodes(diagram).items() if node["symbol"] == "diamond"} == set(roots)
    assert "3 of 3 minimal sufficient" in diagram.note


def test_a_sampled_frontier_lies_on_the_frontier():
    frontier = Frontier.of(Votes(30, (1,) * 30, 15), np.random.default_rng(0).integers(0, 1 << 30, 50).tolist())
    assert {mask.bit_count() for mask in frontier.minimal} == {15}
    assert {mask.bit_count() for mask in frontier.maximal} == {14}
