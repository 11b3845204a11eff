from itertools import product

import numpy as np
import pytest

from ncs_core.examples import intro_model
from ncs_core.learning import Status, as_votes, learn
from ncs_core.lesson import worked
from ncs_core.lesson.clauses import lazy_rounds, pair_count, written_out
from ncs_core.lesson.exercises import exercises
from ncs_core.lesson.hints import hint
from ncs_core.lesson.variants import KINDS, misjudged, trade
from ncs_core.upsets import Roots


@pytest.mark.parametrize("seed", range(25))
def test_following_the_hints_restores_the_ratings(seed):
    random = np.random.default_rng(seed)
    thresholds = np.sort(random.integers(0, 21, (4, 2)) / 2).tolist()
    model = worked.built(thresholds, Roots.of(4, random.integers(0, 16, 2)))
    for _ in range(4 + 16):
        if (advice := hint(model)) is None:
            break
        if advice.move:
            criterion, thresholds[criterion] = advice.move
            model = worked.built(thresholds, model.upsets[0])
        else:
            model = worked.toggled(model, advice.click)
    assert not model.overrules(worked.rated()).any()


def test_the_solvers_model_survives_the_sliders():
    model = learn(worked.rated(), strict=True).model
    assert not worked.built(worked.thresholds_of(model), model.upsets[0]).overrules(worked.rated()).any()


def test_the_completions_all_fit_and_differ_on_a_new_project():
    drawn = [worked.completions(seed) for seed in range(20)]
    assert not any(model.overrules(worked.rated()).any() for models in drawn for model in models.values())
    assert len({models["Trand"].upsets for models in drawn}) > 2
    new = worked.newcomer((5, 1, 3, 1))
    assert [drawn[0][name].assign(new).iloc[0] for name in ("Tmin", "Tmax")] == ["★", "★★"]


def test_clause_counts_follow_from_the_slides():
    by_coalitions, by_pairs = (written_out(worked.rated(), method) for method in ("coalitions", "separation"))
    values = 6 + 6 + 5 + 6
    shared = [2 * (values - 4), values]
    assert [len(family) for family in by_coalitions.families.values()] == [*shared, 32, 5 * 16, 4 * 16]
    assert [len(family) for family in by_pairs.families.values()] == [*shared, 4 * 5 * 9]
    assert (by_coalitions.variables, by_pairs.variables) == (2 * values + 16, 2 * values + 4 * 5 * 4)


def test_clauses_are_read_aloud():
    formulas = (written_out(worked.rated(), method) for method in ("coalitions", "separation"))
    said = {symbols: words for formula in formulas for family in formula.families.values() for symbols, words in family}
    assert said["¬x(a,★★,3) ∨ x(a,★★,3.5)"] == "If 3 on a reaches ★★, then 3.5 on a reaches ★★."
    assert said["¬y{c, d} ∨ ¬x(c,★★,3) ∨ ¬x(d,★★,9)"] == (
        "For p2: if {c, d} is sufficient, then 3 on c misses ★★ or 9 on d misses ★★."
    )
    assert said["¬z(d,p5,p4) ∨ ¬x(d,★★★,7)"] == "If d separates p5 from p4, then 7 on d misses ★★★."


@pytest.mark.parametrize("kept", [[], ["p5"], ["p2", "p3"], ["p1", "p2", "p3", "p4", "p5", "p6"]], ids=str)
def test_the_lazy_loop_ends_with_every_pair_separated(kept):
    table = worked.keeping(kept)
    *earlier, last = lazy_rounds(table)
    assert all(each.clashes for each in earlier)
    assert not last.clashes
    assert last.pairs_before == sum(len(each.clashes) for each in earlier) <= pair_count(table)
    assert bool(earlier) == bool(pair_count(table))


@pytest.mark.parametrize(
    ("name", "too_weak"),
    [
        ("MR-Sort", ["Uv-NCS"]),
        ("2-additive", ["MR-Sort", "Uv-NCS"]),
        ("Uc-NCS", ["MR-Sort", "2-additive", "Uv-NCS"]),
        ("Uv-NCS", ["MR-Sort", "2-additive", "Uc-NCS"]),
        ("General NCS", ["MR-Sort", "2-additive", "Uc-NCS", "Uv-NCS"]),
        ("Uc with veto", ["MR-Sort", "2-additive", "Uc-NCS", "Uv-NCS", "General NCS"]),
    ],
)
def test_each_tiny_table_needs_its_variant(name, too_weak):
    table = KINDS[name].table
    assert KINDS[name].fit(table).status is Status.EXACT
    assert {KINDS[other].fit(table).status for other in too_weak} == {Status.IMPOSSIBLE}


def test_tmax_has_no_weights_and_tmin_has():
    least, _, most = worked.completions(0).values()
    passing, failing = trade(most.upsets[0])
    assert sum(passing) == sum(failing) == 0b1111
    assert [mask in most.upsets[0] for mask in (*passing, *failing)] == [True, True, False, False]
    assert as_votes(most) is None
    assert trade(least.upsets[0]) is None
    assert misjudged(intro_model().upsets[0], (1, 1, 0, 2), 3) == []


def test_exercises_accept_exactly_the_right_answers():
    rating, lift, left_open, votes, conflict = exercises()

    def accepted(exercise):
        return [answer for answer in product(*exercise.fields.values()) if exercise.check(*answer).right]

    assert accepted(rating) == [("★★",)]
    assert accepted(lift) == [("d", "2")]
    assert accepted(conflict) == [("p5", "★")]
    assert left_open.check("{a, c}", "{b, c}", "{a, b, c}").right
    assert not left_open.check("{a, c}", "{b, c}").right
    assert not left_open.check("{a, c}", "{b, c}", "{a, b, c}", "{d}").right
    assert votes.check("1", "1", "0", "2", "3").right
    assert not votes.check("1", "1", "1", "2", "3").right
