import re
from dataclasses import replace

import numpy as np
import pytest

from ncs_core.examples import example, intro_model
from ncs_core.figures import hasse
from ncs_core.learning import forced_upsets
from ncs_core.model import Model
from ncs_core.model.edits import with_threshold
from ncs_core.problem import ALWAYS
from ncs_core.study.changes import SetCoalition
from ncs_core.upsets import Roots, Votes, members
from tests.figures.samples import awkward, random_rule

A, B, C, D = 1, 2, 4, 8


def nodes(diagram):
    return {box.node.mask: box.node for box in diagram.boxes}


def where(diagram, holds):
    return {mask for mask, node in nodes(diagram).items() if holds(node)}


def edges(diagram):
    at = {end: box.node.mask for box in diagram.boxes for end in (box.top, box.foot)}
    lines = [trace for trace in diagram.figure.data if trace.type == "scatter" and trace.mode == "lines"]
    points = [list(zip(trace.x, trace.y, strict=True)) for trace in lines]
    return {(at[low], at[high]) for line in points for low, high in zip(line[::3], line[1::3], strict=True)}


def panel_rule(upset):
    table = example("panel")
    return Model(table.criteria, table.categories, (tuple(c.span(3) for c in table.criteria),) * 3, (upset,) * 3), table


def test_the_introductory_example():
    model, table = intro_model(), example("intro")
    diagram = hasse(model, table, 0, forced=forced_upsets(model, table), overruled=["p6"], whole=True)
    assert edges(diagram) == {(mask, mask | bit) for mask in range(16) for bit in (A, B, C, D) if not mask & bit}
    assert where(diagram, lambda node: node.minimal) == {A | D, B | D}
    assert where(diagram, lambda node: node.sufficient) == {9, 10, 11, 13, 14, 15}
    assert where(diagram, lambda node: node.doubt == "?") == {A | C, B | C, A | B | C}
    assert "• p6 (★, overruled)" in nodes(diagram)[A | B].about
    assert nodes(diagram)[B | C | D].names == ["p4", "p5"]


def test_criteria_that_play_no_part_or_that_all_reach_are_left_out():
    assert set(nodes(hasse(intro_model(), example("intro"), 0))) == {mask for mask in range(16) if not mask & C}
    diagram = hasse(with_threshold(intro_model(), 0, 3, ALWAYS), example("intro"), 0)
    assert [box.text for box in diagram.boxes] == ["none", "✓ a", "✓ b", "✓ a, b"]
    assert "c and d" in diagram.note


@pytest.mark.parametrize("seed", range(40))
def test_each_project_sits_on_a_coalition_that_gives_its_category_and_a_click_flips_it(seed):
    model, table = random_rule(seed)
    model = replace(model, tolerated=None)
    for boundary in model.boundaries:
        diagram, category = hasse(model, table, boundary), model.categories[boundary + 1] if seed % 2 else None
        assert sum(node.projects for node in nodes(diagram).values()) == len(table)
        for mask, node in nodes(diagram).items():
            levels = model.sort(table.scores[[table.row(name) for name in node.names]])
            assert ((levels > boundary) == node.sufficient).all()
            clicked = SetCoalition(
                tuple(f"c{i}" for i in members(mask)), category, not node.sufficient, as_met=True
            ).made(table, model)
            assert (mask in clicked.effective_upset(boundary)) != node.sufficient
            assert not clicked.playing[boundary] & ~diagram.lattice.criteria


def test_an_upset_that_contradicts_the_ratings_is_not_called_forced():
    model = replace(intro_model(), upsets=(Roots(4, (A | B, B | D)),) * 2)
    diagram = hasse(model, example("intro"), 0, forced=forced_upsets(intro_model(), example("intro")), whole=True)
    assert where(diagram, lambda node: node.doubt == "!") == {A | B, A | D, A | C | D}


def test_a_chosen_project_is_framed_at_each_boundary():
    diagram = hasse(intro_model(), example("intro"), 1, chosen=["p5"], whole=True)
    frame = [trace for trace in diagram.figure.data if trace.type == "bar"][-1]
    at = {box.node.mask: round(box.x, 1) for box in diagram.boxes}
    assert (frame.x, frame.marker.line.width) == ((at[B | D], at[B | C | D]), (3, 1))


def test_nested_upsets_say_how_far_each_coalition_reaches():
    model = replace(intro_model(), upsets=(Roots(4, (A,)), Roots(4, (A | B,))))
    lower, upper = (nodes(hasse(model, example("intro"), boundary)) for boundary in (0, 1))
    assert "Enough up to ★★★" in lower[A | B].about
    assert upper[A].about[:2] == ["a: not enough for ★★★", "Enough up to ★★"]


def test_past_five_criteria_it_opens_on_the_frontier_and_the_lattice_is_there_on_request():
    roots = (0b111, 0b111000, 0b1001)
    model, table = panel_rule(Roots.of(8, roots))
    assert set(nodes(hasse(model, table, 0))) == {*roots, *(root ^ 1 << i for root in roots for i in members(root))}
    assert len(nodes(hasse(model, table, 0, whole=True))) == 64
    assert len(nodes(hasse(*panel_rule(Roots.of(8, (0b111, 0b11000))), 0))) == 32


def test_a_coalition_is_named_in_words_or_has_a_dot_for_each_criterion():
    model, table = panel_rule(Roots.of(8, (0b01111111, 0b11111101)))
    diagram = hasse(model, table, 0)
    assert {re.sub("<br>", " ", box.text) for box in diagram.boxes if box.node.minimal} == {
        "✓ all but Method",
        "✓ all but Value for money",
    }
    scatter = [trace for trace in diagram.figure.data if trace.type == "scatter"]
    names = {y: text for t in scatter if t.textposition == "middle left" for y, text in zip(t.y, t.text, strict=True)}
    dots = [point for t in scatter if t.marker.size == 8 for point in zip(t.x, t.y, strict=True)]
    dotted = [box for box in diagram.boxes if not box.text]
    assert len(dotted) == 13
    for box in dotted:
        read = {names[y] for x, y in dots if x == round(box.x, 1)}
        assert read == {model.criteria[i].name for i in members(box.node.mask)}


@pytest.mark.parametrize("size", [30, 60])
def test_a_frontier_too_long_to_list_is_sampled_and_says_so(size):
    model, table = awkward(size, 3, 500)
    diagram = hasse(model, table, 0, chosen=[table.names[7]])
    upset, minimal = model.effective_upset(0), where(diagram, lambda node: node.minimal)
    assert "just enough (some)" in diagram.note
    assert int(model.coalitions(table.scores, 0)[7]) & diagram.lattice.criteria in nodes(diagram)
    assert minimal
    assert all(mask in upset and mask & ~(1 << i) not in upset for mask in minimal for i in members(mask))


def test_a_frontier_that_is_cut_says_how_much_is_drawn():
    diagram = hasse(*panel_rule(Votes(8, (1,) * 8, 4)), 0)
    assert f"({len(where(diagram, lambda node: node.minimal))} of 70)" in diagram.note
    assert np.isin([mask.bit_count() for mask in nodes(diagram)], [3, 4]).all()
