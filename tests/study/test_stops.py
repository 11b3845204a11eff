"""What a drag shows ahead is what the draft then does."""

import numpy as np
import pytest

from ncs_core.analysis import compare_models
from ncs_core.examples import example
from ncs_core.model.edits import blank_model
from ncs_core.problem import Criterion, Direction, Table, stars
from ncs_core.study.changes import SetScore, SetThreshold, Trial
from ncs_core.study.stops import NAMED, Effect, handles_of, stop_values
from ncs_core.tables.typed_input import span_text
from tests.figures.samples import random_rule


@pytest.mark.parametrize("seed", range(12))
def test_each_stop_has_the_effect_of_making_that_change(seed):
    model, table = random_rule(seed, size=4)
    start, changes, random = Trial(table, model), (), np.random.default_rng(seed)
    if seed % 2:
        changes = start.amended((), SetScore(table.names[0], "c1", "?"))
    for _ in range(3):
        handles = handles_of(start, changes, (0, 1, 2, 3))
        for handle in handles:
            criterion, at = model.criteria[handle.column], random.integers(len(handle.spans))
            change = SetThreshold(
                criterion.name, model.categories[handle.boundary + 1], span_text(criterion, handle.spans[at])
            )
            trial, effect = start.after(amended := start.amended(changes, change)), handle.effects[at]
            found = compare_models(model, trial.model, table, trial.table)
            assert handle.spans[handle.at] == start.after(changes).model.profiles[handle.boundary][handle.column]
            moves = tuple((name, label) for name, _, label in found.moved.to_numpy())
            assert effect == Effect(len(moves), moves[:NAMED], len(found.broken), tuple(found.broken[:NAMED]))
        changes = amended


def values_of(scores, direction=Direction.MAX):
    table = Table.of([Criterion("x", direction)], np.array(scores, dtype=float)[:, None], stars(2))
    return stop_values(blank_model(table), table, 0)


def test_stops_are_round_and_no_finer_than_the_scale():
    assert values_of([1, 2, 5]) == [1, 2, 3, 4, 5]
    assert values_of([1, 1.5, 3]) == [1, 1.5, 2, 2.5, 3]
    assert values_of(example("panel").scores[:, 1])[:4] == [1, 1.1, 1.2, 1.3]
    assert values_of([7]) == [7]


@pytest.mark.parametrize("direction", [Direction.MAX, Direction.MIN])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_any_two_scores_of_a_small_table_can_be_parted(direction, scale):
    scores = np.sort(np.random.default_rng(0).lognormal(0, 2, 50)) * scale
    criterion = Criterion("x", direction)
    spans = map(criterion.span, values_of(scores, direction))
    assert set(range(1, 50)) <= {int(((scores >= low) & (scores <= high)).sum()) for low, high in spans}
