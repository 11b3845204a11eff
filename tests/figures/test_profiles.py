import re
from dataclasses import replace
from itertools import pairwise
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncs_core.colors import level_color
from ncs_core.examples import example, intro_model
from ncs_core.figures import criterion_stars, profiles_figure
from ncs_core.figures.labels import spread
from ncs_core.model import Model
from ncs_core.model.edits import with_threshold
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table, stars
from ncs_core.upsets import Ceilings, Roots, Votes
from tests.figures.samples import awkward


def words(figure):
    texts = (text for trace in figure.data if trace.type == "scatter" for text in trace.text or ())
    return [re.sub("</?[bi]>", "", text).replace("<br>", " ") for text in texts]


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def band_under(figure, categories, column, x):
    """The level painted last, and so seen, at this place."""
    bars = [named(figure, label) for label in categories]
    return max(level for level, bar in enumerate(bars) if -0.1 <= x - bar.base[column] <= bar.x[column] + 0.1)


def test_every_score_is_drawn_in_the_band_that_it_earns():
    model, table = awkward(4, 3, 30)
    levels = model.criterion_levels(table.scores)
    for row in range(1, len(table)):
        line = profiles_figure(model, table, chosen=[table.names[row]], as_stars=True).data
        figure = profiles_figure(model, table, as_stars=True)
        places = next(trace.x for trace in line if trace.type == "scatter" and trace.mode == "lines+markers")
        assert [band_under(figure, model.categories, i, x) for i, x in enumerate(places)] == levels[row].tolist()


def test_a_lower_cost_is_drawn_further_right():
    cost = Criterion("Cost", Direction.MIN, unit="k€")
    model = Model((cost,), stars(2), ((cost.span(400),),), (Roots(1, (1,)),))
    table = Table.of([cost], np.array([[100], [900]]), stars(2), names=["cheap", "dear"])
    figure = profiles_figure(model, table, chosen=table.names)
    assert named(figure, "cheap").x[0] > named(figure, "dear").x[0]
    assert "★★: ≤ 400 k€" in words(figure)


def test_special_thresholds_are_labelled():
    model, table = awkward(5, 5, 3)
    figure = profiles_figure(model, table, chosen=table.names[:1], width=1200)
    expected = {"3★, 4★: ≥ 5.25", "no 2★: veto &gt; 900000 k€", "3★: fair or better", "2★: ≥ 2", "2★: ≤ 8"}
    assert expected <= set(words(figure))
    assert sum("plays no part" in label for label in words(figure)) == 1
    assert figure.data[-6].name.endswith("(scores missing)")


def test_a_threshold_that_the_card_leaves_out_has_no_colour():
    model = with_threshold(intro_model(), 0, 0, ALWAYS)  # which leaves only d to count for ★★
    widths = named(profiles_figure(model, example("intro")), "counts for ★★").x
    assert [width > 0 for width in widths] == [False, False, False, True]


def test_categories_in_words_name_their_thresholds():
    model = replace(intro_model(), categories=("reject", "fund", "fund with priority"))
    assert {"fund: ≥ 4", "fund with priority: ≥ 7"} <= set(words(profiles_figure(model, example("intro"))))


def test_overruled_projects_and_ranges_are_marked():
    ranges = [[(Span(3.5, inf), Span(5, inf)), None, None, None], [None] * 4]
    figure = profiles_figure(intro_model(), example("intro"), chosen=["p3"], overruled={"p3"}, ranges=ranges)
    assert named(figure, "p3 (overruled)").line.dash == "dash"
    assert len(named(figure, "overruled project").x) == 3  # c plays no part
    whisker, dots = named(figure, "threshold's range"), named(figure, "project")
    assert whisker.x[:2] == (dots.x[1], dots.x[0])  # p2 scores 3.5 on a, and p1 scores 5.


@pytest.mark.parametrize("upset", [Roots(4, (0b0011,)), Ceilings(4, (0b1101, 0b1110)), Votes(4, (5, 5, 1, 1), 10)])
def test_idle_criteria_are_found_in_every_form_of_upset(upset):
    model = replace(intro_model(), upsets=(upset, upset))
    assert model.in_play == 0b11
    assert replace(model, profiles=((ALWAYS, Span(3, inf), NEVER, NEVER),) * 2).in_play == 0b10


@given(st.lists(st.floats(0, 100), min_size=1, max_size=10))
def test_spread_labels_keep_their_gap_and_stay_inside(wanted):
    places = spread(sorted(wanted), [10] * len(wanted), 0, 100)
    assert all(high - low > 9.999 for low, high in pairwise(places))
    assert all(-0.001 < place < 100.001 for place in places)


def test_the_stars_per_criterion_are_those_of_the_talk():
    frame = criterion_stars(intro_model(), example("intro").with_ratings({"p2": "★★★", "p6": None}))
    counts = frame[list("abcd")].map(len).to_numpy().tolist()
    assert counts == [[2, 2, 3, 2], [1, 1, 2, 3], [3, 1, 1, 2], [1, 3, 2, 2], [1, 3, 2, 3], [3, 2, 1, 1]]
    assert frame.loc["p2", "Committee":].tolist() == ["★★★", "★", "overruled"]
    assert frame.loc["p6", "Committee":].tolist() == ["", "★", ""]


def test_a_missing_score_gives_a_range():
    frame = criterion_stars(intro_model(), example("intro").with_score("p1", "d", np.nan))
    assert frame.loc["p1", "d":].tolist() == ["?", "★★", "★★ or worse", "scores missing"]


def test_a_criterion_called_rule_keeps_its_column():
    criteria = (Criterion("Rule"), *intro_model().criteria[1:])
    frame = criterion_stars(replace(intro_model(), criteria=criteria), replace(example("intro"), criteria=criteria))
    assert frame.loc["p3", ["Rule", "Rule (overall)"]].tolist() == ["★★★", "★★"]


@pytest.mark.parametrize("count", [2, 3, 5, 20])
def test_levels_have_distinct_colours(count):
    assert len({level_color(level, count) for level in range(count)}) == count
