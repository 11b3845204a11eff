import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.problem import Criterion, Table, stars
from ncs_core.study import Study
from ncs_core.study.dossier import Dossier
from ncs_core.study.file import study_from_json, study_to_json
from ncs_core.tables import add_criterion

CONFLICTS = ncs.example("committee-conflicts")


@pytest.mark.parametrize("known", [0, 4])
@pytest.mark.parametrize("options", [{}, {"variant": "ncs"}, {"additivity": 1}, {"veto": True}])
def test_a_mostly_blank_criterion_changes_nothing(known, options):
    table = add_criterion(CONFLICTS, "Risk")
    for row in range(known):
        table = table.with_score(table.names[row], "Risk", row)
    before, after = ncs.learn(CONFLICTS, **options), ncs.learn(table, **options)
    assert (after.headline, after.overruled, after.left_out) == (before.headline, before.overruled, ["Risk"])
    assert after.model.assign(table).equals(before.model.assign(CONFLICTS))
    for ask in (ncs.possible_categories, ncs.find_repairs, ncs.find_conflicts):
        assert ask(table, **options) == ask(CONFLICTS, **options)
    assert [row[:-1] for row in ncs.threshold_ranges(table, **options)] == ncs.threshold_ranges(CONFLICTS, **options)


def test_a_rating_is_restored_only_if_it_holds_whatever_is_missing():
    table = Table.of([Criterion("a")], np.array([1, 2, 3, np.nan]), stars(2), [0, 0, 1, 1])
    study = Study("Gap", table)
    study = study.with_result(study.solve())
    assert study.headline == "This rule restores 3 of 4 ratings; 1 more depends on missing scores"
    assert study_from_json(study_to_json(Dossier(study))).study.result.uncertain == ["p4"]


def test_of_equal_fits_the_one_that_leans_on_no_missing_score_wins():
    for seed in range(5):
        merit = np.arange(12.0)
        scores = np.column_stack([np.where(merit % 3 == 0, np.nan, merit), merit])
        table = Table.of([Criterion("gappy"), Criterion("whole")], scores, stars(3), merit // 4)
        assert ncs.learn(table, seed=seed).headline == "This rule restores all 12 ratings"


def test_a_threshold_range_ends_on_a_beliefs_own_bound():
    table = ncs.example("committee")
    beliefs = [ncs.Threshold("Impact", "★★★", at_least=7), ncs.Threshold("Cost (k€)", "★★", at_most=700)]
    for boundary in ncs.threshold_ranges(table, constraints=beliefs):
        assert all(len(repr(end)) < 8 for ends in boundary for span in ends for end in span)
