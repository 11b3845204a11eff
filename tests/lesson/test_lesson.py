from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from ncs_core.examples import intro_model
from ncs_core.learning import Status, as_votes, learn
from ncs_core.lesson import worked
from ncs_core.lesson.cases import case_of
from ncs_core.lesson.clauses import lazy_rounds, pair_count, written_out
from ncs_core.lesson.exercises import exercises
from ncs_core.lesson.hints import hint
from ncs_core.lesson.variants import KINDS, misjudged, trade
from ncs_core.problem import NEVER
from ncs_core.upsets import Roots, members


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


def passes(model, scores, boundary):
    """From the definition."""
    reached = {i for i, span in enumerate(model.profiles[boundary]) if scores[i] >= span.low}
    return any(set(members(root)) <= reached for root in model.upsets[0].roots), reached


@pytest.mark.parametrize("seed", range(12))
def test_each_students_exercises_accept_exactly_the_right_answers(seed):
    case = case_of(seed)
    model, table = case.model, case.table
    rating, lift, left_open, votes, conflict = exercises(case)

    def accepted(exercise):
        return [answer for answer in product(*exercise.fields.values()) if exercise.check(*answer).right]

    assert accepted(rating) == [("★" * (1 + sum(passes(model, case.new.scores[0], h)[0] for h in (0, 1))),)]
    low, marks = table.scores[table.row(case.low)], [span.low for span in model.profiles[0]]
    lifts = [
        (name, f"{marks[i]:g}")
        for i, name in enumerate("abcd")
        if passes(model, [*low[:i], marks[i], *low[i + 1 :]], 0)[0]
    ]
    assert accepted(lift) == lifts != []
    assert "{" in lift.check("a", "0.5").words
    shown = [passes(model, scores, h) for scores in table.scores for h in (0, 1)]
    sets = {worked.braces(mask): set(members(mask)) for mask in range(16)}
    open_ = [
        name for name, own in sets.items() if not any(seen <= own if good else own <= seen for good, seen in shown)
    ]
    assert left_open.check(*open_).right and not left_open.check(*open_[1:]).right
    assert all(" since p" in left_open.check(name).words for name in sets if name not in open_)
    points = as_votes(model).upsets[0]
    assert votes.check(*map(str, [*points.weights, points.needed])).right and not votes.check(*"11111").right
    assert accepted(conflict)


def test_students_get_different_numbers():
    assert len({case_of(seed).table.fingerprint for seed in range(30)}) == 30


def test_trand_is_another_at_each_draw_and_says_when_it_is_an_end():
    seeds = [0]
    for _ in range(12):
        seeds.append(worked.next_draw(seeds[-1]))
    counts = [sum(mask in worked.completions(seed)["Trand"].upsets[0] for mask in range(16)) for seed in seeds]
    assert list(map(worked.twin_of_trand, seeds)) == [{6: "Tmin", 9: "Tmax"}.get(count) for count in counts]
    assert {6, 9} < set(counts)


def test_no_veto_is_named_for_a_category_that_nobody_gets():
    kind = KINDS["Uc with veto"]
    model = kind.fit(kind.table).model
    assert "No project gets" not in model.describe()
    words = replace(model, profiles=(model.profiles[0], (NEVER, NEVER))).describe()
    assert "No project gets ★★★" in words and "rules out ★★★" not in words and "rules out ★★:" in words
