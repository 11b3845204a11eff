import io
from contextlib import suppress
from dataclasses import replace
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ncs_core.errors import InputError
from ncs_core.examples import example, intro_model
from ncs_core.formats import lincs_files, load_model, open_lincs, read_lincs_table
from ncs_core.formats.float32 import weights_upset
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table, stars
from ncs_core.upsets import Ceilings, Roots, Votes, members


def dumped(thing, *problem):
    thing.dump(*problem, text := io.StringIO())
    return text.getvalue()


def opened(files):
    return open_lincs({name: text.encode() for name, text in files.items()})


def sorted_by_lincs(lincs, files):
    """As bytes: lincs crashes on a long text stream with accents."""
    problem = lincs.Problem.load(io.BytesIO(files["problem.yml"].encode()))
    model, found = lincs.Model.load(problem, io.BytesIO(files["model.yml"].encode())), []
    for name in sorted(files.keys() & {"alternatives.csv", "unrated.csv"}):
        alternatives = lincs.Alternatives.load(problem, io.BytesIO(files[name].encode()))
        assert all((each.category_index is None) == (name == "unrated.csv") for each in alternatives.alternatives)
        lincs.classify_alternatives(problem, model, alternatives)
        found += [each.category_index for each in alternatives.alternatives]
    return found


@pytest.mark.parametrize("name", ["roots-model.yml", "weights-model.yml"])
def test_the_samples(shared, name):
    folder = shared / "foreign/lincs"
    table = read_lincs_table(folder / "learning-set.csv", folder / "problem.yml")
    model = load_model(folder / name, problem=folder / "problem.yml")
    assert table.rated.sum() == 200 and model.matches_columns(table) and not model.overrules(table).any()


@pytest.mark.parametrize("seed", range(12))
def test_we_sort_as_lincs_does_with_its_models(lincs, seed):
    directions, types = lincs.Criterion.PreferenceDirection, lincs.Criterion.ValueType
    problem = lincs.generate_problem(
        5,
        2 + seed % 3,
        seed,
        normalized_min_max=False,
        allowed_preference_directions=[directions.increasing, directions.decreasing, directions.single_peaked],
        allowed_value_types=[types.real, types.integer, types.enumerated],
    )
    theirs = lincs.generate_mrsort_model(problem, seed)
    alternatives = lincs.generate_alternatives(problem, theirs, 60, seed)
    if seed % 2:  # A learned model has its thresholds exactly on scores.
        theirs = lincs.LearnUcncsBySatByCoalitionsUsingMinisat(problem, alternatives).perform()
    lincs.classify_alternatives(problem, theirs, alternatives)
    table, model = opened({"a": dumped(alternatives, problem), "b": dumped(theirs, problem), "c": dumped(problem)})
    expected = [each.category_index for each in alternatives.alternatives]
    assert model.sort(table.scores).tolist() == table.lowest.tolist() == expected
    assert sorted_by_lincs(lincs, lincs_files(table, model)) == expected


CRITERIA = (
    Criterion("=Gain"),
    Criterion("Coût, net", Direction.MIN),
    Criterion("no", levels=("no", "null", "1", "yes")),
    Criterion("Size", Direction.PEAK),
)
PROFILES = [
    (
        (Span(0.3, inf), Span(-inf, 3), Span(1, inf), Span(0.1, 4.9)),
        (Span(4.9, inf), Span(-inf, 0), Span(3, inf), Span(0.3, 0.3)),
    ),
    ((ALWAYS, ALWAYS, ALWAYS, ALWAYS), (NEVER, Span(-inf, 1.5), Span(2, inf), Span(-inf, 0.3))),
    ((Span(0.1, inf), Span(-inf, 2), Span(2, inf), Span(0.3, inf)), (Span(9, inf), NEVER, NEVER, NEVER)),
]
UPSETS = [
    (Roots.of(4, [1, 6, 8]), Roots.of(4, [3, 12])),
    (Ceilings.of(4, [3, 12]),) * 2,
    (Votes(4, (2, 1, 1, 1), 2, ((6, 1),)), Votes(4, (2, 1, 1, 1), 3, ((6, 1),))),
    (Roots(4, (0,)), Roots(4, ())),
]


@pytest.mark.parametrize("profiles", PROFILES)
@pytest.mark.parametrize("upsets", UPSETS)
def test_lincs_sorts_as_we_do_with_our_models(lincs, profiles, upsets):
    reals = [0.1, 0.3, 4.9, 7]
    scores = np.stack(np.meshgrid(reals, range(4), range(4), reals), axis=-1).reshape(-1, 4)
    names = [f'#{row}, "é"' for row in range(len(scores))]
    table = Table.of(CRITERIA, scores, stars(3), np.arange(len(scores))[::-1] // 64 - 1, names)
    model = Model(CRITERIA, stars(3), profiles, upsets).checked()
    files = lincs_files(table, model)
    assert sorted_by_lincs(lincs, files) == model.sort(scores).tolist()
    table_again, model_again = opened(files)
    assert table_again == table and model_again.profiles == profiles
    assert model_again.sort(scores).tolist() == model.sort(scores).tolist()


@pytest.mark.parametrize(
    "weights",
    [
        [1 / 12] * 12,
        [0.1] * 10,
        [0.1, 0.7, 0.2, 0.2, 0.7, 0.1],
        [0.01, 0.78, 0.21, 0.01, 0.53, 0.46, 0.01],
        [1 / 3] * 4,
    ],
)
def test_weights_add_up_as_in_lincs(lincs, weights):
    size = len(weights)
    criteria = [Criterion(f"c{i}") for i in range(size)]
    table = Table.of(criteria, np.arange(2**size)[:, None] >> np.arange(size) & 1, stars(2))
    files = lincs_files(table, Model(table.criteria, stars(2), ((Span(1, inf),) * size,), (Roots(size, ()),)))
    files["model.yml"] = files["model.yml"].replace(
        "roots\n  upset_roots: []", f"weights\n  criterion_weights: {weights}"
    )
    assert opened(files)[1].sort(table.scores).tolist() == sorted_by_lincs(lincs, files)


@given(
    st.lists(st.integers(0, 100), min_size=1, max_size=7).map(
        lambda cents: [c / 100 for c in (*cents, 100 - sum(cents[:2]) % 100)]
    )
)
def test_weights_give_the_upset_of_their_float32_sums(weights):
    masks = np.arange(2 ** len(weights))
    sums = [sum((np.float32(weights[i]) for i in members(mask)), np.float32(0)) for mask in masks]
    assert weights_upset(weights).sufficient(masks).tolist() == [total >= 1 for total in sums]


def test_many_tidy_weights_stay_votes():
    assert weights_upset([0.0625] * 40) == Votes(40, (1,) * 40, 16)


def test_a_threshold_closer_to_a_score_than_float32_can_tell(lincs):
    table = Table.of([Criterion("x")], np.array([[0.5], [0.75]]), stars(2))
    model = Model(table.criteria, stars(2), ((Span(0.5 + 1e-12, inf),),), (Roots(1, (1,)),))
    assert sorted_by_lincs(lincs, lincs_files(table, model)) == [0, 1]
    with pytest.raises(InputError, match="seven digits"):
        lincs_files(table.with_score("p2", "x", 0.5 + 1e-11), model)


def test_what_lincs_cannot_express_is_refused_by_name():
    table = example("intro").with_score("p2", "a", np.nan).with_ratings({"p3": ("★", "★★")}).with_lock("p4")
    model = replace(intro_model(), tolerated=((Span(1, inf), ALWAYS, ALWAYS, ALWAYS),) * 2)
    with pytest.raises(InputError) as caught:
        lincs_files(table, model)
    expected = ("A missing score: p2.", "A range of ratings: p3.", "A locked rating: p4.", "A veto: on a.")
    assert caught.value.details == expected


FILES = lincs_files(example("intro"), intro_model())


def test_alternatives_are_matched_by_header():
    table, _ = opened(FILES | {"alternatives.csv": "category,d,c,b,a,name\n★★,4.9000001,3,2,1,#1\n"})
    assert (table.names, table.scores.tolist(), table.lowest.tolist()) == (("#1",), [[1, 2, 3, 4.9]], [1])


def test_which_files_are_needed(tmp_path):
    problem, model = FILES["problem.yml"].replace("kind: classification-problem\n", ""), FILES["model.yml"]
    table, found = opened({"1": model, "2": problem})
    assert len(table) == 0 and found == intro_model()
    assert opened({"1": FILES["alternatives.csv"], "2": problem})[1] is None
    with pytest.raises(InputError, match="problem file is missing"):
        opened({"1": model})
    with pytest.raises(InputError, match="needs its problem file"):
        load_model(io.StringIO(model))
    intro_model().save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json") == intro_model()


@settings(max_examples=150)
@given(st.sampled_from(sorted(FILES)), st.floats(0, 1), st.integers(0, 8), st.text("[]{}:,-*&!\n 019.enul", max_size=4))
def test_damaged_files_give_a_result_or_an_input_error(name, where, cut, text):
    start = int(where * len(FILES[name]))
    with suppress(InputError):
        table, model = opened(FILES | {name: FILES[name][:start] + text + FILES[name][start + cut :]})
        assert model is None or len(model.assign(table)) == len(table)
