"""Upsets against their truth tables, edits, and the model file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ncs_core as ncs
from ncs_core.examples import intro_model
from ncs_core.model import Model, model_to_dict, model_to_json
from ncs_core.model.edits import blank_model, with_coalition, with_threshold, with_veto, with_votes
from ncs_core.model.reading import model_from_dict, model_from_json
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table
from ncs_core.tables.typed_input import parse_span, span_text
from ncs_core.upsets import Ceilings, Roots, Votes, edited

SAMPLE = Path(__file__).with_name("model-format-1.json")
CRITERIA = (
    Criterion("=Impact <b>"),
    Criterion("Cost", Direction.MIN, unit="k€"),
    Criterion("Size", Direction.PEAK),
    Criterion("Fit", levels=("poor", "fair", "good")),
)
LATTICE = np.arange(16)

masks = st.lists(st.integers(0, 15), max_size=5)
upsets = st.one_of(
    masks.map(lambda each: Roots.of(4, each)),
    masks.map(lambda each: Ceilings.of(4, each)),
    st.builds(Votes, st.just(4), st.tuples(*[st.integers(0, 4)] * 4), st.integers(0, 9)),
    st.builds(Votes, st.just(4), st.just((2, 1, 1, 0)), st.integers(0, 6), st.just(((0b0011, -1), (0b1100, 2)))),
)
numbers = st.floats(-1e9, 1e9)


@st.composite
def spans(draw, criterion):
    if criterion.direction is Direction.PEAK:
        ordinary = st.tuples(numbers, numbers | st.just(np.inf)).map(lambda ends: Span(*sorted(ends)))
    else:
        ordinary = (st.sampled_from([0.0, 1.0, 2.0]) if criterion.levels else numbers).map(criterion.span)
    return draw(ordinary | st.sampled_from([ALWAYS, NEVER]))


@st.composite
def models(draw):
    """Built by hand edits alone, so that it also tests that they keep a model valid."""
    model = blank_model(Table.of(CRITERIA, np.zeros((0, 4)), ("no", "maybe", "yes")))
    model = Model(CRITERIA, model.categories, model.profiles, (draw(upsets),) * 2)
    for _ in range(draw(st.integers(0, 10))):
        boundary, i = draw(st.integers(0, 1)), draw(st.integers(0, 3))
        if edit := draw(st.sampled_from([with_threshold, with_threshold, with_veto, None])):
            model = edit(model, boundary, i, draw(spans(CRITERIA[i])))
        else:
            model = with_coalition(model, boundary, draw(st.integers(0, 15)), draw(st.booleans()))
    return model


@given(upsets)
def test_frontiers_match_the_truth_table(upset):
    inside = set(LATTICE[upset.sufficient(LATTICE)].tolist())
    assert set(upset.minimal()) == {m for m in inside if not any(o != m and o & m == o for o in inside)}
    outside = set(range(16)) - inside
    assert set(upset.maximal_insufficient()) == {m for m in outside if not any(o != m and o & m == m for o in outside)}


@given(upsets, masks, masks)
def test_an_edited_upset_changes_only_what_it_must(upset, add, remove):
    expected = (upset.sufficient(LATTICE) | Roots.of(4, add).sufficient(LATTICE)) & Ceilings.of(4, remove).sufficient(
        LATTICE
    )
    assert edited(upset, add, remove).sufficient(LATTICE).tolist() == expected.tolist()


def test_membership_never_lists_the_lattice():
    tmax = Ceilings.of(60, [~(3 << 2 * pair) & (1 << 60) - 1 for pair in range(30)])
    assert tmax.minimal() is None
    assert 0x555_5555_5555_5555 in tmax
    assert 0x555_5555_5555_5554 not in tmax


@given(models())
def test_a_model_reads_back_the_same(model):
    assert model_from_json(model_to_json(model.checked())) == model
    assert model.describe()
    for criterion, span in zip(CRITERIA, model.profiles[0], strict=True):
        assert parse_span(criterion, span_text(criterion, span)) == span


def places(node):
    for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
        yield node, key
        yield from places(node[key])


@settings(max_examples=400)
@given(
    st.data(),
    st.recursive(st.none() | st.integers() | st.floats() | st.sampled_from(["never", "Fit", "min", ""]), st.lists),
)
def test_a_damaged_file_gives_a_model_or_an_input_error(data, junk):
    document = json.loads(SAMPLE.read_text(encoding="utf-8"))
    spots = list(places(document))
    node, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    node[key] = junk
    try:
        model = model_from_dict(document)
    except ncs.InputError:
        return
    assert model.describe()
    assert model.sort(np.ones((1, 4)))[0] in range(3)


def test_the_sample_of_format_1_sorts_as_it_did():
    scores = {
        "Fit": ["good", "good", "Poor", "good"],
        "Size": [3, 3, 9, 3],
        "Cost": [90, 950, 400, None],
        "=Impact <b>": 8,
    }
    assert ncs.load_model(SAMPLE).assign(pd.DataFrame(scores)).tolist() == ["yes", "maybe", "no", "maybe"]


def test_a_newer_format_is_named():
    with pytest.raises(ncs.InputError, match="Upgrade"):
        model_from_dict(model_to_dict(intro_model()) | {"version": 2})


def test_assign_names_what_it_cannot_read():
    with pytest.raises(ncs.InputError, match="'d'"):
        intro_model().assign(pd.DataFrame({"a": [1], "b": [1], "c": [1]}))
    with pytest.raises(ncs.InputError, match="x: a takes a number, not 'many'"):
        intro_model().assign(pd.DataFrame({"a": ["many"], "b": 1, "c": 1, "d": 1}, index=["x"]))


def test_the_rule_in_words_leaves_out_idle_criteria():
    model = with_veto(with_votes(intro_model(), [1, 1, 0, 2], [3, 3]), 1, 2, Span(2, np.inf))
    assert model.describe().splitlines()[:6] == [
        "A project gets ★★★ if it earns 3 points or more:",
        "  - d at least 8: 2 points",
        "  - a at least 7: 1 point",
        "  - b at least 8: 1 point",
        "A veto rules out ★★★:",
        "  - c below 2",
    ]


def test_assign_refuses_another_unit():
    euros = (CRITERIA[0], Criterion("Cost", Direction.MIN, unit="€"), *CRITERIA[2:])
    with pytest.raises(ncs.InputError, match="Cost in k€, and the table in €"):
        ncs.load_model(SAMPLE).assign(Table.of(euros, np.ones((1, 4)), ("no", "yes")))
